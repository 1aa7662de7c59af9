"""A `WeissEnv` in the style of Gym, as weiss-sim has it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .._core.arguments import Array
from ._batches import ResetBatch, StepBatch
from ._legal import LegalActions

if TYPE_CHECKING:
    from ._env import WeissEnv


def _info(batch: ResetBatch | StepBatch) -> dict[str, Any]:
    names = ("to_play_seat", "starting_seat", "decision_id", "engine_status", "spec_hash")
    return {name: getattr(batch, name) for name in names}


class _Adapter:
    def __init__(self, env: WeissEnv) -> None:
        self.env, self.close, self.decode_action = env, env.close, env.decode_action

    def render(self, mode: str = "ansi") -> str:
        return self.env.render(0, mode)


class GymVectorEnvAdapter(_Adapter):
    def __init__(self, env: WeissEnv) -> None:
        from gymnasium import spaces

        super().__init__(env)
        self.num_envs, self.metadata, self.reward_range = (
            env.num_envs,
            {"render_modes": ["ansi"]},
            (-np.inf, np.inf),
        )
        cell = np.iinfo(f"int{env.effective_config()['obs_dtype'][1:]}")
        box = spaces.Box(cell.min, cell.max, env.obs_shape, cell.dtype.type)
        self.observation_space = self.single_observation_space = box
        self.action_space = self.single_action_space = spaces.Discrete[np.int64](env.action_space_n)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Array, dict[str, Any]]:
        batch = self.env.reset(seed=seed)
        return batch.obs, _info(batch)

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch = self.env.step(actions)
        return batch.obs, batch.reward, batch.terminated, batch.truncated, _info(batch)

    def action_masks(self) -> Array:
        return self.env.legal.mask


class SingleEnvLegalActions:
    def __init__(self, legal: LegalActions) -> None:
        self._legal = legal

    @property
    def mask(self) -> Array:
        return np.asarray(self._legal.mask[0])

    def ids(self) -> Array:
        return self._legal.ids(0)

    def contains(self, action_id: int) -> bool:
        return self._legal.contains(0, action_id)

    def sample_uniform(self, *, seed: int | None = None) -> int:
        return int(self._legal.sample_uniform(seed)[0])

    def select_from_logits(self, logits: ArrayLike, **options: Any) -> int:
        return int(self._legal.argmax_logits(np.reshape(logits, (1, -1)), **options)[0])

    def sample_from_logits(self, logits: ArrayLike, **options: Any) -> int:
        return int(self._legal.sample_logits(np.reshape(logits, (1, -1)), **options)[0])


class SingleEnvAdapter(_Adapter):
    @property
    def legal(self) -> SingleEnvLegalActions:
        return SingleEnvLegalActions(self.env.legal)

    def reset(self, *, seed: int | None = None) -> Array:
        return np.asarray(self.env.reset(seed=seed).obs[0])

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        batch = self.env.step([action])
        ends = batch.terminated.item(), batch.truncated.item()
        info = {name: value.item() for name, value in _info(batch).items()}
        ids = batch.legal.ids(0) if batch.legal_ids is None else batch.legal_ids
        return batch.obs[0], batch.reward.item(), *ends, info | {"legal_ids": ids, "done": any(ends)}
