"""Seeded random games, with the invariants and the leak checks of engine/rules/examples/audit.rs."""

import itertools
import os

import pytest

from weiss_server.cards import BUILTIN_DECKS, Library, resolve_deck

#: `make soak` sets this to the games that the tests play in all.
SOAK = int(os.environ.get("WEISS_SOAK_GAMES", 0))
pytestmark = pytest.mark.timeout(7200 if SOAK else 600)


@pytest.fixture
def audit(run_example):
    def play(library, pairs, games, leak=None):
        cards = {card for pair in pairs for deck in pair for card in deck}
        job = {
            "cards": [library.program(card) for card in cards],
            "pairs": [[[card.id for card in deck] for deck in pair] for pair in pairs],
            "games": games,
            "seed": 1,
            "leak": leak,
        }
        report = run_example("audit", job)
        resolved = {tuple(ability) for ability in report.pop("resolved")}
        assert not report["failures"], "\n".join(report["failures"])
        print(f"\n{len(cards):,} cards, {len(resolved):,} abilities resolved:", report)
        assert (report["games"], report["truncated"]) == (games, 0)
        # The checks had something to find.
        assert report["permutations"] > report["decisions"]
        assert report["twin_decisions"] > games and report["searches"] > games / 2
        assert report["disguises"] > games and report["unseen_cards"] > games
        return resolved

    return play


def test_builtin_decks(audit):
    library = Library.builtin()
    decks = [resolve_deck(library, name, name) for name in BUILTIN_DECKS]
    resolved = audit(library, list(itertools.combinations_with_replacement(decks, 2)), SOAK // 2 or 400)
    cards = {card for deck in decks for card in deck}
    running = ("Auto", "Act", "Event", "Encore")
    expected = {
        c.id for c in cards if any(type(a.body).__name__ in running for a in library.program(c).abilities)
    }
    assert len(expected) > 30
    assert expected - {card for card, _ in resolved} == set()


def test_reference_decks(audit, real_cards, reference_deck):
    plain, yotsuba, aggro = (
        resolve_deck(real_cards, reference_deck(name).read_bytes(), name)
        for name in ("plain", "quintuplets-yotsuba", "quintuplets-aggro")
    )
    pairs = [(yotsuba, aggro), (aggro, aggro), (yotsuba, yotsuba), (plain, aggro)]
    audit(real_cards, pairs, SOAK // 2 or 400)


@pytest.mark.parametrize(("leak", "found"), [("hand", r"game 0: Seat"), ("deck_list", "game 0: disguised")])
def test_a_writer_that_leaks_is_caught(audit, leak, found):
    library = Library.builtin()
    decks = [resolve_deck(library, name, name) for name in ("aggro", "control")]
    with pytest.raises(AssertionError, match=f"{found}.* can tell two worlds apart.*shots"):
        audit(library, [decks], 1, leak)
