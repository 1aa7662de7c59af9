"""Where a sentence belongs that follows a loop, a quotation, an "if" or a "you may"."""

import pytest
from table import BLUE, CX, PLAIN, RED, event

from weiss_server.cards import Card
from weiss_server.cards import program as p
from weiss_server.cards.compiler import Unsupported, compile_card
from weiss_server.cards.program.tree import walk

CYCLE = '"Reveal the top card of your deck, and put it at the bottom of your deck."'
SEARCH = "search your deck for up to 1 red card, and put it into your hand"
SHUFFLE = "Shuffle your deck afterwards."
EACH = "For each character in your center stage,"
CYCLES = event("Three Cycles", f"{EACH} perform the following action. {CYCLE} {SHUFFLE}")
PICKY = event(
    "Picky",
    "Reveal the top 3 cards of your deck, if the total number of colors among those cards is 3 or more, "
    "choose up to 1 card from among them, and put it into your hand. Put the rest into your waiting room.",
)
IDLE = event(
    "Idle Look",
    "Look at the top 3 cards of your deck. You may choose 1 card from among them, and put it into your hand. "
    "Put the rest into your waiting room.",
)


def effects_of(text):
    card = Card(256, "TST/T01-001", "Test", "character", "red", 0, 0, 500, 1, (), (), f"【ACT】 [(1)] {text}")
    return compile_card(card).abilities[0].body.effects


@pytest.mark.parametrize("characters", [0, 3])
def test_a_shuffle_after_a_quoted_loop_comes_once(game, characters):
    t = game("main", hand=[CYCLES], stage=[PLAIN] * characters)
    t.play(CYCLES)
    assert len(t.events("shuffles")) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"Perform the following action 2 times. {CYCLE}",
        f'Perform the following action 2 times. "{SEARCH}."',
        f'{EACH} perform the following action. "{SEARCH}."',
        f'Perform the following action X times. "{SEARCH}." X is equal to your level.',
        "Deal 1 damage to your opponent 2 times.",
        f'Perform the following action. "You may {SEARCH}."',
        f'Perform the following 2 effects 1 time each. {CYCLE} "If your level is 2 or higher, {SEARCH}."',
        f'Choose 1 of the following effects, and perform it. {CYCLE} "{SEARCH}."',
    ],
)
def test_a_sentence_after_a_closed_part_is_outside_it(text):
    *earlier, last = effects_of(f"{text} {SHUFFLE}")
    assert last == p.Shuffle("you")
    assert last not in walk(tuple(earlier))


@pytest.mark.parametrize("opening", [EACH, "You may", "If your level is 2 or higher,"])
def test_the_shuffle_of_a_search_goes_with_it(opening):
    assert effects_of(f"{opening} {SEARCH}. {SHUFFLE}") == effects_of(
        f"{opening} {SEARCH}, and shuffle your deck."
    )


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{opening} draw 1 card. {SHUFFLE}"
            for opening in (EACH, "You may", "If your level is 2 or higher,")
        ),
        "Deal 1 damage to your opponent 2 times. If this damage is canceled, draw 1 card.",
        'Perform the following action 2 times. "Choose 1 of your characters." That character gets +1 soul '
        "until end of turn.",
    ],
)
def test_a_sentence_that_could_be_inside_or_outside_is_refused(text):
    with pytest.raises(Unsupported, match=r"may or may not depend|has ended"):
        effects_of(text)


def test_the_rest_goes_though_the_condition_failed(game):
    t = game("main", hand=[PICKY], top=[RED, RED, BLUE])
    t.play(PICKY)
    assert sorted(t.you.waiting_room) == sorted([RED, RED, BLUE, PICKY])


def test_the_rest_leaves_out_what_was_chosen(game):
    t = game("main", hand=[PICKY], top=[RED, CX, BLUE])
    t.play(PICKY)
    t.pick(CX)
    assert (t.you.hand, sorted(t.you.waiting_room)) == ([CX], sorted([RED, BLUE, PICKY]))


def test_the_rest_goes_though_the_choice_was_declined(game):
    t = game("main", hand=[IDLE], top=[RED, RED, BLUE])
    t.play(IDLE)
    t.decline()
    assert sorted(t.you.waiting_room) == sorted([RED, RED, BLUE, IDLE])


def test_the_real_card_shuffles_after_its_loop_and_only_if_paid(real_cards):
    (opening,) = real_cards.program(real_cards.find("P5/S45-E001")).abilities[-1].body.effects
    pay, paid = opening.then
    assert [type(effect) for effect in (pay, *paid.then)] == [p.Pay, p.Repeat, p.Shuffle]
