"""What a `WeissEnv` returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._core.arguments import Array
from ._legal import GOLDEN, LegalActions


def episode_keys(seeds: Array, episodes: Array, envs: Array) -> Array:
    """weiss-sim's, which programs work out for themselves too: two rounds of SplitMix64."""
    keys: Array = episodes.astype(np.uint64) << np.uint64(32) ^ envs
    for salt in (np.uint64(0), seeds):
        keys = (keys ^ salt) + np.uint64(GOLDEN)
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
        keys ^= keys >> np.uint64(31)
    return keys


@dataclass(kw_only=True)
class _Batch:
    obs: Array
    to_play_seat: Array
    starting_seat: Array
    episode_seed: Array
    episode_index: Array
    env_index: Array
    episode_key: Array
    decision_id: Array
    engine_status: Array
    spec_hash: Array
    main_move_action: Array
    main_pass_action: Array
    legal_mask: Array | None = None
    legal_ids: Array | None = None
    legal_offsets: Array | None = None
    legal_action_meta: Array | None = None

    @cached_property
    def legal(self) -> LegalActions:
        return LegalActions(self.legal_ids, self.legal_offsets, self.legal_mask, self.legal_action_meta)


@dataclass(kw_only=True)
class ResetBatch(_Batch):
    pass


@dataclass(kw_only=True)
class StepBatch(_Batch):
    reward: Array
    terminated: Array
    truncated: Array
    terminal_during_internal_opponent: Array
    decision_count: Array
    tick_count: Array
    no_progress_count: Array

    @property
    def done(self) -> Array:
        return np.asarray(self.terminated | self.truncated)

    #: A game that has met a fault is truncated.
    needs_reset = done

    @property
    def done_indices(self) -> Array:
        return np.flatnonzero(self.done)

    needs_reset_indices = done_indices

    @property
    def error_indices(self) -> Array:
        return np.flatnonzero(self.engine_status)
