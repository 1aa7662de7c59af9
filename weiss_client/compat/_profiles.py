"""`make_train_pool` and `make_eval_pool`, which differ in their default profile."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ._buffers import CLASSES
from ._cards import DbPath, DeckList
from ._layouts import DENSE, I16, I16_LEGAL_IDS, NO_MASK, TRAJECTORIES, named
from ._pool import EnvPool
from ._settings import one_of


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
        """A pool and its buffers. "fast" is unclamped int16 with legal ids; the rest are int32 with masks."""
        fast = one_of(profile, "profile", ("fast", "balanced", "eval", "debug")) == "fast"
        masks = not fast if output_masks is None else output_masks
        narrow, ids, unsafe = (fast if flag is None else flag for flag in (use_i16, legal_ids, unsafe_i16))
        if ids and masks:
            raise ValueError("legal_ids needs output_masks=False")
        if (ids or unsafe) and not narrow:
            raise ValueError(f"{'legal_ids' if ids else 'unsafe_i16'} needs use_i16=True")
        pool = EnvPool.new_rl_train(
            *(num_envs, db_path, deck_lists, deck_ids, max_decisions, max_ticks, seed, curriculum_json),
            *(reward_json, error_policy, num_threads, masks),
            *(debug_fingerprint_every_n, debug_event_ring_capacity),
        )
        pool.set_output_mask_bits_enabled(not ids)
        pool.set_i16_clamp_enabled(not unsafe)
        layout = (I16_LEGAL_IDS if ids else I16) if narrow else (DENSE if masks else NO_MASK)
        if rollout_steps is None:
            return pool, CLASSES[layout](pool)
        return pool, CLASSES[TRAJECTORIES[layout]](pool, rollout_steps)

    return named(make, name)


make_train_pool = _maker("make_train_pool", "fast")
make_eval_pool = _maker("make_eval_pool", "balanced")
