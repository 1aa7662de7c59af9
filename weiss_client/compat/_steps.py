"""The `RlStep` classes and the functions of `rl`: 1.2.0's, and 0.2.0's for each layout that has them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.arguments import Array
from ._layouts import DENSE, I16_LEGAL_IDS, NO_MASK, Layout, Out, Statuses, layout_of, named, public_class
from ._pool import EnvPool
from ._specs import PASS_ACTION_ID

#: An instance of a layout's dataclass.
Step = Any
_NEWER_FIELDS = ("legal_action_meta", "main_move_action", "main_pass_action")


@dataclass(frozen=True)
class RlStep(Statuses):
    obs: Array
    rewards: Array
    terminated: Array
    truncated: Array
    actor: Array
    decision_kind: Array
    decision_id: Array
    engine_status: Array
    spec_hash: Array
    decision_count: Array
    tick_count: Array
    no_progress_count: Array
    main_move_action: Array
    main_pass_action: Array
    masks: Array | None = None
    legal_ids: Array | None = None
    legal_offsets: Array | None = None
    legal_action_meta: Array | None = None


def pass_action_id_for_decision_kind(decision_kind: object) -> int:
    return PASS_ACTION_ID


def _filled(pool: EnvPool, method: str, key: str, out: Out, *arguments: object) -> RlStep:
    layout = layout_of(key)
    out = layout.out(pool.num_envs) if out is None else out
    layout.call(pool, method, *arguments, out)
    counts = pool.decision_count_batch()
    arrays = layout.arrays(out, pool.num_envs) | {"no_progress_count": pool.no_progress_count_batch()}
    return RlStep(**arrays, decision_count=counts, tick_count=counts.copy())


def _room(pool: EnvPool, given: Array | None, dtype: type = np.uint32) -> Array:
    return np.zeros(pool.num_envs, dtype) if given is None else given


def reset_rl(pool: EnvPool, *, layout: str = "mask", out: Out = None) -> RlStep:
    return _filled(pool, "reset", layout, out)


def step_rl(pool: EnvPool, actions: ArrayLike, *, layout: str = "mask", out: Out = None) -> RlStep:
    return _filled(pool, "step", layout, out, actions)


def step_rl_select_from_logits(
    pool: EnvPool,
    logits: ArrayLike,
    *,
    layout: str = "i16_legal_ids",
    actions: Array | None = None,
    out: Out = None,
) -> tuple[RlStep, Array]:
    return _filled(pool, "step_select_from_logits", layout, out, logits, picks := _room(pool, actions)), picks


def step_rl_sample_from_logits(
    pool: EnvPool, logits: ArrayLike, seeds: ArrayLike, *, layout: str = "i16_legal_ids",
    actions: Array | None = None, out: Out = None,
) -> tuple[RlStep, Array]:  # fmt: skip
    picks = _room(pool, actions)
    return _filled(pool, "step_sample_from_logits", layout, out, logits, seeds, picks), picks


def step_rl_sample_from_logits_with_logp(
    pool: EnvPool, logits: ArrayLike, seeds: ArrayLike, *, layout: str = "i16_legal_ids",
    actions: Array | None = None, action_logp: Array | None = None, out: Out = None,
) -> tuple[RlStep, Array, Array]:  # fmt: skip
    rooms = _room(pool, actions), _room(pool, action_logp, np.float32)
    return _filled(pool, "step_sample_from_logits_with_logp", layout, out, logits, seeds, *rooms), *rooms


def _older_members(layout: Layout) -> list[Any]:
    fields = {name: kind for name, kind in layout.annotations.items() if name not in _NEWER_FIELDS}
    bundle: type = dataclass(frozen=True)(public_class(f"RlStep{layout.variant}", (), fields, {}))

    def filled(pool: EnvPool, method: str, out: Out, *arguments: object) -> Step:
        step = _filled(pool, method, layout.key, out, *arguments)
        return step if layout is DENSE else bundle(*(getattr(step, name) for name in fields))

    def reset_rl(pool: EnvPool) -> Step:
        return filled(pool, "reset", None)

    def reset_rl_into(pool: EnvPool, out: Out) -> Step:
        return filled(pool, "reset", out)

    def step_rl(pool: EnvPool, actions: ArrayLike) -> Step:
        return filled(pool, "step", None, actions)

    def step_rl_into(pool: EnvPool, actions: ArrayLike, out: Out) -> Step:
        return filled(pool, "step", out, actions)

    def step_rl_select_from_logits(pool: EnvPool, logits: ArrayLike) -> tuple[Step, NDArray[np.uint32]]:
        return step_rl_select_from_logits_into(pool, logits, _room(pool, None), None)

    def step_rl_select_from_logits_into(
        pool: EnvPool, logits: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> tuple[Step, NDArray[np.uint32]]:
        return filled(pool, "step_select_from_logits", out, logits, actions), actions

    def step_rl_sample_from_logits(
        pool: EnvPool, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[Step, NDArray[np.uint32]]:
        return step_rl_sample_from_logits_into(pool, logits, seeds, _room(pool, None), None)

    def step_rl_sample_from_logits_into(
        pool: EnvPool, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> tuple[Step, NDArray[np.uint32]]:
        return filled(pool, "step_sample_from_logits", out, logits, seeds, actions), actions

    functions: list[Any] = [reset_rl, reset_rl_into, step_rl, step_rl_into]
    if layout is I16_LEGAL_IDS:
        functions += [step_rl_select_from_logits, step_rl_select_from_logits_into]
        functions += [step_rl_sample_from_logits, step_rl_sample_from_logits_into]
    for function in functions:
        stem, into, _ = function.__name__.partition("_into")
        returned = function.__annotations__["return"].replace("Step", bundle.__name__)
        named(function, stem + layout.suffix + into, out=layout.name, **{"return": returned})
    return [bundle, *functions]


_MEMBERS = [member for layout in (DENSE, NO_MASK, I16_LEGAL_IDS) for member in _older_members(layout)]
# These take the place of 0.2.0's of the same names, whose calls they serve too.
_MEMBERS += [RlStep, reset_rl, step_rl, step_rl_select_from_logits, step_rl_sample_from_logits]
_MEMBERS += [step_rl_sample_from_logits_with_logp, pass_action_id_for_decision_kind]
PUBLIC = {member.__name__: member for member in _MEMBERS} | {"PASS_ACTION_ID": PASS_ACTION_ID}
