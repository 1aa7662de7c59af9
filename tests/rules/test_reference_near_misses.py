"""Events that come close to triggering the reference decks' abilities, and must not."""

import pytest
from table import CX, PLAIN, RED, event, side

KIN = "5HY/W90-E056"
ON_PLAY = ["W101-E025", "W83-E032", "W101-E004", "W101-E005", "W90-E008"]
ON_PLAY += ["WE43-E23", "W90-E088", "W90-E056", "W90-E052"]
SUMMON = event("Summon", "Choose 1 character in your memory, and put it on any position of your stage.")
TRIP = event("Trip", "Choose 1 of your characters, and 【REVERSE】 it.")
WITHDRAW = event("Withdraw", "Choose 1 of your characters, and return it to your hand.")
#: Enough for any of their costs and effects.
PLENTY = {"stock": 2, "clock": 2, "waiting_room": [KIN, "5HY/WE43-E15", CX]}


@pytest.mark.parametrize("card", [f"5HY/{card}" for card in ON_PLAY])
def test_placed_from_elsewhere_is_not_placed_from_hand(real_game, card):
    t = real_game("main", hand=[SUMMON, CX], memory=[card], **PLENTY)
    t.play(SUMMON)
    t.place(0)
    assert (t.asks, t.you.stage, len(t.events("resolves"))) == ("main", {0: card}, 1)


@pytest.mark.parametrize(
    ("card", "asks"), [("W101-E004", "main"), ("W101-E026", "main"), ("WE43-E01", "may")]
)
def test_a_reversal_outside_battle_counts_only_where_battle_is_not_named(real_game, card, asks):
    t = real_game("main", stage=[f"5HY/{card}"], hand=[TRIP, RED], **PLENTY)
    t.play(TRIP)
    assert (t.you.state(0), t.asks) == ("reverse", asks)


def test_returning_to_hand_is_not_going_to_the_waiting_room(real_game):
    t = real_game("main", stage=["5HY/WE43-E23"], hand=[WITHDRAW], **PLENTY)
    t.play(WITHDRAW)
    assert (t.asks, t.you.stage) == ("main", {})


@pytest.mark.parametrize("card", ["5HY/W101-E089", "5HY/W83-E113"])
def test_another_cards_backup_is_not_this_cards(real_game, card):
    backup, namesake = "WSV/B01-007", "5HY/W90-E088"
    piles = {"stage": [card, *[namesake] * 4], "hand": [card, backup], "level": 2, "stock": 3}
    t = real_game("attack", turn_player=1, opponent=side(stage={1: PLAIN}), **piles)
    t.attack(1, "frontal")
    t.play(backup)
    assert (t.asks, t.you.hand) == ("attack", [card])
