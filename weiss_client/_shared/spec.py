"""The observation and action layouts, read from the Rust library."""

import hashlib
from functools import cache
from typing import Any

import msgspec

from . import native


@cache
def _encoded() -> bytes:
    raw = native.call(native.lib.weiss_describe, {"spec": {}})
    fields = {field.pop("name"): field for field in raw["fields"]}
    places = [(name, field["offset"], field["length"]) for name, field in fields.items()]
    return msgspec.json.encode(
        {
            "version": raw["version"],
            "hash": hashlib.sha256(msgspec.json.encode([places, raw["actions"]])).hexdigest()[:16],
            "rules_version": raw["rules_version"],
            "obs_length": raw["obs_length"],
            "num_actions": len(raw["actions"]),
            "fields": fields,
            "actions": raw["actions"],
            "enums": raw["enums"],
        }
    )


def spec() -> dict[str, Any]:
    """The observation's fields, what each action id means, and the names of coded values, as a new dict."""
    return msgspec.json.decode(_encoded(), type=dict[str, Any])


SPEC = spec()
RULES_VERSION: int = SPEC["rules_version"]
