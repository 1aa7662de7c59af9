"""Each keyword, mostly on the built-in card that has it."""

import pytest
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying, side

ACCELERATE, HAND_ENCORE, BRAINSTORM = "WSV/B01-006", "WSV/B01-020", "WSV/B01-033"
ASSIST = BOND = "WSV/B01-018"
SHIFT, ALARM, PERFORMER = "WSV/B01-019", "WSV/B01-023", "WSV/B01-024"
CHANGE, CHANGED = "WSV/B01-035", "WSV/B01-038"
RESONATE, RESONANT = "WSV/B01-049", "WSV/B01-057"
MEMORY, EXPERIENCE, BACKUP = "WSV/B01-050", "WSV/B01-051", "WSV/B01-056"

ALARM_BELL = character("Alarm Bell", "【CONT】 Alarm All of your characters get +1 soul.")
SURVIVOR = character(
    "Survivor",
    "【AUTO】 Encore [Put 1 character from your hand into your waiting room]",
    "【AUTO】 Encore [Put the top card of your deck into your clock]",
)
DOOMED = character("Doomed", '【CONT】 This card cannot use "【AUTO】 Encore".')
HOMESICK = character(
    "Homesick",
    "【AUTO】 When this card is put into your waiting room from the stage, you may return this card to your "
    "hand.",
)
BOUNCE = event("Bounce", "Choose 1 of your characters, and return it to your hand.")
RAISE = event("Raise", "Choose 1 character in your waiting room, and put it on any position of your stage.")


def test_alarm_works_only_on_top_of_the_clock(game):
    t = game("climax", clock=[RED, ALARM], hand=[BLUE])
    t.accept()
    t.pick(BLUE)
    assert (t.you.hand, t.you.waiting_room) == ([PLAIN], [BLUE])
    assert game("climax", clock=[ALARM, RED]).asks == "climax"
    assert game("climax", stage=[ALARM]).asks == "climax"


def test_a_continuous_alarm_stops_when_it_is_covered(game):
    t = game("clock", clock=[ALARM_BELL], stage=[PLAIN], hand=[RED])
    assert t.you.soul(0) == 2
    t.from_hand("clock_from_hand", RED)
    assert t.you.soul(0) == 1


@pytest.mark.parametrize("stock", [2, 3])
def test_every_character_has_encore_for_three_stock(game, stock):
    assert game("encore", stage=[lying(RED, "reverse")], stock=stock).can("encore_pay") == (stock == 3)


def test_encore_returns_to_the_same_slot_rested_and_without_markers(game):
    t = game("encore", stage={4: lying(RED, "reverse", [BLUE])}, stock=4)
    t.encore(4)
    assert (t.you.stage, t.you.state(4), t.you.at(4)["markers"]) == ({4: RED}, "rest", [])
    assert (t.you.stock, t.you.waiting_room) == ([PLAIN], [BLUE, PLAIN, PLAIN, PLAIN])


def test_a_declined_encore_is_not_asked_again(game):
    t = game("encore", stage=[lying(SURVIVOR, "reverse")], stock=3, hand=[RED])
    t.let_go(0)
    assert (t.view["turn"], t.you.waiting_room) == (4, [SURVIVOR])


@pytest.mark.parametrize(("cost", "left"), [("(3)", (0, 1, 0)), ("hand", (3, 0, 0)), ("clock", (3, 1, 1))])
def test_one_of_several_encores_is_paid(game, cost, left):
    t = game("encore", stage=[lying(SURVIVOR, "reverse")], stock=3, hand=[RED])
    t.encore(0)
    t.resolve(SURVIVOR, cost)
    assert (t.view["turn"], t.you.state(0), t.you.count("stock", "hand", "clock")) == (4, "rest", left)


def test_encore_fails_if_its_cost_refreshes_the_card_away(game):
    t = game("encore", stage=[lying(SURVIVOR, "reverse")], deck=1, waiting_room=5)
    t.encore(0)
    assert (t.you.stage, t.you.count("clock", "waiting_room")) == ({}, (2, 0))


def test_encore_is_lost_once_the_card_has_left_the_waiting_room(game):
    t = game("encore", stage=[lying(HOMESICK, "reverse")], stock=3)
    t.let_go(0)
    t.resolve(HOMESICK, "hand")
    t.accept()
    assert (t.view["turn"], t.you.hand, len(t.you.stock)) == (4, [HOMESICK], 3)


def test_encore_is_only_for_going_to_the_waiting_room(game):
    t = game("main", stage=[RED], hand=[BOUNCE], stock=3)
    t.play(BOUNCE)
    assert (t.asks, t.you.hand) == ("main", [RED])


def test_a_ban_on_encore_covers_the_one_for_three_stock(game):
    t = game("encore", stage=[lying(DOOMED, "reverse")], stock=3)
    assert not t.can("encore_pay")
    t.let_go(0)
    assert (t.view["turn"], t.you.waiting_room) == (4, [DOOMED])


@pytest.mark.parametrize(("slot", "powers"), [(3, [3500, 3500, 3000]), (4, [3000, 3500, 3500])])
def test_assist_reaches_the_two_slots_in_front(game, slot, powers):
    t = game("main", stage={0: PLAIN, 1: PLAIN, 2: PLAIN, slot: ASSIST})
    assert [t.you.power(slot) for slot in range(3)] == powers


def test_assist_stops_in_the_center_stage(game):
    t = game("main", stage={0: PLAIN, 3: ASSIST})
    t.move(3, 1)
    assert t.you.power(0) == 3000


def test_bond_fetches_its_partner(game):
    t = game("main", hand=[BOND, RED], waiting_room=[HAND_ENCORE, BLUE])
    t.play(BOND, 3)
    t.pay()
    assert (t.you.hand, t.you.waiting_room) == ([HAND_ENCORE], [BLUE, RED])


def test_bond_needs_its_card_to_come_from_hand(game):
    t = game("main", hand=[RAISE, RED], waiting_room=[HAND_ENCORE, BOND])
    t.play(RAISE)
    t.pick(BOND)
    t.place(3)
    assert (t.asks, t.you.hand) == ("main", [RED])


def test_backup_gives_the_defender_power_for_the_turn(game):
    t = game("attack", stage=[LEVEL_1], opponent=facing(PLAIN, hand=[BACKUP], level=2, stock=1))
    t.attack(0, "frontal")
    t.play(BACKUP)
    assert (t.opponent.power(2), t.you.state(0), t.opponent.waiting_room) == (
        6000,
        "reverse",
        [PLAIN, BACKUP],
    )
    t.skip_to("clock", turn=4)
    assert t.opponent.power(2) == 3000


@pytest.mark.parametrize(("attack", "level", "stock"), [("side", 2, 1), ("frontal", 1, 1), ("frontal", 2, 0)])
def test_backup_needs_a_frontal_attack_its_level_and_its_cost(game, attack, level, stock):
    t = game("attack", stage=[LEVEL_1], opponent=facing(PLAIN, hand=[BACKUP], level=level, stock=stock))
    t.attack(0, attack)
    assert (t.asks, t.opponent.hand) == ("attack", [BACKUP])


def test_backup_is_not_an_act_for_the_main_phase(game):
    t = game("main", stage=[BACKUP], hand=[BACKUP], level=2, stock=1)
    assert {action["family"] for action in t.legal()} == {"pass", "main_move"}


def test_great_performance_replaces_side_attacks_and_spares_the_facing_character(game):
    t = game("attack", stage=[PLAIN], opponent=side(stage={1: PERFORMER, 2: RED}))
    assert t.attacks == {(0, "frontal")}
    t.attack(0, "frontal")
    assert (t.you.state(0), t.opponent.state(2), t.opponent.damage) == ("reverse", "stand", [1])


def test_great_performance_needs_the_middle_slot(game):
    assert game("attack", stage=[PLAIN], opponent=side(stage=[PERFORMER])).attacks == {(0, "direct")}


def test_brainstorm_acts_once_for_each_climax(game):
    t = game("main", stage=[BRAINSTORM, PLAIN], stock=1, top=[CX, RED, CX, RED, BLUE, LEVEL_1])
    t.use(0)
    assert t.you.waiting_room == [PLAIN, CX, RED, CX, RED]
    t.take(2)
    assert (t.asks, t.you.hand, t.you.state(1)) == ("main", [BLUE, LEVEL_1], "rest")


def test_change_puts_the_named_card_in_the_same_slot(game):
    t = game("draw", stage={2: CHANGE}, stock=2, waiting_room=[CHANGED, LEVEL_2])
    t.pay()
    assert t.options == {CHANGED}
    t.pick(CHANGED)
    assert (t.you.stage, t.you.state(2), t.you.stock) == ({2: CHANGED}, "stand", [])
    assert t.you.waiting_room == [LEVEL_2, PLAIN, PLAIN, CHANGE]


def test_memory_counts_face_down_cards_too(game):
    assert game("main", stage=[MEMORY]).you.power(0) == 4500
    assert game("main", stage=[MEMORY], memory=[RED, {"card": RED, "face_down": True}]).you.power(0) == 6500


@pytest.mark.parametrize(
    ("level", "power"),
    [
        ([LEVEL_1] * 2, 7000),
        ([LEVEL_2], 7000),
        ([LEVEL_1, CX], 5000),
        ([{"card": LEVEL_2, "face_down": True}], 5000),
    ],
)
def test_experience_adds_up_the_levels_in_the_level_zone(game, level, power):
    assert game("main", stage=[EXPERIENCE], level=level).you.power(0) == power


def test_shift_trades_places_with_a_hand_card_of_its_colour(game):
    t = game("main", clock=[PLAIN, SHIFT, RED], hand=[RED, BLUE], level=1)
    t.pick(BLUE)
    assert (t.you.clock, t.you.hand) == ([PLAIN, BLUE, RED], [RED, SHIFT])
    assert game("main", clock=[SHIFT], hand=[BLUE]).asks == "main"
    assert game("main", stage=[SHIFT], hand=[BLUE], level=1).asks == "main"


def test_accelerate_clocks_a_card_that_cannot_cancel(game):
    t = game("climax", stage=[ACCELERATE], top=[CX])
    t.pay()
    assert (t.you.clock, t.you.damage, t.you.power(0), t.you.soul(0)) == ([CX], [], 7000, 2)


def test_resonate_reveals_a_card_that_stays_in_hand(game):
    t = game("climax", stage=[RESONATE], hand=[RED, RESONANT], visibility="public")
    t.pay()
    assert (t.you.power(0), t.you.hand) == (4500, [RED, RESONANT])
    assert t.known(by=1, of=0) == [(RESONANT, "hand", None)]
    assert game("climax", stage=[RESONATE], hand=[RED]).asks == "climax"
