"""Each kind of selector, filter, quantity and condition, read off one position as a character's power."""

import pytest
from kinds import note
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, lying, side

from weiss_server.cards import program as p

OWL = character(
    "Barn Owl",
    "【CONT】 Assist All of your characters in front of this card get +1 soul.",
    attributes=["Owl"],
)
HIDDEN_RED = {"card": RED, "face_down": True}
COUNT = "the number of "

#: The kinds that each reading shows, what X is equal to, and its value. The reader is in slot 0.
READINGS = [
    ((p.Pile, p.Count), COUNT + "cards in your waiting room", 5),
    ((p.Where, p.IsKind), COUNT + "characters in your waiting room", 4),
    ((p.IsColor, p.IsAll), COUNT + "blue characters in your waiting room", 2),
    ((p.IsAny,), COUNT + "red or blue cards in your waiting room", 3),
    ((p.IsNot, p.IsThis), COUNT + "your other characters", 2),
    ((p.HasTrait,), COUNT + "your 《Owl》 characters", 1),
    ((p.Named,), COUNT + 'your "Barn Owl"', 1),
    ((p.NameHas,), COUNT + 'your characters with "Barn" in its card name', 1),
    ((p.NameHas,), COUNT + 'your characters with "Bar" in its card name', 0),
    ((p.HasIcon,), COUNT + "cards with 【SOUL】 in its trigger icon in your waiting room", 2),
    ((p.HasStat,), COUNT + "level 1 or higher cards in your waiting room", 1),
    ((p.InState,), COUNT + "your 【REST】 characters", 1),
    ((p.InSlot,), COUNT + "characters in your center stage", 2),
    ((p.InSlot,), COUNT + "characters in the right position of your center stage", 0),
    ((p.HasKeyword,), COUNT + 'your characters with "Assist"', 1),
    ((p.Namesake,), COUNT + "cards with the same card name as a card in your clock in your waiting room", 2),
    ((p.Marked,), COUNT + "your characters with a marker", 2),
    ((p.FaceUp,), COUNT + "face up cards in your memory", 1),
    ((p.Markers, p.This), COUNT + "markers underneath this card", 2),
    ((p.Behind,), COUNT + "《Owl》 characters behind this card", 1),
    ((p.InFront,), COUNT + "characters in front of this card", 0),
    ((p.Facing, p.Total), "the power of the character facing this card", 5500),
    ((p.Top,), "the level of the top card of your clock", 1),
    ((p.Colors,), COUNT + "colors of the cards in your waiting room", 4),
    ((p.Colors,), COUNT + "colors of the cards in your memory", 1),
    ((p.Names,), COUNT + "cards with different card names in your waiting room", 4),
    ((p.Icons,), COUNT + "trigger icons in your waiting room", 3),
    ((p.Sum, p.Number), "your level +6", 7),
    ((p.Product,), "the total level of the cards in your waiting room ×7", 14),
    ((p.Either,), "4 if your level is 1 or higher, and X is equal to 9 if the number is 0 or less", 4),
    ((p.Either,), "4 if your level is 2 or higher, and X is equal to 9 if the number is 1 or less", 9),
]
#: The kinds that each pair shows, a condition that holds, and one that fails.
TESTS = [
    ((p.Exists,), "you have a 《Owl》 character", "you have a 《Cat》 character"),
    ((p.Not,), "you do not have a 《Cat》 character", "you do not have a 《Owl》 character"),
    ((p.Compare,), "your clock has 2 or less cards", "your clock has 1 or less cards"),
    (
        (p.All,),
        "your waiting room has a red card and a blue card",
        "your clock has a red card and a blue card",
    ),
    ((p.AnyOf,), "your level is 3 or your clock has 2 cards", "your level is 3 or your clock has 3 cards"),
    ((p.InZone,), "this card is on the stage", "the character facing this card is in your opponent's hand"),
]


def reader(label, text, kinds):
    return note(character(label, text), *kinds)


GETS_X = "【ACT】 [(1)] This card gets +X power until end of turn. X is equal to {}."
GETS_IF = "【ACT】 [(1)] If {}, this card gets +1 power until end of turn."
CASES = {
    value: (reader(f"Reader {at}", GETS_X.format(value), kinds), x)
    for at, (kinds, value, x) in enumerate(READINGS)
}
for at, (kinds, *tests) in enumerate(TESTS):
    for test, x in zip(tests, (1, 0), strict=True):
        CASES[test] = reader(f"Tester {at} {x}", GETS_IF.format(test), kinds), x


@pytest.mark.parametrize("words", CASES)
def test_reading(game, words):
    card, x = CASES[words]
    t = game(
        "main",
        stage={0: lying(card, markers=[RED, BLUE]), 1: lying(PLAIN, "rest", [RED]), 3: OWL},
        # The stock is paid into the waiting room.
        stock=[RED],
        waiting_room=[BLUE, BLUE, CX, LEVEL_2],
        clock=[BLUE, LEVEL_1],
        level=1,
        memory=[PLAIN, HIDDEN_RED],
        opponent=side(stage={2: LEVEL_1}),
    )
    t.use(0)
    assert t.you.power(0) == 3000 + x


IN_FRONT = reader(
    "Mentor",
    "【CONT】 All of your characters in front of this card get +X power. X is equal to that character's "
    "level ×100.",
    (p.InFront, p.Target, p.Cont, p.AddPower),
)
EITHER_SIDE = reader("Haze", "【CONT】 All other characters get -1 soul.", (p.Union, p.AddSoul))
BY_TURN = reader("Sentry", "【CONT】 During your opponent's turn, this card gets +1 power.", (p.Turn,))
BY_PHASE = reader("Raider", "【CONT】 During the attack phase, this card gets +1 power.", (p.InPhase,))
FRESH = reader(
    "Newcomer",
    "【CONT】 During the turn that this card is placed on the stage from your hand, this card gets +1 power.",
    (p.FromHandThisTurn,),
)
FIGHTER = reader(
    "Duellist", "【CONT】 During this card's battle, this card gets +9000 power.", (p.InBattle, p.Among)
)
SHIELD = reader(
    "Shield",
    "【CONT】 All of your characters that is being frontal attacked get +9000 power.",
    (p.Defender, p.Master),
)
DRAG = reader("Drag", "【CONT】 The attacking character gets -1 soul.", (p.Attacker,))


def test_those_in_front_each_by_its_own_level(game):
    t = game("main", stage={0: LEVEL_1, 1: LEVEL_2, 2: LEVEL_2, 3: IN_FRONT})
    assert [t.you.power(slot) for slot in range(3)] == [5600, 9200, 9000]


def test_characters_with_no_owner_named_are_both_players(game):
    t = game("main", stage=[EITHER_SIDE, PLAIN], opponent=side(stage=[PLAIN]))
    assert (t.you.soul(0), t.you.soul(1), t.opponent.soul(0)) == (1, 0, 0)


def test_turns_and_phases(game):
    t = game("main", stage=[BY_TURN, BY_PHASE, FRESH], hand=[FRESH])
    t.play(FRESH, 3)
    assert [t.you.power(slot) for slot in range(4)] == [3000, 3000, 3000, 3001]
    t.skip_to("attack")
    assert [t.you.power(slot) for slot in range(4)] == [3000, 3001, 3000, 3001]
    t.skip_to("main", turn=4)
    assert [t.you.power(slot) for slot in range(4)] == [3001, 3000, 3000, 3000]


def test_roles_in_a_battle(game):
    theirs = side(stage={2: PLAIN, 3: SHIELD, 4: DRAG})
    t = game("attack", stage={0: FIGHTER, 1: FIGHTER, 3: SHIELD}, opponent=theirs, patient=True)
    t.attack(0, "frontal")
    assert (t.you.power(0), t.you.power(1), t.you.soul(0), t.you.soul(1)) == (12000, 3000, 0, 1)
    assert (t.opponent.power(2), t.opponent.power(3)) == (12000, 3000)
