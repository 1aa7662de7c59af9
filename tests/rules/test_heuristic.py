"""The plain blunders that `heuristic` keeps clear of, each beside a position where the move is right."""

import pytest
from table import CX, LEVEL_1, PLAIN, character, climax, event, facing, side

PLACED = "When this card is placed on the stage from your hand, "
CLOCKER = character(
    "Clocker",
    f"【AUTO】 [Put the top card of your deck into your clock] {PLACED}"
    "you may pay the cost. If you do, draw 1 card.",
)
STUBBORN = character("Stubborn", "【AUTO】 Encore [Put the top card of your deck into your clock]", level=2)
DRAWER = character("Drawer", f"【AUTO】 {PLACED}you may draw 1 card.")
SALVAGE = "choose 1 climax in your waiting room, and return it to your hand."
SALVAGER = character("Salvager", f"【AUTO】 [(1)] {PLACED}you may pay the cost. If you do, {SALVAGE}")
FETCHER = character("Fetcher", f"【ACT】 [(1) 【REST】 this card] {SALVAGE.capitalize()}", power=500)
FETCH = event("Fetching", SALVAGE.capitalize(), cost=1)
BRAINSTORMER = character(
    "Two Rests",
    "【ACT】 Brainstorm [(1) 【REST】 2 of your characters] "
    "Flip over 4 cards from the top of your deck, "
    "and put them into your waiting room. "
    "For each climax revealed among those cards, draw up to 1 card.",
    power=500,
)
FINALE = climax("Finale", "【CONT】 All of your characters get +1000 power and +1 soul.")
PARTNER = character(
    "Partner", '【AUTO】 When this card attacks, if "Finale" is in your climax area, draw 1 card.'
)
CENTERED = character(
    "Centered",
    "【CONT】 Your other character in the middle position of your center stage gets +2000 power.",
    power=500,
)


@pytest.mark.parametrize(("clock", "agrees"), [(2, True), (6, False)])
def test_it_pays_no_cost_that_loses_the_game(game, clock, agrees):
    table = game("main", hand=[CLOCKER], level=3, clock=clock)
    table.play(CLOCKER, 0)
    assert table.asks == "pay" and (table.suggested["family"] != "pass") == agrees

    table = game("encore", stage=[{"card": STUBBORN, "state": "reverse"}], hand=3, level=3, clock=clock)
    assert (table.suggested["family"] == "encore_pay") == agrees

    table = game("main", hand=[DRAWER], deck=1, waiting_room=9, level=3, clock=clock)
    table.play(DRAWER, 0)
    assert table.asks == "may" and (table.suggested["family"] != "pass") == agrees


@pytest.mark.parametrize(("waiting", "agrees"), [(CX, True), (PLAIN, False)])
def test_it_pays_for_nothing_that_can_do_nothing(game, waiting, agrees):
    piles = {"stock": 5, "waiting_room": [waiting]}
    table = game("main", hand=[SALVAGER], **piles)
    table.play(SALVAGER, 0)
    assert table.asks == "pay" and (table.suggested["family"] != "pass") == agrees
    assert (game("main", stage={3: FETCHER}, **piles).suggested["family"] != "pass") == agrees
    assert (game("main", hand=[FETCH], **piles).suggested["family"] != "pass") == agrees


@pytest.mark.parametrize("hand", [[CX, FINALE], [FINALE, CX]])
def test_it_plays_the_climax_that_a_character_combines_with(game, hand):
    table = game("climax", hand=hand, clock=1, stage=[PARTNER, PLAIN])
    assert hand[table.suggested["hand_index"]] == FINALE


@pytest.mark.parametrize(("helper", "storms"), [(4, True), (0, False)])
def test_it_brainstorms_when_that_rests_no_attacker(game, helper, storms):
    table = game("main", stage={3: BRAINSTORMER, helper: CENTERED}, stock=1)
    assert (table.suggested["family"] == "main_activate_ability") == storms


@pytest.mark.parametrize("powers", [(PLAIN, LEVEL_1), (LEVEL_1, PLAIN), (PLAIN, PLAIN)])
def test_it_never_swaps_back(game, powers):
    for opponent in (facing(LEVEL_1), facing(PLAIN), side(stage=[PLAIN, LEVEL_1, PLAIN])):
        table, seen = game("main", stage={**dict(enumerate(powers)), 3: CENTERED}, opponent=opponent), []
        while (move := table.suggested)["family"] == "main_move":
            seen.append(table.you.stage)
            table.move(move["from_slot"], move["to_slot"])
            assert table.you.stage not in seen
