"""Losing a trait, and the tests and counts that compare cards with each other, by their outcome."""

import pytest
from kinds import note
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, climax, event, lying, side

from weiss_server.cards import program as p

OWL, CAT = (
    character("Old Barn Owl", attributes=["Owl", "Night"]),
    character("Alley Cat", attributes=["Cat", "Night"]),
)
BARE = character("Nobody Much")
KEEPER = character("Night Keeper", "【CONT】 All of your 《Night》 characters get +1000 power.")
UNMASK = note(
    event(
        "Unmask",
        "Choose 1 of your opponent's characters and up to 1 trait of that character, and that character "
        "loses that trait until end of turn.",
    ),
    p.LoseTrait,
)
DAWN = event(
    "Early Dawn",
    "Choose 1 trait of a character on your opponent's stage, and all of your opponent's characters lose that "
    "chosen trait until the end of your opponent's next turn.",
)


def cast(game, card, **position):
    t = game("main", hand=[card, *position.pop("hand", ())], **position)
    t.play(card)
    return t


@pytest.mark.parametrize("restored", [False, True])
def test_one_character_loses_a_trait_for_the_turn(game, restored):
    t = cast(game, UNMASK, opponent=side(stage=[OWL, CAT, KEEPER]))
    t.pick(OWL)
    t.restore(restored)
    assert [action["label"] for action in t.legal("choice_select")] == ["The trait Night", "The trait Owl"]
    t.choose("Night")
    t.restore(restored)
    assert (t.opponent.power(0), t.opponent.power(1)) == (3000, 4000)
    t.skip_to("main", 4)
    assert t.opponent.power(0) == 4000


def test_up_to_one_trait_may_be_none(game):
    t = cast(game, UNMASK, opponent=side(stage=[OWL, KEEPER]))
    t.pick(OWL)
    t.decline()
    assert (t.asks, t.opponent.power(0)) == ("main", 4000)


def test_a_whole_stage_loses_a_trait(game):
    t = cast(game, DAWN, stage=[OWL, KEEPER], opponent=side(stage=[OWL, CAT, KEEPER]))
    t.choose("Night")
    assert (t.opponent.power(0), t.opponent.power(1), t.you.power(0)) == (3000, 3000, 4000)


def test_with_no_trait_nothing_is_asked(game):
    assert cast(game, DAWN, opponent=side(stage=[BARE])).asks == "main"


CENSUS = note(
    character(
        "Census Taker", "【CONT】 This card gets +1000 power for each different trait on your characters."
    ),
    p.Traits,
)
EVERYMAN = note(
    character("Everyman", "【CONT】 All of your other characters with no traits get +1 soul."), p.AnyTrait
)
KIN = note(
    event(
        "Next of Kin",
        "Choose 1 of your characters, and put it into your memory. Reveal the top card of your deck. If that "
        "card has 1 or more of the same trait as the character put into your memory by this effect, put that "
        "card into your hand.",
    ),
    p.SharesTrait,
)
MATCH = note(
    event(
        "Colour Match",
        "Reveal 1 card in your hand, choose 1 card with the same color as the revealed card in your waiting "
        "room, and put it into your stock.",
    ),
    p.SharesColor,
)


def test_each_trait_counts_once(game):
    assert game("main", stage=[CENSUS, OWL, CAT, OWL]).you.power(0) == 6000


def test_a_character_with_no_traits(game):
    t = game("main", stage=[EVERYMAN, BARE, OWL])
    assert (t.you.soul(1), t.you.soul(2)) == (2, 1)


@pytest.mark.parametrize(("top", "hand"), [(CAT, [CAT]), (BARE, [])])
def test_a_shared_trait(game, top, hand):
    t = cast(game, KIN, stage=[OWL], top=[top])
    assert (t.you.hand, t.you.memory) == (hand, [OWL])


def test_a_shared_colour(game):
    assert cast(game, MATCH, hand=[RED], waiting_room=[BLUE, RED, PLAIN]).you.stock == [RED]


DRESSING = event(
    "Dressing Up",
    "Choose 1 character in your waiting room, and put it face up underneath 1 of your characters as a "
    "marker.",
)
CHAMELEON = character(
    "Chameleon",
    "【CONT】 This card gets all the colors of the markers underneath this card.",
    "【CONT】 All of your red characters get +1 soul.",
)


@pytest.mark.parametrize(("marker", "soul"), [(RED, 2), (BLUE, 1)])
def test_the_colours_of_markers(game, marker, soul):
    t = cast(game, DRESSING, stage=[CHAMELEON], waiting_room=[marker])
    assert t.you.soul(0) == soul


TALLEST = note(
    event("Tall Poppy", "Choose 1 of your opponent's characters with the highest level, and 【REST】 it."),
    p.Highest,
)
WEAKEST = note(
    event("Weakest Link", "Choose 1 of your opponent's characters with the lowest power, and 【REST】 it."),
    p.Lowest,
)


@pytest.mark.parametrize(("card", "slot"), [(TALLEST, 2), (WEAKEST, 1)])
def test_the_highest_and_the_lowest(game, card, slot):
    t = cast(game, card, opponent=side(stage=[LEVEL_1, PLAIN, LEVEL_2]))
    assert [at for at in range(3) if t.opponent.state(at) == "rest"] == [slot]


ONE_SOUL = climax("Single Soul", trigger=["SOUL"])
DOUBLES = note(
    event(
        "Doubles",
        "Return all climax with 【SOUL】【SOUL】 in their trigger icon in your waiting room to your hand.",
    ),
    p.HasIcons,
)


def test_two_soul_icons(game):
    assert cast(game, DOUBLES, waiting_room=[ONE_SOUL, CX]).you.hand == [CX]


ENCORE = "【AUTO】 Encore [Put 1 {} from your hand into your waiting room]"
TROUPER, DIVA = character("Trouper", ENCORE.format("character")), character("Diva", ENCORE.format("card"))
IMPRESARIO = note(
    character(
        "Impresario", f'【CONT】 All of your characters with "{ENCORE.format("character")}" get +1 soul.'
    ),
    p.CharacterEncore,
)


def test_only_that_encore_counts(game):
    t = game("main", stage=[IMPRESARIO, TROUPER, DIVA])
    assert [t.you.soul(slot) for slot in range(3)] == [1, 2, 1]


SUN, MOON, BOTH = character("Sol Alone"), character("Luna Alone"), character("Sol and Luna")
ECLIPSE = event(
    "Eclipse",
    'If you have a character with "Sol" in its card name and a character with "Luna" in its card name, draw '
    "1 card.",
)
PAIRING = event(
    "Pairing Off",
    "Declare 1 of the following combinations.",
    '"A character with "Sol" in its card name and a character with "Luna" in its card name"',
    '"A red character and a blue character"',
    "Search your deck for 1 of each character in the combination you declared, put them into your hand, and "
    "shuffle your deck.",
)
VARIETY = event(
    "Variety Box",
    "Search your deck for up to 2 characters with different card names, put them into your hand, and shuffle "
    "your deck.",
)


@pytest.mark.parametrize(
    ("stage", "drawn"), [([SUN, MOON], 1), ([BOTH], 0), ([BOTH, SUN], 1), ([SUN, SUN], 0)]
)
def test_each_part_of_a_name_needs_its_own_character(game, stage, drawn):
    assert len(cast(game, ECLIPSE, stage=stage).you.hand) == drawn


def test_a_declared_combination_is_searched_for(game):
    t = cast(game, PAIRING, top=[BOTH, MOON, RED])
    t.choose("Sol")
    t.pick(BOTH)
    assert t.options == {MOON}
    t.pick(MOON)
    assert set(t.you.hand) == {BOTH, MOON}


def test_a_search_for_different_names(game):
    t = cast(game, VARIETY, deck=[RED, RED, BLUE, CX])
    t.pick(RED)
    assert t.options == {BLUE}


ROLL_CALL = event(
    "Roll Call", "Choose 2 of your characters, and 【REST】 them. If you 【REST】 2 characters, draw 1 card."
)


@pytest.mark.parametrize(("state", "drawn"), [("stand", 1), ("rest", 0)])
def test_a_resting_character_is_not_rested_again(game, state, drawn):
    assert len(cast(game, ROLL_CALL, stage=[RED, lying(BLUE, state)]).you.hand) == drawn
