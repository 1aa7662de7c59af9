"""A native pool, and every env's latest row as weiss-sim would have it.

weiss-sim writes all rows at each call, where a native pool returns only the envs named.
"""

from __future__ import annotations

import numpy as np

from .._core.arguments import Array
from .._core.batch import Batch
from .._core.pool import Pool
from .._shared.options import Reward
from .._shared.spec import SPEC
from ._layouts import ROW_COLUMNS
from ._legal import Legal
from ._specs import ACTION_SPACE_SIZE, SPEC_HASH, cells

_KIND_NAMES = SPEC["enums"]["decision_kind"]
#: weiss-sim asks for a counter with a choice. The last entry serves -1.
_KINDS = np.array([*(_KIND_NAMES.index("choice" if name == "counter" else name) for name in _KIND_NAMES), -1])
_STATUS_CODES = {"ok": 0, "loop": 1, "overflow": 2, "panic": 3, "crash": 3}
_STATUSES = np.array([_STATUS_CODES[name] for name in SPEC["enums"]["engine_status"]])
_WENT_FIRST = cells("game.went_first").start
_I16 = np.iinfo(np.int16)


class Games:
    legal: Legal
    #: Those of the last call on all envs, as a view, and those of one later call on some.
    _obs: Array
    _patch: tuple[Array, Array] | None

    def __init__(self, pool: Pool, reward: Reward, error_policy: str) -> None:
        self.pool = pool
        self.count = pool.num_envs
        self.envs = np.arange(self.count)
        self.error_policy = error_policy
        self.writes_masks = self.clamps = True
        self.counts_overflows = False
        self.overflows = 0
        self.columns = {name: np.zeros(self.count, dtype) for name, dtype in ROW_COLUMNS.items()}
        self.episodes = np.zeros(self.count, np.uint32)
        self.first_players = np.zeros(self.count, np.uint8)
        self._reward = reward
        self.reset()

    def reset(self, envs: Array | None = None, seeds: Array | None = None) -> None:
        """`envs` are distinct."""
        if envs is None:
            self._interrupted = False
        self._begin(envs)
        if envs is None or len(envs):
            batch = self.pool.reset(envs, episode_seeds=seeds)
            rows = self._keep(batch, envs)
            self.columns["decision_id"][rows] = 0
            self.episodes[rows] += 1
            self.first_players[rows] = (batch.actor == 1) == (batch.obs[:, _WENT_FIRST] == 1)
        self._interrupted = False

    def step(self, actions: Array, known_legal: bool = False) -> None:
        senders = self.columns["actor"].copy()
        envs = None
        if not known_legal and self.error_policy != "lenient_terminate":
            illegal = (senders >= 0) & ~self.legal.allows(actions)
            if illegal.any():
                if self.error_policy == "strict":
                    env = illegal.argmax()
                    raise RuntimeError(f"action {actions[env]} is not legal in env {env}; no env has moved")
                envs = np.flatnonzero(~illegal)
        # Any id past the last is as illegal as another.
        actions = np.minimum(actions.astype(np.uint64), ACTION_SPACE_SIZE)
        self._begin(envs)
        if envs is None or len(envs):
            batch = self.pool.step(actions if envs is None else actions[envs], envs)
            rows = self._keep(batch, envs)
            self.columns["decision_id"][rows] += batch.actor >= 0
            self.columns["rewards"][rows] = self._rewards(batch, senders[rows])
        self._interrupted = False

    def obs(self) -> Array:
        return self._write_obs(np.empty(self._obs.shape, np.int32))

    def write(self, out: dict[str, Array]) -> None:
        self._write_obs(out["obs"])
        for name, column in self.columns.items():
            out[name][...] = column
        out["spec_hash"].fill(SPEC_HASH)
        if "legal_ids" in out:
            out["legal_ids"][: len(self.legal.ids)] = self.legal.ids
            out["legal_offsets"][...] = self.legal.offsets
        elif "masks" in out and self.writes_masks:
            self.legal.fill_masks(out["masks"])

    def _begin(self, envs: Array | None) -> None:
        if self._interrupted:
            raise RuntimeError("an earlier call did not finish, so its rows are lost; reset the whole pool")
        if envs is not None and self._patch:
            # A view lasts until the second later call, which this is.
            self._obs, self._patch = self.obs(), None
        self.columns["rewards"].fill(0)
        self._interrupted = True

    def _keep(self, batch: Batch, envs: Array | None) -> Array | slice:
        assert batch.legal_ids is not None and batch.legal_offsets is not None
        legal = Legal(batch.legal_ids, batch.legal_offsets)
        if envs is None:
            self._obs, self._patch, self.legal = batch.obs, None, legal
        else:
            self._patch, self.legal = (envs, batch.obs), self.legal.replacing(envs, legal)
        rows = slice(None) if envs is None else envs
        for name in ("terminated", "truncated", "actor"):
            self.columns[name][rows] = getattr(batch, name)
        self.columns["decision_kind"][rows] = _KINDS[batch.decision_kind]
        self.columns["engine_status"][rows] = _STATUSES[batch.engine_status]
        return rows

    def _rewards(self, batch: Batch, senders: Array) -> Array:
        rewards = np.where(senders == 1, batch.rewards[:, 1], batch.rewards[:, 0])
        if self._reward.damage_reward:
            # A game's last reward has no shaping.
            won = np.where(batch.winner == senders, self._reward.terminal_win, self._reward.terminal_loss)
            final = np.where(batch.winner < 0, self._reward.terminal_draw, won)
            rewards = np.where(batch.actor < 0, final * (batch.terminated & (senders >= 0)), rewards)
        return rewards

    def _write_obs(self, out: Array) -> Array:
        checks = out.dtype == np.int16 and (self.clamps or self.counts_overflows)
        parts: list[tuple[Array | slice, Array]] = [(slice(None), self._obs)]
        if self._patch:
            parts.append(self._patch)
        if checks and any(obs.max() > _I16.max or obs.min() < _I16.min for _, obs in parts):
            wide = self.obs()
            clamped = wide.clip(_I16.min, _I16.max)
            if self.counts_overflows:
                self.overflows += int(np.count_nonzero(clamped != wide))
            out[...] = clamped if self.clamps else wide
        else:
            for rows, obs in parts:
                out[rows] = obs
        return out
