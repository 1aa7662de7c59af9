# Written by `python tests/compat/test_stubs.py`.

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import rl as rl
from . import weiss_sim as weiss_sim
from ._cards import DbPath, DeckList

__version__: str

ACTION_SPACE_SIZE: int
ACTOR_NONE: int

class BatchOutDebug:
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    event_codes: NDArray[np.uint32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    state_fingerprint: NDArray[np.uint64]
    events_fingerprint: NDArray[np.uint64]
    mask_fingerprint: NDArray[np.uint64]
    event_counts: NDArray[np.uint16]
    def __init__(self, num_envs: int, event_capacity: int) -> None: ...

class BatchOutMinimal:
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    def __init__(self, num_envs: int) -> None: ...

class BatchOutMinimalI16:
    obs: NDArray[np.int16]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    def __init__(self, num_envs: int) -> None: ...

class BatchOutMinimalI16LegalIds:
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    def __init__(self, num_envs: int) -> None: ...

class BatchOutMinimalNoMask:
    obs: NDArray[np.int32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    def __init__(self, num_envs: int) -> None: ...

class BatchOutTrajectory:
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, steps: int, num_envs: int) -> None: ...

class BatchOutTrajectoryI16:
    obs: NDArray[np.int16]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, steps: int, num_envs: int) -> None: ...

class BatchOutTrajectoryI16LegalIds:
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, steps: int, num_envs: int) -> None: ...

class BatchOutTrajectoryNoMask:
    obs: NDArray[np.int32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, steps: int, num_envs: int) -> None: ...

DECISION_KIND_NONE: int

class EnvPool:
    def __init__(self) -> None: ...
    def action_lookup_batch(self) -> list[list[dict[str, Any] | None]]: ...
    def action_mask_bits_batch(self) -> NDArray[np.uint64]: ...
    @property
    def action_space(self) -> int: ...
    def auto_reset_on_error_codes_into(self, codes: ArrayLike, out: BatchOutMinimal) -> int: ...
    def auto_reset_on_error_codes_into_nomask(self, codes: ArrayLike, out: BatchOutMinimalNoMask) -> int: ...
    def config_hash(self) -> int: ...
    def decision_info_batch(self) -> list[dict[str, Any]]: ...
    def describe_action_ids(self, action_ids: ArrayLike) -> list[dict[str, Any] | None]: ...
    def enable_replay_sampling(
        self,
        sample_rate: float,
        out_dir: str | None = None,
        compress: bool = False,
        include_trigger_card_id: bool = False,
        visibility_mode: str | None = None,
        store_actions: bool = True,
    ) -> None: ...
    def engine_error_reset_count(self) -> int: ...
    def env_index_batch(self) -> NDArray[np.uint32]: ...
    @property
    def envs_len(self) -> int: ...
    def episode_index_batch(self) -> NDArray[np.uint32]: ...
    def episode_seed_batch(self) -> NDArray[np.uint64]: ...
    def events_fingerprint_batch(self) -> NDArray[np.uint64]: ...
    def i16_overflow_count(self) -> int: ...
    def legal_action_ids_and_sample_uniform_into(
        self,
        ids: NDArray[np.uint16],
        offsets: NDArray[np.uint32],
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
    ) -> int: ...
    def legal_action_ids_into(self, ids: NDArray[np.uint16], offsets: NDArray[np.uint32]) -> int: ...
    def max_card_id(self) -> int: ...
    @classmethod
    def new_debug(
        cls,
        num_envs: int,
        db_path: DbPath,
        deck_lists: Sequence[DeckList],
        deck_ids: Sequence[int] | None = None,
        max_decisions: int = 2000,
        max_ticks: int = 100000,
        seed: int = 0,
        curriculum_json: str | None = None,
        reward_json: str | None = None,
        error_policy: str | None = None,
        observation_visibility: str | None = None,
        num_threads: int | None = None,
        debug_fingerprint_every_n: int = 0,
        debug_event_ring_capacity: int = 0,
    ) -> Self: ...
    @classmethod
    def new_rl_eval(
        cls,
        num_envs: int,
        db_path: DbPath,
        deck_lists: Sequence[DeckList],
        deck_ids: Sequence[int] | None = None,
        max_decisions: int = 2000,
        max_ticks: int = 100000,
        seed: int = 0,
        curriculum_json: str | None = None,
        reward_json: str | None = None,
        error_policy: str | None = None,
        num_threads: int | None = None,
        output_masks: bool = True,
        debug_fingerprint_every_n: int = 0,
        debug_event_ring_capacity: int = 0,
    ) -> Self: ...
    @classmethod
    def new_rl_train(
        cls,
        num_envs: int,
        db_path: DbPath,
        deck_lists: Sequence[DeckList],
        deck_ids: Sequence[int] | None = None,
        max_decisions: int = 2000,
        max_ticks: int = 100000,
        seed: int = 0,
        curriculum_json: str | None = None,
        reward_json: str | None = None,
        error_policy: str | None = None,
        num_threads: int | None = None,
        output_masks: bool = True,
        debug_fingerprint_every_n: int = 0,
        debug_event_ring_capacity: int = 0,
    ) -> Self: ...
    @property
    def num_envs(self) -> int: ...
    def obs_fingerprint_batch(self) -> NDArray[np.uint64]: ...
    @property
    def obs_len(self) -> int: ...
    def render_ansi(self, env_index: int, perspective: int) -> str: ...
    def reset_debug_into(self, out: BatchOutDebug) -> None: ...
    def reset_done_into(self, done_mask: ArrayLike, out: BatchOutMinimal) -> None: ...
    def reset_done_into_i16(self, done_mask: ArrayLike, out: BatchOutMinimalI16) -> None: ...
    def reset_done_into_i16_legal_ids(
        self, done_mask: ArrayLike, out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def reset_done_into_nomask(self, done_mask: ArrayLike, out: BatchOutMinimalNoMask) -> None: ...
    def reset_engine_error_reset_count(self) -> None: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices_into(self, indices: ArrayLike | Iterable[int], out: BatchOutMinimal) -> None: ...
    def reset_indices_into_i16(self, indices: ArrayLike | Iterable[int], out: BatchOutMinimalI16) -> None: ...
    def reset_indices_into_i16_legal_ids(
        self, indices: ArrayLike | Iterable[int], out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def reset_indices_into_nomask(
        self, indices: ArrayLike | Iterable[int], out: BatchOutMinimalNoMask
    ) -> None: ...
    def reset_indices_with_episode_seeds_into(
        self, indices: ArrayLike | Iterable[int], episode_seeds: ArrayLike, out: BatchOutMinimal
    ) -> None: ...
    def reset_indices_with_episode_seeds_into_i16(
        self, indices: ArrayLike | Iterable[int], episode_seeds: ArrayLike, out: BatchOutMinimalI16
    ) -> None: ...
    def reset_indices_with_episode_seeds_into_i16_legal_ids(
        self, indices: ArrayLike | Iterable[int], episode_seeds: ArrayLike, out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def reset_indices_with_episode_seeds_into_nomask(
        self, indices: ArrayLike | Iterable[int], episode_seeds: ArrayLike, out: BatchOutMinimalNoMask
    ) -> None: ...
    def reset_into(self, out: BatchOutMinimal) -> None: ...
    def reset_into_i16(self, out: BatchOutMinimalI16) -> None: ...
    def reset_into_i16_legal_ids(self, out: BatchOutMinimalI16LegalIds) -> None: ...
    def reset_into_nomask(self, out: BatchOutMinimalNoMask) -> None: ...
    def rollout_first_legal_into(self, steps: int, out: BatchOutTrajectory) -> None: ...
    def rollout_first_legal_into_i16(self, steps: int, out: BatchOutTrajectoryI16) -> None: ...
    def rollout_first_legal_into_i16_legal_ids(
        self, steps: int, out: BatchOutTrajectoryI16LegalIds
    ) -> None: ...
    def rollout_first_legal_into_nomask(self, steps: int, out: BatchOutTrajectoryNoMask) -> None: ...
    def rollout_sample_legal_action_ids_uniform_into(
        self, steps: int, seeds: ArrayLike, out: BatchOutTrajectory
    ) -> None: ...
    def rollout_sample_legal_action_ids_uniform_into_i16(
        self, steps: int, seeds: ArrayLike, out: BatchOutTrajectoryI16
    ) -> None: ...
    def rollout_sample_legal_action_ids_uniform_into_i16_legal_ids(
        self, steps: int, seeds: ArrayLike, out: BatchOutTrajectoryI16LegalIds
    ) -> None: ...
    def rollout_sample_legal_action_ids_uniform_into_nomask(
        self, steps: int, seeds: ArrayLike, out: BatchOutTrajectoryNoMask
    ) -> None: ...
    def sample_actions_from_logits_into(
        self, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32]
    ) -> None: ...
    def sample_legal_action_ids_uniform_into(self, seeds: ArrayLike, actions: NDArray[np.uint32]) -> None: ...
    def sample_legal_actions_uniform(self, seeds: ArrayLike) -> NDArray[np.uint32]: ...
    def select_actions_from_logits_into(self, logits: ArrayLike, actions: NDArray[np.uint32]) -> None: ...
    def set_error_policy(self, error_policy: str) -> None: ...
    def set_i16_clamp_enabled(self, enabled: bool) -> None: ...
    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_bits_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_enabled(self, enabled: bool) -> None: ...
    def starting_player_batch(self) -> NDArray[np.uint8]: ...
    def state_fingerprint_batch(self) -> NDArray[np.uint64]: ...
    def step_debug_into(self, actions: ArrayLike, out: BatchOutDebug) -> None: ...
    def step_first_legal_into(self, actions: NDArray[np.uint32], out: BatchOutMinimal) -> None: ...
    def step_first_legal_into_i16(self, actions: NDArray[np.uint32], out: BatchOutMinimalI16) -> None: ...
    def step_first_legal_into_i16_legal_ids(
        self, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def step_first_legal_into_nomask(
        self, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...
    def step_into(self, actions: ArrayLike, out: BatchOutMinimal) -> None: ...
    def step_into_i16(self, actions: ArrayLike, out: BatchOutMinimalI16) -> None: ...
    def step_into_i16_legal_ids(self, actions: ArrayLike, out: BatchOutMinimalI16LegalIds) -> None: ...
    def step_into_nomask(self, actions: ArrayLike, out: BatchOutMinimalNoMask) -> None: ...
    def step_sample_from_logits_into(
        self, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimal
    ) -> None: ...
    def step_sample_from_logits_into_i16(
        self, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16
    ) -> None: ...
    def step_sample_from_logits_into_i16_legal_ids(
        self,
        logits: ArrayLike,
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
        out: BatchOutMinimalI16LegalIds,
    ) -> None: ...
    def step_sample_from_logits_into_nomask(
        self, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...
    def step_sample_legal_action_ids_uniform_into(
        self, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimal
    ) -> None: ...
    def step_sample_legal_action_ids_uniform_into_i16(
        self, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16
    ) -> None: ...
    def step_sample_legal_action_ids_uniform_into_i16_legal_ids(
        self, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def step_sample_legal_action_ids_uniform_into_nomask(
        self, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...
    def step_select_from_logits_into(
        self, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimal
    ) -> None: ...
    def step_select_from_logits_into_i16(
        self, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16
    ) -> None: ...
    def step_select_from_logits_into_i16_legal_ids(
        self, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def step_select_from_logits_into_nomask(
        self, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...

class EnvPoolBuffers:
    pool: EnvPool
    out: BatchOutMinimal
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    actions: NDArray[np.uint32]
    def __init__(self, pool: EnvPool) -> None: ...
    def i16_overflow_count(self) -> int: ...
    def legal_action_ids(self) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]: ...
    def legal_action_ids_and_sample_uniform(
        self, seeds: ArrayLike
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.uint32]]: ...
    def reset(self) -> BatchOutMinimal: ...
    def reset_done(self, done_mask: ArrayLike) -> BatchOutMinimal: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices(self, indices: ArrayLike | Iterable[int]) -> BatchOutMinimal: ...
    def reset_indices_with_episode_seeds(
        self, indices: ArrayLike | Iterable[int], episode_seeds: Iterable[int]
    ) -> BatchOutMinimal: ...
    def sample_actions_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> NDArray[np.uint32]: ...
    def select_actions_from_logits(self, logits: ArrayLike) -> NDArray[np.uint32]: ...
    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_bits_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_enabled(self, enabled: bool) -> None: ...
    def step(self, actions: ArrayLike) -> BatchOutMinimal: ...
    def step_first_legal(self) -> tuple[BatchOutMinimal, NDArray[np.uint32]]: ...
    def step_random_legal(self, seeds: ArrayLike) -> tuple[BatchOutMinimal, NDArray[np.uint32]]: ...
    def step_sample_from_logits(
        self, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[BatchOutMinimal, NDArray[np.uint32]]: ...
    def step_select_from_logits(self, logits: ArrayLike) -> tuple[BatchOutMinimal, NDArray[np.uint32]]: ...

class EnvPoolBuffersI16:
    pool: EnvPool
    out: BatchOutMinimalI16
    obs: NDArray[np.int16]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    actions: NDArray[np.uint32]
    def __init__(self, pool: EnvPool) -> None: ...
    def i16_overflow_count(self) -> int: ...
    def legal_action_ids(self) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]: ...
    def legal_action_ids_and_sample_uniform(
        self, seeds: ArrayLike
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.uint32]]: ...
    def reset(self) -> BatchOutMinimalI16: ...
    def reset_done(self, done_mask: ArrayLike) -> BatchOutMinimalI16: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices(self, indices: ArrayLike | Iterable[int]) -> BatchOutMinimalI16: ...
    def reset_indices_with_episode_seeds(
        self, indices: ArrayLike | Iterable[int], episode_seeds: Iterable[int]
    ) -> BatchOutMinimalI16: ...
    def sample_actions_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> NDArray[np.uint32]: ...
    def select_actions_from_logits(self, logits: ArrayLike) -> NDArray[np.uint32]: ...
    def set_i16_clamp_enabled(self, enabled: bool) -> None: ...
    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_bits_enabled(self, enabled: bool) -> None: ...
    def step(self, actions: ArrayLike) -> BatchOutMinimalI16: ...
    def step_first_legal(self) -> tuple[BatchOutMinimalI16, NDArray[np.uint32]]: ...
    def step_random_legal(self, seeds: ArrayLike) -> tuple[BatchOutMinimalI16, NDArray[np.uint32]]: ...
    def step_sample_from_logits(
        self, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[BatchOutMinimalI16, NDArray[np.uint32]]: ...
    def step_select_from_logits(self, logits: ArrayLike) -> tuple[BatchOutMinimalI16, NDArray[np.uint32]]: ...

class EnvPoolBuffersI16LegalIds:
    pool: EnvPool
    out: BatchOutMinimalI16LegalIds
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    def __init__(self, pool: EnvPool) -> None: ...
    def i16_overflow_count(self) -> int: ...
    def reset(self) -> BatchOutMinimalI16LegalIds: ...
    def reset_done(self, done_mask: ArrayLike) -> BatchOutMinimalI16LegalIds: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices(self, indices: ArrayLike | Iterable[int]) -> BatchOutMinimalI16LegalIds: ...
    def reset_indices_with_episode_seeds(
        self, indices: ArrayLike | Iterable[int], episode_seeds: Iterable[int]
    ) -> BatchOutMinimalI16LegalIds: ...
    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None: ...
    def step(self, actions: ArrayLike) -> BatchOutMinimalI16LegalIds: ...
    def step_first_legal(self) -> tuple[BatchOutMinimalI16LegalIds, NDArray[np.uint32]]: ...
    def step_random_legal(
        self, seeds: ArrayLike
    ) -> tuple[BatchOutMinimalI16LegalIds, NDArray[np.uint32]]: ...
    def step_sample_from_logits(
        self, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[BatchOutMinimalI16LegalIds, NDArray[np.uint32]]: ...
    def step_select_from_logits(
        self, logits: ArrayLike
    ) -> tuple[BatchOutMinimalI16LegalIds, NDArray[np.uint32]]: ...

class EnvPoolBuffersNoMask:
    pool: EnvPool
    out: BatchOutMinimalNoMask
    obs: NDArray[np.int32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    actions: NDArray[np.uint32]
    def __init__(self, pool: EnvPool) -> None: ...
    def i16_overflow_count(self) -> int: ...
    def legal_action_ids(self) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]: ...
    def legal_action_ids_and_sample_uniform(
        self, seeds: ArrayLike
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.uint32]]: ...
    def reset(self) -> BatchOutMinimalNoMask: ...
    def reset_done(self, done_mask: ArrayLike) -> BatchOutMinimalNoMask: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices(self, indices: ArrayLike | Iterable[int]) -> BatchOutMinimalNoMask: ...
    def reset_indices_with_episode_seeds(
        self, indices: ArrayLike | Iterable[int], episode_seeds: Iterable[int]
    ) -> BatchOutMinimalNoMask: ...
    def sample_actions_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> NDArray[np.uint32]: ...
    def select_actions_from_logits(self, logits: ArrayLike) -> NDArray[np.uint32]: ...
    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_bits_enabled(self, enabled: bool) -> None: ...
    def step(self, actions: ArrayLike) -> BatchOutMinimalNoMask: ...
    def step_first_legal(self) -> tuple[BatchOutMinimalNoMask, NDArray[np.uint32]]: ...
    def step_random_legal(self, seeds: ArrayLike) -> tuple[BatchOutMinimalNoMask, NDArray[np.uint32]]: ...
    def step_sample_from_logits(
        self, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[BatchOutMinimalNoMask, NDArray[np.uint32]]: ...
    def step_select_from_logits(
        self, logits: ArrayLike
    ) -> tuple[BatchOutMinimalNoMask, NDArray[np.uint32]]: ...

class EnvPoolTrajectoryBuffers:
    pool: EnvPool
    out: BatchOutTrajectory
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, pool: EnvPool, steps: int) -> None: ...
    def rollout_first_legal(self) -> BatchOutTrajectory: ...
    def rollout_random_legal(self, seeds: ArrayLike) -> BatchOutTrajectory: ...

class EnvPoolTrajectoryBuffersI16:
    pool: EnvPool
    out: BatchOutTrajectoryI16
    obs: NDArray[np.int16]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, pool: EnvPool, steps: int) -> None: ...
    def rollout_first_legal(self) -> BatchOutTrajectoryI16: ...
    def rollout_random_legal(self, seeds: ArrayLike) -> BatchOutTrajectoryI16: ...

class EnvPoolTrajectoryBuffersI16LegalIds:
    pool: EnvPool
    out: BatchOutTrajectoryI16LegalIds
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, pool: EnvPool, steps: int) -> None: ...
    def rollout_first_legal(self) -> BatchOutTrajectoryI16LegalIds: ...
    def rollout_random_legal(self, seeds: ArrayLike) -> BatchOutTrajectoryI16LegalIds: ...

class EnvPoolTrajectoryBuffersNoMask:
    pool: EnvPool
    out: BatchOutTrajectoryNoMask
    obs: NDArray[np.int32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, pool: EnvPool, steps: int) -> None: ...
    def rollout_first_legal(self) -> BatchOutTrajectoryNoMask: ...
    def rollout_random_legal(self, seeds: ArrayLike) -> BatchOutTrajectoryNoMask: ...

OBS_LEN: int
PASS_ACTION_ID: int
POLICY_VERSION: int

@dataclass(frozen=True)
class RlStep:
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]

@dataclass(frozen=True)
class RlStepI16LegalIds:
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]

@dataclass(frozen=True)
class RlStepNoMask:
    obs: NDArray[np.int32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]

SPEC_HASH: int

def action_spec_json() -> str: ...
def build_info() -> dict[str, Any]: ...
def card_numbers(card_ids: Iterable[int], catalog: str | os.PathLike[str]) -> list[str]: ...
def decode_action_id(action_id: int) -> dict[str, Any] | None: ...
def make_eval_pool(
    num_envs: int,
    db_path: DbPath,
    deck_lists: Sequence[DeckList],
    deck_ids: Sequence[int] | None = None,
    max_decisions: int = 2000,
    max_ticks: int = 100000,
    seed: int = 0,
    curriculum_json: str | None = None,
    reward_json: str | None = None,
    error_policy: str | None = None,
    num_threads: int | None = None,
    debug_fingerprint_every_n: int = 0,
    debug_event_ring_capacity: int = 0,
    *,
    profile: str = "balanced",
    output_masks: bool | None = None,
    use_i16: bool | None = None,
    legal_ids: bool | None = None,
    unsafe_i16: bool | None = None,
    rollout_steps: int | None = None,
) -> tuple[EnvPool, Any]: ...
def make_train_pool(
    num_envs: int,
    db_path: DbPath,
    deck_lists: Sequence[DeckList],
    deck_ids: Sequence[int] | None = None,
    max_decisions: int = 2000,
    max_ticks: int = 100000,
    seed: int = 0,
    curriculum_json: str | None = None,
    reward_json: str | None = None,
    error_policy: str | None = None,
    num_threads: int | None = None,
    debug_fingerprint_every_n: int = 0,
    debug_event_ring_capacity: int = 0,
    *,
    profile: str = "fast",
    output_masks: bool | None = None,
    use_i16: bool | None = None,
    legal_ids: bool | None = None,
    unsafe_i16: bool | None = None,
    rollout_steps: int | None = None,
) -> tuple[EnvPool, Any]: ...
def observation_spec_json() -> str: ...
def pass_action_id_for_decision_kind(decision_kind: object) -> int: ...
def reset_rl(pool: EnvPool) -> RlStep: ...
def reset_rl_i16_legal_ids(pool: EnvPool) -> RlStepI16LegalIds: ...
def reset_rl_i16_legal_ids_into(pool: EnvPool, out: BatchOutMinimalI16LegalIds) -> RlStepI16LegalIds: ...
def reset_rl_into(pool: EnvPool, out: BatchOutMinimal) -> RlStep: ...
def reset_rl_nomask(pool: EnvPool) -> RlStepNoMask: ...
def reset_rl_nomask_into(pool: EnvPool, out: BatchOutMinimalNoMask) -> RlStepNoMask: ...
def spec_bundle() -> dict[str, Any]: ...
def step_rl(pool: EnvPool, actions: ArrayLike) -> RlStep: ...
def step_rl_i16_legal_ids(pool: EnvPool, actions: ArrayLike) -> RlStepI16LegalIds: ...
def step_rl_i16_legal_ids_into(
    pool: EnvPool, actions: ArrayLike, out: BatchOutMinimalI16LegalIds
) -> RlStepI16LegalIds: ...
def step_rl_into(pool: EnvPool, actions: ArrayLike, out: BatchOutMinimal) -> RlStep: ...
def step_rl_nomask(pool: EnvPool, actions: ArrayLike) -> RlStepNoMask: ...
def step_rl_nomask_into(pool: EnvPool, actions: ArrayLike, out: BatchOutMinimalNoMask) -> RlStepNoMask: ...
def step_rl_sample_from_logits_i16_legal_ids(
    pool: EnvPool, logits: ArrayLike, seeds: ArrayLike
) -> tuple[RlStepI16LegalIds, NDArray[np.uint32]]: ...
def step_rl_sample_from_logits_i16_legal_ids_into(
    pool: EnvPool,
    logits: ArrayLike,
    seeds: ArrayLike,
    actions: NDArray[np.uint32],
    out: BatchOutMinimalI16LegalIds,
) -> tuple[RlStepI16LegalIds, NDArray[np.uint32]]: ...
def step_rl_select_from_logits_i16_legal_ids(
    pool: EnvPool, logits: ArrayLike
) -> tuple[RlStepI16LegalIds, NDArray[np.uint32]]: ...
def step_rl_select_from_logits_i16_legal_ids_into(
    pool: EnvPool, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIds
) -> tuple[RlStepI16LegalIds, NDArray[np.uint32]]: ...
