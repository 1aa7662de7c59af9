# Written by `python tests/compat/test_stubs.py`.

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.arguments import Array
from . import cards as cards
from . import rl as rl
from . import weiss_sim as weiss_sim
from ._batches import ResetBatch as ResetBatch
from ._batches import StepBatch as StepBatch
from ._cards import DbPath, DeckList
from ._cards import db_info as db_info
from ._cards import export_card_table as export_card_table
from ._catalog import card_numbers as card_numbers
from ._decks import CardRef as CardRef
from ._decks import DeckInput as DeckInput
from ._decks import DeckValidationIssue as DeckValidationIssue
from ._decks import DeckValidationReport as DeckValidationReport
from ._env import WeissEnv as WeissEnv
from ._errors import CardLookupError as CardLookupError
from ._errors import ConfigConflictError as ConfigConflictError
from ._errors import DbMismatchError as DbMismatchError
from ._errors import DeckSpecError as DeckSpecError
from ._errors import DeckValidationError as DeckValidationError
from ._errors import WeissSimError as WeissSimError
from ._layouts import Out
from ._legal import LegalActions as LegalActions
from ._make import fast as fast
from ._make import inspect as inspect
from ._make import make as make
from ._views import human_decision_view as human_decision_view
from .cards import DeckBuilder as DeckBuilder

ACTION_ENCODING_VERSION: int
ACTION_META_UNUSED: int
ACTION_META_WIDTH: int
ACTION_SPACE_SIZE: int
ACTOR_NONE: int

def AgentSummary(*arguments: Any, **options: Any) -> NoReturn: ...

class BatchOutDebug:
    obs: NDArray[np.int32]
    masks: NDArray[np.uint8]
    event_codes: NDArray[np.uint32]
    reward_components: NDArray[np.float32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
    def __init__(self, num_envs: int) -> None: ...

class BatchOutMinimalI16LegalIds:
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    legal_action_meta: NDArray[np.uint16]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
    def __init__(self, num_envs: int) -> None: ...

class BatchOutMinimalI16LegalIdsNoMeta:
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, steps: int, num_envs: int) -> None: ...

class BatchOutTrajectoryI16LegalIds:
    obs: NDArray[np.int16]
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    legal_action_meta: NDArray[np.uint16]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actor: NDArray[np.int8]
    decision_kind: NDArray[np.int8]
    decision_id: NDArray[np.uint32]
    engine_status: NDArray[np.uint8]
    spec_hash: NDArray[np.uint64]
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
    actions: NDArray[np.uint32]
    episode_seed: NDArray[np.uint64]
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
    main_move_action: NDArray[np.bool_]
    main_pass_action: NDArray[np.bool_]
    actions: NDArray[np.uint32]
    steps: int
    def __init__(self, steps: int, num_envs: int) -> None: ...

def ClockGreedSummary(*arguments: Any, **options: Any) -> NoReturn: ...

@dataclass(frozen=False)
class CurriculumOverrides:
    allow_character: Any = None
    allow_event: Any = None
    allow_concede: Any = None
    enable_clock_phase: Any = None
    enable_climax_phase: Any = None
    enable_side_attacks: Any = None
    enable_direct_attacks: Any = None
    enable_counters: Any = None
    enable_triggers: Any = None
    enable_backup: Any = None
    enable_encore: Any = None
    enable_refresh_penalty: Any = None
    enable_level_up_choice: Any = None
    enable_activated_abilities: Any = None
    enforce_color_requirement: Any = None
    enforce_cost_requirement: Any = None
    allow_climax: Any = None
    enable_continuous_modifiers: Any = None
    enable_trigger_soul: Any = None
    enable_trigger_shot: Any = None
    enable_trigger_bounce: Any = None
    enable_trigger_draw: Any = None
    enable_trigger_treasure: Any = None
    enable_trigger_gate: Any = None
    enable_trigger_standby: Any = None
    enable_approx_effects: Any = None
    memory_is_public: Any = None
    reveal_opponent_hand_stock_counts: Any = None
    enable_priority_windows: Any = None
    priority_allow_pass: Any = None
    priority_autopick_single_action: Any = None
    strict_priority_mode: Any = None
    enable_visibility_policies: Any = None
    enable_on_reverse_triggers: Any = None
    enable_legacy_cost_order: Any = None
    enable_legacy_shot_damage_step_only: Any = None
    use_alternate_end_conditions: Any = None
    reduced_stage_mode: Any = None
    allowed_card_sets: Any = None
    max_no_progress_decisions: Any = None
    def to_dict(self) -> dict[str, Any]: ...

DECISION_KIND_NONE: int

@dataclass(frozen=False)
class EndConditionOverrides:
    simultaneous_loss: Any = None
    allow_draw_on_simultaneous_loss: Any = None
    def to_dict(self) -> dict[str, Any]: ...

class EnvPool:
    def __init__(self) -> None: ...
    def action_lookup_batch(self) -> list[list[dict[str, Any] | None]]: ...
    def action_mask_bits_batch(self) -> NDArray[np.uint64]: ...
    @property
    def action_space(self) -> int: ...
    def auto_reset_on_error_codes_into(self, codes: ArrayLike, out: BatchOutMinimal) -> int: ...
    def auto_reset_on_error_codes_into_nomask(self, codes: ArrayLike, out: BatchOutMinimalNoMask) -> int: ...
    def choose_heuristic_public_actions_into(
        self, env_indices: ArrayLike, actions: NDArray[np.uint16]
    ) -> None: ...
    def choose_heuristic_public_profile_actions_into(
        self, env_indices: ArrayLike, actions: NDArray[np.uint16], profile_name: str
    ) -> None: ...
    def config_hash(self) -> int: ...
    def debug_event_ring_capacity(self) -> int: ...
    def decision_count_batch(self) -> NDArray[np.uint32]: ...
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
    def human_decision_view_json(self, env_index: int = 0, perspective_seat: int | None = None) -> str: ...
    def i16_overflow_count(self) -> int: ...
    def legal_action_context_v1_into(self, context: NDArray[np.int32]) -> int: ...
    def legal_action_ids_and_sample_uniform_into(
        self,
        ids: NDArray[np.uint16],
        offsets: NDArray[np.uint32],
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
    ) -> int: ...
    def legal_action_ids_into(self, ids: NDArray[np.uint16], offsets: NDArray[np.uint32]) -> int: ...
    def legal_action_meta_into(self, meta: NDArray[np.uint16]) -> int: ...
    def max_card_id(self) -> int: ...
    @classmethod
    def new_debug(
        cls,
        num_envs: int,
        db_path: DbPath = None,
        deck_lists: Sequence[DeckList] | None = None,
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
        *,
        end_condition_policy_json: str | None = None,
    ) -> Self: ...
    @classmethod
    def new_rl_eval(
        cls,
        num_envs: int,
        db_path: DbPath = None,
        deck_lists: Sequence[DeckList] | None = None,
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
        *,
        end_condition_policy_json: str | None = None,
        observation_visibility: str | None = None,
    ) -> Self: ...
    @classmethod
    def new_rl_train(
        cls,
        num_envs: int,
        db_path: DbPath = None,
        deck_lists: Sequence[DeckList] | None = None,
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
        *,
        end_condition_policy_json: str | None = None,
        observation_visibility: str | None = None,
    ) -> Self: ...
    def no_progress_count_batch(self) -> NDArray[np.uint32]: ...
    @property
    def num_envs(self) -> int: ...
    @property
    def num_threads(self) -> int: ...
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
    def reset_done_into_i16_legal_ids_nometa(
        self, done_mask: ArrayLike, out: BatchOutMinimalI16LegalIdsNoMeta
    ) -> None: ...
    def reset_done_into_nomask(self, done_mask: ArrayLike, out: BatchOutMinimalNoMask) -> None: ...
    def reset_engine_error_reset_count(self) -> None: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices_into(self, indices: ArrayLike | Iterable[int], out: BatchOutMinimal) -> None: ...
    def reset_indices_into_i16(self, indices: ArrayLike | Iterable[int], out: BatchOutMinimalI16) -> None: ...
    def reset_indices_into_i16_legal_ids(
        self, indices: ArrayLike | Iterable[int], out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def reset_indices_into_i16_legal_ids_nometa(
        self, indices: ArrayLike | Iterable[int], out: BatchOutMinimalI16LegalIdsNoMeta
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
    def reset_indices_with_episode_seeds_into_i16_legal_ids_nometa(
        self,
        indices: ArrayLike | Iterable[int],
        episode_seeds: ArrayLike,
        out: BatchOutMinimalI16LegalIdsNoMeta,
    ) -> None: ...
    def reset_indices_with_episode_seeds_into_nomask(
        self, indices: ArrayLike | Iterable[int], episode_seeds: ArrayLike, out: BatchOutMinimalNoMask
    ) -> None: ...
    def reset_into(self, out: BatchOutMinimal) -> None: ...
    def reset_into_i16(self, out: BatchOutMinimalI16) -> None: ...
    def reset_into_i16_legal_ids(self, out: BatchOutMinimalI16LegalIds) -> None: ...
    def reset_into_i16_legal_ids_nometa(self, out: BatchOutMinimalI16LegalIdsNoMeta) -> None: ...
    def reset_into_nomask(self, out: BatchOutMinimalNoMask) -> None: ...
    def reset_timing_counters(self) -> None: ...
    def rollout_first_legal_into(self, steps: int, out: BatchOutTrajectory) -> None: ...
    def rollout_first_legal_into_i16(self, steps: int, out: BatchOutTrajectoryI16) -> None: ...
    def rollout_first_legal_into_i16_legal_ids(
        self, steps: int, out: BatchOutTrajectoryI16LegalIds
    ) -> None: ...
    def rollout_first_legal_into_nomask(self, steps: int, out: BatchOutTrajectoryNoMask) -> None: ...
    def rollout_heuristic_public_into_i16_legal_ids(
        self, steps: int, out: BatchOutTrajectoryI16LegalIds, profile_name: str = "base"
    ) -> None: ...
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
    def set_timing_enabled(self, enabled: bool) -> None: ...
    def starting_player_batch(self) -> NDArray[np.uint8]: ...
    def state_fingerprint_batch(self) -> NDArray[np.uint64]: ...
    def step_debug_into(self, actions: ArrayLike, out: BatchOutDebug) -> None: ...
    def step_first_legal_into(self, actions: NDArray[np.uint32], out: BatchOutMinimal) -> None: ...
    def step_first_legal_into_i16(self, actions: NDArray[np.uint32], out: BatchOutMinimalI16) -> None: ...
    def step_first_legal_into_i16_legal_ids(
        self, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIds
    ) -> None: ...
    def step_first_legal_into_i16_legal_ids_nometa(
        self, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIdsNoMeta
    ) -> None: ...
    def step_first_legal_into_nomask(
        self, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...
    def step_into(self, actions: ArrayLike, out: BatchOutMinimal) -> None: ...
    def step_into_i16(self, actions: ArrayLike, out: BatchOutMinimalI16) -> None: ...
    def step_into_i16_legal_ids(self, actions: ArrayLike, out: BatchOutMinimalI16LegalIds) -> None: ...
    def step_into_i16_legal_ids_nometa(
        self, actions: ArrayLike, out: BatchOutMinimalI16LegalIdsNoMeta
    ) -> None: ...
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
    def step_sample_from_logits_into_i16_legal_ids_nometa(
        self,
        logits: ArrayLike,
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
        out: BatchOutMinimalI16LegalIdsNoMeta,
    ) -> None: ...
    def step_sample_from_logits_into_nomask(
        self, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...
    def step_sample_from_logits_with_logp_into_i16_legal_ids(
        self,
        logits: ArrayLike,
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
        action_logp: NDArray[np.float32],
        out: BatchOutMinimalI16LegalIds,
    ) -> None: ...
    def step_sample_from_logits_with_logp_into_i16_legal_ids_nometa(
        self,
        logits: ArrayLike,
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
        action_logp: NDArray[np.float32],
        out: BatchOutMinimalI16LegalIdsNoMeta,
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
    def step_sample_legal_action_ids_uniform_into_i16_legal_ids_nometa(
        self, seeds: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIdsNoMeta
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
    def step_select_from_logits_into_i16_legal_ids_nometa(
        self, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIdsNoMeta
    ) -> None: ...
    def step_select_from_logits_into_nomask(
        self, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalNoMask
    ) -> None: ...
    def tick_count_batch(self) -> NDArray[np.uint32]: ...
    def timing_counters(self) -> dict[str, int]: ...
    @staticmethod
    def validate_deck_issues(
        deck_lists: Sequence[DeckList], db_path: DbPath = None, deck_ids: Sequence[int] | None = None
    ) -> list[dict[str, Any]]: ...

class EnvPoolBuffers:
    legal_ids: NDArray[np.uint16]
    legal_offsets: NDArray[np.uint32]
    legal_action_meta: NDArray[np.uint16] | None
    def __getattr__(self, name: str) -> Any: ...
    def __init__(self, pool: EnvPool, *, layout: str = "mask") -> None: ...
    @property
    def actor_known(self) -> NDArray[np.bool_]: ...
    @property
    def engine_error(self) -> NDArray[np.bool_]: ...
    def i16_overflow_count(self) -> int: ...
    def legal_action_context_v1(
        self, out: NDArray[np.int32] | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.uint32]]: ...
    def legal_action_data(
        self,
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint16] | None, NDArray[np.uint32]]: ...
    def legal_action_ids(self) -> tuple[NDArray[np.uint16], NDArray[np.uint32]]: ...
    def legal_action_ids_and_sample_uniform(
        self, seeds: ArrayLike
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.uint32]]: ...
    def reset(self) -> Out: ...
    def reset_done(self, done_mask: ArrayLike) -> Out: ...
    def reset_i16_overflow_count(self) -> None: ...
    def reset_indices(self, indices: ArrayLike | Iterable[int]) -> Out: ...
    def reset_indices_with_episode_seeds(
        self, indices: ArrayLike | Iterable[int], episode_seeds: Iterable[int]
    ) -> Out: ...
    @property
    def reset_recommended(self) -> NDArray[np.bool_]: ...
    def reset_timing_counters(self) -> None: ...
    def sample_actions_from_logits(self, logits: ArrayLike, seeds: ArrayLike) -> NDArray[np.uint32]: ...
    def select_actions_from_logits(self, logits: ArrayLike) -> NDArray[np.uint32]: ...
    def set_i16_clamp_enabled(self, enabled: bool) -> None: ...
    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_bits_enabled(self, enabled: bool) -> None: ...
    def set_output_mask_enabled(self, enabled: bool) -> None: ...
    def set_timing_enabled(self, enabled: bool) -> None: ...
    def step(self, actions: ArrayLike) -> Out: ...
    def step_first_legal(self) -> tuple[Out, NDArray[np.uint32]]: ...
    def step_random_legal(self, seeds: ArrayLike) -> tuple[Out, NDArray[np.uint32]]: ...
    def step_sample_from_logits(
        self, logits: ArrayLike, seeds: ArrayLike
    ) -> tuple[Out, NDArray[np.uint32]]: ...
    def step_sample_from_logits_with_logp(
        self, logits: ArrayLike, seeds: ArrayLike, action_logp: NDArray[np.float32] | None = None
    ) -> tuple[Out, NDArray[np.uint32], NDArray[np.float32]]: ...
    def step_select_from_logits(self, logits: ArrayLike) -> tuple[Out, NDArray[np.uint32]]: ...
    def timing_counters(self) -> dict[str, int]: ...

class EnvPoolBuffersI16(EnvPoolBuffers):
    out: BatchOutMinimalI16
    def __init__(self, pool: EnvPool) -> None: ...

class EnvPoolBuffersI16LegalIds(EnvPoolBuffers):
    out: BatchOutMinimalI16LegalIds
    def __init__(self, pool: EnvPool) -> None: ...

class EnvPoolBuffersNoMask(EnvPoolBuffers):
    out: BatchOutMinimalNoMask
    def __init__(self, pool: EnvPool) -> None: ...

class EnvPoolTrajectoryBuffers:
    steps: int
    def __getattr__(self, name: str) -> Any: ...
    def __init__(self, pool: EnvPool, steps: int, *, layout: str = "mask") -> None: ...
    @property
    def actor_known(self) -> NDArray[np.bool_]: ...
    @property
    def engine_error(self) -> NDArray[np.bool_]: ...
    @property
    def reset_recommended(self) -> NDArray[np.bool_]: ...
    def rollout_first_legal(self) -> Out: ...
    def rollout_random_legal(self, seeds: ArrayLike) -> Out: ...

class EnvPoolTrajectoryBuffersI16(EnvPoolTrajectoryBuffers):
    out: BatchOutTrajectoryI16
    def __init__(self, pool: EnvPool, steps: int) -> None: ...

class EnvPoolTrajectoryBuffersI16LegalIds(EnvPoolTrajectoryBuffers):
    out: BatchOutTrajectoryI16LegalIds
    def __init__(self, pool: EnvPool, steps: int) -> None: ...

class EnvPoolTrajectoryBuffersNoMask(EnvPoolTrajectoryBuffers):
    out: BatchOutTrajectoryNoMask
    def __init__(self, pool: EnvPool, steps: int) -> None: ...

def FirstPlayerBiasSummary(*arguments: Any, **options: Any) -> NoReturn: ...

LEGAL_ACTION_CONTEXT_UNUSED: int
LEGAL_ACTION_CONTEXT_V1_WIDTH: int

def MatchRecord(*arguments: Any, **options: Any) -> NoReturn: ...

OBS_ENCODING_VERSION: int
OBS_LEN: int
PASS_ACTION_ID: int
POLICY_VERSION: int
REWARD_COMPONENT_WIDTH: int

@dataclass(frozen=False)
class RewardOverrides:
    terminal_win: Any = None
    terminal_loss: Any = None
    terminal_draw: Any = None
    damage_reward: Any = None
    terminal_timeout: Any = None
    enable_shaping: Any = None
    level_reward: Any = None
    board_reward: Any = None
    no_progress_penalty: Any = None
    def to_dict(self) -> dict[str, Any]: ...

@dataclass(frozen=True)
class RlStep:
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
    @property
    def actor_known(self) -> NDArray[np.bool_]: ...
    @property
    def engine_error(self) -> NDArray[np.bool_]: ...
    @property
    def reset_recommended(self) -> NDArray[np.bool_]: ...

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
__version__: str

def action_spec_json() -> str: ...
def build_info() -> dict[str, Any]: ...
def decode_action_id(action_id: int) -> dict[str, Any] | None: ...
def decode_factorized_action_id(action_id: int) -> dict[str, Any] | None: ...
def encode_factorized_action(
    family: str, arg0: int | None = None, arg1: int | None = None, arg2: int | None = None
) -> int | None: ...
def export_spec_bundle() -> dict[str, Any]: ...
def make_batch_out_debug(pool: EnvPool, *, event_capacity: int | None = None) -> Out: ...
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
def make_pool(
    mode: str,
    num_envs: int,
    db_path: DbPath = None,
    deck_lists: Sequence[DeckList] | None = None,
    deck_ids: Sequence[int] | None = None,
    max_decisions: int = 2000,
    max_ticks: int = 100000,
    seed: int = 0,
    curriculum_json: str | None = None,
    reward_json: str | None = None,
    end_condition_policy_json: str | None = None,
    error_policy: str | None = None,
    observation_visibility: str | None = None,
    num_threads: int | None = None,
    debug_fingerprint_every_n: int = 0,
    debug_event_ring_capacity: int = 0,
    *,
    profile: str | None = None,
    output_masks: bool | None = None,
    use_i16: bool | None = None,
    legal_ids: bool | None = None,
    unsafe_i16: bool | None = None,
    rollout_steps: int | None = None,
    layout: str | None = None,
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
def rank_agents(*arguments: Any, **options: Any) -> NoReturn: ...
def records_from_step(*arguments: Any, **options: Any) -> NoReturn: ...
def reset_rl(pool: EnvPool, *, layout: str = "mask", out: Out = None) -> RlStep: ...
def reset_rl_i16_legal_ids(pool: EnvPool) -> RlStepI16LegalIds: ...
def reset_rl_i16_legal_ids_into(pool: EnvPool, out: BatchOutMinimalI16LegalIds) -> RlStepI16LegalIds: ...
def reset_rl_into(pool: EnvPool, out: BatchOutMinimal) -> RlStep: ...
def reset_rl_nomask(pool: EnvPool) -> RlStepNoMask: ...
def reset_rl_nomask_into(pool: EnvPool, out: BatchOutMinimalNoMask) -> RlStepNoMask: ...
def round_robin_schedule(*arguments: Any, **options: Any) -> NoReturn: ...
def sample_population_schedule(*arguments: Any, **options: Any) -> NoReturn: ...
def spec_bundle() -> dict[str, Any]: ...
def step_rl(pool: EnvPool, actions: ArrayLike, *, layout: str = "mask", out: Out = None) -> RlStep: ...
def step_rl_i16_legal_ids(pool: EnvPool, actions: ArrayLike) -> RlStepI16LegalIds: ...
def step_rl_i16_legal_ids_into(
    pool: EnvPool, actions: ArrayLike, out: BatchOutMinimalI16LegalIds
) -> RlStepI16LegalIds: ...
def step_rl_into(pool: EnvPool, actions: ArrayLike, out: BatchOutMinimal) -> RlStep: ...
def step_rl_nomask(pool: EnvPool, actions: ArrayLike) -> RlStepNoMask: ...
def step_rl_nomask_into(pool: EnvPool, actions: ArrayLike, out: BatchOutMinimalNoMask) -> RlStepNoMask: ...
def step_rl_sample_from_logits(
    pool: EnvPool,
    logits: ArrayLike,
    seeds: ArrayLike,
    *,
    layout: str = "i16_legal_ids",
    actions: Array | None = None,
    out: Out = None,
) -> tuple[RlStep, Array]: ...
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
def step_rl_sample_from_logits_with_logp(
    pool: EnvPool,
    logits: ArrayLike,
    seeds: ArrayLike,
    *,
    layout: str = "i16_legal_ids",
    actions: Array | None = None,
    action_logp: Array | None = None,
    out: Out = None,
) -> tuple[RlStep, Array, Array]: ...
def step_rl_select_from_logits(
    pool: EnvPool,
    logits: ArrayLike,
    *,
    layout: str = "i16_legal_ids",
    actions: Array | None = None,
    out: Out = None,
) -> tuple[RlStep, Array]: ...
def step_rl_select_from_logits_i16_legal_ids(
    pool: EnvPool, logits: ArrayLike
) -> tuple[RlStepI16LegalIds, NDArray[np.uint32]]: ...
def step_rl_select_from_logits_i16_legal_ids_into(
    pool: EnvPool, logits: ArrayLike, actions: NDArray[np.uint32], out: BatchOutMinimalI16LegalIds
) -> tuple[RlStepI16LegalIds, NDArray[np.uint32]]: ...
def summarize_clock_greed_from_replay(*arguments: Any, **options: Any) -> NoReturn: ...
def summarize_first_player_bias(*arguments: Any, **options: Any) -> NoReturn: ...
def summarize_records(*arguments: Any, **options: Any) -> NoReturn: ...
