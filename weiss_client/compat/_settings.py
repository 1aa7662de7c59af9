"""weiss-sim's options, as this engine's."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeVar

import msgspec

from .._shared.inputs import convert, printable
from .._shared.options import Icon, Reward, Rules

S = TypeVar("S", bound=msgspec.Struct)

_SAME_NAME = [
    *["allow_character", "allow_event", "allow_concede", "enable_clock_phase", "enable_climax_phase"],
    *["enable_side_attacks", "enable_direct_attacks", "enable_counters", "enable_triggers", "enable_backup"],
    *["enable_encore", "enable_refresh_penalty", "enable_level_up_choice", "enable_activated_abilities"],
    *["enforce_color_requirement", "enforce_cost_requirement"],
]
#: Keys and their switches. A switch with two keys is on if both are.
_SWITCHES = {name: name for name in _SAME_NAME} | {
    "allow_climax": "enable_climax_phase",
    "enable_continuous_modifiers": "enable_continuous_abilities",
}
#: In the order of a WSDB file's variants.
ICONS: dict[str, Icon] = {
    "soul": "soul",
    "shot": "shot",
    "bounce": "return",
    "draw": "draw",
    "treasure": "treasure",
    "gate": "gate",
    "standby": "standby",
}
#: The game has no priority, and hidden cards are always hidden.
_IDLE = {
    "enable_priority_windows": False,
    "priority_allow_pass": True,
    "priority_autopick_single_action": True,
    "strict_priority_mode": False,
    "enable_visibility_policies": False,
}
#: Keys with no switch here, which can only have these values.
_FIXED: dict[str, Any] = {
    "enable_on_reverse_triggers": True,
    "memory_is_public": True,
    "use_alternate_end_conditions": False,
    "reduced_stage_mode": False,
    "allowed_card_sets": [],
}
_DEFAULTS = {
    **{key: getattr(Rules(), switch) for key, switch in _SWITCHES.items()},
    **{f"enable_trigger_{icon}": True for icon in ICONS},
    **_IDLE,
    **_FIXED,
}
_Curriculum = msgspec.defstruct(
    "Curriculum", [(key, type(value), value) for key, value in _DEFAULTS.items()], forbid_unknown_fields=True
)


class _Reward(Reward, frozen=True, kw_only=True):
    enable_shaping: bool = False
    damage_reward: float = 0.1


def _parsed(text: str | None, kind: type[S], name: str) -> S:
    try:
        return convert({} if text is None else msgspec.json.decode(text), kind, name)
    except (msgspec.DecodeError, TypeError, RecursionError) as error:
        raise ValueError(f"{name} must be a string of JSON: {error}") from None


def rules(curriculum_json: str | None, can_concede: bool) -> Rules:
    given = msgspec.structs.asdict(_parsed(curriculum_json, _Curriculum, "curriculum_json"))
    for key, value in _FIXED.items():
        if given[key] != value:
            only = msgspec.json.encode(value).decode()
            raise ValueError(f"curriculum_json: this engine has no switch for {key}, which must be {only}")
    switches: dict[str, Any] = {}
    for key, switch in _SWITCHES.items():
        switches[switch] = switches.get(switch, True) and given[key]
    switches["allow_concede"] &= can_concede
    disabled = tuple(icon for name, icon in ICONS.items() if not given[f"enable_trigger_{name}"])
    return Rules(disabled_icons=disabled, **switches)


def reward(reward_json: str | None) -> Reward:
    given = msgspec.structs.asdict(_parsed(reward_json, _Reward, "reward_json"))
    if not given.pop("enable_shaping"):
        given["damage_reward"] = 0.0
    return Reward(**given)


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if isinstance(value, str) and (word := value.strip().lower()) in choices:
        return word
    raise ValueError(f"{name} must be one of {', '.join(choices)}, not {printable(repr(value), 100)}")


def error_policy(value: str | None) -> str:
    choices = ("strict", "lenient_terminate", "lenient", "lenient_noop")
    word = one_of("lenient" if value is None else value, "error_policy", choices)
    return "lenient_terminate" if word == "lenient" else word
