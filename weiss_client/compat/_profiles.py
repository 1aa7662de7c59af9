"""Making a pool with its buffers: 1.2.0's `make_pool`, and 0.2.0's `make_train_pool` and `make_eval_pool`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ._buffers import CLASSES, EnvPoolBuffers, EnvPoolTrajectoryBuffers
from ._cards import DbPath, DeckList
from ._layouts import DENSE, I16, I16_LEGAL_IDS, NO_MASK, TRAJECTORIES, Layout, layout_of, named
from ._pool import EnvPool
from ._settings import one_of


def _chosen(given: dict[str, Any]) -> tuple[Layout, bool, bool]:
    """The layout, whether it has masks, and whether int16 is unclamped.

    The profile "fast" is unclamped int16 with legal ids, and the others are int32 with masks.
    """
    fast = one_of(given["profile"], "profile", ("fast", "balanced", "eval", "debug")) == "fast"
    flags = {"output_masks": not fast, "use_i16": fast, "legal_ids": fast, "unsafe_i16": fast}
    if chosen := given.get("layout") and layout_of(given["layout"]):
        narrow, ids = chosen.obs_dtype == "int16", chosen.legal in ("ids", "meta")
        flags = {"output_masks": chosen.legal == "masks", "use_i16": narrow, "legal_ids": ids}
        if clashes := [name for name, flag in flags.items() if given[name] not in (None, flag)]:
            raise ValueError(f"layout conflicts with {clashes[0]}")
        flags["unsafe_i16"] = fast and narrow
    masks, narrow, ids, unsafe = (
        flag if given[name] is None else given[name] for name, flag in flags.items()
    )
    if ids and masks:
        raise ValueError("legal_ids needs output_masks=False")
    if (ids or unsafe) and not narrow:
        raise ValueError(f"{'legal_ids' if ids else 'unsafe_i16'} needs use_i16=True")
    return (
        chosen or ((I16_LEGAL_IDS if ids else I16) if narrow else (DENSE if masks else NO_MASK)),
        masks,
        unsafe,
    )


def _tune(pool: EnvPool, layout: Layout, unsafe: bool) -> None:
    pool.set_output_mask_bits_enabled(layout.legal not in ("ids", "meta"))
    pool.set_i16_clamp_enabled(not unsafe)


def make_pool(
    mode: str, num_envs: int, db_path: DbPath = None, deck_lists: Sequence[DeckList] | None = None,
    deck_ids: Sequence[int] | None = None, max_decisions: int = 2000, max_ticks: int = 100_000, seed: int = 0,
    curriculum_json: str | None = None, reward_json: str | None = None,
    end_condition_policy_json: str | None = None, error_policy: str | None = None,
    observation_visibility: str | None = None, num_threads: int | None = None,
    debug_fingerprint_every_n: int = 0, debug_event_ring_capacity: int = 0, *, profile: str | None = None,
    output_masks: bool | None = None, use_i16: bool | None = None, legal_ids: bool | None = None,
    unsafe_i16: bool | None = None, rollout_steps: int | None = None, layout: str | None = None,
) -> tuple[EnvPool, Any]:  # fmt: skip
    given = dict(locals())
    default = "fast" if one_of(mode, "mode", ("train", "eval")) == "train" else "balanced"
    chosen, given["output_masks"], unsafe = _chosen(given | {"profile": profile or default})
    pool = EnvPool.new_rl_train(
        **{name: given[name] for name in inspect.signature(EnvPool.new_rl_train).parameters}
    )
    _tune(pool, chosen, unsafe)
    if rollout_steps is None:
        return pool, EnvPoolBuffers(pool, layout=chosen.key)
    return pool, EnvPoolTrajectoryBuffers(pool, rollout_steps, layout=chosen.key)


def _maker(name: str, default_profile: str) -> Callable[..., tuple[EnvPool, Any]]:
    def make(
        num_envs: int,
        db_path: DbPath,
        deck_lists: Sequence[DeckList],
        deck_ids: Sequence[int] | None = None,
        max_decisions: int = 2000,
        max_ticks: int = 100_000,
        seed: int = 0,
        curriculum_json: str | None = None,
        reward_json: str | None = None,
        error_policy: str | None = None,
        num_threads: int | None = None,
        debug_fingerprint_every_n: int = 0,
        debug_event_ring_capacity: int = 0,
        *,
        profile: str = default_profile,
        output_masks: bool | None = None,
        use_i16: bool | None = None,
        legal_ids: bool | None = None,
        unsafe_i16: bool | None = None,
        rollout_steps: int | None = None,
    ) -> tuple[EnvPool, Any]:
        layout, masks, unsafe = _chosen(locals())
        pool = EnvPool.new_rl_train(
            *(num_envs, db_path, deck_lists, deck_ids, max_decisions, max_ticks, seed, curriculum_json),
            *(reward_json, error_policy, num_threads, masks),
            *(debug_fingerprint_every_n, debug_event_ring_capacity),
        )
        _tune(pool, layout, unsafe)
        if rollout_steps is None:
            return pool, CLASSES[layout](pool)
        return pool, CLASSES[TRAJECTORIES[layout]](pool, rollout_steps)

    return named(make, name)


make_train_pool = _maker("make_train_pool", "fast")
make_eval_pool = _maker("make_eval_pool", "balanced")
