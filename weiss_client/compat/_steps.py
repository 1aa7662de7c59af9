"""The `RlStep` classes and the functions of `rl`, for each layout that has them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._layouts import DENSE, I16_LEGAL_IDS, NO_MASK, Layout, Out, named, public_class
from ._pool import EnvPool
from ._specs import PASS_ACTION_ID

#: An instance of a layout's dataclass.
Step = Any


def pass_action_id_for_decision_kind(decision_kind: object) -> int:
    return PASS_ACTION_ID


def _members(layout: Layout) -> list[Any]:
    bundle: type = dataclass(frozen=True)(public_class(f"RlStep{layout.variant}", (), layout.annotations, {}))

    def filled(pool: EnvPool, method: str, out: Out, *arguments: object) -> Step:
        getattr(pool, f"{method}_into{layout.suffix}")(*arguments, out)
        return bundle(**layout.arrays(out, pool.num_envs))

    def fresh(pool: EnvPool) -> tuple[NDArray[np.uint32], Out]:
        return np.zeros(pool.num_envs, np.uint32), layout.out(pool.num_envs)

    def reset_rl(pool: EnvPool) -> Step:
        return reset_rl_into(pool, layout.out(pool.num_envs))

    def reset_rl_into(pool: EnvPool, out: Out) -> Step:
        return filled(pool, "reset", out)

    def step_rl(pool: EnvPool, actions: ArrayLike) -> Step:
        return step_rl_into(pool, actions, layout.out(pool.num_envs))

    def step_rl_into(pool: EnvPool, actions: ArrayLike, out: Out) -> Step:
        return filled(pool, "step", out, actions)

    def step_rl_select_from_logits(pool: EnvPool, logits: ArrayLike) -> tuple[Step, NDArray[np.uint32]]:
        return step_rl_select_from_logits_into(pool, logits, *fresh(pool))

    def step_rl_select_from_logits_into(
        pool: EnvPool, logits: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> tuple[Step, NDArray[np.uint32]]:
        return filled(pool, "step_select_from_logits", out, logits, actions), actions

    def step_rl_sample_from_logits(
        pool: EnvPool, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[Step, NDArray[np.uint32]]:
        return step_rl_sample_from_logits_into(pool, logits, seeds, *fresh(pool))

    def step_rl_sample_from_logits_into(
        pool: EnvPool, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> tuple[Step, NDArray[np.uint32]]:
        return filled(pool, "step_sample_from_logits", out, logits, seeds, actions), actions

    functions: list[Any] = [reset_rl, reset_rl_into, step_rl, step_rl_into]
    if layout.legal == "ids":
        functions += [step_rl_select_from_logits, step_rl_select_from_logits_into]
        functions += [step_rl_sample_from_logits, step_rl_sample_from_logits_into]
    for function in functions:
        stem, into, _ = function.__name__.partition("_into")
        returned = function.__annotations__["return"].replace("Step", bundle.__name__)
        named(function, stem + layout.suffix + into, out=layout.name, **{"return": returned})
    return [bundle, *functions]


PUBLIC = {
    member.__name__: member for layout in (DENSE, NO_MASK, I16_LEGAL_IDS) for member in _members(layout)
}
PUBLIC["pass_action_id_for_decision_kind"] = pass_action_id_for_decision_kind
