"""A row of facts for each legal action, about the card that it names."""

from __future__ import annotations

import numpy as np

from .._core.arguments import Array
from .._shared.spec import SPEC
from ._games import Games
from ._specs import CONSTANTS, action_meta, cells, is_family

_PLACES = SPEC["enums"]["place"]
#: weiss-sim's codes for where a card is. 5 is anywhere else.
_ZONES = {"none": 0, "hand": 1, "stage": 2, "clock": 3, "deck": 6, "waiting_room": 9}
_ZONE_OF_PLACE = np.array([_ZONES.get(place, 5) for place in _PLACES])
_IN_HAND = is_family("mulligan_select", "clock_from_hand", "climax_play", "counter_play")
_IN_HAND |= is_family("main_play_character", "main_play_event")
_ON_STAGE = is_family("main_move", "attack", "encore_pay", "encore_decline", "main_activate_ability")
_IS_OPTION, _IN_CLOCK = is_family("choice_select", "trigger_order"), is_family("level_up")
_FACTS = ("kind", "color", "level", "cost", "power", "soul")


def context_rows(games: Games) -> Array:
    obs, ids, envs = games.obs(), games.legal.ids, games.legal.owners()
    meta = action_meta(ids).view(np.int16).T
    zones, indices, cards = np.zeros_like(envs), meta[1].copy(), np.zeros_like(envs)

    def read(name: str, at: Array, index: Array | int) -> Array:
        return np.asarray(obs[envs[at], cells(name).start + index])

    for zone, name, at in ("hand", "hand.card", _IN_HAND[ids]), ("stage", "own.stage_card", _ON_STAGE[ids]):
        zones[at], cards[at] = _ZONES[zone], read(name, at, indices[at])

    at = _IN_CLOCK[ids]
    depths = read("own.pile_sizes", at, SPEC["enums"]["zone"].index("clock")) - indices[at]
    is_it = obs[envs[at], cells("own.places")] == _PLACES.index("clock")
    is_it &= obs[envs[at], cells("own.depths")] == depths[:, None]
    zones[at], cards[at] = _ZONES["clock"], read("own.cards", at, is_it.argmax(1))

    at = _IS_OPTION[ids]
    card, place, index = (
        read(f"choice.option_{name}", at, indices[at]) for name in ("card", "place", "index")
    )
    zones[at], indices[at], cards[at] = _ZONE_OF_PLACE[place % len(_PLACES)], index - 1, card

    facts = [cards, *(games.card_table[name][cards] for name in _FACTS)]
    asked = games.columns["decision_kind"][envs], games.columns["actor"][envs]
    known = np.where(cards > 0, facts, CONSTANTS["LEGAL_ACTION_CONTEXT_UNUSED"])
    return np.stack([*meta, *asked, zones, indices, *known], 1)
