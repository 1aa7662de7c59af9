"""Games that are seeded and restarted as frameworks expect."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._core import arguments, internals
from .._core.arguments import Array
from .._core.batch import COLUMNS, Batch
from .._core.mix import Mix
from .._core.pool import Pool, Seeds
from .._shared.errors import IllegalAction, UsageError
from .._shared.spec import SPEC
from . import seeds as seeding
from .copyable import CopyablePool
from .daemons import Source

_PASS = SPEC["actions"].index({"family": "pass"})

#: What the info of an episode's last step has of its row.
OUTCOME = ("winner", "end_reason", "opponent")

_Report = TypeVar("_Report")


def masks_of(batch: Batch) -> Array:
    """An adapter's pool always has them."""
    assert batch.masks is not None
    return batch.masks


def _spread(batch: Batch, num_envs: int) -> Batch:
    """The batch with a row for every env. Those of the envs that it lacks are zeros."""
    columns: dict[str, Any] = {}
    for name in COLUMNS:
        column = getattr(batch, name)
        columns[name] = np.zeros((num_envs, *column.shape[1:]), column.dtype)
        columns[name][batch.env_ids] = column
    return replace(batch, **columns)


@dataclass(slots=True)
class _Step:
    actions: Array
    #: `Games._unpaid` before the step.
    unpaid: Array
    batch: Batch | None = None
    #: The envs that `restart` has begun to deal anew, and their observations, masks and seeds before that.
    replaced: tuple[Array, Array, Array, Array] | None = None


class Games:
    """A pool in which each episode's seed follows from that of its env's previous episode.

    A pool's own autoresets go by the seed that it was opened with. Restarting here instead lets one seed fix
    all of an env's later episodes, at any time and without touching the other envs.
    """

    def __init__(self, num_envs: int, server: Source, options: Mapping[str, Any], **fixed: object) -> None:
        self._copyable = CopyablePool(num_envs, server, options, autoreset="disabled", **fixed)
        #: The arguments of `spaces.observations`.
        self.obs_format = np.dtype(options.get("obs_dtype", "int16")), internals.last_card_id(self.pool)
        self._seeds = seeding.of_run(self.pool.seed, self.pool.num_envs)
        #: Rewards from before an episode's first decision. A reset cannot report them, so the next step does.
        self._unpaid = np.zeros((self.pool.num_envs, 2), np.float32)
        self._latest: Batch | None = None
        #: The step, and the envs of the reset, that have begun and not ended.
        self._unfinished: _Step | None = None
        self._dealing: Array | None = None

    @classmethod
    def against_opponent(cls, num_envs: int, server: Source, options: Mapping[str, Any]) -> "Games":
        opponent = options.get("opponent", "random")
        if opponent is None or (
            isinstance(opponent, Mix) and any(one is None for one, _ in opponent.items())
        ):
            raise UsageError("this adapter needs an opponent; weiss_client.pettingzoo plays both seats")
        return cls(num_envs, server, {"opponent": "random", **options})

    def __getstate__(self) -> dict[str, Any]:
        """The rows of an interrupted step are fetched first, since a snapshot does not hold them."""
        self._interrupted_step()
        return self.__dict__

    @property
    def pool(self) -> Pool:
        return self._copyable.pool

    @property
    def latest(self) -> Batch:
        """Every env's row."""
        if self._latest is None:
            raise UsageError("no game has been dealt: call reset() first")
        return self._latest

    def reset(self, seed: int | Seeds = None, where: Array | None = None) -> Batch:
        """Deals new games, to all envs or to those of a mask. `seed` is a run's, or has one for each env."""
        seeds = seeding.chosen(seed, self._seeds)
        if where is None or where.all():
            self._unfinished, self._dealing = None, np.ones(len(seeds), bool)
            self._latest, self._copyable.is_dealt = self._deal(np.arange(len(seeds)), seeds), True
        else:
            if self._interrupted_step() or (self._dealing is not None and (self._dealing & ~where).any()):
                raise UsageError("an earlier call was interrupted: repeat it, or reset every env")
            # The caller owns the arrays that it has been given.
            batch = replace(self.latest, obs=self.latest.obs.copy(), masks=self.masks.copy())
            self._dealing = where.copy()
            self.restart(batch, where, seeds)
            self._latest = batch
        self._dealing = None
        return self._latest

    def step(
        self, actions: ArrayLike, report: Callable[[Batch], _Report], idle: Array | None = None
    ) -> _Report:
        """Returns what `report` makes of the rows. It may call `restart` once, and must change nothing else.

        The envs of the mask `idle` take no step, and their rows are zeros, for `report` to restart.
        After Ctrl-C, the same call gives what the interrupted one would have, and takes no second step.
        """
        if self._dealing is not None:
            raise UsageError("a reset did not finish: call reset() again")
        given = arguments.integers(actions, "actions", self.pool.num_envs)
        if (outside := (given < 0) | (given >= SPEC["num_actions"])).any():
            env = outside.argmax()
            raise IllegalAction(
                f"env {env}'s action is {given[env]}, which is outside the action space, 0 to "
                f"{SPEC['num_actions'] - 1}"
            )
        if step := self._interrupted_step():
            if not np.array_equal(given, step.actions):
                raise UsageError("a step was interrupted: repeat it with the same actions, or call reset()")
        else:
            self._unfinished = step = _Step(given.copy(), self._unpaid)
            ids = None if idle is None or not idle.any() else np.flatnonzero(~idle)
            step.batch = self.pool.step(given if ids is None else given[ids], ids)
        assert step.batch is not None
        batch = step.batch if len(step.batch) == len(given) else _spread(step.batch, len(given))
        if step.unpaid.any():
            batch = replace(batch, rewards=batch.rewards + step.unpaid)
        self._unpaid = np.zeros_like(step.unpaid)
        if step.replaced:
            ids, obs, masks, seeds = step.replaced
            batch.obs[ids], masks_of(batch)[ids], self._seeds[ids] = obs, masks, seeds
        self._offer_pass(batch)
        result = report(batch)
        self._latest, self._unfinished = batch, None
        return result

    def restart(self, batch: Batch, where: Array, seeds: Array | None = None) -> None:
        """Deals the envs of a mask anew, and writes their observations and masks over the batch's."""
        if len(ids := np.flatnonzero(where)):
            if self._unfinished:
                self._unfinished.replaced = (ids, batch.obs[ids], masks_of(batch)[ids], self._seeds[ids])
            fresh = self._deal(ids, self._seeds if seeds is None else seeds)
            batch.obs[ids], masks_of(batch)[ids] = fresh.obs, fresh.masks

    def _interrupted_step(self) -> "_Step | None":
        """The step that was taken and never reported, if there is one."""
        if (step := self._unfinished) and step.batch is None:
            try:
                step.batch = self.pool.recv()
            except UsageError:  # It was refused, or interrupted before any game moved.
                self._unfinished = None
        return self._unfinished

    @property
    def masks(self) -> Array:
        return masks_of(self.latest)

    def _deal(self, ids: Array, seeds: Array) -> Batch:
        batch = self.pool.reset(ids, episode_seeds=seeds[ids])
        self._seeds[ids] = seeding.following(seeds[ids])
        self._unpaid[ids] = batch.rewards
        self._offer_pass(batch)
        return batch

    @staticmethod
    def _offer_pass(batch: Batch) -> None:
        """A finished row's action is ignored, but a softmax over no action at all would be NaN."""
        masks_of(batch)[batch.actor < 0, _PASS] = True
