"""Rulings on setting up, the turn, playing cards and the stage."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying, side

from weiss_client._shared.errors import DeckError

TWIN = character("Twin")
TWIN_REPRINT = character("Twin Reprint", name="Twin")
BLUE_BACKUP = character(
    "Blue Backup",
    "【ACT】 【COUNTER】 Backup 1500, Level 1 [Put this card from your hand into your waiting room]",
    color="BLUE",
    level=1,
)
BLUE_COUNTER = event("Blue Counter", "【COUNTER】 Draw 1 card.", color="BLUE", level=1)
EARLY = character("Early Bird", "【CONT】 This card gets -1 level while in your hand.", level=3, soul=2)
GREETER = character("Greeter", "【AUTO】 When this card is placed on the stage, draw 1 card.")
CHEER = event("Cheer", "Choose 1 of your characters, and that character gets +2000 power until end of turn.")
TOLL = event("Toll", "【COUNTER】 Draw 1 card.", cost=1)


def test_ruling_01_the_copy_limit_counts_names_not_numbers(server, invented_library):
    rest = {f"WSV/B01-{number:03}": 4 for number in range(1, 12)}
    legal = rest | {TWIN: 3, TWIN_REPRINT: 1, BLUE: 2}
    server.pool(1, cards=invented_library, decks=(legal, "aggro")).close()
    with pytest.raises(DeckError, match="Twin"):
        server.pool(1, cards=invented_library, decks=(legal | {TWIN_REPRINT: 2, BLUE: 1}, "aggro"))


def test_ruling_02_mulliganed_cards_go_to_the_waiting_room(game):
    t = game(None)
    hand, deck, picked = t.you.hand, t.you.deck, []
    for _ in range(3):
        index = t.legal("mulligan_select")[0]["hand_index"]
        picked.append(hand[index])
        t.do("mulligan_select", hand_index=index)
    t.do("mulligan_confirm")
    assert t.you.count("hand", "waiting_room", "deck") == (5, 3, 42)
    assert sorted(t.you.waiting_room) == sorted(picked)
    assert t.you.hand[2:] == deck[:3]
    assert (t.asks, t.actor) == ("mulligan", 1)


def test_ruling_03_only_the_first_turn_is_limited_to_one_attack(game):
    t = game("attack", turn=1, stage=[PLAIN] * 3, opponent=side(stage=[PLAIN] * 3))
    assert {slot for slot, _ in t.attacks} == {0, 1, 2}
    t.attack(0, "side")
    assert (t.asks, t.attacks) == ("attack", set())
    t.skip_to("attack", turn=2)
    for slot in range(3):
        t.attack(slot, "side")
    assert t.you.damage == [1, 1, 1]


def test_ruling_04_clocking_levels_up_before_the_draws(game):
    t = game("clock", clock=6, hand=[RED])
    t.from_hand("clock_from_hand", RED)
    assert (t.asks, t.you.hand) == ("level_up", [])
    t.level_up(RED)
    assert (t.you.level, t.you.clock, t.you.hand) == ([RED], [], [PLAIN] * 2)


def test_ruling_05_a_climax_needs_colour_and_a_level_0_does_not(game):
    t = game("main", hand=[RED, CX])
    assert t.playable == {RED}
    t.skip_to("climax")
    assert t.playable == set()
    assert game("climax", hand=[CX], clock=1).playable == {CX}


def test_ruling_06_backup_needs_no_colour_and_one_counter_ends_the_step(game):
    hand = [BLUE_BACKUP, BLUE_BACKUP, BLUE_COUNTER]
    t = game("attack", stage=[PLAIN], opponent=facing(PLAIN, level=1, hand=hand))
    t.attack(0, "frontal")
    assert (t.asks, t.playable) == ("counter", {BLUE_BACKUP})
    t.play(BLUE_BACKUP)
    assert (t.asks, t.opponent.power(2), t.opponent.hand) == ("attack", 4500, [BLUE_BACKUP, BLUE_COUNTER])

    t = game("attack", stage=[PLAIN], opponent=facing(PLAIN, level=[BLUE], hand=hand))
    t.attack(0, "frontal")
    assert t.playable == {BLUE_BACKUP, BLUE_COUNTER}


def test_ruling_07_a_level_lowered_in_hand_is_whole_on_the_stage(game):
    t = game("main", level=2, hand=[EARLY], opponent=facing(LEVEL_2))
    t.play(EARLY, 0)
    assert t.you.at(0)["level"] == 3
    t.skip_to("attack", turn=4)
    t.attack(2, "side")
    assert t.opponent.soul(2) == 2 - 3


def test_ruling_08_a_character_played_over_can_encore_and_oust_the_newcomer(game):
    t = game("main", stage=[RED], hand=[BLUE], stock=6)
    t.play(BLUE, 0)
    t.encore(0)
    assert (t.you.stage, t.you.state(0)) == ({0: RED}, "rest")
    assert BLUE in t.you.waiting_room
    t.encore(0)
    assert (t.you.stage, t.you.stock) == ({0: BLUE}, [])


def test_ruling_09_swapped_characters_keep_everything_and_are_not_placed(game):
    t = game("main", stage={0: lying(GREETER, "rest", [RED]), 3: GREETER}, hand=[CHEER])
    t.play(CHEER)
    t.pick_at(0)
    t.move(0, 3)
    assert (t.you.state(3), t.you.at(3)["markers"], t.you.power(3)) == ("rest", [RED], 5000)
    assert (t.you.state(0), t.you.at(0)["markers"], t.you.power(0)) == ("stand", [], 3000)
    assert (t.asks, t.you.hand) == ("main", [])

    t = game("main", hand=[GREETER])
    t.play(GREETER, 0)
    assert t.you.hand == [PLAIN]


def test_ruling_10_stock_is_paid_from_the_top(game):
    t = game("attack", stage=[PLAIN] * 2, top=[CX, RED], hand=[TOLL])
    t.attack(0)
    t.attack(1)
    t.skip_to("main", turn=5)
    t.play(TOLL)
    assert (t.you.stock, t.you.waiting_room) == ([CX], [RED, TOLL])


def test_ruling_11_slots_face_across_the_table(game):
    t = game("attack", stage={0: PLAIN, 2: PLAIN}, opponent=side(stage=[LEVEL_1]))
    assert t.attacks == {(0, "direct"), (2, "frontal"), (2, "side")}


def test_ruling_38_only_the_turn_player_discards_to_seven(game):
    t = game("end", hand=[RED, BLUE, *[PLAIN] * 7], opponent=side(hand=9))
    assert (t.asks, t.actor, t.can("pass")) == ("hand_limit", 0, False)
    t.pick(RED, BLUE)
    assert (t.you.hand, t.you.waiting_room) == ([PLAIN] * 7, [RED, BLUE])
    assert (t.view["turn"], t.asks) == (4, "clock")
    assert t.opponent.count("hand", "waiting_room") == (9 + 1, 0)
