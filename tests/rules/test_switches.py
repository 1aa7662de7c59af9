"""Each switch of `Rules`, beside the whole game in the same position."""

import re
from pathlib import Path

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying

from weiss_client import Rules

ACCELERATE, BACKUP, HAND_ENCORE, TREASURE = "WSV/B01-006", "WSV/B01-007", "WSV/B01-020", "WSV/B01-060"
SOUL_AND_GATE = "WSV/B01-028"
NOTE = event("Note", "【COUNTER】 Draw 1 card.")
ALL_ROUNDER = character(
    "All Rounder",
    "【CONT】 This card gets +1000 power.",
    "【AUTO】 When this card is placed on the stage from your hand, draw 1 card.",
    "【ACT】 [(1)] Draw 1 card.",
)

both_ways = pytest.mark.parametrize("on", [True, False])


def test_every_switch_has_a_test():
    used = set(re.findall(r'rules=\{"(\w+)"', Path(__file__).read_text()))
    assert used == set(Rules.__struct_fields__)


@pytest.mark.parametrize("limit", [0, 1, 4])
def test_moves_are_limited_each_turn(game, limit):
    t = game("main", stage=[PLAIN, RED], rules={"max_moves_per_turn": limit})
    for turn in 3, 5:
        t.skip_to("main", turn=turn)
        for _ in range(limit):
            t.move(0, 1)
        assert not t.can("main_move")


@both_ways
def test_conceding(game, on):
    assert game("main", rules={"allow_concede": on}).can("concede") == on


@both_ways
def test_playing_characters(game, on):
    assert game("main", hand=[RED, NOTE], rules={"allow_character": on}).playable == (
        {RED, NOTE} if on else {NOTE}
    )


def counters(game, rules):
    t = game("attack", stage=[PLAIN], opponent=facing(RED, hand=[BACKUP, NOTE], level=1), rules=rules)
    t.attack(0, "frontal")
    return t.playable


@both_ways
def test_playing_events(game, on):
    assert game("main", hand=[RED, NOTE], rules={"allow_event": on}).playable == (
        {RED, NOTE} if on else {RED}
    )
    assert counters(game, rules={"allow_event": on}) == ({BACKUP, NOTE} if on else {BACKUP})


@both_ways
def test_the_mulligan(game, on):
    t = game(None, rules={"enable_mulligan": on})
    assert (t.asks, len(t.you.hand)) == (("mulligan", 5) if on else ("clock", 6))


@both_ways
def test_the_clock_phase(game, on):
    assert game("draw", rules={"enable_clock_phase": on}).asks == ("clock" if on else "main")


@both_ways
def test_the_climax_phase_and_what_triggers_in_it(game, on):
    t = game("main", stage=[ACCELERATE], rules={"enable_climax_phase": on})
    t.decline()
    assert (t.view["phase"], t.asks) == (("climax", "pay") if on else ("attack", "attack"))


@both_ways
def test_side_attacks(game, on):
    t = game("attack", stage=[PLAIN] * 2, opponent=facing(RED), rules={"enable_side_attacks": on})
    assert t.attacks == {(0, "frontal"), (1, "direct")} | ({(0, "side")} if on else set())


@both_ways
def test_direct_attacks(game, on):
    t = game("attack", stage=[PLAIN] * 2, opponent=facing(RED), rules={"enable_direct_attacks": on})
    assert t.attacks == {(0, "frontal"), (0, "side")} | ({(1, "direct")} if on else set())


@both_ways
def test_trigger_checks(game, on):
    t = game("attack", stage=[PLAIN], top=[CX], rules={"enable_triggers": on})
    t.attack(0)
    assert (t.you.stock, t.opponent.damage) == (([CX], [4]) if on else ([], [2]))


@pytest.mark.parametrize(
    ("icons", "card", "damage"),
    [(("gate",), SOUL_AND_GATE, 3), (("gate", "soul"), SOUL_AND_GATE, 2), (("treasure",), TREASURE, 2)],
)
def test_disabled_icons(game, icons, card, damage):
    t = game("attack", stage=[PLAIN], top=[card], waiting_room=[CX], rules={"disabled_icons": icons})
    t.attack(0)
    assert (t.asks, t.you.stock, t.opponent.damage) == ("attack", [card], [damage])


@both_ways
def test_the_counter_step(game, on):
    assert counters(game, rules={"enable_counters": on}) == ({BACKUP, NOTE} if on else set())


@both_ways
def test_backup(game, on):
    assert counters(game, rules={"enable_backup": on}) == ({BACKUP, NOTE} if on else {NOTE})


@both_ways
def test_encore(game, on):
    t = game(
        "encore", stage=[lying(HAND_ENCORE, "reverse")], stock=3, hand=[RED], rules={"enable_encore": on}
    )
    assert t.can("encore_pay") == on


def working(game, rules):
    """Which of a card's CONT, AUTO and ACT work."""
    t = game("main", hand=[ALL_ROUNDER], stock=1, rules=rules)
    t.play(ALL_ROUNDER, 0)
    return t.you.power(0) == 4000, t.you.hand == [PLAIN], t.can("main_activate_ability")


@both_ways
def test_each_kind_of_ability(game, on):
    assert working(game, rules={"enable_continuous_abilities": on}) == (on, True, True)
    assert working(game, rules={"enable_auto_abilities": on}) == (True, on, True)
    assert working(game, rules={"enable_activated_abilities": on}) == (True, True, on)


@both_ways
def test_the_refresh_penalty(game, on):
    t = game("draw", deck=1, waiting_room=5, rules={"enable_refresh_penalty": on})
    assert t.you.count("deck", "clock") == ((4, 1) if on else (5, 0))


@both_ways
def test_the_level_up_choice(game, on):
    t = game("clock", clock=[BLUE, *[PLAIN] * 5], hand=[RED], rules={"enable_level_up_choice": on})
    t.from_hand("clock_from_hand", RED)
    assert (t.asks, t.you.level) == (("level_up", []) if on else ("main", [BLUE]))


@both_ways
def test_the_colour_requirement(game, on):
    t = game(
        "main", hand=[LEVEL_1, LEVEL_2, CX], level=[RED], stock=2, rules={"enforce_color_requirement": on}
    )
    assert t.playable == (set() if on else {LEVEL_1})
    t.skip_to("climax")
    assert t.playable == (set() if on else {CX})


@both_ways
def test_the_cost_requirement(game, on):
    piles = {"hand": [LEVEL_2], "level": [LEVEL_1] * 2, "stage": [ALL_ROUNDER]}
    t = game("main", rules={"enforce_cost_requirement": on}, **piles)
    assert (t.playable, t.can("main_activate_ability")) == (set() if on else {LEVEL_2}, False)
    t = game("main", stock=2, rules={"enforce_cost_requirement": on}, **piles)
    t.play(LEVEL_2, 1)
    assert len(t.you.stock) == (0 if on else 2)
