"""The engine's records, as NumPy's structured types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._shared.errors import UsageError
from .._shared.spec import spec


def _formats(table: str) -> list[tuple[str, str, tuple[int, ...]]]:
    """The library's records have no padding."""
    return [(name, field["dtype"], tuple(field["shape"])) for name, field in spec(2)[table].items()]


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
