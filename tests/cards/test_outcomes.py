"""Phrases that are built from several parts of a program, by what they do in a game."""

import pytest
from rules.conftest import game, invented_library  # noqa: F401
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying, side


@pytest.fixture
def start(game):  # noqa: F811
    return game


@pytest.fixture
def cast(start):
    def play(card, hand=(), **position):
        t = start("main", hand=[card, *hand], **position)
        t.play(card)
        return t

    return play


NEWCOMER = character(
    "Keen Newcomer",
    '【AUTO】 During the turn that this card is placed on the stage from your hand or by a "Change" effect, '
    "when this card attacks, draw 2 cards.",
)
FETCH = "Choose 1 character in your waiting room, and put it on the middle position of your center stage."
CHANGER = character("Keen Changer", f"【ACT】 Change [【REST】 this card] {FETCH}")
FETCHER = character("Keen Fetcher", f"【ACT】 [【REST】 this card] {FETCH}")


@pytest.mark.parametrize(("way", "drawn"), [(None, 2), (CHANGER, 2), (FETCHER, 0)])
def test_an_ability_for_the_turn_of_arrival_asks_how_the_card_came(start, way, drawn):
    if way:
        t = start("main", stage={3: way}, waiting_room=[NEWCOMER])
        t.use(3)
    else:
        t = start("main", hand=[NEWCOMER])
        t.play(NEWCOMER, 1)
    t.skip_to("attack")
    t.attack(1)
    assert len(t.you.hand) == drawn


def test_an_ability_for_the_turn_of_arrival_ends_with_the_turn(start):
    t = start("main", hand=[NEWCOMER])
    t.play(NEWCOMER, 1)
    t.skip_to("attack", turn=5)
    held = len(t.you.hand)
    t.attack(1)
    assert len(t.you.hand) == held


SHRINKER = character("Shrinker", "【CONT】 This card gets -1 level while in your hand.", level=2)
RECALL = event(
    "Proud Recall",
    "Choose 1 character in your waiting room, and return it to your hand. If that card is level 2 or higher, "
    "deal 1 damage to your opponent.",
)


@pytest.mark.parametrize(("card", "damage"), [(SHRINKER, [1]), (LEVEL_1, [])])
def test_a_level_is_read_before_the_card_reaches_the_hand(cast, card, damage):
    t = cast(RECALL, waiting_room=[card])
    assert t.opponent.damage == damage


LATE_FEE = character(
    "Late Fee",
    "【AUTO】 [(1)] When this card is placed on the stage from your hand, at the beginning of your climax "
    "phase, you may pay the cost. If you do, deal 1 damage to your opponent.",
)


@pytest.mark.parametrize("pays", [True, False])
def test_if_you_do_is_delayed_with_its_cost(start, pays):
    t = start("main", hand=[LATE_FEE], stock=1)
    t.play(LATE_FEE, 0)
    assert t.asks == "main"
    t.decline()
    t.pay() if pays else t.decline()
    assert (len(t.you.stock), t.opponent.damage) == ((0, [1]) if pays else (1, []))


TWO_LINES = event(
    "Two Lines", "If your level is 1 or higher, draw 1 card.", "Deal 1 damage to your opponent."
)


def test_a_new_line_of_an_event_is_outside_the_if(cast):
    t = cast(TWO_LINES)
    assert (t.you.hand, t.opponent.damage) == ([], [1])


DRILL = event(
    "Pair Drill",
    "Choose 2 of your 【STAND】 characters, and 【REST】 them. If you 【REST】 2 characters, draw 1 card.",
)


@pytest.mark.parametrize(("second", "drawn"), [("stand", 1), ("rest", 0)])
def test_rested_characters_are_counted(cast, second, drawn):
    t = cast(DRILL, stage=[RED, lying(BLUE, second)])
    assert len(t.you.hand) == drawn


WINGS = character(
    "Wing Coach",
    "【CONT】 Your characters in the left and right positions of your center stage get +500 power.",
)


def test_the_left_and_right_positions(start):
    t = start("main", stage=[PLAIN, PLAIN, PLAIN, WINGS])
    assert [t.you.power(slot) for slot in range(4)] == [3500, 3000, 3500, 3000]


DUEL = event(
    "Even Duel",
    "Choose 1 of your characters, and that character and the character facing that character get +500 power "
    "until end of turn.",
)


def test_a_character_and_the_one_facing_it(cast):
    t = cast(DUEL, stage=[RED], opponent=side(stage=[PLAIN, PLAIN, PLAIN]))
    assert [t.you.power(0), *map(t.opponent.power, range(3))] == [3500, 3000, 3000, 3500]


SHARE = event("Share", "All players draw 1 card, and you put the top card of your deck into your stock.")


def test_a_clause_with_its_own_subject_is_not_for_all_players(cast):
    t = cast(SHARE)
    assert (t.you.count("hand", "stock"), t.opponent.count("hand", "stock")) == ((1, 1), (1, 0))


TWIN_SOULS = character(
    "Twin Souls",
    "【AUTO】 When this card's trigger check reveals a card, if that card's trigger icon is "
    "【SOUL】【SOUL】, "
    "draw 1 card.",
)


@pytest.mark.parametrize(("top", "drawn"), [(CX, 1), (LEVEL_2, 0)])
def test_two_soul_icons(start, top, drawn):
    t = start("attack", stage=[TWIN_SOULS], top=[top])
    t.attack(0)
    assert len(t.you.hand) == drawn


BIG_HITS = character(
    "Big Hits",
    "【AUTO】 When damage dealt by this card or the character facing this card is not canceled, if that "
    "damage "
    "is 2 or more, draw 1 card.",
)


@pytest.mark.parametrize(("attack", "opponent", "drawn"), [("direct", side(), 1), ("side", facing(RED), 0)])
def test_the_size_of_the_damage(start, attack, opponent, drawn):
    t = start("attack", stage=[BIG_HITS], opponent=opponent)
    t.attack(0, attack)
    assert len(t.you.hand) == drawn


FAN = character(
    "Duel Fan", '【AUTO】 When you play "Two Lines", this card gets +500 power until end of turn.'
)


@pytest.mark.parametrize(("played", "power"), [(TWO_LINES, 3500), (SHARE, 3000)])
def test_playing_a_named_event(cast, played, power):
    assert cast(played, stage=[FAN]).you.power(0) == power


DOUBLER = character(
    "Always Twice", "【CONT】 During this card's attack, perform a trigger check 2 times on the trigger step."
)


def test_a_cont_that_checks_twice(start):
    t = start("attack", stage=[DOUBLER])
    t.attack(0)
    assert len(t.you.stock) == 2


ENDS = event("Both Ends", "Look at the top and bottom cards of your opponent's deck.")


def test_looking_at_both_ends(cast):
    t = cast(ENDS, opponent=side(deck=[RED, PLAIN, PLAIN, BLUE]), visibility="public")
    assert {card for card, _, _ in t.known(by=0, of=1)} == {RED, BLUE}
