"""What each seat knows of hidden cards: (card, zone, depth from the top or None)."""

import functools

import pytest
from table import BLUE, CX, LEVEL_1, PLAIN, RED, event, facing, lying, side

BACKUP, MARKER_TAKER = "WSV/B01-007", "WSV/B01-036"
FETCH = event("Fetch", "Choose 1 character in your waiting room, and return it to your hand.")
PEEK = event(
    "Peek", "Look at 2 cards from the top of your deck, and put them on the top of your deck in any order."
)
SHOW = event("Show", "Reveal the top card of your deck.")
SINK = event("Sink", "Choose 1 character in your waiting room, and put it at the bottom of your deck.")
MIX = event("Mix", "Shuffle your deck.")
DRAW = event("Draw", "Draw 1 card.")
SAVE = event("Save", "Choose 1 card in your hand, and put it into your stock.")
BANK = event("Bank", "Put the top card of your deck into your stock.")
SEEK = "Search your deck for up to 1 character, {}put it into your hand, and shuffle your deck."
OPEN_SEARCH = event("Open Search", SEEK.format("reveal it to your opponent, "))
SECRET_SEARCH = event("Secret Search", SEEK.format(""))
PICK_ONE = event(
    "Pick One",
    "Look at 2 cards from the top of your deck, choose 1 card from among them, put it into your hand, and "
    "put the rest into your waiting room.",
)


@pytest.fixture
def game(game):
    return functools.partial(game, visibility="public")


def test_at_first_a_seat_sees_its_hand_and_no_other_hidden_card(game):
    piles = {"hand": [RED], "stock": [BLUE], "deck": [CX], "stage": [lying(PLAIN, markers=[RED])]}
    t = game("main", opponent=side(**piles), **piles)
    assert (t.you.hand, t.you.stock, t.you.deck, t.you.at(0)["markers"]) == ([RED], [None], [None], [None])
    assert (t.opponent.hand, t.opponent.stock, t.opponent.deck) == ([None], [None], [None])
    assert [t.known(by=by, of=of) for by in (0, 1) for of in (0, 1)] == [[]] * 4


def fetched(game, hand, **piles):
    t = game("main", hand=[FETCH, *hand], waiting_room=[RED], **piles)
    t.play(FETCH)
    return t


def test_a_card_seen_going_to_hand_is_known_until_a_copy_is_played(game):
    t = fetched(game, [RED, BLUE])
    assert t.known(by=1, of=0) == [(RED, "hand", None)]
    t.play(BLUE, 0)
    assert t.known(by=1, of=0) == [(RED, "hand", None)]
    t.play(RED, 1)
    assert (t.you.hand, t.known(by=1, of=0)) == ([RED], [])


@pytest.mark.parametrize("saved", [RED, BLUE])
def test_a_hand_is_forgotten_when_a_card_leaves_it_unseen(game, saved):
    t = fetched(game, [SAVE, BLUE])
    t.play(SAVE)
    t.pick(saved)
    assert (t.known(by=1, of=0), t.known(by=0, of=0)) == ([], [(saved, "stock", 1)])


def test_both_seats_know_trigger_cards_in_stock(game):
    t = game("attack", stage=[PLAIN] * 2, top=[CX, RED], stock=[BLUE])
    t.attack(0)
    t.attack(1)
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == [(CX, "stock", 2), (RED, "stock", 1)]


def test_nobody_knows_a_card_stocked_from_the_deck(game):
    t = game("main", hand=[BANK], top=[RED])
    t.play(BANK)
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == []


def test_nobody_knows_a_marker_from_the_deck(game):
    t = game("attack", stage=[MARKER_TAKER], top=[RED, BLUE], opponent=facing(PLAIN))
    t.attack(0, "frontal")
    t.accept()
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == [(RED, "stock", 1)]


def test_only_the_one_who_looks_knows_the_top_cards(game):
    t = game("main", hand=[PEEK, BANK], top=[RED, BLUE])
    t.play(PEEK)
    t.pick(RED)
    assert (t.known(by=0, of=0), t.known(by=1, of=0)) == ([(BLUE, "deck", 1), (RED, "deck", 2)], [])
    t.play(BANK)
    assert (t.known(by=0, of=0), t.known(by=1, of=0)) == ([(BLUE, "stock", 1), (RED, "deck", 1)], [])


def test_a_revealed_card_is_followed_into_the_hand(game):
    t = game("main", hand=[SHOW, DRAW], top=[RED])
    t.play(SHOW)
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == [(RED, "deck", 1)]
    t.play(DRAW)
    assert t.known(by=1, of=0) == [(RED, "hand", None)]


def test_the_opponent_loses_the_place_of_a_revealed_card_that_is_reordered(game):
    t = game("main", hand=[SHOW, PEEK], top=[RED, BLUE])
    t.play(SHOW)
    t.play(PEEK)
    t.pick(BLUE)
    assert t.known(by=1, of=0) == [(RED, "deck", None)]


def test_a_card_put_under_the_deck_is_known_there(game):
    t = game("main", hand=[SINK], deck=9, waiting_room=[RED])
    t.play(SINK)
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == [(RED, "deck", 10)]


def test_a_shuffle_loses_the_place_and_an_unseen_draw_the_card(game):
    t = game("main", hand=[SHOW, MIX, DRAW], top=[RED])
    t.play(SHOW)
    t.play(MIX)
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == [(RED, "deck", None)]
    t.play(DRAW)
    assert t.known(by=1, of=0) == []
    assert t.known(by=0, of=0) == ([] if t.you.hand == [RED] else [(RED, "deck", None)])


def test_a_refresh_shows_what_the_deck_holds_but_not_its_order(game):
    discarded = [PLAIN, CX, BLUE, RED, RED]
    t = game("draw", deck=[LEVEL_1], waiting_room=discarded)
    discarded.remove(t.you.clock[0])
    assert t.known(by=0, of=0) == t.known(by=1, of=0) == [(card, "deck", None) for card in discarded]


def test_an_unseen_draw_casts_doubt_on_one_copy_of_each_card(game):
    t = game("draw", deck=[DRAW], waiting_room=[*[BLUE] * 4, *[RED] * 4])
    t.skip_to("main")
    t.play(DRAW)
    left = {card: 4 - t.you.clock.count(card) - 1 for card in (BLUE, RED)}
    assert t.known(by=1, of=0) == [(card, "deck", None) for card in left for _ in range(left[card])]


@pytest.mark.parametrize(("search", "shown"), [(OPEN_SEARCH, [(RED, "hand", None)]), (SECRET_SEARCH, [])])
def test_a_search_shows_the_deck_to_the_searcher_alone(game, search, shown):
    t = game("main", hand=[search], deck=[RED, CX, BLUE], stock=[LEVEL_1])
    t.play(search)
    t.pick(RED)
    assert t.known(by=0, of=0) == [(CX, "deck", None), (BLUE, "deck", None)]
    assert t.known(by=1, of=0) == shown


def test_a_card_taken_from_among_those_looked_at_stays_secret(game):
    t = game("main", hand=[PICK_ONE], top=[RED, BLUE])
    t.play(PICK_ONE)
    t.pick(BLUE)
    assert (t.you.hand, t.known(by=1, of=0)) == ([BLUE], [])


def test_the_counter_step_is_asked_whether_or_not_a_counter_is_held(game):
    for card in BACKUP, RED:
        t = game("attack", stage=[PLAIN], opponent=facing(PLAIN, hand=[card], level=1), patient=True)
        t.attack(0, "frontal")
        assert (t.asks, t.actor, t.known(by=0, of=1)) == ("counter", 1, [])
