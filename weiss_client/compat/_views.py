"""`Pool.view`, in the format of weiss-sim's `human_decision_view`."""

from __future__ import annotations

import json
from typing import Any

from ._cards import card_row
from ._games import Games
from ._specs import INTERFACE_VERSION, fingerprint, parameters_of

_PILES = ["climax", "clock", "deck", "hand", "level", "memory", "resolution", "stock", "waiting_room"]
_SLOTS = [
    {"label": label, "row": label.split()[0], "slot": slot}
    for slot, label in enumerate(["center left", "center middle", "center right", "back left", "back right"])
]


def _hash(value: object) -> str:
    return f"{fingerprint(json.dumps(value).encode()):016x}"


def _card(table: dict[str, Any], entry: Any) -> dict[str, Any] | None:
    if not (number := entry["card"] if isinstance(entry, dict) else entry):
        return None
    row = card_row(table, card_id := table["id"][number])
    return row | {key: row[key].lower() for key in ("card_type", "color")} | {"name": table["name"][card_id]}


def _player(table: dict[str, Any], player: dict[str, Any], who: dict[str, Any]) -> dict[str, Any]:
    zones, stage = {}, []
    for pile in _PILES:
        cards = [{"card": _card(table, entry), "index": index} for index, entry in enumerate(player[pile])]
        zones[pile] = {"zone": pile, "count": len(cards), "cards": [card for card in cards if card["card"]]}
    for slot, one in zip(_SLOTS, player["stage"], strict=True):
        stage.append({**slot, "empty": not one, "marker_count": len(one["markers"]) if one else 0})
        if one:
            stage[-1].update(
                card=_card(table, one), status=one["state"], power=one["power"], soul=one["soul"]
            )
    counts = who | {f"{pile}_count": len(player[pile]) for pile in _PILES}
    return who | {"counts": counts, "stage": stage, "zones": zones}


def _action(index: int, action: dict[str, Any]) -> dict[str, Any]:
    return {
        "action_id": action["id"],
        "index": index,
        "family": action["family"],
        "params": parameters_of(action["id"]),
        **dict.fromkeys(["label", "short_label", "description"], action["label"]),
        **{f"is_{word}": word in action["family"] for word in ("attack", "move", "pass", "play")},
    }


def view_json(games: Games, env: int, seat: int | None) -> str:
    view = games.pool.view(env, seat)
    actor, decision_id = (int(games.columns[name][env]) for name in ("actor", "decision_id"))
    episode, ids = int(games.episodes[env]), [action["id"] for action in view["legal_actions"]]
    players = [
        _player(
            games.card_table, player, {"seat": at, "relative": "self" if at == view["seat"] else "opponent"}
        )
        for at, player in enumerate(view["players"])
    ]
    found = {
        "schema_version": "human_decision_view_v1",
        "simulator_version": INTERFACE_VERSION,
        "env_index": env,
        "episode_index": episode,
        # A player could work out the seed from a batch's key.
        "episode_key": f"episode:{_hash([env, episode])}",
        "decision_id": decision_id,
        "summary": {
            "actor_seat": None if actor < 0 else actor,
            "viewer_seat": view["seat"],
            "decision_id": decision_id,
            "decision_kind": view["decision"] and view["decision"]["kind"],
            "terminal": view["outcome"],
            "players": [player["counts"] for player in players],
            **{name: view[name] for name in ("phase", "turn_player")},
            **dict.fromkeys(["decision_count", "tick_count"], int(games.counts()[env])),
            **dict.fromkeys(["turn_number", "turn_count"], view["turn"]),
        },
        "players": players,
        "stage_layout": {"center_slots": [0, 1, 2], "back_slots": [3, 4], "slots": _SLOTS},
        "public_event_log": [],
        "legal_action_ids": ids,
        "legal_actions": [_action(*pair) for pair in enumerate(view["legal_actions"])],
        "legal_fingerprint64": _hash(ids),
    }
    return json.dumps(found | {"view_hash64": _hash(found)})


def human_decision_view(pool: Any, env_index: int = 0, perspective_seat: int | None = None) -> dict[str, Any]:
    return dict(json.loads(pool.human_decision_view_json(env_index, perspective_seat)))
