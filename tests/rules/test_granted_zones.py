"""A granted ability works where its card is."""

from table import PLAIN, RED, character

SLEEPER = character(
    "Clock Sleeper",
    "【CONT】 Alarm If this card is the top card of your clock, this card gets the following ability. "
    '"【ACT】 [(1)] Put this card on any position of your stage."',
)
WATCHER = character(
    "Clock Watcher",
    "【CONT】 Alarm If this card is the top card of your clock, this card gets the following ability. "
    '"【AUTO】 At the beginning of your climax phase, draw 1 card."',
)
CHEERER = character(
    "Clock Cheerer",
    "【CONT】 Alarm If this card is the top card of your clock, this card gets the following ability. "
    '"【CONT】 All of your characters get +500 power."',
)


def test_an_act_granted_in_the_clock_is_offered_there(game):
    t = game("main", clock=[RED, SLEEPER], stock=1)
    t.resolve(SLEEPER)
    t.place(2)
    assert (t.you.stage, t.you.clock, t.you.stock) == ({2: SLEEPER}, [RED], [])


def test_it_is_not_offered_from_lower_in_the_clock(game):
    assert not game("main", clock=[SLEEPER, RED], stock=1).can("choice_select")


def test_an_auto_granted_in_the_clock_triggers_there(game):
    assert game("climax", clock=[WATCHER]).you.hand == [PLAIN]


def test_a_cont_granted_in_the_clock_applies_from_there(game):
    assert game("main", clock=[CHEERER], stage=[PLAIN]).you.power(0) == 3500
