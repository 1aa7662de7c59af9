from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from weiss_client.errors import DeckError
from weiss_server.cards import BUILTIN_DECKS, Library, resolve_deck
from weiss_server.cards import program as p
from weiss_server.cards.program.tree import walk

LIBRARY = Library.builtin()
AGGRO = resolve_deck(LIBRARY, "aggro", "aggro")
COUNTS = dict(Counter(card.number for card in AGGRO))


def listed(form, end="\n"):
    return end.join(form.format(count=count, number=number) for number, count in COUNTS.items())


def test_the_built_in_decks_use_every_card_icon_and_keyword():
    cards = {card for name in BUILTIN_DECKS for card in resolve_deck(LIBRARY, name, name)}
    parts = list(walk(tuple(map(LIBRARY.program, cards))))
    assert cards == set(LIBRARY.cards)
    assert {icon for card in cards for icon in card.triggers} == set(p.ICONS)
    assert {word for part in parts if isinstance(part, p.Ability) for word in part.keywords} == set(
        p.KEYWORDS
    )
    assert {p.Event, p.ToMarker, p.AddAbility, p.Delay} <= set(map(type, parts))
    assert any(LIBRARY.program(card).counter for card in cards)


def test_built_in_ids_follow_their_numbers():
    assert [(card.id, card.number) for card in LIBRARY.cards] == [
        (n, f"WSV/B01-{n:03}") for n in range(1, 61)
    ]


@pytest.mark.parametrize(
    "deck",
    [
        COUNTS,
        [card.number for card in reversed(AGGRO)],
        "\n".join(card.number for card in AGGRO).encode(),
        listed("{count}x {number}", "\r\n").encode("utf-8-sig"),
        listed("{count} x {number}", "\r").lower().encode("utf-16"),
        listed("{number}\t{count}  # café").encode("cp1252"),
        ("Code,Quantity\n\n" + listed('"{number}",{count},,')).encode(),
        listed("{count}　{number}").replace("4　", "４　").encode(),
        listed("{number} x{count}").encode("utf-16-le"),
    ],
)
def test_every_form_gives_the_same_deck(deck):
    assert resolve_deck(LIBRARY, deck, "deck") == AGGRO


def test_every_problem_is_listed_with_its_line(add_cards, entry):
    library, _ = add_cards(
        entry("A/1-1", name="Twin"),
        entry("A/1-2", name="Twin"),
        entry("A/1-3", "【CONT】 Hum.", name="Hummer"),
    )
    deck = b"3 A/1-1\n2 A/1-2\n1 A/1-3\n1 WSV/B01-0O1\n4 WSV/B01-013\n4 WSV/B01-014\n4 WSV/B01-015"
    with pytest.raises(DeckError) as caught:
        resolve_deck(library, deck, "mine.txt")
    heading, unsupported, unknown, copies, climaxes, size = map(str.strip, str(caught.value).splitlines())
    assert heading == "mine.txt: 5 problems"
    assert unsupported.startswith("line 3: A/1-3 (Hummer) is unsupported") and unsupported.endswith("Hum.")
    assert unknown.startswith("line 4: unknown card WSV/B01-0O1 (did you mean") and "B01-0" in unknown[45:]
    assert copies.startswith('line 2: 5 copies of "Twin" (A/1-1, A/1-2)')
    assert climaxes.startswith("it has 12 climaxes")
    assert size == "it has 19 cards, not 50"


@pytest.mark.parametrize(
    ("deck", "message"),
    [
        ("agro", "not a built-in deck"),
        (b"", "0 cards"),
        (b"4 4 WSV/B01-001", "line 1: expected a count and a card number"),
        (b"4,WSV/B01-001\n,WSV/B01-002", "line 2: no count is given"),
        (b"Climaxes", "line 1: expected a count and a card number"),
        (b"999999999 WSV/B01-001", "999999999 cards"),
        (b" " * (2 << 20), "1 MB"),
        ({"WSV/B01-001": 10**30}, "whole number"),
        ({"WSV/B01-001": -1}, "whole number"),
        ({"WSV/B01-001": True}, "whole number"),
        ([1], "must be a string"),
        (["nope"] * 5000, "5,000 cards"),
        (None, "NoneType"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_decks(deck, message):
    with pytest.raises(DeckError, match=f"(?s)^seat 0: .*{message}"):
        resolve_deck(LIBRARY, deck, "seat 0")


@settings(deadline=None)
@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_junk_gets_a_printable_error(data):
    with pytest.raises(DeckError) as caught:
        resolve_deck(LIBRARY, data, "deck")
    assert str(caught.value).replace("\n", "").isprintable()
