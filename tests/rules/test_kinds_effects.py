"""Each kind of effect, cost and destination, by its outcome."""

from kinds import note
from table import BLUE, CX, LEVEL_1, LEVEL_2, PLAIN, RED, character, event, facing, lying, side

from weiss_server.cards import program as p


def spell(label, text, *kinds):
    return note(event(label, text), p.Event, *kinds)


def cast(game, card, hand=(), **position):
    t = game("main", hand=[card, *hand], **position)
    t.play(card)
    return t


SALVAGE = spell(
    "Old Salvage",
    "Choose 1 character in your waiting room, and put it at the bottom of your deck.",
    p.Choose,
    p.Move,
    p.Var,
    p.ToBottom,
)
TUTOR = spell(
    "Tutor",
    "Search your deck for up to 1 red card and up to 1 blue card, reveal them, put them into your hand, "
    "and shuffle your deck.",
    p.Search,
    p.Reveal,
    p.Shuffle,
    p.ToTop,
)
RUMMAGE = spell(
    "Rummage",
    "Search your stock for up to 1 climax, put it into your hand, and shuffle your stock.",
    p.Search,
    p.Shuffle,
)
SCRY = spell(
    "Scry",
    "Look at up to 2 cards from the top of your deck, and put them on the top of your deck in the "
    "original order.",
    p.Look,
)
SPY = spell(
    "Spy", "Look at your opponent's hand, and look at the bottom card of your deck.", p.Peek, p.Bottom
)
RECYCLE = spell(
    "Recycle", "Return all cards from your waiting room to your deck, and shuffle your deck.", p.ToDeck
)
RESTOCK = spell(
    "Restock",
    "Your opponent puts all of their stock into their waiting room, and puts the same number of cards "
    "from the top of their deck into their stock.",
    p.Take,
)


def test_a_chosen_card_moves(game):
    t = cast(game, SALVAGE, waiting_room=[RED, BLUE, CX])
    assert t.options == {RED, BLUE}
    t.pick(BLUE)
    assert t.you.deck[-1] == BLUE


def test_a_search_for_two_kinds_shows_what_it_takes(game):
    t = cast(game, TUTOR, deck=[RED, RED, BLUE, PLAIN, CX])
    t.pick(RED, BLUE)
    assert t.known(by=1, of=0) == [(BLUE, "hand", None), (RED, "hand", None)]
    assert t.known(by=0, of=0) == sorted([(card, "deck", None) for card in (RED, PLAIN, CX)], key=str)


def test_a_searched_stock_is_shuffled_out_of_knowledge(game):
    t = cast(game, RUMMAGE, stock=[RED, CX, BLUE])
    t.pick(CX)
    assert (t.you.hand, sorted(t.you.stock)) == ([CX], [BLUE, RED])
    assert [entry for entry in t.known(by=0, of=0) if entry[1] == "stock"] == t.known(by=1, of=0) == []


def test_cards_looked_at_keep_their_order(game):
    t = cast(game, SCRY, top=[RED, BLUE])
    t.take(2)
    assert (t.asks, t.you.deck[:2]) == ("main", [RED, BLUE])
    assert {(RED, "deck", 1), (BLUE, "deck", 2)} <= set(t.known(by=0, of=0))


def test_a_peek_shows_only_you(game):
    t = cast(game, SPY, deck=[PLAIN, PLAIN, CX], opponent=side(hand=[RED]))
    assert (t.known(by=0, of=1), t.known(by=1, of=0)) == ([(RED, "hand", None)], [])
    assert (CX, "deck", 3) in t.known(by=0, of=0)


def test_cards_go_into_the_deck(game):
    t = cast(game, RECYCLE, deck=[PLAIN], waiting_room=[RED, BLUE])
    assert (sorted(t.you.deck), t.you.waiting_room) == ([PLAIN, BLUE, RED], [RECYCLE])


def test_the_same_number(game):
    t = cast(game, RESTOCK, opponent=side(stock=[RED, RED], top=[BLUE, CX]))
    assert (t.opponent.waiting_room, sorted(t.opponent.stock)) == ([RED, RED], [CX, BLUE])


SWAP = spell(
    "Swap",
    "Choose the bottom card of your clock and 1 character in your waiting room, and exchange them.",
    p.Bind,
    p.Exchange,
)
RELIEF = note(
    character(
        "Relief", "【ACT】 [(1)] Choose this card and 1 of your characters, and exchange them as 【STAND】."
    ),
    p.Exchange,
)
SHOVE = spell(
    "Shove",
    "Choose 1 of your opponent's characters, and put it on an open position of their back stage.",
    p.Reposition,
    p.SlotsAmong,
)
SEEKER = note(
    character(
        "Seeker",
        "【ACT】 [(1)] Move this card to an open position of your center stage with a character facing it.",
    ),
    p.SlotsFacing,
)
SUMMON = spell(
    "Old Summon",
    "Choose 1 character in your waiting room, and put it on any position of your back stage as 【REST】.",
    p.ToStage,
)
BURY = spell(
    "Old Bury", "Choose 1 card in your waiting room, and put it face down into your memory.", p.ToFaceDown
)
UNEARTH = spell("Unearth", "Choose 1 face down card in your level, and put it face up.", p.Face)
TUCK = note(
    character(
        "Tucker", "【ACT】 [(1)] Put the top card of your deck face up underneath this card as a marker."
    ),
    p.ToMarker,
)


def test_an_exchange_keeps_the_place_in_the_clock(game):
    t = cast(game, SWAP, clock=[RED, PLAIN], waiting_room=[BLUE])
    assert (t.you.clock, t.you.waiting_room) == ([BLUE, PLAIN], [RED, SWAP])


def test_an_exchange_as_stand(game):
    t = game("main", stage={0: lying(RELIEF, "rest"), 4: lying(RED, "rest")}, stock=1)
    t.use(0)
    assert (t.you.stage, t.you.state(0), t.you.state(4)) == ({0: RED, 4: RELIEF}, "stand", "stand")


UNDERSTUDY = character(
    "Understudy",
    "【ACT】 [(1)] Choose this card and 1 marker underneath this card, and exchange them. If you do, at "
    "the end of the turn, exchange those characters.",
)


def test_a_character_changes_places_with_its_marker_and_back(game):
    t = game("main", stage=[lying(UNDERSTUDY, markers=[RED])], stock=1)
    t.use(0)
    assert (t.you.stage, t.you.at(0)["markers"]) == ({0: RED}, [UNDERSTUDY])
    t.skip_to("clock", turn=4)
    assert (t.you.stage, t.you.at(0)["markers"]) == ({0: UNDERSTUDY}, [RED])


def test_moves_on_the_stage(game):
    t = cast(game, SHOVE, opponent=side(stage={0: RED, 3: BLUE}))
    t.pick(RED)
    assert t.opponent.stage == {3: BLUE, 4: RED}
    t = game("main", stage=[SEEKER], stock=1, opponent=side(stage=[RED]))
    t.use(0)
    assert t.you.stage == {2: SEEKER}


def test_onto_the_stage(game):
    t = cast(game, SUMMON, waiting_room=[RED])
    assert t.slots == {3, 4}
    t.place(4)
    assert (t.you.stage, t.you.state(4)) == ({4: RED}, "rest")


def test_faces(game):
    t = cast(game, BURY, waiting_room=[RED])
    assert t.you.memory == [{"card": RED, "face_down": True}]
    t = cast(game, UNEARTH, hand=[LEVEL_1], level=[{"card": LEVEL_2, "face_down": True}])
    assert (t.you.level, t.playable) == ([LEVEL_2], {LEVEL_1})


def test_a_marker(game):
    t = game("main", stage=[TUCK], stock=1, top=[RED])
    t.use(0)
    assert t.you.at(0)["markers"] == [{"card": RED, "face_down": False}]


TRIP = spell(
    "Old Trip", "【REST】 1 of your 【STAND】 characters. If you do, draw 1 card.", p.SetState, p.If, p.Done
)
VOLLEY = spell("Volley", "Deal 1 damage to your opponent 2 times.", p.Damage, p.Repeat)
FOLLOW_UP = spell(
    "Follow Up",
    "Deal 2 damage to your opponent. If this damage is canceled, deal 1 damage to your opponent.",
    p.Canceled,
)
ECHO = spell("Echo", "Deal 2 damage to your opponent. When this damage is canceled, draw 1 card.", p.Delay)
BORROW = spell(
    "Borrow",
    "Draw 1 card, and at the end of the turn, put the top card of your deck into your clock.",
    p.Delay,
)
DOOR = spell("Door", "Perform the 【COMEBACK】 effect.", p.Perform)
OFFER = spell("Offer", "Your opponent may draw 1 card. If they do not, draw 2 cards.", p.May)
FORK = spell(
    "Old Fork",
    'Choose 1 of the following effects, and perform it. "Draw 1 card." "[(1)] You may pay the cost. If '
    'you do, draw 3 cards."',
    p.Modal,
    p.Pay,
    p.TakeCost,
)
PURGE = spell(
    "Purge",
    'All players perform the following action. "Choose 1 card in your hand, and put it into your clock."',
    p.InTurn,
)
GUESS = spell(
    "Guess",
    "Your opponent declares 1 or 2. Draw X cards. X is equal to the number your opponent declared +1.",
    p.Note,
    p.Noted,
)
CHURN = spell(
    "Churn",
    "Draw X cards, and deal X damage to your opponent. X is equal to the number of cards in your hand.",
    p.Noted,
)
OR_ELSE = spell(
    "Or Else",
    "Reveal the top card of your deck. If that card is a climax, draw 1 card. Otherwise, deal 1 damage to "
    "your opponent.",
    p.If,
)


def test_if_you_do(game):
    t = cast(game, TRIP, stage=[RED])
    assert (t.you.state(0), t.you.hand) == ("rest", [PLAIN])
    assert cast(game, TRIP, stage=[lying(RED, "rest")]).you.hand == []


def test_otherwise(game):
    t = cast(game, OR_ELSE, top=[CX])
    assert (t.you.hand, t.opponent.damage) == ([CX], [])
    t = cast(game, OR_ELSE)
    assert (t.you.hand, t.opponent.damage) == ([], [1])


def test_damage_and_its_cancel(game):
    cancels = side(top=[CX])
    assert cast(game, VOLLEY, opponent=cancels).opponent.damage == [("canceled", 1), 1]
    assert cast(game, FOLLOW_UP, opponent=cancels).opponent.damage == [("canceled", 2), 1]
    assert cast(game, FOLLOW_UP).opponent.damage == [2]
    assert (cast(game, ECHO, opponent=cancels).you.hand, cast(game, ECHO).you.hand) == ([PLAIN], [])


GAMBLE = spell("Gamble", "Deal either 1 or 3 damage to your opponent.", p.Modal)


def test_damage_of_your_choice(game):
    t = cast(game, GAMBLE)
    t.choose("Deal 3")
    assert t.opponent.damage == [3]


def test_a_delayed_effect(game):
    t = cast(game, BORROW, top=[RED, BLUE])
    assert t.you.clock == []
    t.skip_to("clock", turn=4)
    assert t.you.clock == [BLUE]


def test_an_icon_is_performed(game):
    t = cast(game, DOOR, waiting_room=[RED])
    t.pick(RED)
    assert t.you.hand == [RED]


def test_the_opponent_may(game):
    t = cast(game, OFFER)
    assert t.actor == 1
    t.accept()
    assert (t.you.hand, t.opponent.hand) == ([], [PLAIN])
    t = cast(game, OFFER)
    t.decline()
    assert (t.you.hand, t.opponent.hand) == ([PLAIN] * 2, [])


def test_a_mode_with_its_own_cost(game):
    t = cast(game, FORK, stock=1)
    t.choose("draw 3")
    t.pay()
    assert t.you.count("hand", "stock") == (3, 0)


def test_both_players_act_with_the_turn_player_first(game):
    t = cast(game, PURGE, hand=[RED, BLUE], opponent=side(hand=[RED, BLUE]))
    t.pick(RED)
    assert t.actor == 1
    t.pick(BLUE)
    assert (t.you.clock, t.opponent.clock) == ([RED], [BLUE])


def test_a_number_is_kept(game):
    t = cast(game, GUESS)
    assert t.actor == 1
    t.choose("Declare 2")
    assert len(t.you.hand) == 3
    t = cast(game, CHURN, hand=[RED, RED])
    assert (len(t.you.hand), t.opponent.damage) == (4, [2])


def user(label, cost, *kinds, then="Draw 1 card."):
    return note(character(label, f"【ACT】 [{cost}] {then}"), p.Act, *kinds)


GLUTTON = user(
    "Glutton",
    "Put 1 character from your hand into your waiting room",
    p.MoveCost,
    then="Deal X damage to your opponent. X is equal to the level of the card put into your waiting room "
    "by this ability's cost.",
)
PAIR = user("Pair", "【REST】 this card and 1 of your other characters", p.RestCost)
BOASTER = user("Boaster", "(1) Reveal 1 climax in your hand", p.RevealCost)
BANKER = user("Banker", "Reveal 1 climax in your hand and put it into your stock", p.MoveCost)
SHY = user("Shy", "Put 1 face up card in your level face down", p.FaceDownCost)
MIXER = user(
    "Mixer", "Return 1 character from your waiting room to your deck & Shuffle your deck", p.ShuffleCost
)


def use(game, card, **position):
    t = game("main", **{"stage": [card]} | position)
    t.use(0)
    return t


def test_a_cost_is_read_afterwards(game):
    assert use(game, GLUTTON, hand=[LEVEL_2]).opponent.damage == [2]


def test_costs_that_rest(game):
    assert not game("main", stage=[PAIR]).can("main_activate_ability")
    t = use(game, PAIR, stage=[PAIR, RED])
    assert (t.you.state(0), t.you.state(1), t.you.hand) == ("rest", "rest", [PLAIN])


def test_costs_that_reveal(game):
    assert use(game, BOASTER, hand=[CX], stock=1).known(by=1, of=0) == [(CX, "hand", None)]
    assert use(game, BANKER, hand=[CX]).known(by=1, of=0) == [(CX, "stock", 1)]


def test_a_cost_that_turns_a_card_over_is_paid_once(game):
    t = use(game, SHY, level=[RED])
    assert (t.you.level, t.can("main_activate_ability")) == ([{"card": RED, "face_down": True}], False)


def test_a_cost_that_shuffles(game):
    t = use(game, MIXER, waiting_room=[RED])
    assert (len(t.events("shuffles")), t.you.waiting_room, RED in t.you.deck + t.you.hand) == (1, [], True)


STAND_IN = note(
    character(
        "Stand In",
        "【AUTO】 [Put this card into your waiting room] When this card is frontal attacked, you may pay "
        "the cost. If you do, choose 1 character in your hand, and put it on this card's stage position "
        "as the defending character.",
    ),
    p.Defend,
    p.SlotOf,
)


def test_a_new_defender_fights(game):
    t = game("attack", stage=[PLAIN], opponent=facing(STAND_IN, hand=[LEVEL_2]))
    t.attack(0, "frontal")
    t.pay()
    assert (t.opponent.stage, t.you.state(0)) == ({2: LEVEL_2}, "reverse")
