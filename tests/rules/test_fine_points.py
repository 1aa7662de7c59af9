"""Partial actions, and copies that only look alike."""

from table import LEVEL_2, RED, character, event, facing, lying

RETURNER, SHIFT = "WSV/B01-055", "WSV/B01-019"
TITHE = event(
    "Tithe",
    "You may choose 2 cards in your hand, and put them into your waiting room. If you do, deal 1 damage to "
    "your opponent.",
)
SCAVENGER = character(
    "Scavenger",
    "【AUTO】 When this card is put into your waiting room from the stage, choose 1 character in your "
    "waiting room, and return it to your hand.",
)
CANNIBAL = character("Cannibal", "【AUTO】 Encore [Put 1 character from your stage into your waiting room]")
RECOLLECT = character(
    "Recollect", "【AUTO】 When this card attacks, choose 1 card in your memory, and return it to your hand."
)


def test_if_you_do_needs_the_whole_action(game):
    t = game("main", hand=[TITHE, RED])
    t.play(TITHE)
    if t.asks == "pick":
        t.pick(RED)
    assert t.opponent.damage == []


def test_a_copy_with_a_waiting_encore_is_offered_apart_from_an_older_copy(game):
    t = game("encore", stage=[lying(SCAVENGER, "reverse")], stock=3, waiting_room=[SCAVENGER, RED])
    t.let_go(0)
    t.resolve(SCAVENGER, "return it")
    assert len(t.legal()) == 3


def test_a_copy_with_a_delayed_return_is_offered_apart_from_an_older_copy(game):
    t = game("attack", stage=[RETURNER, RECOLLECT], hand=[RED], memory=[RETURNER], opponent=facing(LEVEL_2))
    t.attack(0, "frontal")
    t.pay()
    t.attack(1)
    assert len(t.legal()) == 2


def test_a_character_cannot_pay_for_its_own_encore(game):
    assert not game("encore", stage=[lying(CANNIBAL, "reverse")]).can("encore_pay")


def test_shift_is_not_asked_without_a_card_of_its_colour(game):
    assert game("main", clock=[SHIFT], hand=[RED], level=1).asks == "main"
