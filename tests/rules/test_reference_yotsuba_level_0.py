"""The level 0 cards of quintuplets-yotsuba. Tests are named as test_reference_coverage.py describes."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, facing, side

WE43_01, WE43_15, W90_004, W90_023 = "5HY/WE43-E01", "5HY/WE43-E15", "5HY/W90-E004", "5HY/W90-E023"
W83_032, W83_038, W83_039 = "5HY/W83-E032", "5HY/W83-E038", "5HY/W83-E039"
W101_004, W101_024, W101_025, W101_026 = "5HY/W101-E004", "5HY/W101-E024", "5HY/W101-E025", "5HY/W101-E026"
TREASURE, OTHER_TREASURE, NAMED_EVENT = "5HY/W101-E048", "5HY/W101-E049", "5HY/W101-E047"
#: Both have the deck's trait, and do nothing on the stage unasked. Only the first has the deck's name.
NAMESAKE, KIN = WE43_15, "5HY/W90-E056"


def test_we43_e01_1_needs_every_character_to_share_the_name(real_game):
    assert real_game("main", stage=[WE43_01, NAMESAKE]).you.power(0) == 3000
    t = real_game("attack", stage=[WE43_01, KIN], opponent=facing(LEVEL_2))
    assert t.you.power(0) == 1500
    t.attack(0, "frontal")
    assert (t.asks, t.you.state(0)) == ("attack", "reverse")


def test_we43_e01_1_goes_to_a_memory_of_two_or_less(real_game):
    t = real_game("attack", stage=[WE43_01], memory=2, opponent=facing(LEVEL_2))
    t.attack(0, "frontal")
    t.accept()
    assert (t.you.stage, t.you.memory) == ({}, [PLAIN, PLAIN, WE43_01])
    t = real_game("attack", stage=[WE43_01], memory=3, opponent=facing(LEVEL_2))
    t.attack(0, "frontal")
    assert (t.asks, t.you.state(0)) == ("attack", "reverse")


def test_we43_e01_2_runs_from_a_facing_character(real_game):
    t = real_game("attack", turn_player=1, stage=[WE43_01, KIN], opponent=facing(PLAIN))
    assert (t.slots, t.can("pass")) == ({2}, True)
    t.place(2)
    assert t.you.stage == {1: KIN, 2: WE43_01}
    assert real_game("attack", turn_player=1, stage=[WE43_01], opponent=side(stage=[PLAIN])).asks == "attack"
    assert real_game("attack", stage=[WE43_01], opponent=facing(PLAIN)).asks == "attack"


def test_w90_e004_1_assists_level_0_on_your_turn(real_game):
    stage = [PLAIN, LEVEL_1, PLAIN, W90_004]
    t = real_game("main", stage=stage)
    assert [t.you.power(slot) for slot in range(3)] == [4000, 5500, 3000]
    assert real_game("main", stage=stage, turn_player=1).you.power(0) == 3000


@pytest.mark.parametrize("other", [KIN, PLAIN])
def test_w90_e004_2_digs_three_and_remembers_with_company(real_game, other):
    t = real_game("main", stage=[W90_004, other], stock=1, top=[RED, KIN, TREASURE], waiting_room=[W90_023])
    t.use(0)
    t.take(3)
    assert t.options == {KIN}
    t.pick(KIN)
    if other == KIN:
        assert (t.options, t.can("pass")) == ({W90_023}, True)
        t.pick(W90_023)
    assert (t.asks, t.you.hand, t.you.stock, t.you.stage) == ("main", [KIN], [], {1: other})
    assert t.you.memory == ([W90_023] if other == KIN else [])
    assert set(t.you.waiting_room) - {W90_023} == {PLAIN, W90_004, RED, TREASURE}


@pytest.mark.parametrize(("level", "found"), [(0, {KIN}), (1, {KIN, W101_024})])
def test_w83_e032_1_calls_a_free_character_of_your_level(real_game, level, found):
    costs_one = "5HY/W83-E121"
    t = real_game("main", hand=[W83_032], stock=1, level=level, top=[RED, KIN, W101_024, costs_one])
    t.play(W83_032, 0)
    t.pay()
    assert (t.you.stock, t.you.clock, t.options) == ([], [RED], found)
    t.pick(KIN)
    assert t.slots == {0, 1, 2, 3, 4}
    t.place(4)
    assert (t.asks, t.you.stage, t.you.state(4)) == ("main", {0: W83_032, 4: KIN}, "stand")
    assert len(t.events("shuffles")) == 1


def test_w83_e032_2_gives_power_as_it_attacks(real_game):
    t = real_game("attack", stage=[W83_032, PLAIN])
    t.attack(0)
    assert t.options == {W83_032, PLAIN}
    t.pick(PLAIN)
    assert (t.you.power(0), t.you.power(1)) == (1000, 4000)
    t.skip_to("main", turn=4)
    assert t.you.power(1) == 3000


def test_w101_e026_1_gives_power_from_memory_only(real_game):
    t = real_game("main", stage=[W101_025, NAMESAKE], memory=[W101_026] * 2)
    assert (t.you.power(0), t.you.power(1)) == (9500 + 2 * 500, 3500)
    assert real_game("main", stage=[W101_025, W101_026], waiting_room=[W101_026]).you.power(0) == 9500


def test_w101_e026_2_searches_when_it_loses_a_battle(real_game):
    t = real_game("attack", stage=[W101_026], hand=[RED], top=[PLAIN, KIN, NAMESAKE], opponent=facing(PLAIN))
    t.attack(0, "frontal")
    t.pay()
    assert (t.you.clock, t.you.memory, t.options) == ([RED], [W101_026], {NAMESAKE})
    t.pick(NAMESAKE)
    assert (t.you.hand, len(t.events("shuffles"))) == ([NAMESAKE], 1)
    t = real_game("attack", stage=[W101_026], opponent=facing(PLAIN))
    t.attack(0, "frontal")
    assert (t.asks, t.you.memory) == ("attack", [])


def test_w83_e038_1_gives_the_others_of_its_trait_power(real_game):
    t = real_game("main", stage=[W83_038, KIN, PLAIN], opponent=side(stage=[KIN]))
    assert [t.you.power(slot) for slot in range(3)] == [500, 2500, 3000]
    assert t.opponent.power(0) == 2000


def test_w83_e038_2_digs_two_on_a_treasure_trigger(real_game):
    t = real_game("attack", stage={0: PLAIN, 3: W83_038}, hand=[KIN], top=[TREASURE, RED, CX])
    t.attack(0)
    t.decline()
    t.pay()
    t.pick(KIN)
    t.take(2)
    t.pick(CX)
    assert (t.you.hand, t.you.waiting_room) == ([TREASURE, CX], [KIN, RED])


def test_w83_e038_2_ignores_other_icons_and_the_opponents_triggers(real_game):
    t = real_game("attack", stage={0: PLAIN, 3: W83_038}, hand=[KIN], top=[CX])
    t.attack(0)
    assert t.asks == "attack"
    opponent = facing(PLAIN, top=[TREASURE])
    t = real_game("attack", turn_player=1, stage={3: W83_038}, hand=[KIN], opponent=opponent)
    t.attack(2)
    t.decline()
    assert t.asks == "attack"


def test_w83_e039_1_gives_power_in_your_climax_phase(real_game):
    t = real_game("climax", stage=[W83_039, KIN, PLAIN])
    assert t.options == {W83_039, KIN}
    t.pick(KIN)
    assert t.you.power(1) == 3000
    t.skip_to("climax", turn=4)
    assert (t.asks, t.you.power(1)) == ("climax", 2000)


def test_w83_e039_2_lends_stock_for_a_won_battle(real_game):
    stage = {0: LEVEL_1, 3: W83_039, 4: PLAIN}
    t = real_game("main", stage=stage, top=[RED, BLUE], opponent=facing(PLAIN))
    t.use(3)
    t.pick(W83_039, PLAIN)
    t.pick(LEVEL_1)
    assert (t.you.state(3), t.you.state(4), t.can("main_activate_ability")) == ("rest", "rest", False)
    t.skip_to("attack")
    t.attack(0, "frontal")
    t.accept()
    assert t.you.stock == [RED, BLUE]
    t.skip_to("main", turn=4)
    assert t.you.at(0)["granted"] == []


@pytest.mark.parametrize(
    ("top", "power"), [([NAMESAKE, NAMED_EVENT], 3500), ([KIN, NAMESAKE], 2500), ([PLAIN, TREASURE], 1500)]
)
def test_w101_e004_1_mills_two_for_power(real_game, top, power):
    t = real_game("main", hand=[W101_004], top=top)
    t.play(W101_004, 0)
    assert (t.you.waiting_room, t.you.power(0)) == (top, power)


def test_w101_e004_2_salvages_when_it_loses_a_battle(real_game):
    discarded = [KIN, NAMESAKE, W101_024]
    t = real_game("attack", stage=[W101_004], hand=[RED], waiting_room=discarded, opponent=facing(PLAIN))
    t.attack(0, "frontal")
    t.pay()
    assert (t.options, t.can("pass")) == ({NAMESAKE, W101_024}, False)
    t.pick(NAMESAKE)
    assert (t.you.hand, t.you.memory, t.you.stock) == ([NAMESAKE], [W101_004], [])
    assert RED in t.you.waiting_room


def test_we43_e15_1_swaps_treasure_climaxes_from_memory(real_game):
    piles = {"stock": 1, "hand": [RED, TREASURE, CX], "waiting_room": [OTHER_TREASURE, CX]}
    t = real_game("main", memory=[WE43_15], **piles)
    t.pay()
    t.pick(RED)
    assert (t.options, t.can("pass")) == ({TREASURE}, True)
    t.pick(TREASURE)
    assert (t.you.hand, t.you.stock) == ([CX, OTHER_TREASURE], [])
    assert sorted(t.you.waiting_room) == sorted([CX, PLAIN, RED, TREASURE])
    assert real_game("main", stage=[WE43_15], **piles).asks == "main"


def test_we43_e15_1_gives_nothing_unless_a_climax_is_revealed(real_game):
    t = real_game("main", memory=[WE43_15], stock=1, hand=[RED, TREASURE], waiting_room=[OTHER_TREASURE])
    t.pay()
    t.pick(RED)
    t.decline()
    assert (t.asks, t.you.hand) == ("main", [TREASURE])


def test_we43_e15_2_fetches_its_partner(real_game):
    t = real_game("main", stage=[WE43_15], stock=1, waiting_room=[W101_024, W101_025])
    t.use(0)
    assert (t.you.hand, t.you.memory, t.you.stock) == ([W101_024], [WE43_15], [])
    assert not real_game("main", stage=[WE43_15], waiting_room=[W101_024]).can("main_activate_ability")
