"""`WeissEnv`, the high-level interface of weiss-sim 1.2.0."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.arguments import Array, integers
from .._shared.inputs import integer
from . import _arguments, _specs
from ._batches import ResetBatch, StepBatch, episode_keys
from ._errors import WeissSimError, raised_as
from ._games import Games
from ._gym import GymVectorEnvAdapter, SingleEnvAdapter
from ._legal import LegalActions, Seed, spread
from ._settings import one_of


class WeissEnv:
    """Made by `make`, `fast` or `inspect`. The next call writes over a batch's `obs` and `legal_mask`."""

    action_space = action_space_n = _specs.ACTION_SPACE_SIZE
    obs_shape = (_specs.OBS_LEN,)
    latest_batch: ResetBatch | StepBatch | None = None

    def __init__(self, pool: Any, config: dict[str, Any]) -> None:
        self.pool, self._config = pool, config
        self._open: Games | None = pool._games
        self._ids_dtype = {"ids_u16": np.uint16, "mask_u8": None}.get(config["legal_repr"], np.uint32)
        self._rooms = self._new_rooms()
        #: What says which episode each env is in, and after how many of the pool's resets.
        self._episodes: tuple[int, dict[str, Any]] = (0, {})

    @property
    def num_envs(self) -> int:
        return int(self._config["num_envs"])

    @property
    def _games(self) -> Games:
        if self._open is None:
            raise WeissSimError("this WeissEnv has been closed")
        return self._open

    def _new_rooms(self) -> tuple[Array, Array | None]:
        obs = np.empty((self.num_envs, _specs.OBS_LEN), f"int{self._config['obs_dtype'][1:]}")
        has_mask = self._config["legal_repr"] in ("mask_u8", "both")
        return obs, np.empty((self.num_envs, self.action_space), np.uint8) if has_mask else None

    def _fields(self, is_kept: bool) -> dict[str, Any]:
        games, (obs, mask) = self._games, self._new_rooms() if is_kept else self._rooms
        if self._episodes[0] != games.resets:
            parts = games.seeds.copy(), games.episodes.copy(), games.envs.astype(np.uint32)
            labels = dict(zip(("episode_seed", "episode_index", "env_index"), parts, strict=True))
            labels |= {"episode_key": episode_keys(*parts), "starting_seat": games.first_players.copy()}
            self._episodes = games.resets, labels
        fields = {
            "obs": games.write_obs(obs),
            "to_play_seat": games.columns["actor"].copy(),
            **self._episodes[1],
        }
        for name in ("decision_id", "engine_status", "spec_hash", "main_move_action", "main_pass_action"):
            fields[name] = games.columns[name].copy()
        if mask is not None:
            fields["legal_mask"] = games.legal.fill_masks(mask)
        if self._ids_dtype:
            ids = fields["legal_ids"] = games.legal.ids.astype(self._ids_dtype)
            fields["legal_offsets"], fields["legal_action_meta"] = (
                games.legal.offsets.copy(),
                _specs.action_meta(ids),
            )
        return fields

    def _reset(self, envs: Array | None, seeds: Array | None = None) -> ResetBatch:
        self._games.reset(envs, seeds)
        self.latest_batch = batch = ResetBatch(**self._fields(False))
        return batch

    def _step(self, actions: Array, known_legal: bool = False, is_kept: bool | None = False) -> StepBatch:
        """A batch that is kept has arrays of its own. With None it is kept if a game is over."""
        games, seat = self._games, self._config["control_seat"]
        columns = games.columns
        by_opponent = np.zeros(self.num_envs, bool) if seat is None else columns["actor"] == 1 - seat
        games.step(actions, known_legal)
        is_over = columns["actor"] < 0
        counts = columns["decision_id"] + is_over
        self.latest_batch = batch = StepBatch(
            **self._fields(bool(is_over.any()) if is_kept is None else is_kept),
            reward=columns["rewards"].copy(),
            terminated=columns["terminated"].copy(),
            truncated=columns["truncated"].copy(),
            terminal_during_internal_opponent=by_opponent if seat is None else by_opponent & is_over,
            decision_count=counts,
            tick_count=counts.copy(),
            no_progress_count=np.zeros(self.num_envs, np.uint32),
        )
        return batch

    def _checked(self, actions: ArrayLike, name: str = "actions") -> Array:
        try:
            return integers(np.ravel(actions), name, self.num_envs)
        except ValueError as error:
            raise WeissSimError(str(error)) from None

    @property
    def legal(self) -> LegalActions:
        if self.latest_batch is None:
            raise WeissSimError("there is no batch yet: call reset()")
        return self.latest_batch.legal

    def reset(self, *, seed: Seed = None, indices: ArrayLike | None = None) -> ResetBatch:
        """`indices` may be a mask. The batch has all envs."""
        envs = None
        with raised_as(WeissSimError):
            if getattr(indices, "dtype", None) == np.dtype(bool):
                envs = _arguments.flags(np.asarray(indices), "indices", self.num_envs)
            elif indices is not None:
                envs = np.unique(_arguments.indices(indices, self.num_envs))
            seeds = (
                None if seed is None else spread(seed, self.num_envs)[slice(None) if envs is None else envs]
            )
        return self._reset(envs, seeds)

    def reset_indices(self, indices: ArrayLike) -> ResetBatch:
        return self.reset(indices=indices)

    def reset_done(self, done_mask: ArrayLike) -> ResetBatch:
        return self.reset(indices=np.asarray(done_mask, bool))

    def auto_reset_on_engine_errors(self, codes: ArrayLike | None = None) -> tuple[int, ResetBatch | None]:
        failed = np.flatnonzero(
            self._checked(self._games.columns["engine_status"] if codes is None else codes)
        )
        self.pool._error_resets += len(failed)
        return len(failed), self._reset(failed) if len(failed) else None

    def step(self, actions: ArrayLike) -> StepBatch:
        return self._step(self._checked(actions))

    def _take(self, picks: Array) -> tuple[StepBatch, Array]:
        return self._step(picks, True), picks

    def step_first_legal(self) -> tuple[StepBatch, Array]:
        return self._take(self._games.legal.pick())

    def step_uniform_legal(self, seed: Seed = None) -> tuple[StepBatch, Array]:
        return self._take(self._games.legal.pick(None, spread(seed, self.num_envs)))

    def step_argmax_logits(self, logits: ArrayLike, illegal_value: float = -1e9) -> tuple[StepBatch, Array]:
        return self._take(self._games.legal.pick(logits))

    def step_sample_logits(
        self, logits: ArrayLike, seed: Seed = None, temperature: float = 1.0, illegal_value: float = -1e9
    ) -> tuple[StepBatch, Array]:
        return self._take(self._games.legal.pick(logits, spread(seed, self.num_envs), temperature))

    def _restart(self, step: StepBatch, reset_done: bool, reset_engine_errors: bool) -> ResetBatch | None:
        envs = step.done_indices if reset_done else step.error_indices[: self.num_envs * reset_engine_errors]
        return self._reset(envs) if len(envs) else None

    def step_auto(
        self, actions: ArrayLike | None = None, *, policy: str = "first", seed: Seed = None,
        reset_done: bool = True, reset_engine_errors: bool = True,
    ) -> tuple[StepBatch, Array, ResetBatch | None]:  # fmt: skip
        picks = self.legal.choose(policy, seed=seed) if actions is None else actions
        step = self._step(checked := self._checked(picks), is_kept=None)
        return step, checked.astype(np.uint32), self._restart(step, reset_done, reset_engine_errors)

    def rollout(
        self, steps: int, *, policy: str | Callable[[Any], ArrayLike] = "uniform", seed: int | None = None,
        auto_reset: bool = False, reset_done: bool = True, reset_engine_errors: bool = True,
    ) -> list[StepBatch]:  # fmt: skip
        with raised_as(WeissSimError):
            seeds = (
                np.random.default_rng(seed).integers(2**63, size=integer(steps, "steps", 1, 2**31)).tolist()
            )
            way = None if callable(policy) else one_of(policy, "policy", ("first", "uniform", "random"))
        if self.latest_batch is None:
            self.reset()
        found = []
        for one in seeds:
            picks = policy(self.latest_batch) if callable(policy) else self.legal.choose(str(way), seed=one)
            found.append(self._step(self._checked(picks), is_kept=True))
            self._restart(found[-1], auto_reset and reset_done, auto_reset and reset_engine_errors)
        return found

    def current_to_play_seat(self) -> Array:
        return self._games.columns["actor"].copy()

    def merge_actions_by_seat(
        self, seat0_actions: ArrayLike, seat1_actions: ArrayLike, *, default_action: int | None = None
    ) -> Array:
        choices = self._checked(seat0_actions, "seat0_actions"), self._checked(seat1_actions, "seat1_actions")
        default = _specs.PASS_ACTION_ID if default_action is None else default_action
        return np.choose(self._games.columns["actor"], [*choices, default], mode="wrap").astype(np.uint32)

    def step_by_seat(
        self, seat0_actions: ArrayLike, seat1_actions: ArrayLike, *, default_action: int | None = None
    ) -> StepBatch:
        return self.step(
            self.merge_actions_by_seat(seat0_actions, seat1_actions, default_action=default_action)
        )

    def spec(self) -> dict[str, Any]:
        return _specs.spec_bundle()

    def effective_config(self) -> dict[str, Any]:
        return copy.deepcopy(self._config)

    def decode_action(self, action_id: int) -> dict[str, Any] | None:
        return _specs.decode_action_id(action_id)

    def render(self, env_i: int = 0, mode: str = "ansi") -> str:
        with raised_as(WeissSimError):
            one_of(mode, "mode", ["ansi"])
            return self._games.pool.render(env_i)

    def enable_replay_sampling(
        self, sample_rate: float, out_dir: str | None = None, compress: bool = False,
        include_trigger_card_id: bool = False, visibility_mode: str | None = None, store_actions: bool = True,
    ) -> None:  # fmt: skip
        self.pool.enable_replay_sampling(**{key: value for key, value in locals().items() if key != "self"})

    def as_single_env(self) -> SingleEnvAdapter:
        if self.num_envs != 1:
            raise WeissSimError(f"as_single_env needs num_envs=1, not {self.num_envs}")
        return SingleEnvAdapter(self)

    def as_gym(self) -> GymVectorEnvAdapter:
        return GymVectorEnvAdapter(self)

    def close(self) -> None:
        """The games last for as long as anything refers to `pool`."""
        self._open = self.pool = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
