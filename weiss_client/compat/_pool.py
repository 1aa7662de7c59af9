"""`EnvPool`: its constructors, its switches, and picking actions."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import internals
from .._core.arguments import Array, integers
from .._core.recording import Recorder
from .._core.server import Server
from . import _arguments, _decks, _settings, _stepping
from ._cards import DbPath, DeckList, library
from ._inspection import Inspection, write_debug
from ._layouts import DEBUG, STEPS, Out, named
from ._opening import number, of_either_version, open_games
from ._specs import ACTION_SPACE_SIZE, OBS_LEN, PASS_ACTION_ID, fingerprint
from ._timing import Timers

_TIMED = [f"{way}_actions_from_logits" for way in ("select", "sample")] + [
    f"step_{way}_into_i16_legal_ids"
    for way in ("select_from_logits", "sample_from_logits", "sample_from_logits_with_logp")
]
_ISSUE_KINDS = {
    "copy_count_exceeded": "card_copy_count",
    "climax_count_exceeded": "climax_count",
    "unknown_card": "unknown_card_id",
}


def _facts(issue: _decks.DeckValidationIssue) -> dict[str, Any]:
    most = "expected" if issue.code == "deck_length" else "max"
    return {"card_id": issue.card_id, "got": issue.got, most: issue.max_allowed, "message": issue.message}


class EnvPool(Inspection):
    """Made by `new_rl_train`, `new_rl_eval` or `new_debug`, with games dealt. For one thread at a time."""

    _config: list[Any]
    _fingerprint_every: int
    _event_ring: int
    _server: Server
    _timers: Timers
    _debug_calls = 0
    _error_resets = 0
    _keeps_mask_bits = True

    def __init__(self) -> None:
        raise TypeError("an EnvPool is made by new_rl_train, new_rl_eval or new_debug")

    @classmethod
    @of_either_version
    def new_rl_train(
        cls,
        num_envs: int,
        db_path: DbPath = None,
        deck_lists: Sequence[DeckList] | None = None,
        deck_ids: Sequence[int] | None = None,
        max_decisions: int = 2000,
        max_ticks: int = 100_000,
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
    ) -> Self:
        """Nobody can concede."""
        return cls._open(locals())

    new_rl_eval = new_rl_train

    @classmethod
    @of_either_version
    def new_debug(
        cls,
        num_envs: int,
        db_path: DbPath = None,
        deck_lists: Sequence[DeckList] | None = None,
        deck_ids: Sequence[int] | None = None,
        max_decisions: int = 2000,
        max_ticks: int = 100_000,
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
    ) -> Self:
        """The curriculum may allow conceding."""
        return cls._open(locals(), can_concede=True)

    @classmethod
    def _open(cls, given: dict[str, Any], can_concede: bool = False) -> Self:
        self = object.__new__(cls)
        self._fingerprint_every = number(given, "debug_fingerprint_every_n", 0)
        self._event_ring = min(number(given, "debug_event_ring_capacity", 0), np.iinfo(np.uint16).max)
        self._server, self._games, self._config = open_games(given, can_concede)
        self._timers = Timers({name: name if "_into" in name else f"{name}_into" for name in _TIMED})
        self.set_output_mask_enabled(given.get("output_masks", True))
        return self

    @staticmethod
    def validate_deck_issues(
        deck_lists: Sequence[DeckList], db_path: DbPath = None, deck_ids: Sequence[int] | None = None
    ) -> list[dict[str, Any]]:
        with library(db_path) as found:
            reports = [_decks.report(found, deck) for deck in deck_lists]
        return [
            {"kind": _ISSUE_KINDS.get(issue.code, issue.code), "player": player}
            | {key: value for key, value in _facts(issue).items() if value is not None}
            for player, report in enumerate(reports)
            for issue in report.errors
        ]

    @property
    def num_threads(self) -> int:
        """The daemon's workers."""
        return min(len(self._server.status()["workers"]), self.num_envs)

    def debug_event_ring_capacity(self) -> int:
        return self._event_ring

    def set_timing_enabled(self, enabled: bool) -> None:
        self._timers.switch(self, enabled)

    def timing_counters(self) -> dict[str, int]:
        return self._timers.counters()

    def reset_timing_counters(self) -> None:
        self._timers.totals.clear()

    def choose_heuristic_public_actions_into(
        self, env_indices: ArrayLike, actions: NDArray[np.uint16]
    ) -> None:
        """No game moves."""
        self.choose_heuristic_public_profile_actions_into(env_indices, actions, "base")

    def choose_heuristic_public_profile_actions_into(
        self, env_indices: ArrayLike, actions: NDArray[np.uint16], profile_name: str
    ) -> None:
        envs, places = np.unique(_arguments.indices(env_indices, self.num_envs), return_inverse=True)
        picks = self._games.pool.suggest(_stepping.heuristic(profile_name), envs)[places]
        _arguments.output(actions, "actions", np.uint16, len(picks))[...] = np.where(
            picks < 0, PASS_ACTION_ID, picks
        )

    @property
    def num_envs(self) -> int:
        return self._games.count

    envs_len = num_envs

    @property
    def obs_len(self) -> int:
        return OBS_LEN

    @property
    def action_space(self) -> int:
        return ACTION_SPACE_SIZE

    def config_hash(self) -> int:
        """Of the decks as given and the options, but not of the seed or the pool's size."""
        return fingerprint(msgspec.json.encode([self._config, self._games.error_policy], enc_hook=os.fspath))

    def enable_replay_sampling(
        self,
        sample_rate: float,
        out_dir: str | None = None,
        compress: bool = False,
        include_trigger_card_id: bool = False,
        visibility_mode: str | None = None,
        store_actions: bool = True,
    ) -> None:
        """Saves replays in this project's format. One that is "public" is a file for each seat."""
        mode = _settings.one_of(visibility_mode or "full", "visibility_mode", ("public", "full"))
        is_whole = mode == "full" and store_actions
        record = {"directory": out_dir or "replays", "rate": sample_rate, "compress": bool(compress)}
        internals.record_with(self._games.pool, Recorder(record | {"seats": None if is_whole else (0, 1)}))

    def set_error_policy(self, error_policy: str) -> None:
        self._games.error_policy = _settings.error_policy(error_policy)

    def set_output_mask_enabled(self, enabled: bool) -> None:
        """While off, calls leave `masks` as they find it."""
        self._games.writes_masks = bool(enabled)

    def set_output_mask_bits_enabled(self, enabled: bool) -> None:
        self._keeps_mask_bits = bool(enabled)

    def set_i16_clamp_enabled(self, enabled: bool) -> None:
        """While off, a value that does not fit wraps around."""
        self._games.clamps = bool(enabled)

    def set_i16_overflow_counter_enabled(self, enabled: bool) -> None:
        self._games.counts_overflows = bool(enabled)

    def i16_overflow_count(self) -> int:
        return self._games.overflows

    def reset_i16_overflow_count(self) -> None:
        self._games.overflows = 0

    def engine_error_reset_count(self) -> int:
        return self._error_resets

    def reset_engine_error_reset_count(self) -> None:
        self._error_resets = 0

    def legal_action_ids_into(self, ids: NDArray[np.uint16], offsets: NDArray[np.uint32]) -> int:
        """Returns how many ids there are."""
        legal = self._games.legal
        _arguments.output(offsets, "offsets", np.uint32, self.num_envs + 1)[...] = legal.offsets
        return _arguments.fill(ids, "ids", np.uint16, legal.ids)

    def legal_action_ids_and_sample_uniform_into(
        self,
        ids: NDArray[np.uint16],
        offsets: NDArray[np.uint32],
        seeds: ArrayLike,
        actions: NDArray[np.uint32],
    ) -> int:
        self.sample_legal_action_ids_uniform_into(seeds, actions)
        return self.legal_action_ids_into(ids, offsets)

    def sample_legal_actions_uniform(self, seeds: ArrayLike) -> NDArray[np.uint32]:
        """Takes a seed for each env."""
        return self._games.legal.pick(None, _arguments.seeds(seeds, "seeds", self.num_envs))

    def sample_legal_action_ids_uniform_into(self, seeds: ArrayLike, actions: NDArray[np.uint32]) -> None:
        self._give(self.sample_legal_actions_uniform(seeds), actions)

    def select_actions_from_logits_into(self, logits: ArrayLike, actions: NDArray[np.uint32]) -> None:
        self._give(self._games.legal.pick(logits), actions)

    def sample_actions_from_logits_into(
        self, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32]
    ) -> None:
        self._give(self._sample(logits, seeds), actions)

    def reset_debug_into(self, out: Out) -> None:
        arrays = DEBUG.arrays(out, self.num_envs)
        self._games.reset()
        self._write_debug(arrays)

    def step_debug_into(self, actions: ArrayLike, out: Out) -> None:
        arrays = DEBUG.arrays(out, self.num_envs)
        self._games.step(integers(actions, "actions", self.num_envs))
        self._write_debug(arrays)

    def _write_debug(self, arrays: dict[str, Array]) -> None:
        self._games.write(arrays)
        self._debug_calls += 1
        due = self._fingerprint_every > 0 and self._debug_calls % self._fingerprint_every == 0
        write_debug(self._games, arrays, due, self._event_ring)

    def _sample(self, logits: ArrayLike, seeds: ArrayLike) -> Array:
        return self._games.legal.pick(logits, _arguments.seeds(seeds, "seeds", self.num_envs))

    def _give(self, picks: Array, actions: Array) -> None:
        _arguments.output(actions, "actions", np.uint32, self.num_envs)[...] = picks


for _method in (EnvPool.reset_debug_into, EnvPool.step_debug_into):
    named(_method, _method.__qualname__, out=DEBUG.name)
for _layout in STEPS.values():
    for _method in _stepping.methods(_layout):
        setattr(EnvPool, _method.__name__, _method)
