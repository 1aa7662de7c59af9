"""The Rust library, and its calls that speak JSON."""

from collections.abc import Callable
from typing import Any, Literal, Self

import msgspec

from .._native import ffi as _ffi
from .._native import lib as _lib
from .errors import UsageError
from .options import PoolOptions

ffi: Any = _ffi
lib: Any = _lib


class Shape(msgspec.Struct, frozen=True):
    """What decides the layouts of a pool's segments."""

    num_envs: int
    lanes: int
    obs: Literal["int16", "int32", "tokens"]
    legal_ids: bool
    masks: bool
    records: bool
    max_decisions: int

    @classmethod
    def of(cls, options: PoolOptions, lanes: int) -> Self:
        return cls(
            options.num_envs,
            lanes,
            "tokens" if options.spec_version == 2 else options.obs_dtype,
            options.legal in ("ids", "both"),
            options.legal in ("mask", "both"),
            options.records,
            options.max_decisions,
        )


class Column(msgspec.Struct, frozen=True):
    name: str
    dtype: str
    width: int
    #: From the start of a slot.
    offset: int


class RingLayout(msgspec.Struct, frozen=True):
    size: int
    #: How much of that needs memory from the start.
    reserved: int
    columns: list[Column]
    #: The offset of each slot that a batch can be in, and the size of one.
    slots: list[int]
    slot_bytes: int
    max_legal: int
    #: The offset of the flag that the daemon sets when the pool can no longer be served.
    lost: int
    #: That of the count which it raises when a name that the pool uses is published again, or withdrawn.
    publications: int
    #: Each lane's first env.
    lane_starts: list[int]


class RecordsLayout(msgspec.Struct, frozen=True):
    size: int
    reserved: int
    total_names: list[str]
    #: The offset of each lane's running totals.
    totals: list[int]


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


def records_layout(shape: Shape) -> RecordsLayout:
    return msgspec.convert(call(lib.weiss_describe, {"records": shape}), RecordsLayout)


def bell_size() -> int:
    return int(call(lib.weiss_describe, {"bell": {}}))
