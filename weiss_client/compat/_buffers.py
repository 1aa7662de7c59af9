"""The `EnvPoolBuffers` classes: a pool and one output, which each call refills."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._layouts import DENSE, I16, TRAJECTORIES, Layout, Out, public_class
from ._pool import EnvPool


class _Buffers:
    _layout: ClassVar[Layout]

    def _hold(self, pool: EnvPool, out: Out) -> None:
        self.pool, self.out = pool, out
        vars(self).update(self._layout.arrays(out, pool.num_envs))

    def _fill(self, method: str, *arguments: object) -> Out:
        getattr(self.pool, f"{method}_into{self._layout.suffix}")(*arguments, self.out)
        return self.out


class _Rollouts(_Buffers):
    def __init__(self, pool: EnvPool, steps: int) -> None:
        self._hold(pool, self._layout.out(steps, pool.num_envs))
        self.steps = steps

    def rollout_first_legal(self) -> Out:
        return self._fill("rollout_first_legal", self.steps)

    def rollout_random_legal(self, seeds: ArrayLike) -> Out:
        return self._fill("rollout_sample_legal_action_ids_uniform", self.steps, seeds)


class _Steps(_Buffers):
    def __init__(self, pool: EnvPool) -> None:
        self.actions = np.zeros(pool.num_envs, np.uint32)
        self.legal_ids = np.zeros(pool.num_envs * pool.action_space, np.uint16)
        self.legal_offsets = np.zeros(pool.num_envs + 1, np.uint32)
        self._hold(pool, self._layout.out(pool.num_envs))

    def reset(self) -> Out:
        return self._fill("reset")

    def reset_indices(self, indices: ArrayLike | Iterable[int]) -> Out:
        return self._fill("reset_indices", indices)

    def reset_done(self, done_mask: ArrayLike) -> Out:
        return self._fill("reset_done", done_mask)

    def reset_indices_with_episode_seeds(
        self, indices: ArrayLike | Iterable[int], episode_seeds: Iterable[int]
    ) -> Out:
        return self._fill("reset_indices_with_episode_seeds", indices, list(episode_seeds))

    def step(self, actions: ArrayLike) -> Out:
        return self._fill("step", actions)

    def step_first_legal(self) -> tuple[Out, NDArray[np.uint32]]:
        return self._fill("step_first_legal", self.actions), self.actions

    def step_random_legal(self, seeds: ArrayLike) -> tuple[Out, NDArray[np.uint32]]:
        return self._fill("step_sample_legal_action_ids_uniform", seeds, self.actions), self.actions

    def step_select_from_logits(self, logits: ArrayLike) -> tuple[Out, NDArray[np.uint32]]:
        return self._fill("step_select_from_logits", logits, self.actions), self.actions

    def step_sample_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> tuple[Out, NDArray[np.uint32]]:
        return self._fill("step_sample_from_logits", logits, seeds, self.actions), self.actions

    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None:
        self.pool.set_i16_overflow_counter_enabled(enabled)

    def i16_overflow_count(self) -> int:
        return self.pool.i16_overflow_count()

    def reset_i16_overflow_count(self) -> None:
        self.pool.reset_i16_overflow_count()


class _IdsOnRequest(_Steps):
    def select_actions_from_logits(self, logits: ArrayLike) -> NDArray[np.uint32]:
        self.pool.select_actions_from_logits_into(logits, self.actions)
        return self.actions

    def sample_actions_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> NDArray[np.uint32]:
        self.pool.sample_actions_from_logits_into(logits, seeds, self.actions)
        return self.actions

    def legal_action_ids(self) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]:
        count = self.pool.legal_action_ids_into(self.legal_ids, self.legal_offsets)
        return self.legal_ids[:count], self.legal_offsets

    def legal_action_ids_and_sample_uniform(
        self, seeds: ArrayLike
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.uint32]]:
        self.pool.sample_legal_action_ids_uniform_into(seeds, self.actions)
        return *self.legal_action_ids(), self.actions

    def set_output_mask_bits_enabled(self, enabled: bool) -> None:
        self.pool.set_output_mask_bits_enabled(enabled)


class _MaskSwitch(_IdsOnRequest):
    def set_output_mask_enabled(self, enabled: bool) -> None:
        self.pool.set_output_mask_enabled(enabled)
        if not enabled:
            self.out.masks.fill(0)


class _ClampSwitch(_IdsOnRequest):
    def set_i16_clamp_enabled(self, enabled: bool) -> None:
        self.pool.set_i16_clamp_enabled(enabled)


def _make(layout: Layout) -> type:
    annotations = {"pool": "EnvPool", "out": layout.name, **layout.annotations}
    base: type
    if layout.kind == "Trajectory":
        name, base = "EnvPoolTrajectoryBuffers", _Rollouts
        annotations["steps"] = "int"
    else:
        name = "EnvPoolBuffers"
        base = {DENSE: _MaskSwitch, I16: _ClampSwitch}.get(layout, _Steps if layout.legal else _IdsOnRequest)
        annotations["legal_ids"] = "NDArray[np.uint16]"
        annotations["legal_offsets"] = annotations["actions"] = "NDArray[np.uint32]"
    return public_class(name + layout.variant, (base,), annotations, {"_layout": layout})


CLASSES = {layout: _make(layout) for layout in (*TRAJECTORIES, *TRAJECTORIES.values())}
