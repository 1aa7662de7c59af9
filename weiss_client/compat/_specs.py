"""This engine's observation and action layouts, in weiss-sim's formats."""

from __future__ import annotations

import hashlib
import itertools
import json
import sysconfig
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core.arguments import Array
from .._shared.inputs import integer, printable
from .._shared.spec import SPEC

INTERFACE_VERSION = "1.2.0"
OBS_LEN: int = SPEC["obs_length"]
ACTION_SPACE_SIZE: int = SPEC["num_actions"]
PASS_ACTION_ID: int = SPEC["actions"].index({"family": "pass"})
SPEC_HASH = int(SPEC["hash"], 16)
CONSTANTS: dict[str, int] = {
    "ACTION_ENCODING_VERSION": SPEC["version"],
    "ACTION_META_UNUSED": 65535,
    "ACTION_META_WIDTH": 4,
    "ACTION_SPACE_SIZE": ACTION_SPACE_SIZE,
    "ACTOR_NONE": -1,
    "DECISION_KIND_NONE": -1,
    "LEGAL_ACTION_CONTEXT_UNUSED": -1,
    "LEGAL_ACTION_CONTEXT_V1_WIDTH": 15,
    "OBS_ENCODING_VERSION": SPEC["version"],
    "OBS_LEN": OBS_LEN,
    "PASS_ACTION_ID": PASS_ACTION_ID,
    "POLICY_VERSION": 2,
    "REWARD_COMPONENT_WIDTH": 5,
    "SPEC_HASH": SPEC_HASH,
}

# Never legal here, where a choice has no pages.
_PAGING = {524: "choice_prev_page", 525: "choice_next_page"}
#: weiss-sim's `attack_type` counts from 0, so ours must not be taken for it.
_RENAMED = {
    "own.climax": ("own", "climax_top"),
    "opponent.climax": ("opponent", "climax_top"),
    "hand.card": ("own", "hand"),
    "choice.option_count": ("header", "choice_total"),
    "game.attack_type": ("header", "game.attack_type"),
}
_PARAMETER_ORDER = ["hand_index", "slot", "from_slot", "to_slot", "ability_index", "attack_type", "index"]


def cells(name: str) -> slice:
    field = SPEC["fields"][name]
    return slice(field["offset"], field["offset"] + field["length"])


def fingerprint(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little")


def camel(name: str) -> str:
    return name.title().replace("_", "")


def _decoded(action_id: int) -> tuple[str, dict[str, Any]]:
    action = SPEC["actions"][action_id] or {"family": _PAGING[action_id]}
    names = sorted(action.keys() - {"family"}, key=_PARAMETER_ORDER.index)
    renamed = {"slot": "stage_slot"} if action["family"] == "main_play_character" else {}
    return action["family"], {renamed.get(name, name): action[name] for name in names}


_ACTIONS = [_decoded(action_id) for action_id in range(ACTION_SPACE_SIZE)]


def _arguments(parameters: dict[str, Any]) -> list[int | None]:
    attack_types = SPEC["enums"]["attack_type"]
    values = [
        attack_types.index(value) if name == "attack_type" else value for name, value in parameters.items()
    ]
    return values + [None] * (3 - len(values))


_FACTORIZED = {(family, *_arguments(parameters)): id for id, (family, parameters) in enumerate(_ACTIONS)}
#: Each run of ids with one family, in order. `choice_select` has two, and its code is the first one's.
_RUNS = [
    (name, list(run)) for name, run in itertools.groupby(range(len(_ACTIONS)), lambda id: _ACTIONS[id][0])
]
FAMILIES = [name for name, _ in _RUNS]
_UNUSED = CONSTANTS["ACTION_META_UNUSED"]
_META = np.array(
    [
        [FAMILIES.index(family), *(_UNUSED if one is None else one for one in rest)]
        for family, *rest in _FACTORIZED
    ],
    np.uint16,
)
_META_FIELDS = ["family_id", "arg0", "arg1", "arg2"]
_CONTEXT_FIELDS = [
    *["action_family_code", "action_arg0", "action_arg1", "action_arg2", "decision_kind", "actor_seat"],
    *[
        "source_zone_code",
        "source_index",
        "source_card_id",
        "source_card_type_code",
        "source_card_color_code",
    ],
    *["source_card_level", "source_card_cost", "source_card_power", "source_card_soul"],
]


def action_meta(ids: Array) -> Array:
    return _META.take(ids, 0)


def is_family(*names: str) -> Array:
    """By action id."""
    return np.array([family in names for family, _ in _ACTIONS])


def decode_factorized_action_id(action_id: int) -> dict[str, Any] | None:
    if decode_action_id(action_id) is None:
        return None
    family, parameters = _ACTIONS[action_id]
    return {"family": family, **dict(zip(_META_FIELDS[1:], _arguments(parameters), strict=True))}


def encode_factorized_action(
    family: str, arg0: int | None = None, arg1: int | None = None, arg2: int | None = None
) -> int | None:
    if family not in FAMILIES:
        raise ValueError(f"{printable(repr(family), 100)} is not a family of actions")
    return _FACTORIZED.get((family, arg0, arg1, arg2))


def decode_action_id(action_id: int) -> dict[str, Any] | None:
    """The action's `family` and `params`, or None for an id past the last."""
    if integer(action_id, "action_id", 0, 2**64 - 1) >= ACTION_SPACE_SIZE:
        return None
    family, parameters = _ACTIONS[action_id]
    return {
        "family": family,
        "params": [{"name": name, "value": value} for name, value in parameters.items()],
    }


def parameters_of(action_id: int) -> dict[str, Any]:
    return _ACTIONS[action_id][1]


def describe(action_id: int) -> dict[str, Any]:
    """The format of `describe_action_ids`, which spells two things differently."""
    family, parameters = _ACTIONS[action_id]
    described = {"kind": "clock" if family == "clock_from_hand" else family, **parameters}
    if family == "attack":
        described["attack_type"] = camel(parameters["attack_type"])
    return described


def action_spec_json() -> str:
    families = [
        {
            "name": name,
            "base": ids[0],
            "count": len(ids),
            "params": list(_ACTIONS[ids[0]][1]),
            "description": "never legal" if ids[0] in _PAGING else name.replace("_", " "),
        }
        for name, ids in _RUNS
    ]

    def count(name: str) -> int:
        return int(is_family(name).sum())

    attack_types = SPEC["enums"]["attack_type"]
    constants = {
        "max_hand": count("mulligan_select"),
        "max_stage": count("encore_pay"),
        "attack_slot_count": count("attack") // len(attack_types),
        "choice_page_size": count("choice_select"),
        "trigger_order_count": count("trigger_order"),
        "level_up_count": count("level_up"),
    }
    constants |= {name.upper(): constants[name] for name in ("max_hand", "max_stage", "attack_slot_count")}
    constants |= {
        "MAX_LEVEL": 4,
        "MAX_ABILITIES_PER_CARD": count("main_activate_ability") // count("encore_pay"),
    }
    shared = {
        "action_encoding_version": SPEC["version"],
        "action_space_size": ACTION_SPACE_SIZE,
        "families": families,
        "notes": ["A choice has one page, whose options go on in the second run of choice_select."],
    }
    factorization = {
        "factorization_version": 1,
        "meta_version": "action_meta_v1",
        "meta_fields": _META_FIELDS,
    }
    own = {
        "pass_action_id": PASS_ACTION_ID,
        "attack_type_encoding": [[name, code] for code, name in enumerate(attack_types)],
        "constants": list(constants.items()),
        "factorization": shared | factorization,
    }
    return json.dumps(shared | own, indent=2)


def _slices() -> Iterator[tuple[str, str, slice, str]]:
    """The section, name, cells and meaning of each, with weiss-sim's name wherever that means the same."""
    for name, field in SPEC["fields"].items():
        section, _, short = name.partition(".")
        if short == "pile_sizes":
            for cell, zone in enumerate(SPEC["enums"]["zone"], field["offset"]):
                yield section, f"{zone}_count", slice(cell, cell + 1), f"The size of the {zone} zone."
            continue
        if section == "game" and field["length"] == 1:
            section = "header"
        elif section not in ("own", "opponent"):
            section, short = "tail", name
        section, short = _RENAMED.get(name, (section, short))
        yield section, short, cells(name), field["doc"]


def observation_spec_json() -> str:
    """A slice's `start` counts from the row's start in 0.2.0, and from `base` in 1.2.0. So `base` is 0."""
    sections: dict[str, list[dict[str, Any]]] = {"header": [], "own": [], "opponent": [], "tail": []}
    for section, name, part, doc in _slices():
        place = (
            {"index": part.start}
            if section == "header"
            else {"start": part.start, "len": part.stop - part.start}
        )
        visibility = "private" if name.startswith(("hand.", "choice")) or name == "hand" else "public"
        sections[section].append({"name": name, **place, "visibility": visibility, "description": doc})
    blocks = [
        {"player_index": index, "base": 0, "len": slices[-1]["start"] + slices[-1]["len"], "slices": slices}
        for index, slices in enumerate([sections["own"], sections["opponent"]])
    ]
    return json.dumps(
        {
            "obs_encoding_version": SPEC["version"],
            "obs_len": OBS_LEN,
            "dtype": "i32",
            "self_first": True,
            "sentinel_hidden": -1,
            "sentinel_empty_card": 0,
            "header_fields": sections["header"],
            "player_blocks": blocks,
            "tail_slices": sections["tail"],
            "notes": ["Hidden cards are counted, and have no cell."],
        },
        indent=2,
    )


def spec_bundle() -> dict[str, Any]:
    def rows(version: str, unused: int, fields: list[str]) -> dict[str, Any]:
        return {version: {"version": version, "width": len(fields), "unused": unused, "fields": list(fields)}}

    action = json.loads(action_spec_json())
    return {
        "policy_version": CONSTANTS["POLICY_VERSION"],
        "spec_hash": SPEC_HASH,
        "observation": json.loads(observation_spec_json()),
        "action": action,
        "action_factorization_v1": action["factorization"],
        **rows("action_meta_v1", _UNUSED, _META_FIELDS),
        **rows("legal_action_context_v1", CONSTANTS["LEGAL_ACTION_CONTEXT_UNUSED"], _CONTEXT_FIELDS),
    }


def build_info() -> dict[str, Any]:
    """weiss-sim's keys. The library does not record its compiler settings, so those are None."""
    return {
        **dict.fromkeys(["profile", "debug_assertions", "opt_level"]),
        "target": sysconfig.get_platform(),
        "validate_state_default": False,
    }
