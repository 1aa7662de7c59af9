"""The rows of a call that was interrupted, which wait for `recv`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Array
from .batch import RAGGED, Batch
from .buffers import room


def envs_of(batch: Batch) -> Array:
    """Each env once, for a rollout's batch too."""
    envs: Array = batch.env_ids if batch.env_ids.ndim == 1 else batch.env_ids[0]
    return envs


class HeldRows(NamedTuple):
    batch: Batch
    #: The env of each entry of `batch.final_obs`.
    final_envs: Array
    #: Whether they are the rows of `send`, and the call was `recv`.
    was_sent: bool

    @property
    def envs(self) -> Array:
        return envs_of(self.batch)

    def without(self, envs: ArrayLike) -> "HeldRows":
        """A copy that has only the other envs' rows."""
        batch, rows = self.batch, ~np.isin(self.envs, envs)
        finals = ~np.isin(self.final_envs, envs)
        fields = {
            name: column if (column := getattr(batch, name)) is None else self._picked(column, rows)
            for name in Batch.__dataclass_fields__
            if name not in RAGGED
        }
        fields |= dict.fromkeys(RAGGED) | {"final_obs": _aligned(batch.final_obs[finals])}
        if batch.legal_ids is not None and batch.legal_offsets is not None:
            counts = np.diff(batch.legal_offsets)
            is_kept = np.repeat(np.broadcast_to(rows, counts.shape).ravel(), counts.ravel())
            # Each step's offsets start with a count of none.
            kept = np.insert(counts[..., rows], 0, 0, axis=-1)
            fields["legal_ids"] = _aligned(batch.legal_ids[is_kept])
            fields["legal_offsets"] = _aligned(kept.cumsum(dtype=counts.dtype).reshape(kept.shape))
            if batch.legal_actions is not None:
                fields["legal_actions"] = _aligned(batch.legal_actions[is_kept])
        if batch.more_effects is not None and batch.final_more_effects is not None:
            fields["more_effects"] = _effects_of(batch.more_effects, np.resize(rows, batch.env_ids.size))
            fields["final_more_effects"] = _effects_of(batch.final_more_effects, finals.repeat(2))
        return HeldRows(Batch(**fields), self.final_envs[finals], self.was_sent)  # type: ignore[arg-type]

    def _picked(self, column: Array, rows: Array) -> Array:
        return _aligned(column.compress(rows, axis=self.batch.env_ids.ndim - 1))


def _effects_of(effects: Array, is_kept: Array) -> Array:
    """Those of the rows that are kept, which are numbered anew."""
    kept = _aligned(effects[is_kept[effects["row"]]])
    kept["row"] = is_kept.cumsum()[kept["row"]] - 1
    return kept


def _aligned(array: Array) -> Array:
    copy, _ = room(array.shape, array.dtype)
    copy[...] = array
    return copy
