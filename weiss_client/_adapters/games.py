"""Games that are seeded and restarted as frameworks expect."""

import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._core import arguments
from .._core.arguments import Array
from .._core.batch import Batch
from .._core.pool import Seeds
from .._shared.errors import UsageError
from .._shared.inputs import integer, printable
from .._shared.spec import SPEC
from .daemons import Source, open_pool

_PASS = SPEC["actions"].index({"family": "pass"})
# Knuth's generator for MMIX, which visits every 64-bit seed before it repeats one.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)

_Report = TypeVar("_Report")


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise UsageError(f"render_mode must be None or 'ansi', not {printable(repr(mode), 100)}")
    return mode


def masks_of(batch: Batch) -> Array:
    """An adapter's pool always has them."""
    assert batch.masks is not None
    return batch.masks


@dataclass(slots=True)
class _Step:
    actions: Array
    batch: Batch | None = None
    #: The envs that `restart` has begun to deal anew, and their observations, masks and seeds before that.
    replaced: tuple[Array, Array, Array, Array] | None = None


class Games:
    """A pool in which each episode's seed follows from that of its env's previous episode.

    A pool's own autoresets go by the seed that it was opened with. Restarting here instead lets one seed fix
    all of an env's later episodes, at any time and without touching the other envs.
    """

    def __init__(self, num_envs: int, server: Source, options: Mapping[str, Any], **fixed: object) -> None:
        self.pool = open_pool(num_envs, server, options, autoreset="disabled", **fixed)
        self.obs_dtype = np.dtype(options.get("obs_dtype", "int16"))
        self._seeds = self._counting_from(self.pool.seed)
        self._latest: Batch | None = None
        #: The step, and the envs of the reset, that have begun and not ended.
        self._unfinished: _Step | None = None
        self._dealing: Array | None = None

    @classmethod
    def against_opponent(cls, num_envs: int, server: Source, options: Mapping[str, Any]) -> "Games":
        if options.get("opponent", "random") is None:
            raise UsageError("this adapter needs an opponent; weiss_client.pettingzoo plays both seats")
        return cls(num_envs, server, {"opponent": "random", **options})

    @property
    def latest(self) -> Batch:
        """Every env's row."""
        if self._latest is None:
            raise UsageError("no game has been dealt: call reset() first")
        return self._latest

    def reset(self, seed: int | Seeds = None, where: Array | None = None) -> Batch:
        """Deals new games, to all envs or to those of a mask. An integer gives env i the seed `seed + i`."""
        seeds = self._seeds
        if isinstance(seed, numbers.Number):
            seeds = self._counting_from(seed)
        elif seed is not None:
            given, is_given = arguments.seeds(seed, "seed", len(seeds)).T
            seeds = np.where(is_given, given, seeds)
        if where is None or where.all():
            self._unfinished, self._dealing = None, np.ones(len(seeds), bool)
            self._latest = self._deal(np.arange(len(seeds)), seeds)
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

    def step(self, actions: ArrayLike, report: Callable[[Batch], _Report]) -> _Report:
        """Returns what `report` makes of the rows. It may call `restart` once, and must change nothing else.

        After Ctrl-C, the same call gives what the interrupted one would have, and takes no second step.
        """
        if self._dealing is not None:
            raise UsageError("a reset did not finish: call reset() again")
        given = arguments.integers(actions, "actions", self.pool.num_envs)
        if step := self._interrupted_step():
            if not np.array_equal(given, step.actions):
                raise UsageError("a step was interrupted: repeat it with the same actions, or call reset()")
        else:
            self._unfinished = step = _Step(given.copy())
            step.batch = self.pool.step(given)
        batch = step.batch
        assert batch is not None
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
        self._seeds[ids] = seeds[ids] * _MULTIPLIER + _INCREMENT
        self._offer_pass(batch)
        return batch

    def _counting_from(self, seed: object) -> Array:
        return np.uint64(integer(seed, "seed", 0, 2**64 - 1)) + np.arange(self.pool.num_envs, dtype=np.uint64)

    @staticmethod
    def _offer_pass(batch: Batch) -> None:
        """A finished row's action is ignored, but a softmax over no action at all would be NaN."""
        masks_of(batch)[batch.actor < 0, _PASS] = True
