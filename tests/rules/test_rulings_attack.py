"""Rulings on attacks and trigger checks."""

from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, climax, facing, side

RETURN = climax("Return", trigger=["SOUL", "RETURN"])
SHOT = climax("Shot", trigger=["SOUL", "SHOT"])
STANDBY = climax("Standby", trigger=["SOUL", "STANDBY"])
COMEBACK = climax("Comeback", trigger=["COMEBACK"])
POOL = climax("Pool", trigger=["POOL"])
TREASURE = climax("Treasure", trigger=["TREASURE"])
PERFORMER = character("Performer", "【CONT】 Great Performance", power=4000)
TIRELESS = character(
    "Tireless",
    "【AUTO】 This ability activates up to 1 time per turn. At the end of this card's attack, "
    "【STAND】 this card.",
)


def test_ruling_12_a_frontal_attack_stays_frontal_without_its_defender(game):
    t = game("attack", stage=[PLAIN], top=[RETURN], opponent=facing(LEVEL_2), patient=True)
    t.attack(0, "frontal")
    t.pick(LEVEL_2)
    assert (t.asks, t.actor, t.opponent.hand) == ("counter", 1, [LEVEL_2])
    t.decline()
    assert (t.opponent.damage, t.you.state(0)) == ([1 + 1], "rest")


def test_ruling_13_soul_goes_below_zero(game):
    t = game("attack", stage=[PLAIN], top=[CX], opponent=facing(LEVEL_2))
    t.attack(0, "side")
    assert t.opponent.damage == [1]


def test_ruling_14_no_damage_means_no_cancel_and_no_shot(game):
    t = game("attack", stage=[PLAIN], top=[SHOT], opponent=facing(LEVEL_2, top=[CX]))
    t.attack(0, "side")
    assert (t.asks, t.opponent.damage, t.opponent.deck[0]) == ("attack", [], CX)


def test_ruling_15_a_refresh_comes_before_the_last_cards_icon(game):
    t = game("attack", stage=[PLAIN], deck=[COMEBACK], waiting_room=10)
    t.attack(0)
    assert (t.asks, t.you.hand, t.you.stock) == ("attack", [], [COMEBACK])
    assert t.you.count("deck", "waiting_room", "clock") == (9, 0, 1)

    t = game("attack", stage=[PLAIN], deck=[COMEBACK], waiting_room=10, clock=[RED] * 6)
    t.attack(0)
    t.level_up(PLAIN)
    t.pick(RED)
    assert t.you.hand == [RED]


def test_ruling_16_a_pool_climax_lands_above_the_card_it_stocks(game):
    t = game("attack", stage=[PLAIN], top=[POOL, RED])
    t.attack(0)
    t.accept()
    assert t.you.stock == [RED, POOL]


def test_ruling_17_a_treasure_goes_to_hand_even_if_declined(game):
    t = game("attack", stage=[PLAIN], top=[TREASURE])
    t.attack(0)
    t.decline()
    assert (t.you.hand, t.you.stock) == ([TREASURE], [])


def test_ruling_18_an_attacker_replaced_by_standby_deals_no_damage(game):
    for encores, left in (True, RED), (False, BLUE):
        t = game("attack", stage=[RED], top=[STANDBY], waiting_room=[BLUE], stock=2)
        t.attack(0)
        t.pick(BLUE)
        t.place(0)
        assert RED in t.you.waiting_room
        t.encore(0) if encores else t.let_go(0)
        assert (t.asks, t.you.stage, t.opponent.damage) == ("attack", {0: left}, [])


def test_ruling_19_shot_damage_comes_before_the_battle_and_can_cancel(game):
    for top, shot in ([CX], 1), ([CX, CX], ("canceled", 1)):
        t = game("attack", stage=[LEVEL_1], top=[SHOT], opponent=facing(PLAIN, top=top))
        t.attack(0, "frontal")
        assert t.opponent.damage == [("canceled", 2), shot]
        order = [event.get("state", "damage") for event in t.events("takes_damage", "changes_state")]
        assert order == ["rest", "damage", "damage", "reverse"]


def test_ruling_39_great_performance_draws_attacks_until_it_is_reversed(game):
    t = game("attack", stage={0: LEVEL_1, 2: PLAIN}, opponent=side(stage={1: PERFORMER}))
    assert t.attacks == {(0, "frontal"), (2, "frontal")}
    t.attack(0, "frontal")
    assert (t.opponent.damage, t.opponent.state(1)) == ([1], "reverse")
    assert t.attacks == {(2, "direct")}


def test_ruling_40_soul_from_an_attack_lasts_for_the_turn(game):
    t = game("attack", stage=[TIRELESS], top=[LEVEL_2])
    t.attack(0)
    t.attack(0)
    assert t.opponent.damage == [3, 4]
