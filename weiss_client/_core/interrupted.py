"""The rows of a call that was interrupted, which wait for `recv`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Array
from .batch import Batch


def envs_of(batch: Batch) -> Array:
    """Each env once, for a rollout's batch too."""
    envs: Array = batch.env_ids if batch.env_ids.ndim == 1 else batch.env_ids[0]
    return envs


class HeldRows(NamedTuple):
    batch: Batch
    #: Whether they are the rows of `send`, and the call was `recv`.
    was_sent: bool

    @property
    def envs(self) -> Array:
        return envs_of(self.batch)

    def without(self, envs: ArrayLike) -> "HeldRows":
        """A copy that has only the other envs' rows."""
        return HeldRows(self.batch[..., ~np.isin(self.envs, envs)], self.was_sent)
