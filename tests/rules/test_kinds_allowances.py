"""Rules of the game that a card bends, and declarations, chance and long delays, by their outcome."""

import pytest
from kinds import note
from table import BLUE, CX, PLAIN, RED, character, climax, event, facing, lying, side

from weiss_server.cards import program as p


def cast(game, card, **position):
    t = game("main", hand=[card, *position.pop("hand", ())], **position)
    t.play(card)
    return t


POCKETS = note(
    character(
        "Deep Pockets",
        "【CONT】 During your turn, you get +1 to the limit on the number of cards in your hand.",
    ),
    "raises_hand_limit",
)


def test_each_character_raises_the_hand_limit(game):
    t = game("end", stage=[POCKETS, POCKETS], hand=10)
    t.pick(PLAIN)
    assert (t.view["turn"], len(t.you.hand)) == (4, 9)


ARCHER = note(
    character(
        "Rear Archer",
        "【CONT】 If this card is 【STAND】 on your back stage, you may choose this card as the character "
        "that performs an attack. If you do, this card direct attacks.",
    ),
    "attacks_from_back_stage",
)


def test_a_direct_attack_from_the_back_stage(game):
    t = game("attack", stage={3: ARCHER, 4: PLAIN}, opponent=side(stage=[PLAIN] * 3))
    t.restore()
    t.choose("Direct attack with Rear Archer")
    assert (t.opponent.damage, t.you.state(3), t.can("choice_select")) == ([2], "rest", False)


WARDEN = note(
    character(
        "Grave Warden",
        "【CONT】 You cannot return characters from your waiting room to your hand by your cards' effects.",
    ),
    "stops_salvage",
)
DREDGE = event("Old Dredge", "Return all cards in your waiting room to your hand.")


def test_characters_stay_in_the_waiting_room(game):
    assert cast(game, DREDGE, stage=[WARDEN], waiting_room=[RED, CX]).you.hand == [CX]
    assert len(cast(game, DREDGE, opponent=side(stage=[WARDEN]), waiting_room=[RED, CX]).you.hand) == 2


HELMET = note(
    character(
        "Tin Helmet",
        "【CONT】 You cannot take 1 or less damage from the 【AUTO】 effects of your opponent's characters.",
    ),
    "stops_least_auto_damage",
)
SLINGER = character(
    "Slinger",
    "【AUTO】 At the beginning of your climax phase, deal 1 damage to your opponent, and deal 2 damage to "
    "your opponent.",
)
UMBRELLA = character(
    "Umbrella",
    "【ACT】 [Put this card into your waiting room] During your opponent's climax phase or during this "
    "card's battle, you cannot take damage from the 【AUTO】 effects of your opponent's characters until the "
    "end of your opponent's next turn.",
)


def test_only_the_least_damage_is_stopped(game):
    assert game("climax", stage=[SLINGER], opponent=side(stage=[HELMET])).opponent.damage == [2]


def test_a_shield_for_a_phase_outlasts_its_card(game):
    t = game("main", stage=[UMBRELLA], opponent=side(stage=[SLINGER]))
    t.use(0)
    t.skip_to("main", 5)
    assert t.you.damage == []
    t.skip_to("attack", 6)
    assert t.you.damage == [1, 2]


MISER = note(
    character(
        "Miser",
        "【CONT】 During your clock phase, you cannot put a red card from your hand into your clock to draw "
        "cards.",
    ),
    "cannot_be_clocked",
)
PARRY = event("Old Parry", "Draw 1 card.")
FENCER = note(
    character("Fencing Master", '【CONT】 "Old Parry" events get 【COUNTER】 while in your hand.'),
    "has_counter_icon",
)


def test_a_card_cannot_be_clocked(game):
    assert game("clock", stage=[MISER], hand=[RED, BLUE]).playable == {BLUE}


def test_an_event_gains_the_counter_icon(game):
    t = game("attack", stage=[PLAIN], opponent=facing(FENCER, hand=[PARRY, DREDGE]))
    t.attack(0, "frontal")
    assert t.playable == {PARRY}
    t.play(PARRY)
    assert t.opponent.hand == [DREDGE, PLAIN]


TRUCE = note(event("Short Truce", "You cannot perform 3 or more attacks until end of turn."), p.AttacksMade)


def test_a_limit_on_attacks(game):
    t = cast(game, TRUCE, stage=[PLAIN] * 3)
    t.skip_to("attack")
    t.attack(0)
    t.attack(1)
    assert t.attacks == set()


BANNER = character("Banner", "【CONT】 Your cards in all of your zones get 【SOUL】 in the trigger icon.")
CHORUS = climax("Old Chorus", "【CONT】 LINK@ Harbour Lights", "【CONT】 All of your characters get +1 soul.")


def test_a_whole_deck_gains_an_icon_several_times(game):
    t = game("attack", stage=[BANNER] * 4, deck=[PLAIN] * 40)
    t.attack(0)
    assert t.opponent.damage == [6]


def test_a_link_does_nothing(game):
    t = game("climax", stage=[PLAIN], hand=[CHORUS], level=1)
    t.play(CHORUS)
    assert t.you.soul(0) == 2


PICKPOCKET = note(
    event(
        "Pickpocket",
        "Choose 1 random card in your opponent's hand, put it into their memory, and your opponent returns "
        "that card to their hand at the end of their next turn.",
    ),
    p.Random,
)
LOAN = event(
    "Short Loan",
    "Put all of your stock into your waiting room, and at the end of the next turn, draw the same number of "
    "cards.",
)


def test_a_random_card_depends_on_the_seed(game):
    games = (cast(game, PICKPOCKET, opponent=side(hand=[RED, BLUE]), seed=seed) for seed in range(12))
    assert {t.opponent.memory[0] for t in games} == {RED, BLUE}
    assert cast(game, PICKPOCKET).opponent.memory == []


def test_a_card_comes_back_at_the_end_of_the_next_turn(game):
    t = cast(game, PICKPOCKET, opponent=side(hand=[RED]))
    t.skip_to("attack", 4)
    assert t.opponent.memory == [RED]
    t.skip_to("main", 5)
    assert (t.opponent.memory, RED in t.opponent.hand) == ([], True)


def test_a_count_waits_with_its_ability(game):
    t = cast(game, LOAN, stock=3)
    t.skip_to("attack", 4)
    t.restore()
    assert t.you.hand == []
    t.skip_to("clock", 5)
    assert len(t.you.hand) == 3 + 1


PEEK = event(
    "Your Turn to Peek",
    "Your opponent looks at the top card of their deck, and puts it on the top or at the bottom of their "
    "deck.",
)


def test_the_opponent_looks_and_chooses(game):
    t = cast(game, PEEK, opponent=side(top=[RED]))
    assert (t.actor, t.known(by=0, of=1), t.known(by=1, of=1)) == (1, [], [(RED, "deck", 1)])
    t.choose("bottom")
    assert t.opponent.deck[-1] == RED


WAGER = event(
    "Open Wager",
    "Declare any number, and deal X damage to your opponent. X is equal to the number you declared.",
)
MODEST = event(
    "Modest Wager",
    "Declare any number equal to or less than the number of cards in your stock, and draw X cards. X is "
    "equal to the number you declared.",
)
GUESS = event(
    "Odd or Even",
    'Your opponent declares "Sun" or "Rain". If your level is 0 and your opponent declared "Rain", draw 1 '
    "card.",
)
CHEER = event("Three Cheers", 'You may say "Hooray". If you do, draw 1 card.')


def test_any_number_is_declared(game):
    t = cast(game, WAGER)
    t.choose("Declare 6")
    assert t.opponent.damage == [6]


def test_a_number_up_to_a_count_is_declared(game):
    t = cast(game, MODEST, stock=3)
    for step in ("Add 1", "Add nothing", "Add 1"):
        t.choose(step)
    assert (t.asks, len(t.you.hand)) == ("main", 2)


@pytest.mark.parametrize(("word", "drawn"), [("Sun", 0), ("Rain", 1)])
def test_a_word_is_declared(game, word, drawn):
    t = cast(game, GUESS)
    assert t.actor == 1
    t.choose(word)
    assert len(t.you.hand) == drawn


@pytest.mark.parametrize("speaks", [False, True])
def test_words_are_said_aloud(game, speaks):
    t = cast(game, CHEER)
    t.accept() if speaks else t.decline()
    assert len(t.you.hand) == speaks


SWEEP = event(
    "Clean Sweep",
    "Choose 1 of your opponent's stage positions, and put all markers in the marker area corresponding to "
    "that position into their clock.",
)


def test_a_position_is_chosen(game):
    t = cast(game, SWEEP, opponent=side(stage=[lying(PLAIN, markers=[RED]), lying(PLAIN, markers=[BLUE])]))
    t.choose("center middle")
    assert t.opponent.clock == [BLUE]
