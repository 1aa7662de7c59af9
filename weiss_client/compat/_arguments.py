"""Checking the arrays that a call is given, before any game moves."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .._core import arguments
from .._core.arguments import Array, integers
from .._shared.inputs import integer

_U64 = np.dtype(np.uint64)


def flags(values: ArrayLike, name: str, length: int) -> Array:
    """The envs whose entry is true or not 0."""
    array = np.asarray(values)
    is_mask = array.dtype == bool and array.shape == (length,)
    return (array if is_mask else integers(array + 0, name, length)).nonzero()[0]


def seeds(values: ArrayLike, name: str, length: int) -> Array:
    if type(values) is np.ndarray and (values.dtype, values.shape, values.flags.carray) == (
        _U64,
        (length,),
        True,
    ):
        return values
    if isinstance(values, list | tuple):
        # Left to infer a dtype, NumPy reads a mix of small and 64-bit integers as floats.
        entries = np.array(values, object).ravel()
        values = np.array([integer(seed, f"each of {name}", 0, 2**64 - 1) for seed in entries], np.uint64)
    array = np.ravel(values)
    return integers(array.view(np.int64) if array.dtype == np.uint64 else array, name, length).view(np.uint64)


def indices(values: ArrayLike | Iterable[int], envs: int) -> Array:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, np.ndarray) else values
    array = integers(np.asarray(listed), "indices")
    if (outside := array[(array < 0) | (array >= envs)]).size:
        raise ValueError(f"indices holds {outside[0]}, and the pool's envs are 0 to {envs - 1}")
    return array


def logits(values: ArrayLike, envs: int) -> Array:
    return arguments.logits(np.asarray(values, np.float32), envs)


def output(
    array: Array, name: str, dtype: type, length: int, at_least: bool = False, row: tuple[int, ...] = ()
) -> Array:
    """An array that the call is to fill."""
    if not (isinstance(array, np.ndarray) and array.dtype == dtype and array.flags.writeable):
        raise TypeError(f"{name} must be a writable array of {np.dtype(dtype)}")
    if (
        not array.ndim
        or array.shape[1:] != row
        or len(array) < length
        or (len(array) > length and not at_least)
    ):
        raise ValueError(
            f"{name} must have {'at least ' * at_least}shape {(length, *row)}, not {array.shape}"
        )
    return array


def fill(array: Array, name: str, dtype: type, rows: Array) -> int:
    """Puts the rows at the array's start, and returns how many they are."""
    output(array, name, dtype, len(rows), True, rows.shape[1:])[: len(rows)] = rows
    return len(rows)
