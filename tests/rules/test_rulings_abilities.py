"""Rulings on check timing, Encore, costs and choices."""

from table import BLUE, LEVEL_1, PLAIN, RED, character, event, facing, lying, side

BOMB_TEXT = (
    "【AUTO】 When this card becomes 【REVERSE】, put this card's battle opponent at the bottom of your "
    "opponent's deck."
)
BOMB, OTHER_BOMB = character("Bomb", BOMB_TEXT), character("Other Bomb", BOMB_TEXT)
FRAIL = character("Frail", power=1000)
DIP = event(
    "Dip",
    "Choose 1 of your characters, that character gets -1000 power until end of turn, and that character "
    "gets +2000 power until end of turn.",
)
WITHER = event(
    "Wither", "Choose 1 of your opponent's characters, and that character gets -3000 power until end of turn."
)
AT_THEIR_CLIMAX_PHASE = "【AUTO】 At the beginning of your opponent's climax phase, "
TRIPPER = character(
    "Tripper", AT_THEIR_CLIMAX_PHASE + "choose 1 of your opponent's characters, and 【REVERSE】 it."
)
READER = character("Reader", AT_THEIR_CLIMAX_PHASE + "you may draw 1 card.")
SORE_LOSER = character("Sore Loser", "【AUTO】 When this card becomes 【REVERSE】, you may draw 1 card.")
TRADER = character(
    "Trader",
    "【AUTO】 [(1) Put 1 card from your hand into your waiting room] When this card is placed on the stage "
    "from your hand, you may pay the cost. If you do, draw 2 cards.",
)
SEARCH = event(
    "Search", "Search your deck for up to 1 character, put it into your hand, and shuffle your deck."
)
SALVAGE = event("Salvage", "Choose 1 character in your waiting room, and return it to your hand.")


def test_ruling_31_a_waiting_ability_outlives_its_card(game):
    t = game("attack", stage=[BOMB], opponent=facing(OTHER_BOMB))
    t.attack(0, "frontal")
    assert (t.you.stage, t.opponent.stage) == ({}, {})
    assert (t.you.deck[-1], t.opponent.deck[-1]) == (BOMB, OTHER_BOMB)
    assert [event["seat"] for event in t.events("resolves")] == [0, 1]


def test_ruling_32_the_turn_player_settles_every_encore_first(game):
    fallen = [lying(RED, "reverse"), lying(BLUE, "reverse")]
    t = game("encore", turn_player=1, stage=fallen, stock=3, opponent=side(stage=fallen, stock=6))
    for slot in 1, 0:
        assert (t.actor, t.you.stage) == (1, {0: RED, 1: BLUE})
        t.encore(slot)
    assert (t.opponent.state(0), t.opponent.state(1), t.opponent.stock) == ("rest", "rest", [])
    assert (t.asks, t.actor, t.you.stage) == ("encore", 0, {0: RED, 1: BLUE})


def test_ruling_33_power_is_checked_only_at_a_check_timing(game):
    t = game("main", stage=[FRAIL], hand=[DIP])
    t.play(DIP)
    assert (t.you.stage, t.you.power(0)) == ({0: FRAIL}, 2000)


def test_ruling_34_an_encored_character_sheds_its_effects(game):
    t = game("main", hand=[WITHER], opponent=side(stage=[RED], stock=3))
    t.play(WITHER)
    assert t.opponent.waiting_room == [RED]
    t.encore(0)
    assert (t.asks, t.opponent.power(0), t.opponent.state(0)) == ("main", 3000, "rest")


def test_ruling_35_the_turn_players_new_ability_goes_ahead_of_older_ones(game):
    t = game("climax", stage=[SORE_LOSER], opponent=side(stage=[TRIPPER, READER]))
    t.resolve(TRIPPER)
    assert (t.asks, t.actor) == ("may", 0)
    t.accept()
    assert (t.asks, t.actor, t.you.hand, t.opponent.hand) == ("may", 1, [PLAIN], [])


def test_ruling_36_a_cost_is_all_or_nothing(game):
    t = game("main", hand=[TRADER], stock=1)
    t.play(TRADER, 0)
    assert (t.asks, t.you.count("stock", "hand", "waiting_room")) == ("main", (1, 0, 0))


def test_ruling_37_a_search_may_fail_but_an_open_choice_may_not(game):
    t = game("main", hand=[SEARCH, SALVAGE], waiting_room=[RED, LEVEL_1])
    t.play(SEARCH)
    assert t.options == {PLAIN}
    t.decline()
    assert t.you.hand == [SALVAGE]
    t.play(SALVAGE)
    assert (t.options, t.can("pass")) == ({RED, LEVEL_1}, False)
    t.pick(RED)
    assert t.you.hand == [RED]
