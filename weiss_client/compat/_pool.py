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
from .._shared.inputs import integer, plain
from .._shared.options import MAX_WORKERS
from . import _arguments, _settings, _stepping
from ._cards import DbPath, DeckList
from ._games import Games
from ._inspection import Inspection, fingerprint, write_debug
from ._layouts import DEBUG, TRAJECTORIES, Out, named
from ._opening import open_pool
from ._specs import ACTION_SPACE_SIZE, OBS_LEN

_MOST_DECISIONS = 1_000_000


class EnvPool(Inspection):
    """Made by `new_rl_train`, `new_rl_eval` or `new_debug`, with games dealt. For one thread at a time."""

    _config: list[Any]
    _fingerprint_every: int
    _event_ring: int
    _debug_calls = 0
    _error_resets = 0
    _keeps_mask_bits = True

    def __init__(self) -> None:
        raise TypeError("an EnvPool is made by new_rl_train, new_rl_eval or new_debug")

    @classmethod
    def new_rl_train(
        cls,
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
        output_masks: bool = True,
        debug_fingerprint_every_n: int = 0,
        debug_event_ring_capacity: int = 0,
    ) -> Self:
        """Observations are public, and nobody can concede."""
        return cls._open(locals())

    new_rl_eval = new_rl_train

    @classmethod
    def new_debug(
        cls,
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
        observation_visibility: str | None = None,
        num_threads: int | None = None,
        debug_fingerprint_every_n: int = 0,
        debug_event_ring_capacity: int = 0,
    ) -> Self:
        """Observations may be "full", and the curriculum may allow conceding."""
        return cls._open(locals() | {"can_concede": True})

    @classmethod
    def _open(cls, given: dict[str, Any]) -> Self:
        def number(name: str, low: int, high: int = 2**64 - 1) -> int:
            return integer(given[name], name, low, high)

        deck_ids = plain(given["deck_ids"], "deck_ids")
        if deck_ids is not None and not (isinstance(deck_ids, list) and len(deck_ids) == 2):
            raise ValueError("deck_ids must be a list of two labels, one for each seat")
        error_policy = _settings.error_policy(given["error_policy"])
        visibility = given.get("observation_visibility") or "public"
        options: dict[str, Any] = {
            "max_decisions": min(number("max_decisions", 1), number("max_ticks", 1), _MOST_DECISIONS),
            "rules": _settings.rules(given["curriculum_json"], given.get("can_concede", False)),
            "reward": _settings.reward(given["reward_json"]),
            "visibility": _settings.one_of(visibility, "observation_visibility", ("public", "full")),
        }
        self = object.__new__(cls)
        self._fingerprint_every = number("debug_fingerprint_every_n", 0)
        self._event_ring = min(number("debug_event_ring_capacity", 0), np.iinfo(np.uint16).max)
        self._config = [plain(given["deck_lists"], "deck_lists"), deck_ids, options]
        workers = None if given["num_threads"] is None else number("num_threads", 1, MAX_WORKERS)
        pool = open_pool(
            given["num_envs"],
            given["db_path"],
            given["deck_lists"],
            workers,
            seed=number("seed", 0),
            **options,
        )
        self._games = Games(pool, options["reward"], error_policy)
        self.set_output_mask_enabled(given.get("output_masks", True))
        return self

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
        _arguments.output(ids, "ids", np.uint16, len(legal.ids), at_least=True)
        _arguments.output(offsets, "offsets", np.uint32, self.num_envs + 1)
        ids[: len(legal.ids)], offsets[...] = legal.ids, legal.offsets
        return len(legal.ids)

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
        return self._games.legal.uniform(_arguments.seeds(seeds, "seeds", self.num_envs))

    def sample_legal_action_ids_uniform_into(self, seeds: ArrayLike, actions: NDArray[np.uint32]) -> None:
        self._give(self.sample_legal_actions_uniform(seeds), actions)

    def select_actions_from_logits_into(self, logits: ArrayLike, actions: NDArray[np.uint32]) -> None:
        self._give(self._select(logits), actions)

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

    def _select(self, logits: ArrayLike) -> Array:
        return self._games.legal.best(_arguments.logits(logits, self.num_envs))

    def _sample(self, logits: ArrayLike, seeds: ArrayLike) -> Array:
        checked = _arguments.seeds(seeds, "seeds", self.num_envs)
        return self._games.legal.best(_arguments.logits(logits, self.num_envs), checked)

    def _give(self, picks: Array, actions: Array) -> None:
        _arguments.output(actions, "actions", np.uint32, self.num_envs)[...] = picks


for _method in (EnvPool.reset_debug_into, EnvPool.step_debug_into):
    named(_method, _method.__name__, out=DEBUG.name)
for _layout in TRAJECTORIES:
    for _method in _stepping.methods(_layout):
        setattr(EnvPool, _method.__name__, _method)
