"""The log in words."""

import json

import pytest

from weiss_client import replays
from weiss_client.replays.words import scenes
from weiss_server.cards import import_cards

PLAIN, CLIMAX = "WSV/B01-001", "WSV/B01-015"
COMBO = "【AUTO】 【CXCOMBO】 When this card attacks, if a climax is in your climax area, draw 1 card."


@pytest.mark.parametrize(
    ("climax", "words"), [([CLIMAX], "resolves"), ([], "does not meet the condition of")]
)
def test_an_ability_is_said_to_resolve_only_if_its_condition_holds(record, tmp_path, climax, words):
    card = {"code": "TST/S01-001", "name": "Duet", "type": "Character", "color": "RED", "ability": [COMBO]}
    card |= {"level": 0, "cost": 0, "power": 500, "soul": 1}
    (source := tmp_path / "set.json").write_text(json.dumps(card))
    import_cards(source, library := tmp_path / "cards.lib")
    side = {"deck": [PLAIN] * 20}
    position = {"phase": "attack", "players": [side | {"stage": ["TST/S01-001"], "climax": climax}, side]}
    (file,) = record(cards=library, max_decisions=1, start={"positions": [position]})
    for replay in (replays.load(file), replays.seen_by(file, 1)):
        log = [line for scene in scenes(replay) for line in scene.log]
        assert [line for line in log if COMBO in line] == [f"Seat 0 {words} Duet: {COMBO}"]
