"""Turning a deck, in any form that users give, into 50 legal and exact cards (DCK-1)."""

from collections import defaultdict

from weiss_client.errors import DeckError
from weiss_client.inputs import printable

from .builtin import BUILTIN_DECKS, builtin_deck
from .card import Card
from .deck_files import Entry, read_deck_file
from .library import Library

DECK_SIZE = 50
MAX_COPIES = 4
MAX_CLIMAXES = 8
#: More entries than this are not looked up one by one, and more problems are only counted.
MAX_ENTRIES = 100

Deck = str | bytes | list[str] | dict[str, int]


def resolve_deck(library: Library, deck: Deck, label: str) -> list[Card]:
    """The cards of a built-in deck's name, a file's content, a list of numbers or a dict of counts.

    They come in id order, so that how a list is written does not change a seeded game.
    """
    entries, problems = _entries(deck)
    if len(entries) > MAX_ENTRIES:
        problems.append(f"it has {sum(entry.copies for entry in entries):,} cards, not {DECK_SIZE}")
    elif entries or not problems:
        counted, more = _validate(library, entries, complete=not problems)
        if not (problems := problems + more):
            return sorted((card for card, copies in counted for _ in range(copies)), key=lambda card: card.id)
    if len(problems) == 1:
        raise DeckError(f"{label}: {problems[0]}")
    shown = problems[:MAX_ENTRIES] + ["and more"] * (len(problems) > MAX_ENTRIES)
    raise DeckError("\n  ".join([f"{label}: {len(problems)} problems", *shown]))


def _entries(deck: object) -> tuple[list[Entry], list[str]]:
    if isinstance(deck, str):
        if deck not in BUILTIN_DECKS:
            return [], [f"{printable(deck, 70)!r} is not a built-in deck ({', '.join(BUILTIN_DECKS)})"]
        deck = builtin_deck(deck)
    if isinstance(deck, bytes):
        return read_deck_file(deck)
    if not isinstance(deck, list | dict):
        return [], [f"expected a deck's name, a file, a list or a dict, found {type(deck).__name__}"]
    entries, problems = [], []
    for number, copies in deck.items() if isinstance(deck, dict) else ((number, 1) for number in deck):
        if not isinstance(number, str):
            problems.append(f"a card number must be a string, found {type(number).__name__}")
        elif type(copies) is not int or not 0 <= copies <= DECK_SIZE:
            problems.append(f"the count of {printable(number, 70)} must be a whole number up to {DECK_SIZE}")
        else:
            entries.append(Entry(number, copies))
    return entries, problems


def _validate(
    library: Library, entries: list[Entry], complete: bool
) -> tuple[list[tuple[Card, int]], list[str]]:
    """With `complete`, no entry was unreadable, so the total means something."""
    problems = []
    counted = []
    by_name: dict[str, list[Entry]] = defaultdict(list)
    reported = set()
    for entry in entries:
        if entry.copies == 0:
            continue
        if card := library.get(entry.number):
            counted.append((card, entry.copies))
            by_name[card.name].append(entry._replace(number=card.number))
        if entry.number not in reported:
            reported.add(entry.number)
            try:
                library.program(library.find(entry.number))
            except DeckError as error:
                problems.append(f"{entry.place}{error}")

    for name, group in by_name.items():
        if (copies := sum(entry.copies for entry in group)) > MAX_COPIES:
            numbers = ", ".join(dict.fromkeys(entry.number for entry in group))
            problems.append(
                f'{group[-1].place}{copies} copies of "{printable(name)}" ({numbers}); at most {MAX_COPIES} '
                "cards may share a name"
            )
    if (climaxes := sum(copies for card, copies in counted if card.kind == "climax")) > MAX_CLIMAXES:
        problems.append(f"it has {climaxes} climaxes; at most {MAX_CLIMAXES} are allowed")
    if complete and (total := sum(entry.copies for entry in entries)) != DECK_SIZE:
        problems.append(f"it has {total} cards, not {DECK_SIZE}")
        if not all(entry.bare for entry in entries):
            problems += [
                f"{entry.place}no count is given, so it is 1 copy" for entry in entries if entry.bare
            ]
    return counted, problems
