"""The level 0 and 1 cards of quintuplets-aggro. Tests are named as test_reference_coverage.py describes."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, facing, lying, side

W83_066, W83_107, W83_121, W83_127 = "5HY/W83-E066", "5HY/W83-E107", "5HY/W83-E121", "5HY/W83-E127"
W90_049, W90_056, W90_070, W90_088 = "5HY/W90-E049", "5HY/W90-E056", "5HY/W90-E070", "5HY/W90-E088"
WE43_23, WE43_33, W101_058, W101_066 = "5HY/WE43-E23", "5HY/WE43-E33", "5HY/W101-E058", "5HY/W101-E066"
STANDBY = "5HY/W90-E080"
#: Both have the deck's trait and 2000 power, and do nothing on the stage. Only the first has the deck's name.
NAMESAKE, KIN = W90_088, W90_056


def test_w90_e049_1_is_a_backup_with_five_of_its_trait(real_game):
    t = real_game("attack", turn_player=1, stage=[KIN] * 5, hand=[W90_049], opponent=facing(PLAIN))
    t.attack(2, "frontal")
    t.play(W90_049)
    assert (t.you.power(0), t.you.waiting_room, t.opponent.state(2)) == (4000, [W90_049], "reverse")
    t = real_game("attack", turn_player=1, stage=[*[KIN] * 4, PLAIN], hand=[W90_049], opponent=facing(PLAIN))
    t.attack(2, "frontal")
    assert (t.asks, t.you.state(0)) == ("attack", "reverse")


def test_w90_e049_2_runs_from_a_facing_character(real_game):
    t = real_game("attack", turn_player=1, stage=[W90_049], opponent=facing(PLAIN))
    assert (t.slots, t.can("pass")) == ({1, 2}, True)
    t.place(2)
    assert t.you.stage == {2: W90_049}
    assert real_game("attack", turn_player=1, stage=[W90_049]).asks == "attack"


def test_w83_e107_1_needs_another_of_its_trait(real_game):
    assert real_game("main", stage=[W83_107, KIN]).you.power(0) == 3500
    assert real_game("main", stage=[W83_107, PLAIN]).you.power(0) == 500


def test_w83_e107_2_runs_to_an_open_middle(real_game):
    t = real_game("attack", turn_player=1, stage={3: W83_107})
    assert (t.slots, t.can("pass")) == ({1}, True)
    t.place(1)
    assert t.you.stage == {1: W83_107}
    assert real_game("attack", turn_player=1, stage=[W83_107, PLAIN]).asks == "attack"


def test_we43_e23_1_puts_a_character_from_the_deck_into_the_waiting_room(real_game):
    t = real_game("main", hand=[WE43_23], top=[STANDBY, W101_066])
    t.play(WE43_23, 0)
    assert (t.options, t.can("pass")) == ({W101_066}, True)
    t.pick(W101_066)
    assert (t.you.waiting_room, len(t.events("shuffles"))) == ([W101_066], 1)


def test_we43_e23_2_salvages_as_it_leaves(real_game):
    t = real_game("encore", stage=[lying(WE43_23, "reverse")], stock=2, waiting_room=[KIN, STANDBY])
    t.let_go(0)
    t.pay()
    assert t.options == {KIN, WE43_23}
    t.pick(KIN)
    assert (t.you.hand, t.you.stock) == ([KIN], [])


@pytest.mark.parametrize(("mode", "index"), [("top", 0), ("bottom", -1)])
def test_w90_e088_1_leaves_or_sinks_the_top_card(real_game, mode, index):
    t = real_game("main", hand=[W90_088], top=[RED])
    t.play(W90_088, 0)
    t.resolve(W90_088, "bottom")
    t.choose(mode)
    assert (t.asks, t.you.deck[index]) == ("main", RED)


def test_w90_e088_2_salvages_and_strengthens_another(real_game):
    t = real_game("main", hand=[W90_088, CX], stock=1, stage={1: KIN, 2: PLAIN}, waiting_room=[W90_070, RED])
    t.play(W90_088, 0)
    t.resolve(W90_088, "(1)")
    t.pay()
    assert (t.you.hand, t.you.stock, t.you.waiting_room) == ([W90_070], [], [RED, PLAIN, CX])
    assert [t.you.power(slot) for slot in range(3)] == [2000, 3000, 3000]


def test_w83_e066_1_rewards_anothers_won_battle(real_game):
    t = real_game("attack", stage=[LEVEL_1, KIN, None, W83_066], opponent=facing(PLAIN))
    t.attack(0, "frontal")
    assert t.options == {KIN, W83_066}
    t.pick(KIN)
    assert t.you.power(1) == 2500


def test_w83_e066_1_ignores_its_own_battle_and_a_lost_one(real_game):
    t = real_game("attack", stage=[W83_066, KIN], opponent=side(stage={1: PLAIN, 2: WE43_23}))
    t.attack(0, "frontal")
    assert (t.asks, t.opponent.state(2)) == ("attack", "reverse")
    t.attack(1, "frontal")
    assert (t.asks, t.you.state(1)) == ("attack", "reverse")


def test_w83_e066_2_salvages_for_each_climax_flipped(real_game):
    t = real_game("main", stage=[W83_066], stock=1, top=[CX, RED, STANDBY, BLUE])
    t.use(0)
    assert (t.options, t.can("pass")) == ({PLAIN, RED, BLUE}, True)
    t.pick(RED, BLUE)
    assert (t.asks, t.you.hand, t.you.state(0), t.you.stock) == ("main", [RED, BLUE], "rest", [])
    t = real_game("main", stage=[W83_066], stock=1)
    t.use(0)
    assert (t.asks, t.you.count("hand", "waiting_room")) == ("main", (0, 5))


def test_w90_e056_1_stocks_a_card_from_hand(real_game):
    t = real_game("main", hand=[W90_056, RED])
    t.play(W90_056, 0)
    t.resolve(W90_056, "stock")
    assert t.can("pass")
    t.pick(RED)
    assert (t.asks, t.you.hand, t.you.stock) == ("main", [], [RED])


def test_w90_e056_2_swaps_a_climax(real_game):
    t = real_game("main", hand=[W90_056, CX, RED], stock=1, waiting_room=[STANDBY])
    t.play(W90_056, 0)
    t.resolve(W90_056, "(1)")
    t.pay()
    assert t.options == {CX, STANDBY}
    t.pick(STANDBY)
    assert (t.you.hand, t.you.waiting_room) == ([RED, STANDBY], [PLAIN, CX])


def test_w101_e058_1_lets_other_namesakes_choose_their_trigger(real_game):
    t = real_game("attack", stage=[NAMESAKE, KIN, W101_058], top=[RED, BLUE])
    t.attack(0)
    t.take(2)
    assert not t.can("pass")
    t.pick(BLUE)
    assert (t.you.stock, t.you.waiting_room) == ([BLUE], [RED])
    for slot in 1, 2:
        t.attack(slot)
        assert t.asks == "attack"


def test_w101_e058_2_gives_power_on_a_standby_trigger(real_game):
    t = real_game("attack", stage=[PLAIN, RED, None, W101_058], top=[CX, STANDBY])
    t.attack(0)
    t.attack(1)
    t.pick(RED)
    assert (t.you.power(0), t.you.power(1)) == (3000, 6000)


def test_w83_e121_1_needs_two_others(real_game):
    assert real_game("main", stage=[W83_121, KIN, KIN]).you.power(0) == 6500
    assert real_game("main", stage=[W83_121, KIN, PLAIN]).you.power(0) == 4500


@pytest.mark.parametrize(("foe", "state"), [(LEVEL_1, "rest"), (LEVEL_2, "reverse")])
def test_w83_e121_2_is_not_reversed_by_a_free_character(real_game, foe, state):
    t = real_game("attack", stage=[W83_121], opponent=facing(foe))
    t.attack(0, "frontal")
    assert (t.you.state(0), t.opponent.state(2)) == (state, "stand")


def test_w90_e070_1_needs_two_others(real_game):
    assert real_game("main", stage=[W90_070, KIN, KIN]).you.power(0) == 7500
    assert real_game("main", stage=[W90_070, KIN, PLAIN]).you.power(0) == 5500


def test_w90_e070_2_encores_for_any_character(real_game):
    t = real_game("encore", stage=[lying(W90_070, "reverse")], hand=[RED, CX])
    t.encore(0)
    assert (t.you.state(0), t.you.hand, t.you.waiting_room) == ("rest", [CX], [RED])
    assert not real_game("encore", stage=[lying(W90_070, "reverse")], hand=[CX]).can("encore_pay")


def test_we43_e33_1_gives_its_partner_one_burn_for_a_cancel(real_game):
    stage = {0: W101_066, 1: KIN, 4: WE43_33}
    t = real_game("attack", stage=stage, stock=4, hand=[KIN] * 4, opponent=side(top=[CX, CX, CX]))
    assert t.you.power(0) == 11000
    t.attack(1)
    t.attack(0)
    t.pay()
    t.pick(KIN, KIN)
    assert t.opponent.damage == [("canceled", 2), ("canceled", 3), ("canceled", 4)]
    assert (t.asks, t.you.count("stock", "hand")) == ("attack", (4, 2))


def test_we43_e33_1_needs_a_cancel_and_two_of_the_trait(real_game):
    for top, second in ([], KIN), ([CX], PLAIN):
        stage = {0: W101_066, 4: WE43_33}
        t = real_game("attack", stage=stage, stock=2, hand=[KIN, second], opponent=side(top=top))
        t.attack(0)
        assert t.asks == "attack"


def test_we43_e33_2_assists_by_level(real_game):
    t = real_game("main", stage=[LEVEL_1, LEVEL_2, LEVEL_1, WE43_33])
    assert [t.you.power(slot) for slot in range(3)] == [6000, 10000, 5500]


def test_w83_e127_1_gives_power_on_the_opponents_turn(real_game):
    stage = [W83_127, KIN, PLAIN]
    t = real_game("main", stage=stage, turn_player=1)
    assert [t.you.power(slot) for slot in range(3)] == [2500, 3000, 3000]
    assert real_game("main", stage=stage).you.power(1) == 2000


def test_w83_e127_2_keeps_an_early_back_character_rested_once(real_game):
    stage = {0: lying(LEVEL_2, "rest"), 3: lying(LEVEL_2, "rest"), 4: lying(LEVEL_1, "rest")}
    t = real_game("main", stage=[W83_127], opponent=side(stage=stage, level=1))
    t.use(0)
    assert (t.asks, t.you.state(0)) == ("main", "rest")
    t.skip_to("main", turn=4)
    assert [t.opponent.state(slot) for slot in stage] == ["stand", "rest", "stand"]
    t.skip_to("main", turn=6)
    assert t.opponent.state(3) == "stand"
