"""What a seat could still gain at its next decision of the phase.

A search supposes that the guide plays on. So when the guide overlooks a good play, every action but that play
looks like a mistake, though the seat could make it afterwards. Looking one decision further puts the blame on
the action that gave it up.
"""

import numpy as np

from .._core.arguments import Array
from .._core.networks import WorkerPolicy
from .._core.pool import Pool
from .._shared.spec import SPEC

#: In how many redeals each action is followed up.
WORLDS = 6
_PLANNED = [SPEC["enums"]["decision_kind"].index(kind) for kind in ("mulligan", "main", "attack")]
_WHEN = [SPEC["fields"][name]["offset"] for name in ("game.turn", "game.phase")]


def gains(pool: Pool, policy: WorkerPolicy, seat: int, actions: list[int], seed: int) -> tuple[Array, Array]:
    """For each action, what a search then gains over its guide, and the variance of that estimate.

    The pool has each action's game in `WORLDS` envs in a row.
    """
    envs = np.arange(pool.num_envs)
    phases = pool.fork(envs, envs, redeal=True, seeds=seed + envs % WORLDS).obs[:, _WHEN]
    batch, is_due = pool.step(np.repeat(actions, WORLDS)), np.zeros(len(envs), bool)
    while len(batch):
        goes_on = (batch.actor >= 0) & (batch.obs[:, _WHEN] == phases[batch.env_ids]).all(1)
        has_choice = (
            (batch.actor == seat)
            & (np.asarray(batch.masks).sum(1) > 1)
            & np.isin(batch.decision_kind, _PLANNED)
        )
        is_due[batch.env_ids] = goes_on & has_choice
        batch = pool.step_with("heuristic", batch.env_ids[goes_on & ~has_choice])

    found, results = pool.search(policy, envs[is_due]), np.zeros((2, len(envs)))
    is_taken = found.legal_ids == found.actions.repeat(np.diff(found.legal_offsets))
    is_habit = (found.errors == 0) & (found.visits > 0)
    results[:, is_due] = found.values[is_taken] - found.values[is_habit], found.errors[is_taken] ** 2
    gain, variance = results.reshape(2, -1, WORLDS)
    return gain.mean(1), np.maximum(gain.var(1, ddof=1), variance.mean(1)) / WORLDS
