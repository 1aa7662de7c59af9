"""New arrays that start on cache lines, with their addresses, for the library to fill."""

import contextlib
import math
import mmap
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._shared.errors import UsageError
from .._shared.native import ffi
from .arguments import Array

ALIGNMENT = 64

#: An array's shape and dtype.
Format = tuple[tuple[int, ...], np.dtype[Any]]
#: An array, and the address of its first byte.
Room = tuple[Array, int]

_BYTE = np.dtype(np.uint8)
_BYTES, _ADDRESS = ffi.typeof("char[]"), ffi.typeof("uintptr_t")


def _aligned(count: int) -> tuple[Array, int, int]:
    """A buffer with `count` bytes from an aligned offset on, that offset, and its address."""
    buffer = np.empty(count + ALIGNMENT, _BYTE)
    address = int(ffi.cast(_ADDRESS, ffi.from_buffer(_BYTES, buffer)))
    offset = -address % ALIGNMENT
    return buffer, offset, address + offset


def room(shape: tuple[int, ...], dtype: np.dtype[Any], writable: bool = True) -> Room:
    buffer, offset, address = _aligned(math.prod(shape) * dtype.itemsize)
    if not writable:
        buffer.setflags(write=False)
    return np.ndarray(shape, dtype, buffer, offset), address


def sparse_room(count: int, dtype: np.dtype[Any]) -> Room:
    """A read-only array of which only the start is commonly filled. NumPy would give that a huge page."""
    memory = mmap.mmap(-1, max(count * dtype.itemsize, 1), mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):  # A kernel may have no huge pages.
        memory.madvise(mmap.MADV_NOHUGEPAGE)
    array = np.frombuffer(memoryview(memory).toreadonly(), dtype, count)
    return array, array.ctypes.data


def address_of(array: object, shape: tuple[int, ...], dtype: np.dtype[Any], name: str) -> int:
    """Of an array of the caller's, which the library is to fill."""
    if not isinstance(array, np.ndarray) or (array.shape, array.dtype) != (shape, dtype):
        found = f"{array.dtype} {array.shape}" if isinstance(array, np.ndarray) else type(array).__name__
        raise UsageError(f"{name} must be an array of {dtype} {shape}, not {found}")
    if not array.flags.carray:
        raise UsageError(f"{name} must be writable, aligned and contiguous")
    return int(array.ctypes.data)


class Bundle:
    """Small arrays that share one buffer, laid out once and made many times."""

    def __init__(self, formats: Sequence[Format]) -> None:
        self._parts, self._bytes = [], 0
        for shape, dtype in formats:
            self._parts.append((shape, dtype, self._bytes))
            self._bytes += -(-math.prod(shape) * dtype.itemsize // ALIGNMENT) * ALIGNMENT

    def make(self) -> tuple[list[Array], list[int]]:
        buffer, start, address = _aligned(self._bytes)
        array = np.ndarray
        return (
            [array(shape, dtype, buffer, start + offset) for shape, dtype, offset in self._parts],
            [address + part[2] for part in self._parts],
        )
