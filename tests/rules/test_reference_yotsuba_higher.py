"""The other cards of quintuplets-yotsuba. Tests are named as test_reference_coverage.py describes."""

import pytest
from table import BLUE, CX, LEVEL_1, PLAIN, RED, side

W101_005, W101_024, W101_025 = "5HY/W101-E005", "5HY/W101-E024", "5HY/W101-E025"
W101_048, W101_049 = "5HY/W101-E048", "5HY/W101-E049"
W90_008, W90_023, W90_046, W90_P05 = "5HY/W90-E008", "5HY/W90-E023", "5HY/W90-E046", "5HY/W90-PE05"
#: Both have the deck's trait, and do nothing on the stage unasked. Only the first has the deck's name.
NAMESAKE, KIN = "5HY/WE43-E15", "5HY/W90-E056"
GREEN = LEVEL_1


def test_w101_e024_1_counts_the_others_on_your_turn(real_game):
    stage = [W101_024, KIN, PLAIN, NAMESAKE]
    assert real_game("main", stage=stage).you.power(0) == 5500
    assert real_game("main", stage=stage, turn_player=1).you.power(0) == 4500


@pytest.mark.parametrize(("memory", "seen"), [(0, 3), (2, 5), (3, 6), (4, 7), (6, 7)])
def test_w101_e024_2_digs_deeper_with_memory(real_game, memory, seen):
    t = real_game("attack", stage=[W101_024, KIN], climax=[W101_049], memory=memory, top=[W101_048, KIN])
    t.attack(0)
    t.take(seen)
    assert (t.options, t.can("pass")) == ({KIN}, True)
    t.pick(KIN)
    assert (t.you.hand, len(t.you.waiting_room)) == ([KIN], seen - 1)


@pytest.mark.parametrize(("other", "climax"), [(PLAIN, W101_049), (KIN, W101_048)])
def test_w101_e024_2_needs_its_climax_and_company(real_game, other, climax):
    t = real_game("attack", stage=[W101_024, other], climax=[climax])
    t.attack(0)
    assert t.asks == "attack"


def test_w101_e005_1_needs_memory_and_your_turn(real_game):
    assert real_game("main", stage=[W101_005], memory=[CX]).you.power(0) == 5500
    assert real_game("main", stage=[W101_005]).you.power(0) == 4000
    assert real_game("main", stage=[W101_005], memory=1, turn_player=1).you.power(0) == 4000


def borrow(real_game):
    t = real_game("main", hand=[W101_005], level=1, stock=1, waiting_room=[W101_024, W101_025, NAMESAKE, KIN])
    t.play(W101_005, 0)
    t.pay()
    assert (t.options, t.you.stock) == ({W101_024, NAMESAKE}, [])
    t.pick(W101_024)
    t.place(1)
    return t


def test_w101_e005_2_borrows_a_character_until_the_end_of_the_turn(real_game):
    t = borrow(real_game)
    assert t.you.state(1) == "stand"
    t.move(1, 2)
    t.skip_to("attack")
    assert t.you.memory == []
    t.skip_to("clock", turn=4)
    assert (t.you.stage, t.you.memory) == ({0: W101_005}, [W101_024])


def test_w101_e005_2_loses_track_of_a_character_that_has_left(real_game):
    t = real_game("main", hand=[W101_005, RED], level=1, stock=1, waiting_room=[W101_024])
    t.play(W101_005, 0)
    t.pay()
    t.place(1)
    t.play(RED, 1)
    t.skip_to("clock", turn=4)
    assert (t.you.memory, t.you.waiting_room) == ([], [PLAIN, W101_024])


def test_w90_pe05_1_needs_level_but_no_colour(real_game):
    assert real_game("main", hand=[W90_P05, W101_024], level=[RED]).playable == {W90_P05}
    assert real_game("main", hand=[W90_P05]).playable == set()


def test_w90_pe05_2_trades_itself_and_a_card_for_a_character(real_game):
    t = real_game("main", stage=[W90_P05], hand=[CX], waiting_room=[RED])
    t.use(0, 0)
    assert t.options == {RED, W90_P05}
    t.pick(RED)
    assert (t.you.hand, t.you.waiting_room, t.you.stage) == ([RED], [CX, W90_P05], {})
    assert not real_game("main", stage=[W90_P05]).can("main_activate_ability", ability_index=0)


def test_w90_pe05_3_gives_power_through_the_opponents_turn(real_game):
    t = real_game("main", stage=[W90_P05, PLAIN])
    t.use(0, 1)
    t.pick(PLAIN)
    assert (t.you.state(0), t.you.power(1), t.can("main_activate_ability")) == ("rest", 4000, False)
    t.skip_to("attack", turn=4)
    assert t.you.power(1) == 4000
    t.skip_to("clock", turn=5)
    assert t.you.power(1) == 3000


def test_w101_e025_1_burns_with_three_in_memory(real_game):
    t = real_game("attack", stage=[W101_025], memory=[KIN] * 3, stock=2, hand=[RED, BLUE])
    assert t.you.power(0) == 10500
    t.attack(0)
    t.resolve(W101_025, "(2)")
    t.pay()
    assert (t.opponent.damage, t.you.count("hand", "waiting_room")) == ([2, 3], (0, 4))

    t = real_game("attack", stage=[W101_025], memory=[KIN, KIN, PLAIN], stock=2, hand=[RED, BLUE])
    t.attack(0)
    assert (t.you.power(0), t.opponent.damage) == (9500, [3])


def heal(real_game, card):
    t = real_game("main", hand=[card], level=[GREEN, PLAIN, PLAIN], stock=2, clock=[BLUE, RED])
    t.play(card, 0)
    t.accept()
    return t.you.clock, t.you.waiting_room


def test_w101_e025_2_heals(real_game):
    assert heal(real_game, W101_025) == ([BLUE], [PLAIN, PLAIN, RED])


def test_w101_e025_3_burns_with_its_climax(real_game):
    t = real_game("attack", stage=[W101_025], memory=[KIN] * 3, stock=1, climax=[W101_048])
    t.attack(0)
    t.resolve(W101_025, "CXCOMBO")
    t.pay()
    assert (t.opponent.damage, t.you.waiting_room) == ([2, 4], [PLAIN])


@pytest.mark.parametrize(("third", "climax"), [(PLAIN, W101_048), (KIN, W101_049)])
def test_w101_e025_3_needs_its_climax_and_memory(real_game, third, climax):
    t = real_game("attack", stage=[W101_025], memory=[KIN, KIN, third], stock=1, climax=[climax])
    t.attack(0)
    if third == KIN:
        t.resolve(W101_025, "CXCOMBO")
    assert (t.asks, t.opponent.damage) == ("attack", [4])


@pytest.mark.parametrize(("bottom", "burn"), [([CX, RED, RED, CX, RED], [2]), ([RED] * 5, [])])
def test_w90_e023_1_burns_for_the_climaxes_at_the_bottom(real_game, bottom, burn):
    opponent = side(deck=[*[PLAIN] * 10, CX, *bottom])
    t = real_game("attack", stage=[W90_023], stock=1, hand=[BLUE], opponent=opponent)
    t.attack(0)
    t.pay()
    assert (t.opponent.damage, t.opponent.waiting_room) == ([3, *burn], bottom[::-1])
    assert t.you.count("stock", "hand") == (0, 0)
    t.skip_to("attack", turn=4)
    assert t.you.power(0) == 11500
    t.skip_to("clock", turn=5)
    assert t.you.power(0) == 10500


def test_w90_e023_1_counts_climaxes_that_a_refresh_has_shuffled_back(real_game):
    opponent = side(deck=[PLAIN] * 3 + [CX, RED], waiting_room=25)
    t = real_game("attack", stage=[W90_023], stock=1, hand=[BLUE], opponent=opponent)
    t.attack(0)
    t.pay()
    assert len(t.events("refreshes")) == 1
    assert (CX in t.opponent.deck, t.opponent.damage) == (True, [3, 1])


def test_w90_e023_2_comes_from_memory_with_its_climax(real_game):
    t = real_game("climax", memory=[W90_023], hand=[W90_046], level=[GREEN] * 3, stage=[PLAIN])
    t.play(W90_046)
    t.accept()
    assert t.slots == {0, 1, 2}
    t.place(1)
    assert (t.you.stage, t.you.state(1), t.you.memory) == ({0: PLAIN, 1: W90_023}, "stand", [])


@pytest.mark.parametrize(
    ("zone", "level", "climax"),
    [("memory", 2, W90_046), ("memory", 3, W101_048), ("waiting_room", 3, W90_046)],
)
def test_w90_e023_2_needs_memory_level_3_and_its_climax(real_game, zone, level, climax):
    t = real_game("climax", hand=[climax], level=[GREEN] * level, **{zone: [W90_023]})
    t.play(climax)
    assert (t.asks, t.you.stage) == ("attack", {})


def test_w90_e008_1_comes_early_with_three_in_memory(real_game):
    piles = {"hand": [W90_008], "level": 2, "stock": 2}
    assert real_game("main", memory=[KIN, KIN, PLAIN], **piles).playable == set()
    t = real_game("main", memory=[KIN] * 3, **piles)
    t.play(W90_008, 0)
    assert t.you.at(0)["level"] == 3


def test_w90_e008_2_heals(real_game):
    assert heal(real_game, W90_008) == ([BLUE], [PLAIN, PLAIN, RED])


def with_climax(real_game, climax):
    t = real_game(
        "climax", hand=[climax], clock=[GREEN], stage={0: PLAIN, 4: RED}, opponent=side(stage=[BLUE])
    )
    t.play(climax)
    return [
        (player.power(slot), player.soul(slot)) for player, slot in [(t.you, 0), (t.you, 4), (t.opponent, 0)]
    ]


def test_w101_e048_1_gives_power_and_soul(real_game):
    assert with_climax(real_game, W101_048) == [(4000, 2), (4000, 2), (3000, 1)]


def test_w101_e049_1_gives_power_and_soul(real_game):
    assert with_climax(real_game, W101_049) == [(4000, 2), (4000, 2), (3000, 1)]


@pytest.mark.parametrize("climax", [W101_048, W101_049])
def test_the_climaxes_trigger_as_treasure(real_game, climax):
    t = real_game("attack", stage=[PLAIN], top=[climax, RED])
    t.attack(0)
    t.accept()
    assert (t.you.hand, t.you.stock, t.opponent.damage) == ([climax], [RED], [2])
