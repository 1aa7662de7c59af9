"""The ten trigger icons."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, climax, event, facing, side

NAMES = ["soul", "return", "pool", "comeback", "draw", "shot", "treasure", "gate", "standby", "choice"]
ICON = {name: climax(f"Lone {name}", trigger=[name.upper()]) for name in NAMES}
DRAW_AND_POOL = climax("Draw and Pool", trigger=["DRAW", "POOL"])
SOUL_EVENT = event("Soulful Event", "Draw 1 card.", trigger=["SOUL"])
DOUBLE_CHECKER = character(
    "Double Checker",
    "【AUTO】 When this card attacks, during that attack, perform a trigger check 2 times on the "
    "trigger step.",
)
SNIPER = character(
    "Sniper", "【AUTO】 When your character's trigger check reveals a climax, deal 1 damage to your opponent."
)
SPITEFUL = character("Spiteful", "【AUTO】 When damage dealt by this card is canceled, draw 1 card.")


def trigger(game, card, attacker=PLAIN, under=(), **piles):
    t = game("attack", stage=[attacker], top=[card, *under], **piles)
    t.attack(0)
    return t


def test_a_card_without_an_icon_only_becomes_stock(game):
    t = trigger(game, RED)
    assert (t.you.stock, t.opponent.damage) == ([RED], [2])


@pytest.mark.parametrize(("card", "damage"), [(ICON["soul"], 3), (CX, 4)])
def test_each_soul_icon_adds_one(game, card, damage):
    assert trigger(game, card).opponent.damage == [damage]


def test_return_sends_any_opposing_character_to_hand(game):
    t = trigger(game, ICON["return"], opponent=side(stage={0: RED, 4: BLUE}))
    assert t.options == {RED, BLUE}
    t.pick(BLUE)
    assert (t.opponent.stage, t.opponent.hand) == ({0: RED}, [BLUE])


def test_pool_stocks_the_top_card(game):
    t = trigger(game, ICON["pool"], under=[RED], stock=[BLUE])
    t.accept()
    assert t.you.stock == [BLUE, RED, ICON["pool"]]


def test_comeback_takes_a_character(game):
    t = trigger(game, ICON["comeback"], waiting_room=[RED, CX, SOUL_EVENT])
    assert t.options == {RED}
    t.pick(RED)
    assert (t.you.hand, t.you.stock) == ([RED], [ICON["comeback"]])


def test_draw_draws(game):
    t = trigger(game, ICON["draw"], under=[RED])
    t.accept()
    assert (t.you.hand, t.you.stock) == ([RED], [ICON["draw"]])


def test_shot_does_nothing_unless_the_damage_is_canceled(game):
    assert trigger(game, ICON["shot"]).opponent.damage == [2]
    assert trigger(game, ICON["shot"], opponent=side(top=[CX])).opponent.damage == [("canceled", 2), 1]


def test_the_attackers_effect_damage_uses_up_a_shot(game):
    t = trigger(game, ICON["shot"], attacker=SNIPER, opponent=side(top=[PLAIN, CX]))
    assert t.opponent.damage == [1, ("canceled", 2)]


def test_another_cards_damage_leaves_a_shot_alone(game):
    t = game("attack", stage=[PLAIN, SNIPER], top=[ICON["shot"]], opponent=side(top=[CX, CX]))
    t.attack(0)
    assert t.opponent.damage == [("canceled", 1), ("canceled", 2), 1]


def test_a_shots_damage_is_not_the_attackers(game):
    t = trigger(game, ICON["shot"], attacker=SPITEFUL, opponent=side(top=[CX, CX]))
    t.resolve(ICON["shot"])
    assert (t.opponent.damage, t.you.hand) == ([("canceled", 2), ("canceled", 1)], [PLAIN])


def test_treasure_goes_to_hand_and_may_stock_the_next_card(game):
    t = trigger(game, ICON["treasure"], under=[RED])
    t.accept()
    assert (t.you.hand, t.you.stock) == ([ICON["treasure"]], [RED])


def test_gate_takes_a_climax(game):
    t = trigger(game, ICON["gate"], waiting_room=[RED, CX])
    assert t.options == {CX}
    t.pick(CX)
    assert t.you.hand == [CX]


@pytest.mark.parametrize(("level", "options"), [(0, {RED, LEVEL_1}), (1, {RED, LEVEL_1, LEVEL_2})])
def test_standby_reaches_one_level_above_yours(game, level, options):
    t = trigger(game, ICON["standby"], waiting_room=[RED, LEVEL_1, LEVEL_2, SOUL_EVENT], level=level)
    assert t.options == options
    t.pick(LEVEL_1)
    assert t.slots == {0, 1, 2, 3, 4}
    t.place(1)
    assert (t.you.stage, t.you.state(1)) == ({0: PLAIN, 1: LEVEL_1}, "rest")


@pytest.mark.parametrize(("zone", "pile"), [("hand", [LEVEL_2]), ("stock", [LEVEL_2, ICON["choice"]])])
def test_choice_takes_a_character_with_a_soul_icon(game, zone, pile):
    t = trigger(game, ICON["choice"], waiting_room=[RED, LEVEL_2, CX, SOUL_EVENT])
    assert t.options == {LEVEL_2}
    t.pick(LEVEL_2)
    t.choose(zone)
    assert getattr(t.you, zone) == pile


@pytest.mark.parametrize("name", ["return", "pool", "comeback", "draw", "gate", "standby", "choice"])
def test_an_optional_icon_can_be_declined(game, name):
    t = trigger(game, ICON[name], waiting_room=[LEVEL_2, CX], level=1, opponent=side(stage=[RED]))
    t.decline()
    assert (t.asks, t.you.stock, t.you.hand) == ("attack", [ICON[name]], [])
    assert (t.you.waiting_room, t.opponent.stage) == ([LEVEL_2, CX], {0: RED})


@pytest.mark.parametrize(("first", "drawn"), [("draw", RED), ("pool", BLUE)])
def test_the_player_orders_two_icons(game, first, drawn):
    t = trigger(game, DRAW_AND_POOL, under=[RED, BLUE])
    t.choose(first)
    t.accept()
    t.accept()
    assert t.you.hand == [drawn]


def test_two_trigger_checks_both_count(game):
    t = game("attack", stage=[DOUBLE_CHECKER], top=[CX, LEVEL_2], opponent=facing(PLAIN))
    t.attack(0, "side")
    assert (t.you.stock, t.opponent.damage) == ([CX, LEVEL_2], [4])
