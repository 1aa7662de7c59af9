"""What a pool tells of its games, off the step path."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import internals
from .._core.arguments import Array, integers
from .._shared.inputs import integer
from .._shared.spec import SPEC
from . import _arguments
from ._context import context_rows
from ._games import Games
from ._layouts import FINGERPRINTS
from ._specs import ACTION_SPACE_SIZE, action_meta, camel, cells, describe, fingerprint
from ._views import view_json

#: An event's code is its place here. 0 is an empty cell.
EVENTS = [
    *["", "acts", "begins", "moves", "changes_slot", "changes_state", "sees", "shuffles", "refreshes"],
    *["attacks", "takes_damage", "resolves", "ends"],
]
_ENUMS = SPEC["enums"]
_KIND_NAMES = ["AttackDeclaration" if name == "attack" else camel(name) for name in _ENUMS["decision_kind"]]
_MASK_WORDS = -(-ACTION_SPACE_SIZE // 64)


def _of_rows(rows: Iterable[Array]) -> Array:
    return np.array([fingerprint(row.tobytes()) for row in rows], np.uint64)


def _of_events(envs: list[dict[str, Any]]) -> Array:
    return np.array([fingerprint(msgspec.json.encode(env["events"])) for env in envs], np.uint64)


def _of_states(envs: list[dict[str, Any]]) -> Array:
    return np.array([env["fingerprint"] for env in envs], np.uint64)


def write_debug(games: Games, out: dict[str, Array], fingerprints: bool, ring: int) -> None:
    ring = min(ring, out["event_codes"].shape[1])
    for name in (*FINGERPRINTS, "event_counts", "event_codes", "reward_components"):
        out[name].fill(0)
    if parts := games.rewards.parts:
        out["reward_components"][parts[0]] = parts[1].T
    if not (fingerprints or ring):
        return
    envs = internals.inspect(games.pool, events=True)
    if fingerprints:
        out["state_fingerprint"][...] = _of_states(envs)
        out["events_fingerprint"][...] = _of_events(envs)
        out["mask_fingerprint"][...] = _of_rows(games.legal.masks())
    for row, env in enumerate(envs if ring else []):
        codes = [EVENTS.index(event["event"]) for event in env["events"][-ring:]]
        out["event_counts"][row] = len(codes)
        out["event_codes"][row, : len(codes)] = codes


def _choice(obs: Array) -> dict[str, Any]:
    def value(name: str) -> int:
        return int(obs[cells(f"choice.{name}").start])

    places = obs[cells("choice.option_place")][: value("option_count")] % len(_ENUMS["place"])
    countering = _ENUMS["decision_kind"][value("decision") - 1] == "counter"
    return {
        "choice_reason": "Counter" if countering else camel(_ENUMS["prompt"][value("prompt")]),
        "choice_option_zones": sorted({camel(_ENUMS["place"][place]) for place in places if place}),
    }


class Inspection:
    _games: Games
    _keeps_mask_bits: bool

    def action_mask_bits_batch(self) -> NDArray[np.uint64]:
        """Flat, with 64 actions a word and the lowest id in the lowest bit."""
        if not self._keeps_mask_bits:
            raise RuntimeError("mask bits are off; set_output_mask_bits_enabled(True) turns them on")
        return np.packbits(self._games.legal.masks(_MASK_WORDS * 64), bitorder="little").view("<u8")

    def action_lookup_batch(self) -> list[list[dict[str, Any] | None]]:
        """For each env and action id, its description, or None if it is not legal."""
        masks = self._games.legal.masks().tolist()
        return [[describe(action) if legal else None for action, legal in enumerate(mask)] for mask in masks]

    def describe_action_ids(self, action_ids: ArrayLike) -> list[dict[str, Any] | None]:
        """Takes one action for each env. One that is not legal there gives None."""
        actions = integers(action_ids, "action_ids", self._games.count)
        allowed, _ = self._games.legal.allows(actions)
        return [describe(action) if legal else None for action, legal in zip(actions, allowed, strict=True)]

    def decision_info_batch(self) -> list[dict[str, Any]]:
        columns = (self._games.columns[name].tolist() for name in ("decision_kind", "actor", "decision_id"))
        infos = []
        for obs, kind, actor, decision_id in zip(self._games.obs(), *columns, strict=True):
            name = None if kind < 0 else _KIND_NAMES[kind]
            info = {
                "decision_kind": name,
                "current_player": actor,
                "focus_slot": None,
                "decision_id": decision_id,
            }
            infos.append(info | _choice(obs) if name == "Choice" else info)
        return infos

    def legal_action_meta_into(self, meta: NDArray[np.uint16]) -> int:
        """Returns how many rows there are."""
        return _arguments.fill(meta, "meta", np.uint16, action_meta(self._games.legal.ids))

    def legal_action_context_v1_into(self, context: NDArray[np.int32]) -> int:
        return _arguments.fill(context, "context", np.int32, context_rows(self._games))

    def human_decision_view_json(self, env_index: int = 0, perspective_seat: int | None = None) -> str:
        return view_json(
            self._games, integer(env_index, "env_index", 0, self._games.count - 1), perspective_seat
        )

    def env_index_batch(self) -> NDArray[np.uint32]:
        return self._games.envs.astype(np.uint32)

    def episode_index_batch(self) -> NDArray[np.uint32]:
        """1 is the game dealt when the pool was made."""
        return self._games.episodes.copy()

    def episode_seed_batch(self) -> NDArray[np.uint64]:
        return self._games.seeds.copy()

    def decision_count_batch(self) -> NDArray[np.uint32]:
        return self._games.counts()

    tick_count_batch = decision_count_batch

    def no_progress_count_batch(self) -> NDArray[np.uint32]:
        """Always 0, since no game can stall."""
        return np.zeros(self._games.count, np.uint32)

    def starting_player_batch(self) -> NDArray[np.uint8]:
        return self._games.first_players.copy()

    def state_fingerprint_batch(self) -> NDArray[np.uint64]:
        return _of_states(internals.inspect(self._games.pool))

    def events_fingerprint_batch(self) -> NDArray[np.uint64]:
        """Slow, since each episode is replayed."""
        return _of_events(internals.inspect(self._games.pool, events=True))

    def obs_fingerprint_batch(self) -> NDArray[np.uint64]:
        return _of_rows(self._games.obs())

    def max_card_id(self) -> int:
        """The highest id that an observation can hold."""
        return internals.last_card_id(self._games.pool)

    def render_ansi(self, env_index: int, perspective: int) -> str:
        env = integer(env_index, "env_index", 0, self._games.count - 1)
        return self._games.pool.render(env, integer(perspective, "perspective", 0, 1))
