"""Every way for a game to end."""

import pytest
from table import PLAIN, RED, event, side

SELF_HARM = event("Self Harm", "Put the top card of your deck into your clock, and draw 1 card.")
RUIN = event("Ruin", "Deal 1 damage to your opponent, and put the top card of your deck into your clock.")
LAST_DRAW = event("Last Draw", "Draw 1 card. Put this card into your memory.")
NARROW_ESCAPE = event(
    "Narrow Escape", "Draw 3 cards, choose 3 cards in your hand, and put them into your waiting room."
)


def result(t):
    batch = t.batch
    assert (batch.terminated[0], batch.truncated[0], t.legal()) == (True, False, [])
    return t.outcome, batch.winner[0], batch.rewards[0].tolist()


@pytest.mark.parametrize(("seat", "rewards"), [(0, [1, -1]), (1, [-1, 1])])
def test_level_four_loses(game, seat, rewards):
    piles = {"stage": {1: PLAIN}, "level": 3, "clock": 5}
    t = game("attack", turn_player=seat, opponent=side(**piles), **piles)
    t.attack(1, "side")
    assert t.outcome is None
    t.skip_to("attack", turn=5)
    t.attack(1, "side")
    t.level_up()
    assert result(t) == ((seat, "level"), seat, rewards)


def test_level_four_loses_only_once_the_effect_is_over(game):
    t = game("main", hand=[SELF_HARM], level=3, clock=6, top=[PLAIN, RED])
    t.play(SELF_HARM)
    t.level_up()
    assert (t.outcome, t.you.hand) == ((1, "level"), [RED])


def test_an_empty_deck_and_waiting_room_lose_at_a_check_timing(game):
    t = game("main", hand=[LAST_DRAW], deck=1)
    t.play(LAST_DRAW)
    assert result(t) == ((1, "deck_out"), 1, [-1, 1])


def test_a_deck_that_is_empty_only_during_an_effect_does_not_lose(game):
    t = game("main", hand=[NARROW_ESCAPE, PLAIN, PLAIN], deck=1)
    t.play(NARROW_ESCAPE)
    assert (t.outcome, t.you.count("deck", "clock", "waiting_room")) == (None, (2, 1, 1))


def test_running_out_during_damage_loses(game):
    t = game("attack", stage=[PLAIN], top=[RED], opponent=side(deck=1))
    t.attack(0)
    assert result(t) == ((0, "deck_out"), 0, [1, -1])


def test_both_reaching_level_four_in_one_effect_is_a_draw(game):
    t = game("main", hand=[RUIN], level=3, clock=6, opponent=side(level=3, clock=6))
    t.play(RUIN)
    t.level_up()
    t.level_up()
    assert result(t) == ((None, "level"), -1, [0, 0])


def test_conceding_loses_even_in_the_middle_of_an_effect(game):
    t = game("main", hand=[NARROW_ESCAPE, RED], rules={"allow_concede": True})
    t.play(NARROW_ESCAPE)
    t.do("concede")
    assert result(t) == ((1, "concede"), 1, [-1, 1])
