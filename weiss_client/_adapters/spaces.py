"""The Gymnasium spaces of one seat, which PettingZoo and Stable-Baselines3 use too."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .._shared.limits import LIMITS
from .._shared.spec import SPEC

_COUNTS = {name: len(values) for name, values in SPEC["enums"].items()}
_SLOTS = SPEC["fields"]["own.stage_card"]["length"]
_BYTE, _SHORT = 255, 32767
#: What a place has added to it on the opponent's side.
_OPPOSING = 16
#: The engine lets effects change a level or a cost by this much at most. The printed one is a byte.
_CHANGE = 127


def _bounds(last_card_id: int, limits: "np.iinfo[Any]") -> dict[str, tuple[int, int]]:
    """By field, less its side. They hold for any cards, so some are far wider than an ordinary game needs."""
    highest = {
        "climax stage_card stage_grant_card pending_card stage_label_card cards hand.card": last_card_id,
        "choice.source choice.ability_card choice.subject choice.picked choice.option_card": last_card_id,
        "pile_sizes waiting_room_climaxes stage_markers depths choice.picked_count": LIMITS.deck_size,
        "stage_from_hand game.own_turn game.went_first": 1,
        # Gymnasium warns of a cell whose bounds are equal, and scaling by them would divide by zero.
        "reserved game.reserved choice.reserved": 1,
        "stage_state": _COUNTS["state"],
        "places": _COUNTS["place"] - 1,
        "game.phase": _COUNTS["phase"] - 1,
        "game.attack_type": _COUNTS["attack_type"],
        "game.attack_step": _COUNTS["attack_step"],
        "game.attacker game.defender choice.source_slot": _SLOTS,
        "choice.decision": _COUNTS["decision_kind"],
        "choice.prompt": _COUNTS["prompt"] - 1,
        "choice.purpose": _COUNTS["purpose"] - 1,
        "choice.source_place choice.option_place": _OPPOSING + _COUNTS["place"] - 1,
        "choice.option_count choice.option_index": SPEC["fields"]["choice.option_card"]["length"],
        "hand.flags": 0b11111,
        "stage_flags stage_used": _SHORT,
        "stage_more_flags": 2 ** (_COUNTS["flag"] - _SHORT.bit_length()) - 1,
        "stage_grant_count stage_label_count pending_count choice.remaining choice.stock_cost": _BYTE,
        "game.moves_left game.attacks_made game.checks_left game.shots game.damage_revealed": _BYTE,
        "choice.ability_step choice.noted": _SHORT,
        "game.turn": limits.max,
    }
    signed = {
        "stage_level hand.level hand.cost": (-_CHANGE, _BYTE + _CHANGE),
        "stage_soul stage_grant_ability pending_ability": (-_SHORT, _SHORT),
        "choice.ability choice.option_detail": (-_SHORT, _SHORT),
        "stage_power stage_power_this_turn game.damage": (limits.min, limits.max),
    }
    groups = {names: (0, high) for names, high in highest.items()} | signed
    return {name: bounds for names, bounds in groups.items() for name in names.split()}


def observations(dtype: np.dtype[Any], last_card_id: int) -> spaces.Box:
    bounds = _bounds(last_card_id, np.iinfo(dtype))
    low, high = np.zeros((2, SPEC["obs_length"]), dtype)
    for name, field in SPEC["fields"].items():
        cells = slice(field["offset"], field["offset"] + field["length"])
        low[cells], high[cells] = bounds[name.removeprefix("own.").removeprefix("opponent.")]
    return spaces.Box(low, high, dtype=dtype.type)


def actions() -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(SPEC["num_actions"])
