"""Turning a deck, in any form that users give, into 50 legal and exact cards (5.1.2)."""

import re
from collections import Counter
from typing import NamedTuple

from weiss_client._shared.episodes import DECK_SIZE
from weiss_client._shared.errors import DeckError
from weiss_client._shared.inputs import printable
from weiss_client._shared.protocol import Examined, Excess

from ..builtin import BUILTIN_DECKS, builtin_deck
from ..card import Card
from ..card_numbers import pictured
from ..library import ONLY_BUILTIN, Library
from ..program import DeckLimit, Named
from .formats import Entry, Known, Listing, read_deck_file, read_deck_text
from .identifying import identify

MAX_COPIES = 4
MAX_CLIMAXES = 8
#: More entries than this are not looked up one by one, and more problems are only counted.
MAX_ENTRIES = 100
_MAX_SKIPPED = 20

Deck = str | bytes | list[str] | dict[str, int]


class Resolved(NamedTuple):
    #: In id order, so that how a list is written does not change a seeded game.
    cards: list[Card]
    #: A line for each name, image file or Japanese number that was read as a card.
    conversions: list[str]


def resolve_deck(library: Library, deck: Deck, label: str) -> list[Card]:
    """The cards of a built-in deck's name, a file's content, a list of numbers or a dict of counts."""
    return read_deck(library, deck, label).cards


def read_deck(library: Library, deck: Deck, label: str) -> Resolved:
    """As `resolve_deck`, with what was converted."""
    listing = _listing(library, deck)
    problems = list(listing.problems)
    entries = [entry for entry in listing.entries if entry.copies]
    counted: list[tuple[Card, Entry]] = []
    conversions: dict[str, str] = {}
    if len(entries) <= MAX_ENTRIES:
        counted = _look_up(library, entries, problems, conversions)
        problems += [excess.message for excess in _excesses(library, counted)]
    # The total means nothing while a line is unreadable.
    if not listing.problems or len(entries) > MAX_ENTRIES:
        problems += _wrong_size(listing)
    if not problems:
        cards = [card for card, entry in counted for _ in range(entry.copies)]
        return Resolved(sorted(cards, key=lambda card: card.id), list(conversions.values()))
    problems.sort(key=_position)
    if len(problems) == 1:
        raise DeckError(f"{label}: {problems[0]}")
    shown = problems[:MAX_ENTRIES] + ["and more"] * (len(problems) > MAX_ENTRIES)
    raise DeckError("\n  ".join([f"{label}: {len(problems)} problems", *shown]))


def examine(library: Library, counts: dict[str, int]) -> Examined:
    """For a program that builds decks, which needs each problem apart."""
    counted = [(library.find(number), Entry(number, copies)) for number, copies in counts.items()]
    found = Examined([], _excesses(library, counted))
    for card, _ in counted:
        problem = None
        try:
            library.program(card)
        except DeckError as error:
            problem = str(error)
        found.cards.append((card.number, card.name, card.kind, problem))
    return found


def _position(problem: str) -> tuple[bool, int]:
    """Problems come in the order of their lines, and those of the whole deck last."""
    place = re.match(r"(?:line|entry) ([0-9]+)", problem)
    return (False, int(place[1])) if place else (True, 0)


def _listing(library: Library, deck: object) -> Listing:
    known = Known(library.numbers.__contains__, lambda name: bool(library.names.get(name)))
    if isinstance(deck, str):
        if deck not in BUILTIN_DECKS:
            return Listing.refused(
                f"{printable(deck, 70)!r} is not a built-in deck ({', '.join(BUILTIN_DECKS)})"
            )
        return read_deck_text(builtin_deck(deck).decode(), known)
    if isinstance(deck, bytes):
        return read_deck_file(deck, known)
    if not isinstance(deck, list | dict):
        return Listing.refused(
            f"expected a deck's name, a file, a list or a dict, found {type(deck).__name__}"
        )
    listing = Listing()
    for number, copies in deck.items() if isinstance(deck, dict) else ((number, 1) for number in deck):
        if not isinstance(number, str):
            listing.problems.append(f"a card number must be a string, found {type(number).__name__}")
        elif type(copies) is not int or not 0 <= copies <= DECK_SIZE:
            listing.problems.append(
                f"the count of {printable(number, 70)} must be a whole number up to {DECK_SIZE}"
            )
        else:
            listing.entries.append(Entry(number, copies))
    return listing


def _look_up(
    library: Library, entries: list[Entry], problems: list[str], conversions: dict[str, str]
) -> list[tuple[Card, Entry]]:
    """The entries that are cards. Each problem and conversion is added once, at its first line."""
    if not library.imported:
        strangers = [entry for entry in entries if _is_stranger(library, entry)]
        if len({entry.number for entry in strangers}) > 2:
            first = strangers[0]
            problems.append(
                f"{first.place}unknown card {printable(first.number, 70)}, and {len(strangers) - 1} more "
                f"({ONLY_BUILTIN})"
            )
            entries = [entry for entry in entries if entry not in strangers]
    counted = []
    faults: dict[str, str] = {}
    for entry in entries:
        try:
            card, conversion = identify(library, entry)
            counted.append((card, entry))
            if conversion:
                conversions.setdefault(conversion, f"{entry.place}read {conversion}")
            library.program(card)
        except DeckError as error:
            faults.setdefault(entry.number, f"{entry.place}{error}")
    problems += faults.values()
    return counted


def _is_stranger(library: Library, entry: Entry) -> bool:
    """Whether it gives a number that is like none of the library's. Finding near ones is slow."""
    number = pictured(entry.number) or entry.number
    return not (entry.by_name or library.numbers.get(number) or library.numbers.near(number))


def _printed_limits(library: Library, card: Card) -> list[DeckLimit]:
    try:
        return [a.body for a in library.program(card).abilities if isinstance(a.body, DeckLimit)]
    except DeckError:
        return []


def _excesses(library: Library, counted: list[tuple[Card, Entry]]) -> list[Excess]:
    """A printed limit replaces the usual one (5.1.2.4), for the card's name and any that share it."""
    problems = []
    limits: dict[frozenset[str], int] = {}
    by_name: Counter[str] = Counter()
    for card, entry in counted:
        by_name[card.name] += entry.copies
        for limit in _printed_limits(library, card):
            names = frozenset({card.name, *(test.name for test in limit.shared if isinstance(test, Named))})
            limits[names] = min(limits.get(names, DECK_SIZE), limit.copies or DECK_SIZE)
    covered = frozenset().union(*limits)
    limits |= {frozenset({card.name}): MAX_COPIES for card, _ in counted if card.name not in covered}
    for names, most in limits.items():
        if (copies := sum(map(by_name.__getitem__, names))) > most:
            group = [(card, entry) for card, entry in counted if card.name in names]
            numbers = ", ".join(dict.fromkeys(card.number for card, _ in group))
            named = " and ".join(dict.fromkeys(f'"{printable(card.name)}"' for card, _ in group))
            rule = f"its text allows {most}" if names <= covered else f"at most {most} cards may share a name"
            message = f"{group[-1][1].place}{copies} copies of {named} ({numbers}); {rule}"
            problems.append(Excess(group[-1][1].number, copies, most, message))
    if (climaxes := sum(entry.copies for card, entry in counted if card.kind == "climax")) > MAX_CLIMAXES:
        message = f"it has {climaxes} climaxes; at most {MAX_CLIMAXES} are allowed"
        problems.append(Excess(None, climaxes, MAX_CLIMAXES, message))
    return problems


def _wrong_size(listing: Listing) -> list[str]:
    """With the lines that may explain a short deck."""
    if (total := sum(entry.copies for entry in listing.entries)) == DECK_SIZE:
        return []
    problems = [f"it has {total:,} card{'s' * (total != 1)}, not {DECK_SIZE}"]
    if total < DECK_SIZE:
        problems += listing.skipped[:_MAX_SKIPPED]
        bare = [entry for entry in listing.entries if entry.bare]
        if len(bare) < len(listing.entries):
            problems += [f"{entry.place}no count is given, so it is 1 copy" for entry in bare]
        elif bare:
            problems[0] += "; no counts were found, so each number is 1 copy"
    return problems
