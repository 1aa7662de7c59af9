"""What `Pool.collect` returns: decisions, each with what came of it for the seat that took it."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._shared.errors import UsageError
from .arguments import Array
from .batch import RAGGED, Batch, Labelled
from .selection import Selection

#: The columns of a look ahead, for each seat.
AHEAD = ("rewards", "terminated", "truncated", "values")


@dataclass(slots=True, eq=False)
class Trajectory(Labelled):
    """An entry for each decision that the policy took. The leading axes are (steps, envs).

    An entry belongs to its `actor`, and "next" means that seat's next decision in the episode. So in
    self-play each seat has a trajectory of its own, though their entries lie among each other.

    An env whose game was over before its first decision has one empty entry, whose `actor` is -1.
    """

    #: These are as in a `Batch`, for the row that the action was chosen from.
    obs: NDArray[np.integer[Any]]
    masks: NDArray[np.bool_] | None
    legal_ids: NDArray[np.uint16] | None
    legal_offsets: NDArray[np.uint32] | None
    legal_actions: NDArray[np.void] | None
    more_effects: NDArray[np.void] | None
    env_ids: NDArray[np.int32]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    labels: NDArray[np.int32]
    #: The action, its log-probability, and the network's value of the row.
    actions: NDArray[np.int32]
    logp: NDArray[np.float32]
    values: NDArray[np.float32]
    #: The seat's reward from the action up to its next decision, or to the end of the game.
    rewards: NDArray[np.float32]
    #: Whether the game ended before that, in either way.
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    #: What to bootstrap from. It is the value of the next decision, even if that comes after the last step.
    #: It is that of the seat's last view if the game was truncated, and 0 if it terminated.
    next_values: NDArray[np.float32]
    #: The step of the next decision's entry, in the same env, or -1 if it has none here.
    next_step: NDArray[np.int32]
    #: What the workers wrote, which `out=` fills again. A selection has none.
    _rows: Batch | None = field(default=None, repr=False)

    @property
    def shape(self) -> tuple[int, ...]:
        """The leading axes."""
        return self.actions.shape

    def advantages(self, gamma: float = 1.0, lam: float = 0.95) -> NDArray[np.float32]:
        """Generalised advantage estimates along each seat's decisions. Adding `values` gives the returns."""
        if self._rows is None:
            raise UsageError(
                "advantages need the whole trajectory: work them out first, and select from them"
            )
        steps, envs = self.shape
        # An entry with no next one finds the zeros after the last step.
        found = np.zeros((steps + 1, envs), np.float32)
        found[:-1] = self.rewards + gamma * self.next_values - self.values
        columns = np.arange(envs)
        for step in reversed(range(steps)):
            found[step] += gamma * lam * found[self.next_step[step], columns]
        return found[:-1]

    def __getitem__(self, key: Any) -> Self:
        """A copy of the entries that a NumPy index picks from the leading axes."""
        picked = Selection(self.shape, key)
        columns = {name: picked.column(getattr(self, name)) for name in _COLUMNS}
        legal = picked.legal(self.legal_ids, self.legal_offsets, self.legal_actions)
        return type(self)(**columns, **legal, more_effects=picked.effects(self.more_effects))  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.actions)

    __iter__ = None


_COLUMNS = [column.name for column in fields(Trajectory) if column.name not in (*RAGGED, "_rows")]


def rows_to_fill(out: Trajectory | None, steps: int, envs: int) -> Batch | None:
    if out is None:
        return None
    rows = out._rows if isinstance(out, Trajectory) else None  # noqa: SLF001
    if rows is None or out.shape != (steps, envs):
        raise UsageError(
            f"out must be the whole trajectory of an earlier collect of {steps:,} steps and {envs:,} envs"
        )
    return rows


def aligned(rows: Batch, ahead: list[dict[str, Array]], out: Trajectory | None) -> Trajectory:
    """`rows` are the games as they stood, and then each step's. `ahead` has `AHEAD` for each seat."""
    offsets, effects, shape = rows.legal_offsets, rows.more_effects, rows.actions[1:].shape
    legal = slice(0 if offsets is None else offsets[-1, 0])
    trajectory = Trajectory(
        **{name: getattr(rows, name)[:-1] for name in ("obs", "env_ids", "actor", "decision_kind", "labels")},
        **{name: getattr(rows, name)[1:] for name in ("actions", "logp", "values")},
        masks=None if rows.masks is None else rows.masks[:-1],
        legal_ids=None if rows.legal_ids is None else rows.legal_ids[legal],
        legal_offsets=None if offsets is None else offsets[:-1],
        legal_actions=None if rows.legal_actions is None else rows.legal_actions[legal],
        more_effects=None if effects is None else effects[effects["row"] < shape[0] * shape[1]],
        **_sequels(rows, ahead),
        _rows=rows,
    )
    if out is None:
        return trajectory
    for column in fields(Trajectory):
        setattr(out, column.name, getattr(trajectory, column.name))
    return out


_SEQUEL = np.dtype(
    [("rewards", "f4"), ("next_values", "f4"), ("next_step", "i4"), ("terminated", "?"), ("truncated", "?")],
    align=True,
)


def _sequels(rows: Batch, ahead: list[dict[str, Array]]) -> dict[str, Any]:
    """Goes back through the steps, keeping for each env and seat what follows from that moment on."""
    steps, envs = len(rows.actions) - 1, rows.actions.shape[1]
    following, found = np.zeros((envs, 2), _SEQUEL), np.empty((steps, envs), _SEQUEL)
    following["next_step"] = -1
    for seat, columns in enumerate(ahead):
        following["rewards"][:, seat], following["next_values"][:, seat] = (
            columns["rewards"][:, seat],
            columns["values"],
        )
        for name in ("terminated", "truncated"):
            following[name][:, seat] = columns[name]
    games, flat, firsts = rows.final_games, following.reshape(-1), 2 * np.arange(envs)
    bounds, decided = games["row"].searchsorted(np.arange(steps + 2) * envs), np.zeros(envs, _SEQUEL)
    for step in reversed(range(steps)):
        if len(ended := games[bounds[step + 1] : bounds[step + 2]]):
            where, last = ended["row"] % envs, np.zeros((len(ended), 2), _SEQUEL)
            last["next_values"], last["next_step"] = ended["values"], -1
            for name in ("terminated", "truncated"):
                last[name] = getattr(rows, name)[step + 1, where, None]
            following[where] = last
        following["rewards"] += rows.rewards[step + 1]
        places = firsts + (rows.actor[step] == 1)
        flat.take(places, out=found[step])
        decided["next_values"], decided["next_step"] = rows.values[step + 1], step
        flat.put(places, decided)
    found[rows.actor[:-1] < 0] = (0, 0, -1, True, False)
    return {name: found[name].copy() for name in _SEQUEL.names or ()}
