"""Costs that take all of some cards, offer a choice or stand in for another, by their outcome."""

import pytest
from kinds import note
from table import BLUE, PLAIN, RED, character, event, facing, lying

from weiss_server.cards import program as p

ATTACKS = "When this card attacks, you may pay the cost. If you do, "
SQUIRE = character("Young Squire")
KNIGHT = note(
    character(
        "Dubbed Knight",
        '【CONT】 When you play this card from your hand, you may choose 1 of your "Young Squire", and put '
        "it into your waiting room. If you do, you may play this card with 0 cost.",
        "【AUTO】 When this card is placed on the stage from your hand, draw 1 card.",
        cost=2,
    ),
    p.OtherCost,
)


@pytest.mark.parametrize("restored", [False, True])
def test_another_cost_spares_the_stock(game, restored):
    t = game("main", hand=[KNIGHT], stage=[SQUIRE, SQUIRE], stock=2)
    t.play(KNIGHT, 3)
    t.restore(restored)
    t.pay()
    t.restore(restored)
    t.pick_at(1)
    assert (t.you.stage, t.you.waiting_room) == ({0: SQUIRE, 3: KNIGHT}, [SQUIRE])
    assert (t.asks, t.you.count("stock", "hand")) == ("main", (2, 1))


def test_the_usual_cost_is_paid_if_the_other_is_declined(game):
    t = game("main", hand=[KNIGHT], stage=[SQUIRE], stock=2)
    t.play(KNIGHT, 1)
    t.decline()
    assert (t.you.stage, t.you.count("stock", "hand")) == ({0: SQUIRE, 1: KNIGHT}, (0, 1))


def test_without_the_stock_the_other_cost_must_be_paid(game):
    assert game("main", hand=[KNIGHT], stock=1).playable == set()
    t = game("main", hand=[KNIGHT], stage=[SQUIRE], stock=1)
    t.play(KNIGHT, 0)
    assert (t.asks, t.you.stage, t.you.count("stock")) == ("main", {0: KNIGHT}, (1,))


HOARDER = note(
    character(
        "Acorn Hoarder",
        f"【AUTO】 [Put all markers underneath this card into your waiting room] {ATTACKS}draw X cards. "
        "X is equal to the number of markers put into your waiting room by this ability's cost.",
    ),
    p.MoveAllCost,
)
SPENDER = character(
    "Big Spender",
    f"【AUTO】 [Put all cards in your stock except the bottom 2 cards into your clock] {ATTACKS}draw 1 card.",
)
QUITTER = character("Curtain Call", "【ACT】 [Put all of your characters into your memory] Draw 1 card.")


@pytest.mark.parametrize("markers", [0, 3])
def test_a_cost_takes_all_that_there_are(game, markers):
    t = game("attack", stage=[lying(HOARDER, markers=[RED] * markers)])
    t.attack(0)
    t.pay()
    assert t.you.count("waiting_room", "hand") == (markers, markers)


def test_a_cost_leaves_the_bottom_of_the_stock(game):
    t = game("attack", stage=[SPENDER], stock=[RED, BLUE, PLAIN, PLAIN])
    t.attack(0)
    t.pay()
    assert (t.you.stock[:2], t.you.clock) == ([RED, BLUE], [PLAIN, PLAIN])


def test_an_act_can_cost_the_whole_stage(game):
    t = game("main", stage=[QUITTER, RED])
    t.use(0)
    assert (t.you.stage, t.you.count("memory", "hand")) == ({}, (2, 1))


SHOW_OFF = note(
    character(
        "Card Sharp",
        f"【AUTO】 [Reveal any number of red cards in your hand] {ATTACKS}this card gets +X power until end "
        "of turn. X is equal to the number of cards you revealed ×500.",
    ),
    p.RevealAnyCost,
)


def test_any_number_of_cards_are_revealed(game):
    t = game("attack", stage=[SHOW_OFF], hand=[RED, RED, RED, BLUE])
    t.attack(0)
    t.pay()
    t.pick(RED, RED)
    t.decline()
    assert t.you.power(0) == 4000


STOWAWAY = note(
    character(
        "Ship Stowaway",
        "【ACT】 [Put this card face up underneath your red character as a marker] Draw 1 card.",
    ),
    p.PickCost,
)


def test_a_cost_chooses_the_character_to_go_under(game):
    assert not game("main", stage=[STOWAWAY, BLUE]).can("main_activate_ability")
    t = game("main", stage=[STOWAWAY, RED, RED])
    t.use(0)
    t.pick_at(2)
    assert (len(t.you.at(1)["markers"]), len(t.you.at(2)["markers"]), t.you.hand) == (0, 1, [PLAIN])


RELAY = note(
    character(
        "Relay Runner",
        "【AUTO】 [Exchange 1 【STAND】 character in your back stage and this card] At the end of this "
        "card's attack, you may pay the cost. If you do, draw 1 card.",
    ),
    p.ExchangeCost,
)


def test_a_cost_exchanges_two_characters(game):
    t = game("attack", stage={0: RELAY, 3: RED, 4: lying(BLUE, "rest")})
    t.attack(0)
    t.pay()
    assert (t.you.stage, t.you.hand) == ({0: RED, 3: RELAY, 4: BLUE}, [PLAIN])
    assert (t.you.state(0), t.you.state(3)) == ("stand", "rest")


HAGGLER = character(
    "Market Haggler",
    "【AUTO】 [Put 1 card from your hand into your clock or put the top card of your stock into your "
    f"memory] {ATTACKS}this card gets +2000 power until end of turn.",
)


@pytest.mark.parametrize(("hand", "power"), [([RED], 5000), ([], 3000)])
def test_either_of_two_costs_will_do(game, hand, power):
    t = game("attack", stage=[HAGGLER], hand=hand, stock=1)
    t.attack(0)
    t.choose("from your hand")
    if hand:
        t.pay()
    assert (t.you.power(0), t.you.clock, t.you.memory) == (power, hand, [])


PUMP = character(
    "Bilge Pump",
    "【AUTO】 [(1)] When this card attacks, you may pay the cost up to 3 times. Draw X cards. X is equal to "
    "the number of times you paid the cost +1.",
)


@pytest.mark.parametrize("times", [0, 2, 3])
def test_a_cost_is_paid_several_times(game, times):
    t = game("attack", stage=[PUMP], stock=5, opponent=facing(PLAIN))
    t.attack(0, "side")
    for _ in range(times):
        t.pay()
    if times < 3:
        t.decline()
    assert (t.asks, t.you.count("hand", "waiting_room")) == ("attack", (times + 1, times))


CHURN = event(
    "Butter Churn",
    'Perform the following action. "[(1)] You may pay the cost. If you do, draw 1 card." You may repeat that '
    "action as many times as you like. Put this card into your memory.",
)
TWO_OFFERS = event(
    "Two Offers",
    '[(1)] If you have 1 "Young Squire" in your memory, you may pay the cost. If you do, draw 1 card. '
    '[(1)] If you have 2 "Young Squire" in your memory, you may pay the cost. If you do, draw 2 cards.',
)


def test_an_action_is_repeated_until_it_is_declined(game):
    t = game("main", hand=[CHURN], stock=5)
    t.play(CHURN)
    for _ in range(3):
        t.pay()
    t.decline()
    assert (t.asks, t.you.count("hand", "stock", "memory")) == ("main", (3, 2, 1))


@pytest.mark.parametrize("squires", [1, 2, 3])
def test_each_cost_of_an_event_has_its_own_test(game, squires):
    t = game("main", hand=[TWO_OFFERS], stock=5, memory=[SQUIRE] * squires)
    t.play(TWO_OFFERS)
    if squires < 3:
        t.pay()
    assert (t.asks, len(t.you.hand)) == ("main", squires % 3)
