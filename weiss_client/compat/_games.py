"""A native pool, and every env's latest row as weiss-sim would have it.

weiss-sim writes all rows at each call, where a native pool returns only the envs named.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from .._core import internals
from .._core.arguments import Array
from .._core.batch import Batch
from .._core.pool import Pool
from .._shared.native import lib
from .._shared.spec import SPEC
from ._layouts import ROW_COLUMNS
from ._legal import Legal
from ._rewards import Rewards
from ._specs import PASS_ACTION_ID, SPEC_HASH, action_meta, cells, is_family

_KIND_NAMES = SPEC["enums"]["decision_kind"]
#: weiss-sim asks for a counter with a choice. The last entry serves -1.
_KINDS = np.array(
    [*(_KIND_NAMES.index(name.replace("counter", "choice")) for name in _KIND_NAMES), -1], np.int8
)
_STATUS_CODES = {"ok": 0, "loop": 1, "overflow": 2, "panic": 3, "crash": 3}
_STATUSES = np.array([_STATUS_CODES[name] for name in SPEC["enums"]["engine_status"]], np.uint8)
_IS_MOVE = is_family("main_move")
#: NumPy compares with these more quickly than with Python's integers.
_MAIN, _PASS, _ZERO = (
    np.array(_KIND_NAMES.index("main"), np.int8),
    np.array(PASS_ACTION_ID, np.int32),
    np.zeros((), np.int8),
)
_WENT_FIRST = cells("game.went_first").start
_I16 = np.iinfo(np.int16)
_ALL = slice(None)


class Games:
    legal: Legal
    #: Those of the last call on all envs, as a view, and those of one later call on some.
    _obs: Array
    _patch: tuple[Array, Array] | None

    def __init__(self, pool: Pool, widened: Callable[[Array], Array], rewards: Rewards, policy: str) -> None:
        """The pool's observations are int16, which is quicker. `widened` gives some envs' as int32."""
        self.pool, self._widened, self.rewards, self.error_policy = pool, widened, rewards, policy
        self.count = pool.num_envs
        self.envs = np.arange(self.count)
        self.writes_masks = self.clamps = True
        self.counts_overflows = False
        self.overflows = self.resets = 0
        self.columns = {name: np.zeros(self.count, dtype) for name, dtype in ROW_COLUMNS.items()}
        self.columns["spec_hash"].fill(SPEC_HASH)
        self.episodes = np.zeros(self.count, np.uint32)
        self.seeds = np.zeros(self.count, np.uint64)
        self.first_players = np.zeros(self.count, np.uint8)
        self.reset()

    def reset(self, envs: Array | None = None, seeds: Array | None = None) -> None:
        """`envs` rise."""
        if envs is None:
            self._interrupted = False
        self._begin(envs)
        if envs is None or len(envs):
            batch = self.pool.reset(envs, episode_seeds=seeds)
            rows = self._keep(batch, envs, True)
            self.columns["decision_id"][rows] = 0
            self.episodes[rows] += 1
            self.resets += 1
            self.first_players[rows] = (batch.actor == 1) == (batch.obs[:, _WENT_FIRST] == 1)
            numbers = zip(batch.env_ids.tolist(), batch.episode.tolist(), strict=True)
            drawn = (lib.weiss_episode_seed(self.pool.seed, *number) for number in numbers)
            self.seeds[rows] = np.fromiter(drawn, np.uint64) if seeds is None else seeds
            self.rewards.restart(rows)
        self._interrupted = False

    def step(self, actions: Array | str, known_legal: bool = False) -> Array:
        """Takes int64 actions, legal ones, or a policy's name. Returns the actions of the envs that moved."""
        columns, envs = self.columns, None
        if not (known_legal or isinstance(actions, str) or self.error_policy == "terminate"):
            allowed, wrong = self.legal.allows(actions)
            if wrong:
                allowed |= columns["actor"] < 0
                if self.error_policy == "raise":
                    env = allowed.argmin()
                    raise RuntimeError(f"action {actions[env]} is not legal in env {env}; no env has moved")
                envs = np.flatnonzero(allowed)
                actions = actions[envs]
        self._begin(envs)
        batch = self.pool.step_with(actions) if isinstance(actions, str) else self.pool.step(actions, envs)
        rows, has_ending = _ALL if envs is None else envs, len(batch.final_games) > 0
        if has_ending or self.rewards.shapes:
            columns["rewards"][rows] = self.rewards.pay(batch, rows, columns["actor"][rows])
        columns["main_move_action"][rows] = _IS_MOVE.take(batch.actions, mode="clip")
        columns["main_pass_action"][rows] = (columns["decision_kind"][rows] == _MAIN) & (
            batch.actions == _PASS
        )
        columns["decision_id"][rows] += batch.actor >= _ZERO
        self._keep(batch, envs, has_ending)
        self._interrupted = False
        return batch.actions

    @cached_property
    def card_table(self) -> dict[str, Any]:
        """With the `id` of each card number."""
        table = self.pool.card_table(abilities=False)
        return table | {"id": {number: id for id, number in enumerate(table["number"].tolist())}}

    def counts(self) -> Array:
        """How many decisions each game has had."""
        return self.columns["decision_id"] + (self.columns["actor"] < 0)

    def obs(self) -> Array:
        return self.write_obs(np.empty(self._obs.shape, np.int32))

    def write(self, out: dict[str, Array]) -> None:
        self.write_obs(out["obs"])
        for name, column in self.columns.items():
            out[name][...] = column
        if "legal_ids" in out:
            out["legal_ids"][: len(self.legal.ids)] = self.legal.ids
            out["legal_offsets"][...] = self.legal.offsets
            if "legal_action_meta" in out:
                out["legal_action_meta"][: len(self.legal.ids)] = action_meta(self.legal.ids)
            if "episode_seed" in out:
                out["episode_seed"][...] = self.seeds
        elif "masks" in out and self.writes_masks:
            self.legal.fill_masks(out["masks"])

    def write_obs(self, out: Array) -> Array:
        out[...] = self._obs
        if self._patch:
            out[self._patch[0]] = self._patch[1]
        is_narrow = out.itemsize == 2
        if (self.counts_overflows or not (is_narrow and self.clamps)) and internals.saturations(self.pool):
            envs = np.flatnonzero((out.max(1) == _I16.max) | (out.min(1) == _I16.min))
            if len(envs):
                wide = self._widened(envs)
                if is_narrow and self.counts_overflows:
                    self.overflows += int(np.count_nonzero(wide != out[envs]))
                if not (is_narrow and self.clamps):
                    out[envs] = wide
        return out

    def _begin(self, envs: Array | None) -> None:
        if self._interrupted:
            raise RuntimeError("an earlier call did not finish, so its rows are lost; reset the whole pool")
        if envs is not None and self._patch:
            # A view lasts until the second later call, which this is.
            self._obs = self._obs.copy()
            self._obs[self._patch[0]], self._patch = self._patch[1], None
        for name in ("rewards", "main_move_action", "main_pass_action"):
            self.columns[name].fill(0)
        self.rewards.parts = None
        self._interrupted = True

    def _keep(self, batch: Batch, envs: Array | None, has_news: bool) -> Array | slice:
        """`has_news` says whether any game has begun or ended."""
        assert batch.legal_ids is not None and batch.legal_offsets is not None
        legal, columns = Legal(batch.legal_ids, batch.legal_offsets), self.columns
        if envs is None:
            self._obs, self._patch, self.legal = batch.obs, None, legal
        else:
            self._patch, self.legal = (envs, batch.obs), self.legal.replacing(envs, legal)
        rows = _ALL if envs is None else envs
        columns["actor"][rows], columns["decision_kind"][rows] = batch.actor, _KINDS.take(batch.decision_kind)
        if has_news:
            columns["terminated"][rows], columns["truncated"][rows] = batch.terminated, batch.truncated
            columns["engine_status"][rows] = _STATUSES.take(batch.engine_status)
        return rows
