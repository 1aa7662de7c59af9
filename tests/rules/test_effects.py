"""Markers, granted and delayed abilities, limits, durations and bans."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying, side

MARKER_TAKER, TRIAL, AUTOMATON, RETURNER = "WSV/B01-036", "WSV/B01-040", LEVEL_2, "WSV/B01-055"
GIFT, ONE_RETRY, ENCORE_AMONG_FRIENDS, LEVEL_ASSIST = (
    "WSV/B01-010",
    "WSV/B01-012",
    "WSV/B01-038",
    "WSV/B01-023",
)

CHOOSE = "Choose 1 of your characters, and that character gets "
DURATIONS = {
    "turn": "end of turn",
    "theirs": "the end of your opponent's next turn",
    "yours": "the end of your next turn",
}
BOOST = {
    key: event(f"Boost {key}", f"【COUNTER】 {CHOOSE}+4000 power until {until}.")
    for key, until in DURATIONS.items()
}
PROMOTE = event("Promote", CHOOSE + "+2 level until end of turn.")
RALLY = event("Rally", "All of your characters get +1000 power until end of turn.")
RECALL = event("Recall", "Choose 1 of your characters, and return it to your hand.")
QUAKE = event("Quake", "All of your characters get -3000 power until end of turn.")
FLING = event("Fling", "Choose 1 of your opponent's characters, and put it into their waiting room.")
HOARDER = character(
    "Hoarder", "【ACT】 [Put 1 marker from underneath this card into your waiting room] Draw 1 card."
)
MOURNER = character(
    "Mourner",
    "【AUTO】 This ability activates up to 1 time per turn. When your other character is placed on the stage "
    "from your hand, you may draw 1 card.",
)
WIDOW = character(
    "Widow", "【AUTO】 When your other character is put into your waiting room from the stage, draw 1 card."
)
CRUTCH = character("Crutch", "【CONT】 All of your other characters get +1000 power.")
LEANER = character("Leaner", "【CONT】 This card gets -1000 power.", power=1000)
LATE_READER = character("Late Reader", "【AUTO】 At the end of your turn, draw 1 card.")
BANS = ["attack", "frontal attack", "side attack", "direct attack", "deal damage to players"]
BANNED = {ban: character(f"No {ban}", f"【CONT】 This card cannot {ban}.") for ban in BANS}
ROOTED = character("Rooted", "【CONT】 This card cannot move to another position.")
WARDED = character("Warded", "【CONT】 This card cannot be chosen by your opponent's effects.")
NIMBLE = character("Nimble", "【CONT】 This card's soul does not decrease by side attacking.")


def test_a_marker_comes_from_the_deck_and_is_counted(game):
    t = game("attack", stage=[lying(MARKER_TAKER, markers=[RED])], top=[PLAIN, BLUE], opponent=facing(PLAIN))
    assert t.you.power(0) == 7000
    t.attack(0, "frontal")
    t.accept()
    assert (t.you.at(0)["markers"], t.you.power(0)) == ([RED, BLUE], 8500)
    t = game("attack", stage=[lying(MARKER_TAKER, markers=[RED, RED])], opponent=facing(PLAIN))
    t.attack(0, "frontal")
    assert t.asks == "attack"


def test_markers_go_to_the_waiting_room_wherever_their_character_goes(game):
    t = game("main", stage=[lying(PLAIN, markers=[RED, BLUE])], hand=[RECALL])
    t.play(RECALL)
    assert (t.you.hand, sorted(t.you.waiting_room)) == ([PLAIN], sorted([RED, BLUE, RECALL]))


def test_a_character_played_over_another_does_not_inherit_its_markers(game):
    t = game("main", stage=[lying(PLAIN, markers=[RED])], hand=[BLUE])
    t.play(BLUE, 0)
    assert (t.you.at(0)["markers"], t.you.waiting_room) == ([], [PLAIN, RED])


def test_a_marker_is_not_a_character_on_the_stage(game):
    assert (
        game("main", stage=[lying(PLAIN, markers=[{"card": CRUTCH, "face_down": False}])]).you.power(0)
        == 3000
    )


def test_a_marker_pays_a_cost_for_its_own_character(game):
    t = game("main", stage=[lying(HOARDER, markers=[RED]), lying(PLAIN, markers=[BLUE])])
    t.use(0)
    assert (t.you.waiting_room, t.you.hand, t.can("main_activate_ability")) == ([RED], [PLAIN], False)


def test_an_ability_granted_twice_triggers_twice(game):
    t = game("main", stage=[PLAIN], hand=[GIFT] * 2, level=2, stock=2, opponent=facing(RED))
    for _ in range(2):
        t.play(GIFT)
        t.pick(PLAIN)
    t.skip_to("attack")
    t.attack(0, "frontal")
    t.accept()
    t.accept()
    assert (t.you.power(0), t.opponent.damage) == (6000, [1, 1, 1])


def test_a_granted_encore_is_judged_as_its_card_leaves(game):
    stage = [lying(ENCORE_AMONG_FRIENDS, "reverse"), lying(RED, "reverse"), RED]
    t = game("encore", stage=stage, hand=[RED])
    assert t.can("encore_pay", slot=0)
    t.let_go(1)
    assert (t.asks, t.can("encore_pay")) == ("encore", False)


def test_a_delayed_effect_fires_once_at_the_end_of_the_turn(game):
    t = game("main", hand=[TRIAL], level=[RED], stock=1, waiting_room=[AUTOMATON])
    t.play(TRIAL)
    t.place(1)
    t.skip_to("attack")
    assert t.you.stage == {1: AUTOMATON}
    t.skip_to("clock", turn=4)
    assert (t.you.stage, t.you.deck[-1]) == ({}, AUTOMATON)


def test_a_delayed_effect_spares_a_character_that_has_encored(game):
    t = game("main", hand=[TRIAL, BLUE], level=[RED], stock=4, waiting_room=[AUTOMATON])
    t.play(TRIAL)
    t.place(1)
    t.play(BLUE, 1)
    t.encore(1)
    t.skip_to("clock", turn=4)
    assert t.you.stage == {1: AUTOMATON}


def test_a_delayed_effect_waits_for_your_next_draw_phase(game):
    t = game("attack", stage=[RETURNER], hand=[RED], opponent=facing(LEVEL_2))
    t.attack(0, "frontal")
    t.pay()
    t.skip_to("attack", turn=4)
    assert t.you.memory == [RETURNER]
    t.skip_to("draw", turn=5)
    t.place(4)
    assert (t.you.stage, t.you.memory) == ({4: RETURNER}, [])


def test_a_limited_ability_does_not_answer_its_own_cancel(game):
    t = game("attack", stage=[ONE_RETRY], opponent=side(top=[CX, CX]))
    t.attack(0)
    t.accept()
    assert (t.asks, t.opponent.damage) == ("attack", [("canceled", 3), ("canceled", 2)])


def test_a_limit_is_spent_by_declining_and_comes_back_next_turn(game):
    t = game("main", stage=[MOURNER], hand=[RED] * 3)
    t.play(RED, 1)
    t.decline()
    t.play(RED, 2)
    assert t.asks == "main"
    t.skip_to("main", turn=5)
    t.play(RED, 3)
    assert t.asks == "may"


def test_each_copy_has_its_own_limit(game):
    t = game("main", stage=[MOURNER], hand=[MOURNER, RED])
    t.play(MOURNER, 1)
    t.accept()
    t.play(RED, 2)
    t.accept()
    assert (t.asks, t.you.hand) == ("main", [PLAIN] * 2)


def boosted_turns(t):
    turns = []
    for turn in range(3, 8):
        t.skip_to("attack", turn=turn)
        turns += [turn] * (t.you.power(0) == 7000)
    return turns


@pytest.mark.parametrize(("until", "turns"), [("turn", [3]), ("theirs", [3, 4]), ("yours", [3, 4, 5])])
def test_durations_from_your_own_turn(game, until, turns):
    t = game("main", stage=[PLAIN], hand=[BOOST[until]])
    t.play(BOOST[until])
    assert boosted_turns(t) == turns


@pytest.mark.parametrize(("until", "turns"), [("turn", [3]), ("yours", [3, 4]), ("theirs", [3, 4, 5])])
def test_durations_from_the_opponents_turn(game, until, turns):
    t = game("attack", turn_player=1, stage=[PLAIN], hand=[BOOST[until]], opponent=facing(RED))
    t.attack(2, "frontal")
    t.play(BOOST[until])
    assert boosted_turns(t) == turns


def test_a_climax_lasts_for_the_turn(game):
    t = game("climax", stage=[PLAIN], hand=[CX, CX], clock=1)
    t.play(CX)
    assert (t.asks, t.you.soul(0)) == ("attack", 3)
    t.skip_to("clock", turn=4)
    assert (t.you.soul(0), t.you.climax, t.you.waiting_room) == (1, [], [CX])


def test_a_one_time_effect_skips_later_arrivals_and_a_continuous_one_covers_them(game):
    t = game("main", stage=[CRUTCH, PLAIN], hand=[RALLY, RED])
    t.play(RALLY)
    t.play(RED, 2)
    assert (t.you.power(1), t.you.power(2)) == (5000, 4000)


def test_power_by_level_follows_a_changed_level(game):
    t = game("main", stage={0: LEVEL_1, 3: LEVEL_ASSIST}, hand=[PROMOTE])
    t.play(PROMOTE)
    t.pick(LEVEL_1)
    assert t.you.power(0) == 5500 + 3 * 500


def test_a_character_falls_when_its_support_leaves(game):
    t = game("main", stage=[CRUTCH, LEANER], hand=[RECALL])
    t.play(RECALL)
    t.pick(CRUTCH)
    assert (t.you.stage, t.you.waiting_room) == ({}, [RECALL, LEANER])


def test_characters_that_leave_together_see_each_other_go(game):
    t = game("main", stage=[WIDOW, PLAIN], hand=[QUAKE])
    t.play(QUAKE)
    assert (t.you.stage, t.you.hand) == ({}, [PLAIN])


def test_an_end_of_turn_draw_comes_before_the_hand_limit_and_only_once(game):
    t = game("end", stage=[LATE_READER], hand=[RED] * 7)
    t.pick(RED)
    assert (t.view["turn"], t.you.hand) == (4, [*[RED] * 6, PLAIN])


@pytest.mark.parametrize(
    ("ban", "attacks"),
    [
        ("attack", set()),
        ("frontal attack", {(0, "side"), (1, "direct")}),
        ("side attack", {(0, "frontal"), (1, "direct")}),
        ("direct attack", {(0, "frontal"), (0, "side")}),
    ],
)
def test_bans_on_attacking(game, ban, attacks):
    assert game("attack", stage=[BANNED[ban]] * 2, opponent=facing(PLAIN)).attacks == attacks


def test_only_standing_center_characters_attack(game):
    t = game("attack", stage=[lying(PLAIN, "rest"), lying(PLAIN, "reverse"), PLAIN, PLAIN])
    assert t.attacks == {(2, "direct")}


def test_a_character_that_cannot_deal_damage_still_triggers(game):
    t = game("attack", stage=[BANNED["deal damage to players"]])
    t.attack(0)
    assert (t.opponent.damage, t.you.stock) == ([], [PLAIN])


def test_a_character_that_cannot_move_is_not_swapped_either(game):
    t = game("main", stage=[ROOTED, PLAIN])
    assert {(move["from_slot"], move["to_slot"]) for move in t.legal("main_move")} == {(1, 2), (1, 3), (1, 4)}


def test_a_ward_stops_only_the_opponents_choices(game):
    t = game("main", stage=[WARDED], hand=[FLING, RECALL], opponent=side(stage=[WARDED]))
    t.play(FLING)
    t.play(RECALL)
    assert (t.opponent.stage, t.you.hand) == ({0: WARDED}, [WARDED])


def test_a_side_attack_without_its_penalty(game):
    t = game("attack", stage=[NIMBLE], opponent=facing(LEVEL_2))
    t.attack(0, "side")
    assert t.opponent.damage == [1]
