"""The engine's limits, read from the Rust library."""

import msgspec

from . import native


class Limits(msgspec.Struct, frozen=True):
    deck_size: int
    #: The most variables that an ability can use, parts that a cost can have, and repeats that can nest.
    variables: int
    cost_parts: int
    repeat_depth: int
    #: For each thing that a CONT can change, its place in the order in which changes apply.
    layers: dict[str, int]


LIMITS = msgspec.convert(native.call(native.lib.weiss_describe, {"limits": {}}), Limits)
