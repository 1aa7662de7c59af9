"""The parts of a cost are paid in their order (8.4.2), and markers leave from the top (3.7)."""

import pytest
from table import BLUE, CX, LEVEL_1, PLAIN, RED, character, event, lying

REMEMBER = "Put 1 character from your waiting room into your memory"
DISCARD = "Put 1 card from your hand into your waiting room"
ARCHIVIST = character("Archivist", f"【ACT】 [{DISCARD} & {REMEMBER}] Draw 1 card.")
GREETER = character(
    "Greeting Archivist",
    f"【AUTO】 [{DISCARD} & {REMEMBER}] When this card is placed on the stage from your hand, you may pay "
    "the cost. If you do, draw 1 card.",
)
BACKWARDS = character("Backward Archivist", f"【ACT】 [{REMEMBER} & {DISCARD}] Draw 1 card.")
BUYER = character("Buying Archivist", f"【ACT】 [(1) {REMEMBER}] Draw 1 card.")
HOARDER = character(
    "Hoarding Archivist", "【ACT】 [(1) Put 1 card from your waiting room into your memory] Draw 1 card."
)
SAVE_AND_GO = event(
    "Save And Go", "Choose 1 card in your hand, and put it into your stock. Put this card into your memory."
)
SPENDER = character(
    "Marker Spender", "【ACT】 [Put 2 markers from underneath this card into your waiting room] Draw 1 card."
)
PAYER = character(
    "Marker Payer", "【ACT】 [【REST】 this card] Return 1 marker from underneath this card to your hand."
)
CHOOSER = character(
    "Marker Chooser",
    "【ACT】 [【REST】 this card] Choose 1 marker underneath this card, and return it to your hand.",
)
FACE_UP = [{"card": card, "face_down": False} for card in (RED, BLUE, LEVEL_1)]


def test_the_discarded_card_pays_the_next_part(game):
    t = game("main", stage=[ARCHIVIST], hand=[RED, CX, BLUE])
    t.use(0)
    assert t.options == {RED, BLUE}
    t.pick(RED)
    assert (t.you.memory, t.you.waiting_room, t.you.hand) == ([RED], [], [CX, BLUE, PLAIN])


def test_any_card_can_be_discarded_while_the_waiting_room_has_a_character(game):
    t = game("main", stage=[ARCHIVIST], hand=[RED, CX], waiting_room=[BLUE])
    t.use(0)
    assert t.options == {RED, CX}
    t.pick(RED)
    assert t.options == {RED, BLUE}


def test_an_auto_is_offered_its_cost_in_the_same_way(game):
    t = game("main", hand=[GREETER, RED])
    t.play(GREETER, 0)
    t.pay()
    assert (t.you.memory, t.you.hand) == ([RED], [PLAIN])


@pytest.mark.parametrize(("card", "hand"), [(ARCHIVIST, [CX]), (ARCHIVIST, []), (BACKWARDS, [RED])])
def test_a_cost_that_no_order_of_picks_pays_is_not_offered(game, card, hand):
    assert not game("main", stage=[card], hand=hand).can("main_activate_ability")


@pytest.mark.parametrize(("saved", "offered"), [(RED, True), (CX, False)])
def test_stock_pays_the_next_part_if_its_player_knows_that_it_will(game, saved, offered):
    t = game("main", stage=[BUYER], hand=[SAVE_AND_GO, saved])
    t.play(SAVE_AND_GO)
    assert t.can("main_activate_ability") == offered
    if offered:
        t.use(0)
        assert t.you.memory == [SAVE_AND_GO, RED]


@pytest.mark.parametrize("top", [RED, CX])
def test_the_offer_tells_nothing_of_a_stock_that_nobody_has_seen(game, top):
    t = game("main", stage=[BUYER, HOARDER], stock=[top])
    assert [action["slot"] for action in t.legal("main_activate_ability")] == [1]
    t.use(1)
    assert t.you.memory == [top]


def test_a_cost_takes_the_top_markers(game):
    t = game("main", stage=[lying(SPENDER, markers=FACE_UP)])
    t.use(0)
    for card in (LEVEL_1, BLUE):
        assert t.options == {card}
        t.pick(card)
    assert t.you.at(0)["markers"] == FACE_UP[:1]


@pytest.mark.parametrize(("card", "options"), [(PAYER, {LEVEL_1}), (CHOOSER, {RED, BLUE, LEVEL_1})])
def test_an_effect_takes_the_top_marker_unless_it_says_to_choose(game, card, options):
    t = game("main", stage=[lying(card, markers=FACE_UP)])
    t.use(0)
    assert t.options == options
