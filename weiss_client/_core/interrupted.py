"""The rows of a call that was interrupted, which wait for `recv`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Array
from .batch import Batch
from .buffers import room

_RAGGED = ("legal_ids", "legal_offsets", "final_obs")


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
            if name not in _RAGGED
        }
        fields |= dict.fromkeys(_RAGGED) | {"final_obs": _aligned(batch.final_obs[finals])}
        if batch.legal_ids is not None and batch.legal_offsets is not None:
            counts = np.diff(batch.legal_offsets)
            is_kept = np.repeat(np.broadcast_to(rows, counts.shape).ravel(), counts.ravel())
            # Each step's offsets start with a count of none.
            kept = np.insert(counts[..., rows], 0, 0, axis=-1)
            fields["legal_ids"] = _aligned(batch.legal_ids[is_kept])
            fields["legal_offsets"] = _aligned(kept.cumsum(dtype=counts.dtype).reshape(kept.shape))
        return HeldRows(Batch(**fields), self.final_envs[finals], self.was_sent)  # type: ignore[arg-type]

    def _picked(self, column: Array, rows: Array) -> Array:
        return _aligned(column.compress(rows, axis=self.batch.env_ids.ndim - 1))


def _aligned(array: Array) -> Array:
    copy, _ = room(array.shape, array.dtype)
    copy[...] = array
    return copy
