"""Triggers on cards that move or turn, and on what happened earlier in the turn, by their outcome."""

import pytest
from kinds import note
from table import BLUE, CX, PLAIN, RED, character, event, facing, lying, side

from weiss_server.cards import program as p


def watcher(label, when, *kinds):
    return note(character(label, f"【AUTO】 {when}, this card gets +1000 power until end of turn."), *kinds)


def cast(game, card, **position):
    t = game("main", hand=[card, *position.pop("hand", ())], **position)
    t.play(card)
    return t


SALVAGE = event("Beachcombing", "Choose 1 character in your waiting room, and return it to your hand.")
SEARCH = event(
    "Foraging", "Search your deck for up to 1 red card, put it into your hand, and shuffle your deck."
)
DRAW = event("Double Draw", "Draw 2 cards.")
HEAL = event("Bandage", "Put the top card of your clock into your waiting room.")
CLOCK_WATCHER = watcher("Timekeeper", "When your character is put into your clock from your hand", "moved")
DRAW_WATCHER = watcher("Dealer", "During your main phase, when you draw a card", "drew")
TAX = character(
    "Toll Keeper",
    "【AUTO】 When your character or your opponent's character is returned to hand from the waiting room, "
    "all of that player's characters get +2 soul until end of turn.",
)
FINE = character(
    "Stern Nurse",
    "【AUTO】 When your card or your opponent's card in the clock is put into the waiting room due to "
    "respective card effects, that player may put the top card of the stock into the waiting room. If not, "
    "that player puts the top 2 cards of the deck into the memory.",
)


@pytest.mark.parametrize(("card", "power"), [(RED, 4000), (CX, 3000)])
def test_a_card_goes_from_the_hand_to_the_clock(game, card, power):
    t = game("clock", stage=[CLOCK_WATCHER], hand=[card])
    t.from_hand("clock_from_hand", card)
    assert t.you.power(0) == power


def test_each_draw_is_heard_but_no_search(game):
    t = cast(game, DRAW, stage=[DRAW_WATCHER], hand=[SEARCH], top=[PLAIN, PLAIN, RED])
    t.play(SEARCH)
    t.pick(RED)
    assert t.you.power(0) == 5000


@pytest.mark.parametrize("seat", [0, 1])
def test_that_player_is_the_master_of_the_card(game, seat):
    stages = [[TAX], [PLAIN]] if seat == 0 else [[PLAIN], [TAX]]
    t = cast(game, SALVAGE, stage=stages[0], waiting_room=[RED], opponent=side(stage=stages[1]))
    assert (t.you.soul(0), t.opponent.soul(0)) == (3, 1)


@pytest.mark.parametrize(("pays", "counts"), [(True, (0, 0)), (False, (1, 2))])
def test_that_player_chooses(game, pays, counts):
    t = cast(game, HEAL, clock=1, stock=1, opponent=side(stage=[FINE]))
    assert t.actor == 0
    t.accept() if pays else t.decline()
    assert t.you.count("stock", "memory") == counts


def test_a_level_up_is_no_effect(game):
    t = game("clock", hand=[PLAIN], clock=6, stock=1, stage=[FINE])
    t.from_hand("clock_from_hand", PLAIN)
    t.level_up()
    assert (t.asks, t.you.count("stock", "memory")) == ("main", (1, 0))


HOST = watcher("Good Host", "When your card is put underneath this card as a marker")
GUEST = character("House Guest", "【ACT】 [Put this card underneath a character as a marker] Draw 1 card.")
KEEPSAKE = event(
    "Keepsake",
    "【AUTO】 When this card is put into your waiting room from a marker area, return it to your hand.",
)


@pytest.mark.parametrize(("slot", "power"), [(0, 4000), (1, 3000)])
def test_a_marker_arrives(game, slot, power):
    t = game("main", stage=[HOST, PLAIN, GUEST])
    t.use(2)
    t.pick_at(slot)
    assert t.you.power(0) == power


def test_a_marker_is_lost_with_its_character(game):
    t = game("main", stage=[lying(PLAIN, markers=[KEEPSAKE])], hand=[RED])
    t.play(RED, 0)
    assert t.you.hand == [KEEPSAKE]


SENTRY = watcher("Night Sentry", "When your opponent's 【STAND】 character becomes 【REST】", "turned")
RISER = watcher("Early Riser", "When this card becomes 【STAND】 from 【REST】")
USHER = watcher("Usher", "When your other character moves to another stage position", "repositioned")


def test_an_attacker_becomes_rested(game):
    t = game("attack", stage=[PLAIN], opponent=side(stage=[SENTRY]))
    t.attack(0)
    assert t.opponent.power(0) == 4000


@pytest.mark.parametrize(("state", "power"), [("rest", 4000), ("stand", 3000)])
def test_the_stand_phase_stands_a_character(game, state, power):
    t = game("stand", stage=[lying(RISER, state)])
    t.skip_to("main")
    assert t.you.power(0) == power


def test_each_of_two_characters_that_swap_has_moved(game):
    t = game("main", stage=[USHER, RED, BLUE])
    t.move(1, 3)
    assert t.you.power(0) == 4000
    t.move(2, 3)
    while t.asks != "main":
        t.do(t.legal()[0]["family"], id=t.legal()[0]["id"])
    assert t.you.power(0) == 6000


THINKER = character(
    "Deep Thinker",
    "【ACT】 Brainstorm [【REST】 this card] Flip over 2 cards from the top of your deck, and put them into "
    "your waiting room. For each climax revealed among those cards, you may draw 1 card.",
)
CRITIC = watcher(
    "Harsh Critic",
    'When your opponent uses "Brainstorm", if a climax is put into their waiting room by that effect',
    "brainstormed",
)


@pytest.mark.parametrize("restored", [False, True])
def test_a_brainstorm_with_climaxes_is_heard_once(game, restored):
    t = game("main", stage=[THINKER, CRITIC], top=[CX, CX], opponent=side(stage=[CRITIC]))
    t.use(0)
    t.restore(restored)
    t.accept()
    t.decline()
    assert (t.opponent.power(0), t.you.power(1)) == (4000, 3000)


def test_a_brainstorm_without_a_climax_is_not(game):
    t = game("main", stage=[THINKER], opponent=side(stage=[CRITIC]))
    t.use(0)
    assert t.opponent.power(0) == 3000


CHANGER = character(
    "Quick Changer",
    "【AUTO】 Change [Put this card into your waiting room] At the beginning of your climax phase, you may "
    "pay the cost. If you do, choose 1 red character in your waiting room, and put it on the stage position "
    "that this card was on.",
)
SHIFTER = character("Late Shifter", "【AUTO】 Shift Level 0")
DRESSER = watcher("Dresser", 'When you use "Change"')
FOREMAN = watcher("Foreman", 'When you use "Shift"')


@pytest.mark.parametrize(("pays", "power"), [(True, 4000), (False, 3000)])
def test_a_change_is_used_when_its_cost_is_paid(game, pays, power):
    t = game("climax", stage=[DRESSER, CHANGER], waiting_room=[RED])
    t.pay() if pays else t.decline()
    assert t.you.power(0) == power


@pytest.mark.parametrize(("swaps", "power"), [(True, 4000), (False, 3000)])
def test_a_shift_is_used_when_the_cards_are_exchanged(game, swaps, power):
    t = game("main", stage=[FOREMAN], clock=[SHIFTER], hand=[PLAIN])
    t.pick(PLAIN) if swaps else t.decline()
    assert t.you.power(0) == power


TWICE = note(
    character(
        "Double Dipper",
        "【AUTO】 When this card attacks, during that attack, perform a trigger check 2 times on the trigger "
        "step. If performed 2 times, put the top card of your stock into your memory.",
    ),
    "checks_end",
)
CHEERER = watcher("Cheerer", "When damage dealt by your direct attacking character is not canceled")


def test_the_second_card_checked_leaves_the_stock(game):
    t = game("attack", stage=[TWICE, PLAIN], top=[RED, BLUE])
    t.attack(0)
    t.attack(1)
    assert (t.you.stock, t.you.memory) == ([RED, PLAIN], [BLUE])


@pytest.mark.parametrize(("slot", "kind", "power"), [(1, "direct", 4000), (0, "side", 3000)])
def test_the_damage_of_a_direct_attack(game, slot, kind, power):
    t = game("attack", stage=[PLAIN, PLAIN, CHEERER], opponent=facing(PLAIN))
    t.attack(slot, kind)
    assert t.you.power(2) == power


BATON = note(
    character(
        "Baton Bearer",
        "【AUTO】 When this card attacks, draw 1 card, choose 1 of your other characters, and that character "
        "gets this ability until end of turn.",
    ),
    p.AddThisAbility,
)


def test_an_ability_passes_itself_on(game):
    t = game("attack", stage=[BATON, RED, BLUE])
    for slot in range(3):
        t.attack(slot)
        t.restore()
        t.pick_at((slot + 1) % 3)
    assert len(t.you.hand) == 3


SORE = character(
    "Old Sore Loser",
    "【AUTO】 During the turn that this card is frontal attacked, at the beginning of the encore step, draw "
    "1 card.",
    power=9000,
)
STUBBORN = character(
    "Stubborn Mule",
    "【AUTO】 At the end of this card's attack, if your level is 0, and during that turn, damage dealt by "
    "this card was canceled, draw 1 card.",
)
EAGER = note(
    character(
        "Eager Starter", "【AUTO】 At the beginning of your first turn, put this card into your stock."
    ),
    p.TurnNumber,
)


@pytest.mark.parametrize(("kind", "drawn"), [("frontal", 1), ("side", 0)])
def test_a_character_remembers_being_attacked(game, kind, drawn):
    t = game("attack", stage=[PLAIN], opponent=facing(SORE))
    t.attack(0, kind)
    t.skip_to("clock")
    assert len(t.opponent.hand) == drawn + 1


@pytest.mark.parametrize(("top", "drawn"), [(CX, 1), (PLAIN, 0)])
def test_a_character_remembers_a_cancel(game, top, drawn):
    t = game("attack", stage=[STUBBORN], opponent=side(top=[top]))
    t.attack(0)
    assert len(t.you.hand) == drawn


@pytest.mark.parametrize(("turn", "stock"), [(1, [EAGER]), (2, [EAGER]), (3, [])])
def test_the_first_turn_of_either_player(game, turn, stock):
    assert game("stand", turn=turn, stage=[EAGER]).you.stock == stock
