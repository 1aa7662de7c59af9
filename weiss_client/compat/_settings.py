"""weiss-sim's options, as this engine's."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import field, make_dataclass
from typing import Any, Literal, TypeVar

import msgspec

from .._shared.inputs import convert, printable
from .._shared.options import Finite, Icon, Reward, Rules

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
#: The game has no priority and no approximate effects, and the rules say what a seat sees.
_IDLE = {
    "enable_approx_effects": False,
    "memory_is_public": True,
    "reveal_opponent_hand_stock_counts": False,
    "enable_priority_windows": False,
    "priority_allow_pass": True,
    "priority_autopick_single_action": True,
    "strict_priority_mode": False,
    "enable_visibility_policies": False,
}
#: Keys with no switch here, which can only have these values.
_FIXED: dict[str, Any] = {
    "enable_on_reverse_triggers": True,
    "enable_legacy_cost_order": False,
    "enable_legacy_shot_damage_step_only": False,
    "use_alternate_end_conditions": False,
    "reduced_stage_mode": False,
    "allowed_card_sets": [],
}
_DEFAULTS = {
    **{key: getattr(Rules(), switch) for key, switch in _SWITCHES.items()},
    **{f"enable_trigger_{icon}": True for icon in ICONS},
    **_IDLE,
    **_FIXED,
    "max_no_progress_decisions": 0,
}
#: No game has more stage moves or mulligan picks in a row.
_MOST_IDLE_DECISIONS = 5
_Curriculum = msgspec.defstruct(
    "Curriculum", [(key, type(value), value) for key, value in _DEFAULTS.items()], forbid_unknown_fields=True
)


class RewardSettings(Reward, frozen=True, kw_only=True):
    terminal_timeout: Finite = 0.0
    enable_shaping: bool = False
    damage_reward: Finite = 0.1
    level_reward: Finite = 0.0
    board_reward: Finite = 0.0
    no_progress_penalty: Finite = 0.0

    def native(self) -> Reward:
        shaping = self.damage_reward * self.enable_shaping
        return Reward(
            **{key: getattr(self, key) for key in Reward.__struct_fields__} | {"damage_reward": shaping}
        )


class _EndCondition(msgspec.Struct, forbid_unknown_fields=True):
    """The rules make it a draw when both seats lose at once."""

    simultaneous_loss: Literal["draw", "Draw"] = "Draw"
    allow_draw_on_simultaneous_loss: bool = True


def _overrides(name: str, keys: Iterable[str]) -> Any:
    def to_dict(self: Any) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}

    kind = make_dataclass(
        name, [(key, "Any", field(default=None)) for key in keys], namespace={"to_dict": to_dict}
    )
    kind.__module__ = str(__package__)
    return kind


OVERRIDES = [
    _overrides("CurriculumOverrides", _DEFAULTS),
    _overrides("EndConditionOverrides", _EndCondition.__struct_fields__),
    _overrides("RewardOverrides", RewardSettings.__struct_fields__),
]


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
    if 0 < given["max_no_progress_decisions"] <= _MOST_IDLE_DECISIONS:
        raise ValueError(
            f"curriculum_json: max_no_progress_decisions must be 0 or above {_MOST_IDLE_DECISIONS}"
        )
    switches: dict[str, Any] = {}
    for key, switch in _SWITCHES.items():
        switches[switch] = switches.get(switch, True) and given[key]
    switches["allow_concede"] &= can_concede
    disabled = tuple(icon for name, icon in ICONS.items() if not given[f"enable_trigger_{name}"])
    return Rules(disabled_icons=disabled, **switches)


def reward(reward_json: str | None) -> RewardSettings:
    return _parsed(reward_json, RewardSettings, "reward_json")


def check_end_condition(policy_json: str | None) -> None:
    if not _parsed(policy_json, _EndCondition, "end_condition_policy").allow_draw_on_simultaneous_loss:
        raise ValueError("end_condition_policy: when both seats lose at once, the game can only be a draw")


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if isinstance(value, str) and (word := value.strip().lower()) in choices:
        return word
    raise ValueError(f"{name} must be one of {', '.join(choices)}, not {printable(repr(value), 100)}")


def error_policy(value: str) -> str:
    """By weiss-sim 1.2.0's name for it."""
    older = {
        "strict": "raise",
        "lenient_terminate": "terminate",
        "lenient": "terminate",
        "lenient_noop": "replace",
    }
    word = one_of(value, "error_policy", ["raise", "replace", "terminate", *older])
    return older.get(word, word)
