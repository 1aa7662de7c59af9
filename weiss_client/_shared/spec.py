"""The observation and action layouts, read from the Rust library."""

import hashlib
from functools import cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from . import native
from .errors import UsageError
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


def _formats(table: str) -> list[tuple[str, str, tuple[int, ...]]]:
    """The library's records have no padding."""
    return [(name, field["dtype"], tuple(field["shape"])) for name, field in spec(2)[table].items()]


SPEC = spec()
RULES_VERSION: int = SPEC["rules_version"]
TOKEN_ROW = np.dtype(_formats("fields"))
ACTION_RECORD = np.dtype(_formats("action_fields"))
SPILLED_EFFECT = np.dtype([("row", "int64", ()), *_formats("effect_fields")])
#: As `FinalGame` in the shard.
FINAL_GAME = np.dtype(
    [("row", "i8"), ("episode", "i4"), ("opponent", "i4"), ("decks", "i4", (2,)), ("values", "f4", (2,))]
)


def obs_fields(obs: NDArray[Any]) -> NDArray[np.void]:
    """Observations of layout 2 by field, with nothing copied: `obs_fields(batch.obs)["stage_power"]`."""
    size = TOKEN_ROW.itemsize
    if not (isinstance(obs, np.ndarray) and obs.dtype == np.uint8 and obs.shape[-1:] == (size,)):
        raise UsageError(f"obs must be an array of spec_version 2, whose last axis has {size} of uint8")
    return obs.view(TOKEN_ROW)[..., 0]
