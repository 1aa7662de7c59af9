"""What `card_table` says that abilities do."""

import json

import pytest

import weiss_client as wc
from weiss_server.cards import Card, import_cards
from weiss_server.cards.compiler import compile_card
from weiss_server.cards.features import FEATURE_NAMES, features_of

PLACED = "【AUTO】 When this card is placed on the stage from your hand, "
ON_PLAY = {"is:auto": 1, "when:placed": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", {}),
        (PLACED + "draw 2 cards.", ON_PLAY | {"cards:draw": 2}),
        (
            PLACED + "you may put the top card of your clock into your waiting room.",
            ON_PLAY | {"cards:heal": 1, "effect:may": 1},
        ),
        (
            PLACED + "choose up to 2 characters in your waiting room, and return them to your hand.",
            ON_PLAY | {"cards:salvage": 2, "effect:choose": 1},
        ),
        (
            PLACED + "choose 1 of your opponent's characters, and return it to his or her hand.",
            ON_PLAY | {"cards:remove_opponent": 1, "effect:choose": 1},
        ),
        (
            "【ACT】 [(2) Put a card from your hand into your waiting room] Deal 3 damage to your opponent.",
            {"is:act": 1, "cost:stock": 2, "cost:hand": 1, "damage:opponent": 3},
        ),
        (
            "【CONT】 During your turn, this card gets +1500 power.",
            {"is:cont": 1, "power:this": 1.5, "change:conditional": 1},
        ),
        (
            "【CONT】 Assist All of your characters in front of this card get +X power. X is equal to that "
            "character's level ×500.",
            {
                "is:cont": 1,
                "keyword:assist": 1,
                "power:others": 0.5,
                "change:variable": 1,
                "change:conditional": 1,
            },
        ),
        (
            "【ACT】 【COUNTER】 Backup 2500, Level 2 "
            "[(1) Put this card from your hand into your waiting room]",
            {
                "is:act": 1,
                "is:counter": 1,
                "keyword:backup": 1,
                "cost:stock": 1,
                "cost:this": 1,
                "power:backup": 2.5,
            },
        ),
        ("【CONT】 This card cannot side attack.", {"is:cont": 1, "flag:cannot_side_attack": 1}),
    ],
)
def test_features_say_what_the_text_does(text, expected):
    program = compile_card(Card(1, "TST/S01-001", "Any", "character", "red", 0, 0, 500, 1, (), (), text))
    assert {
        name: value for name, value in zip(FEATURE_NAMES, features_of(program), strict=True) if value
    } == expected


def test_a_large_librarys_features_are_kept_and_follow_its_cards(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def imported(count):
        facts = {"type": "Character", "color": "RED", "level": 0, "cost": 0, "power": 500, "soul": 1}
        texts = [PLACED + f"draw {count} cards.", "【AUTO】 Words that no release reads."]
        cards = [
            {"code": f"TST/S01-{n:03}", "name": f"N{n}", "ability": texts, **facts} for n in range(1, 300)
        ]
        (tmp_path / "cards.json").write_text(json.dumps(cards))
        import_cards(tmp_path / "cards.json", tmp_path / "cards.lib")
        return tmp_path / "cards.lib"

    def draws(table):
        return table["abilities"][-1, table["ability_names"].index("cards:draw")]

    with wc.launch(1, imported(2)) as server:
        table = server.card_table()
        assert draws(table) == 2 and table["text"][-1].startswith(PLACED) and table["text"][0] == ""
        assert table["abilities"].shape == (len(table["number"]), len(FEATURE_NAMES))
        (kept,) = (tmp_path / "cache" / "weiss-server").iterdir()
        written = kept.stat().st_mtime_ns
        assert (
            server.card_table()["abilities"] == table["abilities"]
        ).all() and kept.stat().st_mtime_ns == written
        kept.write_bytes(kept.read_bytes()[:-9])
        assert draws(server.card_table()) == 2
        imported(3)
        assert draws(server.card_table()) == 3 and "abilities" not in server.card_table(abilities=False)
