"""This engine's observation and action layouts, in weiss-sim's formats."""

from __future__ import annotations

import itertools
import json
import sysconfig
from typing import Any

from .._shared.inputs import integer
from .._shared.spec import SPEC

INTERFACE_VERSION = "0.2.0"
OBS_LEN: int = SPEC["obs_length"]
ACTION_SPACE_SIZE: int = SPEC["num_actions"]
PASS_ACTION_ID: int = SPEC["actions"].index({"family": "pass"})
SPEC_HASH = int(SPEC["hash"], 16)
CONSTANTS: dict[str, int] = {
    "ACTION_ENCODING_VERSION": SPEC["version"],
    "ACTION_SPACE_SIZE": ACTION_SPACE_SIZE,
    "ACTOR_NONE": -1,
    "DECISION_KIND_NONE": -1,
    "OBS_ENCODING_VERSION": SPEC["version"],
    "OBS_LEN": OBS_LEN,
    "PASS_ACTION_ID": PASS_ACTION_ID,
    "POLICY_VERSION": 2,
    "SPEC_HASH": SPEC_HASH,
}

# Never legal here, where a choice has no pages.
_PAGING = {524: "choice_prev_page", 525: "choice_next_page"}
_PARAMETER_ORDER = ["hand_index", "slot", "from_slot", "to_slot", "ability_index", "attack_type", "index"]


def cells(name: str) -> slice:
    field = SPEC["fields"][name]
    return slice(field["offset"], field["offset"] + field["length"])


def camel(name: str) -> str:
    return name.title().replace("_", "")


def _decoded(action_id: int) -> tuple[str, dict[str, Any]]:
    action = SPEC["actions"][action_id] or {"family": _PAGING[action_id]}
    names = sorted(action.keys() - {"family"}, key=_PARAMETER_ORDER.index)
    renamed = {"slot": "stage_slot"} if action["family"] == "main_play_character" else {}
    return action["family"], {renamed.get(name, name): action[name] for name in names}


_ACTIONS = [_decoded(action_id) for action_id in range(ACTION_SPACE_SIZE)]


def decode_action_id(action_id: int) -> dict[str, Any] | None:
    """The action's `family` and `params`, or None for an id past the last."""
    if integer(action_id, "action_id", 0, 2**64 - 1) >= ACTION_SPACE_SIZE:
        return None
    family, parameters = _ACTIONS[action_id]
    return {
        "family": family,
        "params": [{"name": name, "value": value} for name, value in parameters.items()],
    }


def describe(action_id: int) -> dict[str, Any]:
    """The format of `describe_action_ids`, which spells two things differently."""
    family, parameters = _ACTIONS[action_id]
    described = {"kind": "clock" if family == "clock_from_hand" else family, **parameters}
    if family == "attack":
        described["attack_type"] = camel(parameters["attack_type"])
    return described


def action_spec_json() -> str:
    """Each run of ids with one family. `choice_select` has two."""
    families = []
    for name, run in itertools.groupby(range(ACTION_SPACE_SIZE), lambda action_id: _ACTIONS[action_id][0]):
        ids = list(run)
        families.append(
            {
                "name": name,
                "base": ids[0],
                "count": len(ids),
                "params": list(_ACTIONS[ids[0]][1]),
                "description": "never legal" if ids[0] in _PAGING else name.replace("_", " "),
            }
        )

    def count(name: str) -> int:
        return sum(family == name for family, _ in _ACTIONS)

    attack_types = SPEC["enums"]["attack_type"]
    constants = {
        "max_hand": count("mulligan_select"),
        "max_stage": count("encore_pay"),
        "attack_slot_count": count("attack") // len(attack_types),
        "choice_page_size": count("choice_select"),
        "trigger_order_count": count("trigger_order"),
        "level_up_count": count("level_up"),
    }
    return json.dumps(
        {
            "action_encoding_version": SPEC["version"],
            "action_space_size": ACTION_SPACE_SIZE,
            "pass_action_id": PASS_ACTION_ID,
            "attack_type_encoding": [[name, code] for code, name in enumerate(attack_types)],
            "constants": list(constants.items()),
            "families": families,
            "notes": ["A choice has one page, whose options go on in the second run of choice_select."],
        },
        indent=2,
    )


def observation_spec_json() -> str:
    """The fields of `Server.spec`. The header is the one-cell `game` fields, which are not at the front."""
    sections: dict[str, list[dict[str, Any]]] = {"header": [], "own": [], "opponent": [], "tail": []}
    for name, field in SPEC["fields"].items():
        section, _, short = name.partition(".")
        place = {"start": field["offset"], "len": field["length"]}
        visibility = "actor_only" if section in ("hand", "choice") else "public"
        if section == "game" and field["length"] == 1:
            section, place = "header", {"index": field["offset"]}
        elif section not in sections:
            section, short = "tail", name
        sections[section].append(
            {"name": short, **place, "visibility": visibility, "description": field["doc"]}
        )
    blocks = [
        {
            "player_index": index,
            "base": slices[0]["start"],
            "len": sum(entry["len"] for entry in slices),
            "slices": slices,
        }
        for index, slices in enumerate([sections["own"], sections["opponent"]])
    ]
    return json.dumps(
        {
            "obs_encoding_version": SPEC["version"],
            "obs_len": OBS_LEN,
            "dtype": "int32",
            "self_first": True,
            "sentinel_hidden": 0,
            "sentinel_empty_card": 0,
            "header_fields": sections["header"],
            "player_blocks": blocks,
            "tail_slices": sections["tail"],
            "notes": ["Hidden cards are counted in pile_sizes, and have no cell."],
        },
        indent=2,
    )


def spec_bundle() -> dict[str, Any]:
    return {
        "policy_version": CONSTANTS["POLICY_VERSION"],
        "spec_hash": SPEC_HASH,
        "observation": json.loads(observation_spec_json()),
        "action": json.loads(action_spec_json()),
    }


def build_info() -> dict[str, Any]:
    """weiss-sim's keys. The library does not record its compiler settings, so those are None."""
    return {
        **dict.fromkeys(["profile", "debug_assertions", "opt_level"]),
        "target": sysconfig.get_platform(),
        "validate_state_default": False,
    }
