"""What a match is played with is fixed when it starts."""

import json

import pytest

import weiss_client as wc
from weiss_server.cards import import_cards
from weiss_server.cards.builtin import builtin_deck

#: A set for each first player, each with a pool of its own.
GAMES = 40


def play(server, deck, meanwhile=lambda: None, **options):
    """`meanwhile` is called once, at the first decision."""
    todo = [meanwhile]

    def highest(batch):
        while todo:
            todo.pop()()
        return batch.legal_ids[batch.legal_offsets[1:] - 1]

    entrants = [("heuristic", deck), (highest, "aggro"), ("heuristic", "aggro")]
    return wc.match(entrants, games=GAMES, server=server, **options).to_json()


def test_a_deck_file_that_is_saved_again(server, tmp_path):
    (deck := tmp_path / "mine.txt").write_bytes(builtin_deck("memory"))
    before = play(server, deck)
    assert play(server, deck, lambda: deck.write_bytes(builtin_deck("standby"))) == before
    assert play(server, deck) != before


def test_a_deck_and_rules_that_a_policy_changes(server):
    lines = [line.split() for line in builtin_deck("memory").decode().splitlines() if line[:1].isdigit()]
    deck, rules = {number: int(count) for count, number, *_ in lines}, {"enable_triggers": False}
    before = play(server, deck, rules=rules)
    assert play(server, deck, lambda: (deck.clear(), rules.clear()), rules=rules) == before


def test_a_policy_file_that_is_saved_again(server, tmp_path):
    body = "def act(batch):\n    Path(__file__).write_text('')\n    return batch.masks.argmax(1)\n"
    (file := tmp_path / "agent.py").write_text("from pathlib import Path\n" + body)
    assert wc.match([f"{file}:act", "random"], games=4, server=server).first_player.games == 4


@pytest.mark.parametrize("owner", ["match", "daemon"])
def test_a_library_that_is_imported_again(tmp_path, owner):
    library, numbers = tmp_path / "cards.lib", [f"TST/T01-{number:03}" for number in range(25)]

    def import_with(soul):
        facts = {"type": "Character", "color": "RED", "level": 0, "cost": 0, "power": 9000, "ability": []}
        cards = [{"code": number, "name": number, "soul": soul, **facts} for number in numbers]
        (source := tmp_path / "set.json").write_text(json.dumps(cards))
        import_cards(source, library)

    import_with(soul=1)
    options = {"cards": library} if owner == "match" else {}
    with wc.launch(1, library if owner == "daemon" else None) as server:
        before = play(server, numbers * 2, **options)
        assert play(server, numbers * 2, lambda: import_with(soul=2), **options) == before
        assert play(server, numbers * 2, **options) != before
        assert not server.status()["pools"]
