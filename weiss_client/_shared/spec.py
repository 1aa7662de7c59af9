"""The observation and action layouts, read from the Rust library."""

import hashlib
from functools import cache
from typing import Any

import msgspec

from . import native
from .inputs import integer

_PLACE = ("offset", "length", "dtype", "shape")


@cache
def _encoded(version: int) -> bytes:
    raw = native.call(native.lib.weiss_describe, {"spec": {}})
    if version == 2:
        tokens = native.call(native.lib.weiss_describe, {"tokens": {}})
        raw |= tokens | {"enums": raw["enums"] | tokens["enums"]}
    tables = {
        key: {field.pop("name"): field for field in raw[key]}
        for key in ("fields", "action_fields", "effect_fields")
        if key in raw
    }
    places = [
        (name, *(field[key] for key in _PLACE if key in field))
        for table in tables.values()
        for name, field in table.items()
    ]
    return msgspec.json.encode(
        {
            "version": version,
            "hash": hashlib.sha256(msgspec.json.encode([places, raw["actions"]])).hexdigest()[:16],
            "rules_version": raw["rules_version"],
            "obs_length": raw["obs_length"],
            "num_actions": len(raw["actions"]),
            **tables,
            "actions": raw["actions"],
            "enums": raw["enums"],
        }
    )


def spec(version: int = 1) -> dict[str, Any]:
    """The observation's fields, what each action id means, and the names of coded values, as a new dict."""
    return msgspec.json.decode(_encoded(integer(version, "version", 1, 2)), type=dict[str, Any])


SPEC = spec()
RULES_VERSION: int = SPEC["rules_version"]
