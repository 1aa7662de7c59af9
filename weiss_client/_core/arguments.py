"""A pool's arguments, checked and turned into what the library reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._shared.errors import UsageError
from .._shared.inputs import integer, plain
from .._shared.spec import SPEC

Array = NDArray[Any]

_NUM_ACTIONS: int = SPEC["num_actions"]


def _array(values: ArrayLike, name: str) -> Array:
    try:
        return np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"{name} cannot be read as an array: {error}") from None


def _packed(array: Array, dtype: type) -> Array:
    """The array as the library reads it: contiguous, aligned, and in this machine's byte order."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def integers(values: ArrayLike, name: str, length: int | None = None) -> Array:
    array = _array(values, name)
    if array.dtype.kind not in "iu" and array.size:
        raise UsageError(f"{name} must have an integer dtype, not {array.dtype}")
    if array.ndim != 1 or length not in (None, len(array)):
        expected = "one dimension" if length is None else f"shape ({length},), one for each env"
        raise UsageError(f"{name} must have {expected}, not shape {array.shape}")
    if array.dtype.kind == "u" and array.itemsize == 8 and array.max(initial=0) >= 2**63:
        raise UsageError(f"{name} holds {array.max()}, which is out of range")
    return _packed(array, np.int64)


def logits(values: ArrayLike, rows: int) -> Array:
    """As float32, or as float64 if they are wider."""
    array = _array(values, "logits")
    if array.dtype.kind != "f":
        raise UsageError(f"logits must have a floating-point dtype, not {array.dtype}")
    if array.shape != (rows, _NUM_ACTIONS):
        raise UsageError(f"logits must have shape {(rows, _NUM_ACTIONS)}, not {array.shape}")
    return _packed(array, np.float64 if array.itemsize > 4 else np.float32)


def entries(values: object, name: str, rows: int, kind: type[UsageError] = UsageError) -> list[Any]:
    found = [None] * rows if values is None else plain(values, name, kind)
    if not isinstance(found, list) or len(found) != rows:
        what = f"of length {len(found)}" if isinstance(found, list) else type(values).__name__
        raise kind(f"{name} must be a list with one entry for each of the {rows} envs named, not {what}")
    return found


def seeds(values: object, name: str, rows: int) -> Array:
    """For each row its seed, and whether it has one."""
    pairs = np.zeros((rows, 2), np.uint64)
    is_array = isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.shape == (rows,)
    if isinstance(values, np.ndarray) and is_array and values.min(initial=0) >= 0:
        pairs[:, 0], pairs[:, 1] = values, 1
    elif values is not None:
        for pair, seed in zip(pairs, entries(values, name, rows), strict=True):
            if seed is not None:
                pair[0], pair[1] = integer(seed, f"an entry of {name}", 0, 2**64 - 1), 1
    return pairs
