from collections import Counter

import pytest

from weiss_client._shared.errors import DeckError
from weiss_server.cards import BUILTIN_DECKS, Library, resolve_deck
from weiss_server.cards import program as p
from weiss_server.cards.program.tree import walk

LIBRARY = Library.builtin()
AGGRO = resolve_deck(LIBRARY, "aggro", "aggro")
COUNTS = dict(Counter(card.number for card in AGGRO))


def test_the_built_in_decks_use_every_card_and_icon_and_the_common_keywords():
    cards = {card for name in BUILTIN_DECKS for card in resolve_deck(LIBRARY, name, name)}
    parts = list(walk(tuple(map(LIBRARY.program, cards))))
    assert cards == set(LIBRARY.cards)
    assert {icon for card in cards for icon in card.triggers} == set(p.ICONS)
    assert {word for part in parts if isinstance(part, p.Ability) for word in part.keywords} == set(
        p.KEYWORDS
    ) - {"fusion", "sunder"}
    assert {p.Event, p.ToMarker, p.AddAbility, p.Delay} <= set(map(type, parts))
    assert any(LIBRARY.program(card).counter for card in cards)


def test_built_in_ids_follow_their_numbers():
    assert [(card.id, card.number) for card in LIBRARY.cards] == [
        (n, f"WSV/B01-{n:03}") for n in range(1, 61)
    ]


@pytest.mark.parametrize("deck", [COUNTS, [card.number for card in reversed(AGGRO)]])
def test_a_dict_or_a_list_gives_the_same_deck(deck):
    assert resolve_deck(LIBRARY, deck, "deck") == AGGRO


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("ab/w01-e001", "Ab/W01-E001"),
        ("Ab/W01-E001SSP", "Ab/W01-E001"),
        ("Ab/W01-E001OFR＋", "Ab/W01-E001"),
        ("ab/w01-e001xyz", "Ab/W01-E001"),
        ("Ab/W01-E001sp", "Ab/W01-E001"),
        ("Ab/W01-E001SP", "Ab/W01-E001"),
        ("Ab/EN-W01-E001", "Ab/W01-E001"),
        ("AB/ENW01-E001R", "Ab/W01-E001"),
        ("Ａb／W01–E001", "Ab/W01-E001"),
        ("Ab/W01-E002SP", "Ab/W01-E002SP"),
        ("AB/W01-E002B", "Ab/W01-E002b"),
        ("Ab/W01-E002bSP", "Ab/W01-E002b"),
        ("Ab/W01-E002BDR", "Ab/W01-E002"),
        ("Ab/W01-E002c", None),
        ("Ab/W01-E0011", None),
        ("Ab/W01-001", None),
    ],
)
def test_spellings_of_a_number(add_cards, entry, written, meant):
    library, _ = add_cards(*(entry(f"Ab/W01-E{tail}") for tail in ("001", "002", "002SP", "002b")))
    assert getattr(library.numbers.get(written), "number", None) == meant


def test_a_japanese_number_needs_something_to_vouch_for_it(add_cards, entry):
    library, _ = add_cards(entry("A/W1-E01", name="Barn Owl, Hunter"))
    rest = "\n".join(card.number for card in AGGRO[1:])
    cards = "".join(f'<card number="1" name="{number}"/>' for number in ["A/W1-01", *rest.split()])
    for deck in (
        f"1 Barn owl Hunter (A/W1-01)\n{rest}",
        f'<cockatrice_deck><zone name="main">{cards}</zone></cockatrice_deck>',
    ):
        assert resolve_deck(library, deck.encode(), "deck")[-1].number == "A/W1-E01"
    with pytest.raises(DeckError, match=r"line 1: .*Japanese number; did you mean A/W1-E01 \(Barn Owl"):
        resolve_deck(library, f"1 Tawny Owl (A/W1-01)\n{rest}".encode(), "deck")


def with_one(library, line):
    """The card that the line adds to 49 built-in ones."""
    deck = "\n".join([line, *(card.number for card in AGGRO[1:])])
    return resolve_deck(library, deck.encode(), "deck")[-1].number


def test_a_japanese_number_is_read_only_where_the_editions_number_alike(add_cards, entry):
    library, _ = add_cards(*(entry(f"A/S20-{tail}") for tail in ("E001", "TE01", "E044", "PE01")))
    assert with_one(library, "A/S20-001SP") == with_one(library, "a_s20_001.png") == "A/S20-E001"
    assert with_one(library, "A/S20-T01") == "A/S20-TE01"
    for written, meant in {"A/S20-044": "A/S20-E044", "A/S20-P01": "A/S20-PE01"}.items():
        with pytest.raises(DeckError, match=f"line 1: unknown card {written} .*did you mean {meant}"):
            with_one(library, written)


def test_a_name_alone_must_mean_one_card(add_cards, entry):
    library, _ = add_cards(
        entry("A/1-1", "【ACT】 [(1)] Draw 1 card.", name='"Night" Owl'),
        entry("A/1-2", "【ACT】 [(1)] Draw a card.", name='"Night" Owl'),
        entry("A/1-3", "【ACT】 [(1)] Draw 1 card.", name="Twin"),
        entry("A/1-4", "【ACT】 [(1)] Draw 2 cards.", name="Twin"),
        entry("A/1-5", name="Hoot!"),
        entry("A/1-6", name="Hoot?", level=1),
        entry("A/1-7", name="Nest 1"),
        entry("A/1-8", name="1 Nest"),
    )
    assert with_one(library, "“night” owl ×1") == "A/1-1"
    assert with_one(library, "1 Hoot?") == "A/1-6"
    assert with_one(library, "Nest 1 x1") == "A/1-7"
    refused = {
        "1 Twin": r"'Twin' could be A/1-3 \(red level 0 character\), A/1-4 .*; give its number",
        "1 Hoot": r"'Hoot' could be A/1-5 .*, A/1-6 \(red level 1 character\)",
        "1 Nest 1": "'1 Nest 1' could be 1 of 'Nest 1' or 1 of '1 Nest'",
        "Hoot!": "'Hoot!' has no count",
        "Hooot x1": "no card has that name",
    }
    for line, message in refused.items():
        with pytest.raises(DeckError, match=f"line 1: .*{message}"):
            with_one(library, line)


def test_real_cards_without_a_library_get_one_message():
    deck = {f"ABC/S01-E{number:03}": 2 for number in range(25)}
    with pytest.raises(DeckError, match=r"^deck: unknown card ABC/S01-E000, and 24 more .*cards import"):
        resolve_deck(LIBRARY, deck, "deck")


@pytest.mark.parametrize("deck", BUILTIN_DECKS)
def test_a_right_deck_needs_no_search_for_near_numbers(deck, monkeypatch):
    """One search takes as long as reading five decks, and a pool may have thousands."""
    library = Library.builtin()
    monkeypatch.setattr(library.numbers, "near", pytest.fail)
    assert len(resolve_deck(library, deck, deck)) == 50


def test_every_problem_is_listed_with_its_line(add_cards, entry):
    library, _ = add_cards(
        entry("A/1-1", name="Twin"),
        entry("A/1-2", name="Twin"),
        entry("A/1-3", "【CONT】 Hum.", name="Hummer"),
    )
    deck = b"3 A/1-1\n2 A/1-2\n1 A/1-3\n1 WSV/B01-0O1\n4 WSV/B01-013\n4 WSV/B01-014\n4 WSV/B01-015"
    with pytest.raises(DeckError) as caught:
        resolve_deck(library, deck, "mine.txt")
    heading, copies, unsupported, unknown, climaxes, size = map(str.strip, str(caught.value).splitlines())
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
        (b"4 2 WSV/B01-001", "line 1: the count could be 2 or 4"),
        (b"4,WSV/B01-001\n,WSV/B01-002", "line 2: no count is given"),
        (b"Climaxes\nBarn Owl", "line 2: found no card number in 'Barn Owl'"),
        (b"999999999 WSV/B01-001", "999,999,999 cards"),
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
