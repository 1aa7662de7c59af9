"""The corrected cards against two other readings of them, which the test data holds."""

import json
import re
from collections import Counter, defaultdict

import pytest
from msgspec.structs import replace

from weiss_server.cards import program as p
from weiss_server.cards.card_numbers import numbered_alike
from weiss_server.cards.compiler import read_text
from weiss_server.cards.corrections import NO_CORRECTIONS, Corrections, release_corrections
from weiss_server.cards.faults import PRINTED
from weiss_server.cards.mending import Mender
from weiss_server.cards.program.tree import rewrite, walk


@pytest.fixture(scope="module")
def sources(test_data):
    """The official English text and the Japanese cards, each by number."""

    def read(name):
        lines = test_data(f"cards/other-sources/{name}").read_text(encoding="utf-8").split("\n")
        return {card["number"]: card for card in map(json.loads, filter(None, lines))}

    official, spellings = read("weiss-sim.jsonl"), release_corrections().traits
    # Its traits were named after the database's, misspellings and all.
    for card in official.values():
        card["traits"] = [
            t for trait in card["traits"] for t in spellings.get(str(trait).casefold(), [trait])
        ]
    return official, read("japanese.jsonl")


def outvoted(cards, official, japanese):
    """Each card and fact on which the two sources agree against it."""
    cards = [card for card in cards if card.number in official and card.number in japanese]
    # A Japanese trait means the English ones that go with it on most cards of the title.
    votes = defaultdict(Counter)
    for card in cards:
        for trait in japanese[card.number]["traits"]:
            votes[card.title, trait].update([*official[card.number]["traits"], "all cards"])
    for card in cards:
        first, second = official[card.number], japanese[card.number]
        for fact in ("kind", "color", *PRINTED[card.kind]):
            if first[fact] == second[fact] != getattr(card, fact):
                yield card, fact
        if sorted(first["triggers"]) == sorted(second["triggers"]) != sorted(card.triggers):
            yield card, "triggers"
        # The official text has null for a trait whose name is unknown.
        if None not in first["traits"] and len(first["traits"]) == len(second["traits"]):
            tallies = [votes[card.title, trait] for trait in second["traits"]]
            agree = all(
                any(2 * tally[trait] > tally["all cards"] for tally in tallies) for trait in first["traits"]
            )
            if agree and set(first["traits"]) != set(card.traits):
                yield card, "traits"


def test_no_exact_card_has_a_fact_that_both_sources_deny(real_cards, sources):
    assert len(list(outvoted(real_cards.contents.cards, *sources))) > 100
    denied = outvoted(real_cards.imported, *sources)
    assert [(card.number, fact) for card, fact in denied if not real_cards.unread(card)] == []


def test_a_number_that_both_editions_share_is_the_same_card_in_both(real_cards, sources):
    shared = list(filter(numbered_alike, real_cards.imported))
    assert len(shared) > 14_000
    for card in shared:
        japanese = sources[1][card.number]
        facts = ("kind", "color", *PRINTED[card.kind])
        assert [japanese[fact] for fact in facts] == [getattr(card, fact) for fact in facts], card.number


def test_each_correction_of_the_release_has_its_card_and_its_work(real_cards):
    held = {card.number: card for card in real_cards.contents.cards}
    for number, correction in release_corrections().cards.items():
        card = held[number]
        assert all(getattr(card, fact) == was for fact, was in correction.was.stated().items()), number
        # Without `was`, a user's own value in a version 1 library would be overwritten.
        if not correction.kind and correction.soul != 0:
            assert correction.stated().keys() <= correction.was.stated().keys(), number
        assert Mender(Corrections(cards={number: correction}), NO_CORRECTIONS).mend(card).idle == [], number
        assert real_cards.find(number) != card, number


def meaning(card):
    """The abilities without their wording, or None if any is unread."""
    program, unread = read_text(card)
    bare = lambda part: replace(part, text="") if isinstance(part, p.Ability | p.Mode) else part  # noqa: E731
    return None if unread else set(rewrite(program.abilities, bare))


def test_text_that_the_official_text_changes_is_settled(real_cards, sources, test_data):
    listed = test_data("cards/other-sources/text-that-differs.txt").read_text().split()
    reworded = [
        card.number
        for card, held in zip(real_cards.imported, real_cards.contents.cards, strict=True)
        if card.text != held.text and card.number in sources[0]
    ]
    differing = set()
    for card in map(real_cards.find, {*listed, *reworded}):
        text = sources[0][card.number]["text"]
        for icon in p.ICONS:
            text = re.sub(rf"\[(ICON:)?{icon.upper()}\]", f"【{icon.upper()}】", text)
        if not card.fault and (official := meaning(replace(card, text=text))) and meaning(card) != official:
            differing.add(card.number)
    assert differing == {
        # The Japanese card sides with the library.
        *("BD/W95-E063", "JJ/S66-E054", "JJ/SE41-E06", "KC/S42-E075", "MR/W59-E082", "P5/S45-E069"),
        *("BTR/W107-E015", "BTR/W107-E023", "DAL/W99-E029", "DAL/W99-E036", "DAL/W99-E037", "DAL/W99-E039"),
        *(f"SPY/S106-E{number:03}" for number in (3, 34, 35, 36, 59, 79, 80, 82)),
        # The official text is cut short, or has an icon for a star.
        *("AOT/S35-E019", "AOT/S35-E107", "FS/S36-E101", "P4/S01-043", "PJS/S91-E010", "PJS/S91-E021"),
        "AOT/S35-TE17",
        # The official text spells a name or trait otherwise than the cards that have it.
        *("APO/S53-E011", "APO/S53-E076", "APO/S53-TE14", "AW/S18-E015", "BD/W47-E023", "FS/S34-E018"),
        *("FS/S36-E043", "GBS/S63-E088", "GGO/S59-E018", "SAO/S47-E088", "AOT/S35-TE01"),
    }


def test_known_wrong_cards_are_right(real_cards):
    def program(number):
        return real_cards.program(real_cards.find(number))

    assert (program("5HY/WE43-E33").level, program("5HY/WE43-E33").cost) == (2, 1)
    assert [program(f"5HY/WE43-E{n}").level for n in (14, 15, 16, 41, 42)] == [1] * 5
    (trigger,) = program("JJ/S66-E040").abilities[1].body.triggers
    assert (trigger.event, trigger.to_zone) == ("leaves", "waiting_room")
    assert [part.icon for part in walk(program("SAO/S51-E003")) if isinstance(part, p.Icons)] == ["soul"]
    assert (program("FS/S34-TE01").triggers, program("FS/S34-TE19").soul) == ((), 2)
    characters = [card for card in real_cards.imported if card.kind == "character"]
    assert sum(card.triggers == ("soul",) for card in characters if card.set == "SHS/W71") == 87 - 61
    assert all("Adolescence" in card.traits for card in characters if card.set == "SBY/W114")
