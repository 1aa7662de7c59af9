"""The Rust library, and its calls that speak JSON."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec

from ._native import ffi as _ffi
from ._native import lib as _lib
from .errors import UsageError

ffi: Any = _ffi
lib: Any = _lib


class Shape(msgspec.Struct, frozen=True):
    """What decides a ring's layout."""

    num_envs: int
    lanes: int
    wide: bool
    masks: bool


class Column(msgspec.Struct, frozen=True):
    name: str
    dtype: str
    width: int
    #: One for each slot of the ring.
    offsets: list[int]


class RingLayout(msgspec.Struct, frozen=True):
    size: int
    columns: list[Column]
    max_legal: int
    #: The offset of the flag that the daemon sets when the pool can no longer be served.
    lost: int
    total_names: list[str]
    #: For each lane, the offset of its running totals, and its first env.
    totals: list[int]
    lane_starts: list[int]


def exchange(function: Callable[..., Any], *arguments: object) -> bytes:
    """Calls a function that returns JSON."""
    reply = function(*arguments)
    try:
        return bytes(ffi.string(reply))
    finally:
        lib.weiss_free(reply)


def unwrap(reply: bytes) -> Any:
    decoded = msgspec.json.decode(reply)
    if "error" in decoded:
        raise UsageError(decoded["error"])
    return decoded["ok"]


def call(function: Callable[..., Any], request: object) -> Any:
    return unwrap(exchange(function, msgspec.json.encode(request)))


def ring_layout(shape: Shape) -> RingLayout:
    return msgspec.convert(call(lib.weiss_describe, {"ring": shape}), RingLayout)


def size_of(what: Literal["record", "bell"], max_decisions: int = 0) -> int:
    return int(call(lib.weiss_describe, {"sizes": {"max_decisions": max_decisions}})[what])
