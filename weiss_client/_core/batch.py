"""What a step returns."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .selection import Selection

#: The fields whose size depends on the games.
RAGGED = (
    "legal_ids", "legal_offsets", "final_obs", "final_games", "legal_actions", "more_effects",
    "final_more_effects",
)  # fmt: skip


class Labelled:
    """Rows that say which episode they belong to. Each property is a view of `labels`."""

    __slots__ = ()
    labels: NDArray[np.int32]

    @property
    def episode(self) -> NDArray[np.int32]:
        """How many episodes the row's env had begun before this one."""
        return self.labels[..., 0]

    @property
    def opponent(self) -> NDArray[np.int32]:
        """An index into `Pool.opponents`, or -1."""
        return self.labels[..., 1]

    @property
    def decks(self) -> NDArray[np.int32]:
        """For each seat an index into `Pool.decks`, or -1 for a deck that is not among the pool's."""
        return self.labels[..., 2:]


@dataclass(slots=True, eq=False)
class Batch(Labelled):
    """One row for each env named, in the order named. A rollout's arrays have a leading time axis as well.

    When a game ends under ``autoreset="same_step"``, the fields from `rewards` to `values` are the
    finished game's, and the rest are the new game's.
    """

    #: (n, obs_length): the view of `actor`, or in a finished row of the caller's seat that moved last.
    obs: NDArray[np.integer[Any]]
    #: (n, num_actions), or None unless `legal` is "mask" or "both".
    masks: NDArray[np.bool_] | None
    env_ids: NDArray[np.int32]
    #: The seat to act, or -1 in a finished row.
    actor: NDArray[np.int8]
    #: An index into ``spec()["enums"]["decision_kind"]``, or -1.
    decision_kind: NDArray[np.int8]
    #: How many decisions this seat has answered for the caller in the episode.
    decision_id: NDArray[np.uint32]
    #: (n, 2), by seat: everything since the env's previous row.
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    #: 0, 1, or -1 for a game that is unfinished, drawn or truncated.
    winner: NDArray[np.int8]
    #: Indices into the enums of these names.
    end_reason: NDArray[np.uint8]
    engine_status: NDArray[np.uint8]
    #: The action just taken, or -1 if none was.
    actions: NDArray[np.int32]
    #: Its log-probability under the logits or the policy, and 0 if the caller chose it.
    logp: NDArray[np.float32]
    #: If a network chose it, what that made of the row that it chose from. Otherwise 0.
    values: NDArray[np.float32]
    #: (n, 4): `episode`, `opponent` and `decks`.
    labels: NDArray[np.int32]
    #: Row i's legal actions, rising, are ``legal_ids[legal_offsets[i]:legal_offsets[i + 1]]``. Both are None
    #: unless `legal` is "ids" or "both". A rollout has flat ids, and offsets of shape (steps, n + 1).
    legal_ids: NDArray[np.uint16] | None
    legal_offsets: NDArray[np.uint32] | None
    #: (k, 2, obs_length): both seats' last views of the k games that ended in this call, in row order.
    final_obs: NDArray[np.integer[Any]]
    #: (k,): for each of those games the flat index of its `row`, and its `episode`, `opponent` and `decks`.
    #: If it was truncated while a network acted, `values` has that network's for each seat's last view.
    final_games: NDArray[np.void]
    #: With `spec_version=2` and legal ids, a record for each of those, with the spec's `action_fields`.
    legal_actions: NDArray[np.void] | None = None
    #: With `spec_version=2`, the effects that rows have no room for, and that `final_obs` has none for. Each
    #: has the spec's `effect_fields`, and `row`: the flat index of its observation.
    more_effects: NDArray[np.void] | None = None
    final_more_effects: NDArray[np.void] | None = None

    def __len__(self) -> int:
        return len(self.env_ids)

    def __getitem__(self, key: Any) -> Self:
        """A copy of the rows that a NumPy index picks from the leading axes, with all that is theirs."""
        picked = Selection(self.env_ids.shape, key)
        parts: dict[str, Any] = {name: picked.column(getattr(self, name)) for name in COLUMNS}
        parts |= picked.legal(self.legal_ids, self.legal_offsets, self.legal_actions)
        parts |= picked.finals(self.final_games, self.final_obs, self.final_more_effects)
        return type(self)(**parts, more_effects=picked.effects(self.more_effects))

    __iter__ = None


#: The fields that have one entry a row.
COLUMNS = tuple(field.name for field in fields(Batch) if field.name not in RAGGED)
