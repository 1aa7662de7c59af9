"""What a step returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: The fields whose size depends on the games.
RAGGED = ("legal_ids", "legal_offsets", "final_obs", "legal_actions", "more_effects", "final_more_effects")


@dataclass(slots=True, eq=False)
class Batch:
    """One row for each env named, in the order named. A rollout's arrays have a leading time axis as well.

    When a game ends under ``autoreset="same_step"``, the fields from `rewards` to `engine_status` are the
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
    #: Row i's legal actions, rising, are ``legal_ids[legal_offsets[i]:legal_offsets[i + 1]]``. Both are None
    #: unless `legal` is "ids" or "both". A rollout has flat ids, and offsets of shape (steps, n + 1).
    legal_ids: NDArray[np.uint16] | None
    legal_offsets: NDArray[np.uint32] | None
    #: (k, 2, obs_length): both seats' last views of the k games that ended in this call, in row order.
    final_obs: NDArray[np.integer[Any]]
    #: With `spec_version=2` and legal ids, a record for each of those, with the spec's `action_fields`.
    legal_actions: NDArray[np.void] | None = None
    #: With `spec_version=2`, the effects that rows have no room for, and that `final_obs` has none for. Each
    #: has the spec's `effect_fields`, and `row`: the flat index of its observation.
    more_effects: NDArray[np.void] | None = None
    final_more_effects: NDArray[np.void] | None = None

    def __len__(self) -> int:
        return len(self.env_ids)
