"""The other cards of quintuplets-aggro. Tests are named as test_reference_coverage.py describes."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, facing, lying, side

W90_051, W90_052, W83_113 = "5HY/W90-E051", "5HY/W90-E052", "5HY/W83-E113"
W101_066, W101_089, W101_090 = "5HY/W101-E066", "5HY/W101-E089", "5HY/W101-E090"
W90_078, W90_080, W101_077 = "5HY/W90-E078", "5HY/W90-E080", "5HY/W101-E077"
#: Both have the deck's trait and 2000 power, and do nothing on the stage. Only the first has the deck's name.
NAMESAKE, KIN = "5HY/W90-E088", "5HY/W90-E056"


def test_w90_e051_1_has_power_on_your_turn_among_its_trait(real_game):
    assert real_game("main", stage=[W90_051, KIN]).you.power(0) == 12000
    assert real_game("main", stage=[W90_051, KIN], turn_player=1).you.power(0) == 7000
    assert real_game("main", stage=[W90_051, PLAIN]).you.power(0) == 7000


def test_w90_e051_1_has_encore_among_its_trait(real_game):
    fallen = lying(W90_051, "reverse")
    t = real_game("encore", stage=[fallen, KIN], hand=[RED, KIN])
    t.encore(0)
    assert (t.you.state(0), t.you.hand) == ("rest", [RED])
    assert not real_game("encore", stage=[fallen, PLAIN], hand=[KIN]).can("encore_pay")


def stand_by(real_game, climax, card, others):
    """Plays the climax, and brings `card` from the waiting room to slot 0."""
    t = real_game(
        "climax", hand=[climax], level=[RED] * 2, stage=[None, *others], waiting_room=[card], top=[RED, BLUE]
    )
    t.play(climax)
    t.pick(card)
    t.place(0)
    return t


def test_w90_e051_2_stands_for_its_climax(real_game):
    t = stand_by(real_game, W90_080, W90_051, [KIN, KIN])
    t.pay()
    assert (t.you.state(0), t.you.power(0), t.you.climax) == ("stand", 13000, [])
    t.skip_to("attack", turn=4)
    assert t.you.power(0) == 8000
    t.skip_to("clock", turn=5)
    assert t.you.power(0) == 12000


@pytest.mark.parametrize(("climax", "others"), [(W90_080, [KIN, PLAIN]), (W101_077, [KIN, KIN])])
def test_w90_e051_2_needs_its_climax_and_two_others(real_game, climax, others):
    t = stand_by(real_game, climax, W90_051, others)
    assert (t.asks, t.you.state(0)) == ("attack", "rest")


def triggered_in(real_game, climax, card):
    piles = {"climax": [climax], "top": [climax], "waiting_room": [card], "level": 2}
    t = real_game("attack", stage=[None, KIN, KIN], **piles)
    t.attack(1)
    t.pick(card)
    t.place(0)
    return t.asks, t.you.state(0)


def test_w90_e051_2_does_not_stand_for_a_trigger_check(real_game):
    assert triggered_in(real_game, W90_080, W90_051) == ("attack", "rest")


def test_w101_e090_1_counts_the_others_in_the_center(real_game):
    assert real_game("main", stage=[W101_090, KIN, PLAIN, KIN]).you.power(0) == 8500
    assert real_game("main", stage=[W101_090, KIN, KIN], turn_player=1).you.power(0) == 11000


def test_w101_e090_2_chooses_its_trigger_with_two_others(real_game):
    t = real_game("attack", stage=[W101_090, KIN, KIN], top=[RED, BLUE])
    t.attack(0)
    t.take(2)
    t.pick(BLUE)
    assert (t.you.stock, t.you.waiting_room) == ([BLUE], [RED])
    t = real_game("attack", stage=[W101_090, KIN, PLAIN])
    t.attack(0)
    assert t.asks == "attack"


def attacked(real_game, card, stage, level=2, stock=1):
    opponent = side(stage=[LEVEL_2, LEVEL_1, PLAIN], level=1)
    t = real_game(
        "attack", turn_player=1, stage=stage, hand=[card, RED], level=level, stock=stock, opponent=opponent
    )
    t.attack(2, "frontal")
    return t


def assert_backup_2500(real_game, card):
    t = attacked(real_game, card, [KIN])
    t.play(card)
    assert (t.you.power(0), t.you.waiting_room, t.opponent.state(2)) == (4500, [PLAIN, card], "reverse")
    assert attacked(real_game, card, [KIN], level=1).asks == "attack"
    assert attacked(real_game, card, [KIN], stock=0).asks == "attack"


def test_w101_e089_1_burns_with_five_namesakes(real_game):
    t = attacked(real_game, W101_089, [NAMESAKE] * 5, stock=2)
    t.play(W101_089)
    t.pay()
    assert (t.opponent.damage, t.you.count("hand", "stock")) == ([2], (0, 0))
    t = attacked(real_game, W101_089, [*[NAMESAKE] * 4, KIN], stock=2)
    t.play(W101_089)
    assert (t.asks, t.opponent.damage) == ("attack", [])


def test_w101_e089_2_is_a_backup(real_game):
    assert_backup_2500(real_game, W101_089)


def test_w83_e113_1_removes_an_early_character_with_four_of_the_trait(real_game):
    t = attacked(real_game, W83_113, [KIN] * 4, stock=3)
    t.play(W83_113)
    t.pay()
    assert (t.opponent.waiting_room, t.opponent.stage, t.you.stock) == ([LEVEL_2], {1: LEVEL_1, 2: PLAIN}, [])
    t = attacked(real_game, W83_113, [KIN, KIN, KIN, PLAIN], stock=3)
    t.play(W83_113)
    assert (t.asks, t.opponent.waiting_room) == ("attack", [])


def test_w83_e113_2_is_a_backup(real_game):
    assert_backup_2500(real_game, W83_113)


def test_w101_e066_1_gives_the_others_of_its_trait_power(real_game):
    t = real_game("main", stage=[W101_066, KIN, PLAIN])
    assert [t.you.power(slot) for slot in range(3)] == [10500, 3500, 3000]


def test_w101_e066_2_stands_and_lets_everyone_choose_their_trigger(real_game):
    t = stand_by(real_game, W101_077, W101_066, [PLAIN])
    t.pay()
    assert (t.you.state(0), t.you.climax) == ("stand", [])
    t.attack(1)
    t.take(2)
    t.pick(BLUE)
    assert (t.you.stock, t.you.waiting_room) == ([BLUE], [W101_077, RED])
    t.attack(0)
    assert t.asks == "more"
    t.skip_to("clock", turn=4)
    assert t.you.at(0)["granted"] == []


def test_w101_e066_2_needs_its_own_climax_in_the_climax_phase(real_game):
    assert stand_by(real_game, W90_080, W101_066, []).asks == "attack"
    assert triggered_in(real_game, W101_077, W101_066) == ("attack", "rest")


def test_w90_e052_1_triggers_as_standby_under_its_climax(real_game):
    piles = {"stage": [PLAIN], "top": [W90_052], "waiting_room": [RED]}
    t = real_game("attack", climax=[W90_078], **piles)
    t.attack(0)
    t.pick(RED)
    t.place(3)
    assert (t.you.stage, t.you.state(3), t.opponent.damage) == ({0: PLAIN, 3: RED}, "rest", [3])
    t = real_game("attack", climax=[W90_080], **piles)
    t.attack(0)
    assert t.asks == "attack"


def test_w90_e052_2_has_power_on_your_turn_with_two_others(real_game):
    assert real_game("main", stage=[W90_052, KIN, KIN]).you.power(0) == 12500
    assert real_game("main", stage=[W90_052, KIN, KIN], turn_player=1).you.power(0) == 8500
    assert real_game("main", stage=[W90_052, KIN, PLAIN]).you.power(0) == 8500


def test_w90_e052_3_heals(real_game):
    t = real_game("main", hand=[W90_052], level=3, stock=2, clock=[BLUE, RED])
    t.play(W90_052, 0)
    t.accept()
    assert (t.you.clock, t.you.waiting_room) == ([BLUE], [PLAIN, PLAIN, RED])


def test_w90_e052_4_burns_after_its_attack(real_game):
    t = real_game("attack", stage=[W90_052, KIN, KIN], climax=[W90_078], hand=[CX], opponent=facing(PLAIN))
    t.attack(0, "frontal")
    assert t.opponent.state(2) == "reverse"
    t.pay()
    assert (t.opponent.damage, t.you.waiting_room) == ([2, 3], [PLAIN, CX])


@pytest.mark.parametrize(("climax", "third"), [(W90_078, PLAIN), (W90_080, KIN)])
def test_w90_e052_4_needs_its_climax_and_two_others(real_game, climax, third):
    t = real_game("attack", stage=[W90_052, KIN, third], climax=[climax], hand=[CX])
    t.attack(0)
    assert (t.asks, t.opponent.damage) == ("attack", [3])


def assert_standby(real_game, climax):
    t = real_game("climax", hand=[climax], clock=[RED], waiting_room=[LEVEL_1, LEVEL_2, CX])
    t.play(climax)
    assert (t.options, t.can("pass")) == ({LEVEL_1}, True)
    t.pick(LEVEL_1)
    t.place(4)
    assert (t.you.stage, t.you.state(4), t.you.soul(4)) == ({4: LEVEL_1}, "rest", 1)

    t = real_game("attack", stage=[PLAIN], top=[climax], waiting_room=[LEVEL_1])
    t.attack(0)
    t.pick(LEVEL_1)
    t.place(4)
    assert (t.you.state(4), t.opponent.damage) == ("rest", [3])


def test_w90_e078_1_performs_standby(real_game):
    assert_standby(real_game, W90_078)


def test_w90_e080_1_performs_standby(real_game):
    assert_standby(real_game, W90_080)


def test_w101_e077_1_performs_standby(real_game):
    assert_standby(real_game, W101_077)
