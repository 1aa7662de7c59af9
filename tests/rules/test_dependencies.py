"""A continuous effect applies after those that it depends on (8.9.1.4)."""

import pytest
from table import LEVEL_1, LEVEL_2, PLAIN, character, facing, side

FACING_GETS = "【CONT】 The character facing this card gets the following ability. "
BELITTLER = character("Belittler", FACING_GETS + '"【CONT】 This card gets -1 level."', power=9500)
NURSE = character(
    "Nursery Keeper",
    '【CONT】 All of your other level 0 characters get "【AUTO】 Encore [Put 1 card from your hand into your '
    'waiting room]".',
)
BRANDER = character("Brander", FACING_GETS + '"【CONT】 This card gets 《Branded》."')
HEALER = character(
    "Brand Healer", '【CONT】 All of your 《Branded》 characters get "【CONT】 This card gets +1 level.".'
)
LEVEL_1_GET = "【CONT】 All of your other level 1 characters get "
RAISER = character("Raiser", LEVEL_1_GET + '"【CONT】 This card gets +1 level.".')
SINKER = character("Sinker", LEVEL_1_GET + '"【CONT】 This card gets -1 level.".')


@pytest.mark.parametrize("turn_player", [0, 1])
def test_a_character_lowered_to_level_0_has_what_level_0_characters_get(game, turn_player):
    sides = [side(stage={0: LEVEL_1, 3: NURSE}, hand=[PLAIN]), facing(BELITTLER)]
    t = game("attack", turn_player=turn_player, players=sides[:: -1 if turn_player else 1])
    player = t.opponent if turn_player else t.you
    assert (player.at(0)["level"], len(player.at(0)["granted"])) == (0, 2)
    t.attack(0, "frontal")
    t.decline()
    t.encore(0)
    assert (player.stage[0], player.hand) == (LEVEL_1, [])


def test_the_gain_ends_with_the_effect_that_it_depends_on(game):
    t = game("main", stage={0: LEVEL_1, 3: NURSE}, opponent=facing(BELITTLER))
    t.move(0, 1)
    assert (t.you.at(1)["level"], t.you.at(1)["granted"]) == (1, [])


def test_a_character_that_stays_above_level_0_gains_nothing(game):
    t = game("main", stage={0: LEVEL_2, 3: NURSE}, opponent=facing(BELITTLER))
    assert (t.you.at(0)["level"], len(t.you.at(0)["granted"])) == (1, 1)


def test_a_chain_of_grants_is_followed_to_its_end(game):
    t = game("main", stage={0: PLAIN, 1: PLAIN, 3: NURSE, 4: HEALER}, opponent=facing(BRANDER))
    has_encore = [any("Encore" in text for text in t.you.at(slot)["granted"]) for slot in (0, 1)]
    assert ([t.you.at(slot)["level"] for slot in (0, 1)], has_encore) == ([1, 0], [False, True])


def test_an_effect_does_not_undo_itself(game):
    assert game("main", stage={0: LEVEL_1, 3: RAISER}).you.at(0)["level"] == 2


@pytest.mark.parametrize(("older", "newer", "level"), [(RAISER, SINKER, 2), (SINKER, RAISER, 0)])
def test_effects_that_depend_on_each_other_apply_oldest_first(game, older, newer, level):
    t = game("main", stage={0: LEVEL_1, 4: older}, hand=[newer])
    t.play(newer, 3)
    assert t.you.at(0)["level"] == level
