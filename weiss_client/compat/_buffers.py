"""The `EnvPoolBuffers` classes: a pool and one output, which each call refills."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._layouts import DEBUG, I16_LEGAL_IDS, TRAJECTORIES, Layout, Out, Statuses, layout_of, public_class
from ._pool import EnvPool
from ._specs import CONSTANTS
from ._timing import Timers

_TIMED = {
    "legal_ids_materialize": "legal_action_ids",
    "legal_action_meta_materialize": "legal_action_data",
    "legal_action_context_v1_materialize": "legal_action_context_v1",
}


class _Buffers(Statuses):
    def _hold(self, pool: EnvPool, layout: Layout, out: Out) -> None:
        self.pool, self.layout, self._layout, self.out = pool, layout.key, layout, out
        vars(self).update(layout.arrays(out, pool.num_envs))

    def _fill(self, method: str, *arguments: object) -> Out:
        self._layout.call(self.pool, method, *arguments, self.out)
        return self.out


class EnvPoolTrajectoryBuffers(_Buffers):
    steps: int

    def __init__(self, pool: EnvPool, steps: int, *, layout: str = "mask") -> None:
        if not (rows := TRAJECTORIES.get(layout_of(layout))):
            raise ValueError(f"the layout {layout!r} has no rollouts")
        vars(self).update(dict.fromkeys([*TRAJECTORIES[I16_LEGAL_IDS].fields, "masks"]), steps=steps)
        self._hold(pool, rows, rows.out(steps, pool.num_envs))

    def rollout_first_legal(self) -> Out:
        return self._fill("rollout_first_legal", self.steps)

    def rollout_random_legal(self, seeds: ArrayLike) -> Out:
        return self._fill("rollout_sample_legal_action_ids_uniform", self.steps, seeds)


class EnvPoolBuffers(_Buffers):
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    legal_action_meta: NDArray[np.uint16] | None

    def __init__(self, pool: EnvPool, *, layout: str = "mask") -> None:
        rows, envs = layout_of(layout), pool.num_envs
        self.actions, self._logp = np.zeros(envs, np.uint32), np.zeros(envs, np.float32)
        for name, (dtype, shape) in I16_LEGAL_IDS.columns(envs).items():
            if name.startswith("legal_") and name not in rows.fields:
                setattr(self, name, None if rows.legal == "ids" else np.zeros(shape, dtype))
        self.masks: Any = None
        self._timers = Timers(_TIMED)
        self._hold(pool, rows, rows.out(envs))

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

    def step_sample_from_logits_with_logp(
        self, logits: ArrayLike, seeds: ArrayLike, action_logp: NDArray[np.float32] | None = None
    ) -> tuple[Out, NDArray[np.uint32], NDArray[np.float32]]:
        rooms = self.actions, self._logp if action_logp is None else action_logp
        return self._fill("step_sample_from_logits_with_logp", logits, seeds, *rooms), *rooms

    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None:
        self.pool.set_i16_overflow_counter_enabled(enabled)

    def i16_overflow_count(self) -> int:
        return self.pool.i16_overflow_count()

    def reset_i16_overflow_count(self) -> None:
        self.pool.reset_i16_overflow_count()

    def select_actions_from_logits(self, logits: ArrayLike) -> NDArray[np.uint32]:
        self.pool.select_actions_from_logits_into(logits, self.actions)
        return self.actions

    def sample_actions_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> NDArray[np.uint32]:
        self.pool.sample_actions_from_logits_into(logits, seeds, self.actions)
        return self.actions

    def legal_action_ids(self) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]:
        count = self.pool.legal_action_ids_into(self.legal_ids, self.legal_offsets)
        return self.legal_ids[:count], self.legal_offsets

    def legal_action_data(self) -> tuple[NDArray[np.uint16], NDArray[np.uint16] | None, NDArray[np.uint32]]:
        (ids, offsets), meta = self.legal_action_ids(), self.legal_action_meta
        return ids, None if meta is None else meta[: self.pool.legal_action_meta_into(meta)], offsets

    def legal_action_context_v1(
        self, out: NDArray[np.int32] | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
        ids, offsets = self.legal_action_ids()
        rows = (
            np.empty((len(ids), CONSTANTS["LEGAL_ACTION_CONTEXT_V1_WIDTH"]), np.int32) if out is None else out
        )
        return rows[: self.pool.legal_action_context_v1_into(rows)], offsets

    def set_timing_enabled(self, enabled: bool) -> None:
        self.pool.set_timing_enabled(enabled)
        self._timers.switch(self, enabled)

    def timing_counters(self) -> dict[str, int]:
        return self.pool.timing_counters() | self._timers.counters()

    def reset_timing_counters(self) -> None:
        self.pool.reset_timing_counters()
        self._timers.totals.clear()

    def legal_action_ids_and_sample_uniform(
        self, seeds: ArrayLike
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.uint32]]:
        self.pool.sample_legal_action_ids_uniform_into(seeds, self.actions)
        return *self.legal_action_ids(), self.actions

    def set_output_mask_bits_enabled(self, enabled: bool) -> None:
        self.pool.set_output_mask_bits_enabled(enabled)

    def set_output_mask_enabled(self, enabled: bool) -> None:
        self.pool.set_output_mask_enabled(enabled)
        if not enabled and self._layout.legal == "masks":
            self.masks.fill(0)

    def set_i16_clamp_enabled(self, enabled: bool) -> None:
        self.pool.set_i16_clamp_enabled(enabled)


def make_batch_out_debug(pool: EnvPool, *, event_capacity: int | None = None) -> Out:
    return DEBUG.out(
        pool.num_envs, pool.debug_event_ring_capacity() if event_capacity is None else event_capacity
    )


def _fixed(layout: Layout) -> type:
    """weiss-sim 0.2.0 has a class for each layout, which lacks the arrays that the layout lacks."""

    def trim(self: _Buffers) -> None:
        self.__dict__ = {name: value for name, value in vars(self).items() if value is not None}

    def steps(self: EnvPoolBuffers, pool: EnvPool) -> None:
        EnvPoolBuffers.__init__(self, pool, layout=layout.key)
        trim(self)

    def rollouts(self: EnvPoolTrajectoryBuffers, pool: EnvPool, steps: int) -> None:
        EnvPoolTrajectoryBuffers.__init__(self, pool, steps, layout=layout.key)
        trim(self)

    base, start = (
        (EnvPoolBuffers, steps) if layout.kind == "Minimal" else (EnvPoolTrajectoryBuffers, rollouts)
    )
    if not layout.variant:
        return base
    return public_class(base.__name__ + layout.variant, (base,), {"out": layout.name}, {"__init__": start})


CLASSES = {layout: _fixed(layout) for layout in (*TRAJECTORIES, *TRAJECTORIES.values())}
