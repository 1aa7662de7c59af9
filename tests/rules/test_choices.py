"""Costs, modes, orders and long lists of options."""

import pytest
from table import BLUE, CX, LEVEL_1, PLAIN, RED, character, event, facing, lying, side

DISCARDER = character(
    "Discarder",
    "【ACT】 [Put 1 card from your hand into your waiting room & Put 1 character from your hand into your "
    "clock] Deal 1 damage to your opponent.",
)
NAPPER = character("Napper", "【ACT】 [【REST】 1 of your characters & 【REST】 this card] Draw 1 card.")
SHOW_OFF = character(
    "Show Off",
    "【ACT】 [Reveal 1 climax in your hand & Put 1 card from your hand into your waiting room] Draw 1 card.",
)
GAMBLER = character(
    "Gambler",
    "【ACT】 [Put the top card of your deck into your clock & Put 1 card from your hand into your waiting "
    "room] Draw 1 card.",
)
FORK = event(
    "Fork",
    'Choose 1 of the following 2 effects, and perform it. "Draw 2 cards." "Deal 1 damage to your opponent."',
)
DARE = event("Dare", "You may draw 1 card. If you do not, deal 1 damage to your opponent.")
ARRANGE = event(
    "Arrange", "Look at 3 cards from the top of your deck, and put them on the top of your deck in any order."
)
BURY = event(
    "Bury", "Look at 3 cards from the top of your deck, and put them at the bottom of your deck in any order."
)
STUDY = event("Study", "Draw up to 3 cards.")
HARVEST = event("Harvest", "Choose 2 characters in your waiting room, and return them to your hand.")
EXTORT = event("Extort", "Your opponent chooses 1 card in their hand, and puts it into their waiting room.")
CROWD = [character(f"Extra {number}") for number in range(20)]
CHOIR = [
    character(
        f"Singer {number}",
        f"【AUTO】 At the beginning of your climax phase, if this card is in your memory, "
        f"draw {number % 2 + 1} cards.",
    )
    for number in range(12)
]
GHOST = character(
    "Ghost",
    "【ACT】 [(1) Put this card from your memory into your waiting room] Deal 1 damage to your opponent.",
)
COURIER = character(
    "Hand Courier", "【ACT】 [Put this card from your hand into your waiting room] Draw 2 cards."
)
PARRY = character("Parry", "【ACT】 【COUNTER】 [【REST】 this card] Draw 1 card.")
BUSY = character(
    "Busy", *(f"【ACT】 [(1)] This card gets +{n}000 power until end of turn." for n in range(1, 7))
)


def test_one_card_cannot_pay_two_parts_of_a_cost(game):
    assert not game("main", stage=[DISCARDER], hand=[RED]).can("main_activate_ability")
    assert not game("main", stage=[DISCARDER], hand=[CX, CX]).can("main_activate_ability")


def test_an_early_part_of_a_cost_leaves_what_a_later_part_needs(game):
    t = game("main", stage=[DISCARDER], hand=[RED, CX])
    t.use(0)
    assert t.options == {CX}
    t.pick(CX)
    assert (t.you.waiting_room, t.you.clock, t.opponent.damage) == ([CX], [RED], [1])


def test_one_character_cannot_be_rested_twice(game):
    assert not game("main", stage=[NAPPER, lying(RED, "rest")]).can("main_activate_ability")
    t = game("main", stage=[NAPPER, RED])
    t.use(0)
    assert t.options == {RED}
    t.pick(RED)
    assert (t.you.state(0), t.you.state(1), t.you.hand) == ("rest", "rest", [PLAIN])


def test_a_revealed_card_can_still_be_discarded(game):
    t = game("main", stage=[SHOW_OFF], hand=[CX])
    t.use(0)
    assert (t.you.waiting_room, t.you.hand) == ([CX], [PLAIN])


def test_a_level_up_waits_for_the_whole_cost_and_precedes_the_effect(game):
    t = game("main", stage=[GAMBLER], hand=[RED, BLUE], clock=6)
    t.use(0)
    assert (t.asks, t.you.score) == ("pick_for_cost", "0/7")
    t.pick(RED)
    assert (t.asks, t.you.hand) == ("level_up", [BLUE])


@pytest.mark.parametrize(("mode", "drawn", "damage"), [("Draw", 2, []), ("Deal", 0, [1])])
def test_exactly_one_mode_is_performed(game, mode, drawn, damage):
    t = game("main", hand=[FORK])
    t.play(FORK)
    assert not t.can("pass")
    t.choose(mode)
    assert (t.asks, len(t.you.hand), t.opponent.damage) == ("main", drawn, damage)


@pytest.mark.parametrize(("answer", "damage"), [("Yes", []), ("Pass", [1])])
def test_if_you_do_not(game, answer, damage):
    t = game("main", hand=[DARE])
    t.play(DARE)
    t.choose(answer)
    assert t.opponent.damage == damage


def test_cards_go_onto_the_deck_one_over_another(game):
    t = game("main", hand=[ARRANGE], top=[RED, BLUE, CX, LEVEL_1])
    t.play(ARRANGE)
    t.pick(BLUE, RED)
    assert (t.asks, t.you.deck[:4]) == ("main", [CX, RED, BLUE, LEVEL_1])


def test_cards_go_beneath_the_deck_one_under_another(game):
    t = game("main", hand=[BURY], top=[RED, BLUE, CX, LEVEL_1])
    t.play(BURY)
    t.pick(BLUE, RED)
    assert (t.you.deck[0], t.you.deck[-3:]) == (LEVEL_1, [BLUE, RED, CX])


def test_identical_cards_need_no_order(game):
    t = game("main", hand=[ARRANGE])
    t.play(ARRANGE)
    assert t.asks == "main"


@pytest.mark.parametrize("count", [0, 2])
def test_up_to_can_stop_before_any_card(game, count):
    t = game("main", hand=[STUDY])
    t.play(STUDY)
    t.take(count)
    t.decline()
    assert (t.asks, len(t.you.hand)) == ("main", count)


def test_choosing_two_takes_as_many_as_there_are(game):
    t = game("main", hand=[HARVEST], waiting_room=[RED, CX])
    t.play(HARVEST)
    assert (t.asks, t.you.hand) == ("main", [RED])


def test_the_opponent_makes_the_choices_that_the_text_gives_them(game):
    t = game("main", hand=[EXTORT], opponent=side(hand=[RED, BLUE]))
    t.play(EXTORT)
    assert t.actor == 1
    t.pick(BLUE)
    assert (t.opponent.hand, t.opponent.waiting_room) == ([RED], [BLUE])


def test_a_choice_offers_more_than_sixteen_cards_at_once(game):
    t = game("main", hand=[HARVEST], waiting_room=CROWD)
    t.play(HARVEST)
    assert (t.options, t.batch.masks[0].sum()) == (set(CROWD), 20)
    t.pick(CROWD[0], CROWD[-1])
    assert sorted(t.you.hand) == [CROWD[0], CROWD[-1]]


def test_any_of_more_than_ten_waiting_abilities_can_go_first(game):
    t = game("climax", memory=CHOIR)
    assert len(t.legal()) == 12
    t.resolve(CHOIR[11])
    assert (len(t.you.hand), len(t.legal())) == (2, 11)


def test_an_act_works_from_memory(game):
    t = game("main", memory=[GHOST], stock=1)
    t.resolve(GHOST)
    assert (t.opponent.damage, t.you.waiting_room) == ([1], [PLAIN, GHOST])
    t = game(
        "main", stage=[GHOST], waiting_room=[GHOST], memory=[{"card": GHOST, "face_down": True}], stock=1
    )
    assert {action["family"] for action in t.legal()} == {"pass", "main_move"}


def test_an_act_works_from_hand(game):
    t = game("main", hand=[COURIER])
    t.resolve(COURIER)
    assert (t.you.hand, t.you.waiting_room) == ([PLAIN] * 2, [COURIER])


def test_a_counter_act_works_from_the_stage(game):
    t = game("attack", stage=[LEVEL_1], opponent=side(stage={2: RED, 3: PARRY}))
    t.attack(0, "frontal")
    t.resolve(PARRY)
    assert (t.asks, t.opponent.state(3), t.opponent.hand) == ("attack", "rest", [PLAIN])


def test_a_counter_event_is_paid_for_and_takes_effect_before_the_damage(game):
    shutters, keeper = "WSV/B01-025", BLUE
    piles = {"hand": [shutters], "level": [BLUE] * 2, "stock": 1}
    t = game("attack", stage=[LEVEL_1], top=[CX], opponent=facing(keeper, **piles))
    t.attack(0, "frontal")
    t.play(shutters)
    assert (t.opponent.damage, t.opponent.waiting_room) == ([1 + 2 - 2], [PLAIN, shutters])
    t = game("attack", stage=[LEVEL_1], opponent=facing(RED, **piles))
    t.attack(0, "frontal")
    assert t.asks == "attack"


def test_every_act_of_a_card_with_many_can_be_used(game):
    t = game("main", stage=[BUSY], stock=6)
    for thousands in range(1, 7):
        t.choose(f"+{thousands}000")
    assert t.you.power(0) == 3000 + 21000


WELL_WISHER = character(
    "Well-Wisher",
    "【AUTO】 When your character is placed on the stage from your hand, "
    "this card gets +1000 power until end of turn.",
)


def test_of_two_copies_that_shared_a_slot_the_one_that_is_left_comes_first(game):
    """Which physical copy was drawn must not decide the order."""
    t = game("main", hand=[WELL_WISHER], stage=[WELL_WISHER], patient=True)
    printed = t.you.power(0)
    t.play(WELL_WISHER, 0)
    t.do("trigger_order", index=0)
    assert t.you.power(0) == printed + 1000
