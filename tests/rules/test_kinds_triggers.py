"""Each kind of trigger fires on its event, and not on a near miss."""

from kinds import note
from table import BLUE, CX, LEVEL_1, PLAIN, RED, character, event, facing, side

from weiss_server.cards import program as p


def watcher(label, trigger, *kinds, then="put the top card of your deck into your memory"):
    """By default, its master's memory counts how often it has fired."""
    return note(character(label, f"【AUTO】 {trigger}, {then}."), p.Auto, *kinds)


def fired(t):
    return len(t.you.memory)


DAWN = watcher("Dawn", "At the beginning of your main phase or climax phase", "begins")
GREETER = watcher(
    "Old Greeter",
    "When your other red character is placed on the stage from your hand",
    "placed",
    p.Subject,
    then="that character gets +1 power until end of turn",
)
CALLED = watcher(
    "Called", 'When this card is placed on the stage by the 【ACT】 effect of "Caller"', "placed"
)
CALL = "choose 1 character in your waiting room, and put it on any position of your stage."
CALLER = character(
    "Caller", f"【ACT】 [【REST】 this card] {CALL}", f"【AUTO】 When this card attacks, {CALL}"
)
CLIMBER = watcher("Climber", "When a card is put into your level", "placed")
FAREWELL = watcher("Farewell", "When this card is put into your waiting room from the stage", "leaves")
FAN = watcher("Fan", "When you play an event", "played")
NOTHING = event("Idle", "Draw 1 card.")


def test_a_phase_begins(game):
    t = game("main", stage=[DAWN])
    assert fired(t) == 1
    t.skip_to("attack", turn=4)
    assert fired(t) == 2


def test_a_character_is_placed(game):
    t = game("main", stage=[GREETER], hand=[RED, BLUE])
    t.play(RED, 1)
    t.play(BLUE, 2)
    assert [t.you.power(slot) for slot in range(3)] == [3000, 3001, 3000]


def test_only_the_named_kind_of_ability_counts_as_the_cause(game):
    t = game("main", stage=[CALLER], waiting_room=[CALLED])
    t.use(0)
    t.place(1)
    assert fired(t) == 1
    t = game("attack", stage=[CALLER], waiting_room=[CALLED])
    t.attack(0)
    t.place(1)
    assert (fired(t), t.you.stage[1]) == (0, CALLED)


def test_leaving_and_playing(game):
    t = game("main", stage=[FAREWELL, FAN], hand=[RED, NOTHING])
    t.play(RED, 0)
    assert fired(t) == 1
    t.play(NOTHING)
    assert fired(t) == 2


GUARD = watcher(
    "Guard",
    "When your other character is frontal attacked",
    "attacks",
    p.Other,
    then="return that character to your hand",
)
FINISHER = watcher("Finisher", "At the end of this card's attack", "attack_ends")
LUCKY = watcher("Lucky", "When this card's trigger check reveals a climax", "trigger_check")
MIRROR = watcher(
    "Mirror",
    "When damage dealt by this card is canceled",
    "damage",
    p.DamageDealt,
    then="deal the same damage to your opponent",
)
VICTOR = watcher(
    "Victor",
    "When this card's battle opponent becomes 【REVERSE】",
    "reversed",
    p.BattleOpponent,
    then="put that character into your opponent's stock",
)
ONCE = note(
    character(
        "Once",
        "【AUTO】 【1/TURN】 When your other character attacks, put the top card of your deck into your "
        "memory.",
    ),
    "attacks",
)


def test_being_attacked(game):
    for attack, hand in (("frontal", [RED]), ("side", [])):
        t = game("attack", stage=[PLAIN], opponent=side(stage={2: RED, 3: GUARD}))
        t.attack(0, attack)
        assert t.opponent.hand == hand


def test_the_end_of_an_attack_and_its_check(game):
    t = game("attack", stage=[PLAIN, FINISHER, LUCKY], top=[CX, PLAIN, RED, CX, BLUE])
    t.attack(0)
    t.attack(1)
    assert t.you.memory == [RED]
    t.attack(2)
    assert t.you.memory == [RED, BLUE]


def test_the_same_damage_is_what_was_dealt_not_what_was_turned(game):
    t = game("attack", stage=[MIRROR], opponent=side(top=[CX]))
    t.attack(0)
    assert t.opponent.damage == [("canceled", 2), 2]


def test_a_battle_opponent_is_reversed(game):
    for foe, stock in ((RED, [RED]), (LEVEL_1, [])):
        t = game("attack", stage=[VICTOR], opponent=facing(foe))
        t.attack(0, "frontal")
        assert t.opponent.stock == stock


def test_a_dropped_activation_costs_no_use_of_once_a_turn(game):
    t = game("attack", stage=[PLAIN, PLAIN, PLAIN, ONCE])
    t.attack(0)
    t.decline()
    t.attack(1)
    t.accept()
    t.attack(2)
    assert (fired(t), t.asks) == (1, "attack")


CHEER = watcher("Old Cheer", "When you use an 【ACT】", "used")
COACH = watcher("Coach", 'When you use "Accelerate"', "paid")
RUNNER = character(
    "Runner",
    "【AUTO】 Accelerate [Put the top card of your deck into your clock] When this card attacks, you may "
    "pay the cost. If you do, draw 1 card.",
)
PROUD = watcher("Proud", "When you level up", "level_up")
RESTED = watcher("Rested", "When you refresh your deck", "refresh")


def test_an_act_is_used(game):
    t = game("main", stage=[CALLER, CHEER, COACH])
    t.use(0)
    assert fired(t) == 1


def test_a_keyword_is_used_only_if_it_is_paid_for(game):
    t = game("attack", stage=[RUNNER, RUNNER, COACH, CHEER])
    t.attack(0)
    t.decline()
    t.attack(1)
    t.pay()
    assert fired(t) == 1


def test_levelling_up(game):
    for card in (PROUD, CLIMBER):
        t = game("clock", stage=[card, RESTED], hand=[PLAIN], clock=6)
        t.from_hand("clock_from_hand", PLAIN)
        t.level_up()
        assert fired(t) == 1


def test_refreshing(game):
    t = game("main", stage=[RESTED, PROUD], hand=[NOTHING], deck=1, waiting_room=5)
    t.play(NOTHING)
    assert fired(t) == 1
