"""A card that a refresh brings back while a deck is being milled counts each time that it is milled."""

import pytest
from table import CX, LEVEL_2, event, side

UNDERMINE = event(
    "Undermine",
    "Put the bottom 3 cards of your opponent's deck into their waiting room, and deal X damage to your "
    "opponent. X is equal to the number of climax among those cards.",
)
TALLY = event(
    "Tally Icons",
    "Put the top 3 cards of your opponent's deck into their waiting room, and draw X cards. "
    "X is equal to the number of 【SOUL】 in the trigger icons of those cards.",
)
WEIGH = event(
    "Weigh Levels",
    "Put the top 3 cards of your opponent's deck into their waiting room, and draw X cards. "
    "X is equal to the total level of those cards.",
)


SEEDS = range(12)


def milled(game, spell, card, seed):
    t = game("main", seed=seed, hand=[spell], opponent=side(deck=[card], waiting_room=[card] * 3))
    t.play(spell)
    return t


def test_three_milled_climaxes_are_three_whatever_the_refresh_deals(game):
    assert [milled(game, UNDERMINE, CX, seed).opponent.damage for seed in SEEDS] == [[("canceled", 3)]] * 12


@pytest.mark.parametrize(("spell", "total"), [(TALLY, 3), (WEIGH, 6)])
def test_so_are_their_icons_and_levels(game, spell, total):
    assert {len(milled(game, spell, LEVEL_2, seed).you.hand) for seed in SEEDS} == {total}
