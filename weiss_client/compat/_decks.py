"""Reading and checking decks in the forms that weiss-sim 1.2.0 takes."""

from __future__ import annotations

import difflib
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import msgspec

from .._shared.episodes import DECK_SIZE
from .._shared.inputs import MAX_DECK_BYTES, integer, plain, printable, read_limited, user_path
from ._cards import Library
from ._catalog import NO_CATALOG, OWN_IDS, catalog, own_id
from ._errors import CardLookupError, DeckSpecError, DeckValidationError, raised_as
from ._presets import PRESETS

DeckInput: TypeAlias = Sequence[int] | Sequence[str] | Mapping[Any, int] | str | os.PathLike[str]
_NO_CARDS = (
    "only the built-in cards are loaded. Run `weiss-server cards import "
    "https://github.com/CCondeluci/WeissSchwarz-ENG-DB --out cards.lib`, and name that file in WEISS_CARDS"
)
_MOST_CARDS = 100
#: The numbers of those that `own_id` has given.
_own_ids: dict[int, str] = {}


@dataclass(frozen=True)
class CardRef:
    id: int
    card_no: str
    name: str
    card_type: str
    card_set: str | None
    #: Both say whether the card is exact.
    strict_ok: bool
    approx_ok: bool


@dataclass(frozen=True)
class DeckValidationIssue:
    code: str
    message: str
    severity: str
    card_id: int | None = None
    card_no: str | None = None
    got: int | None = None
    max_allowed: int | None = None
    suggestions: list[str] = field(default_factory=list)


@dataclass
class DeckValidationReport:
    ok: bool
    deck_size: int
    resolved_ids: list[int]
    errors: list[DeckValidationIssue]
    warnings: list[DeckValidationIssue]
    summary: dict[str, int]


def _is_named_alike(first: str, second: str) -> bool:
    """The catalog and the community database spell many names differently, and number a few cards so."""
    first, second = first.casefold(), second.casefold()
    return first in second or second in first or difflib.SequenceMatcher(None, first, second).ratio() > 0.5


def find(library: Library, card: object) -> CardRef:
    """The card of an id, or of a card number."""
    key = plain(card, "a card")
    if isinstance(key, str) and key.isdecimal() and len(key) < 20:
        key = int(key)
    if type(key) not in (int, str):
        raise DeckSpecError(f"a card is an id or a card number, not {printable(repr(card), 70)}")
    with raised_as(CardLookupError):
        entry = catalog().get(key) if isinstance(key, int) else None
        if isinstance(key, int) and key >= OWN_IDS and key not in _own_ids:
            _own_ids.update({own_id(number): number for number in library.numbers().values()})
        if not (wanted := key if isinstance(key, str) else entry.card_no if entry else _own_ids.get(key)):
            raise ValueError(f"unknown card id {key}" + f": {NO_CATALOG}" * (not catalog()))
        which = f"weiss-sim's id {key} is {printable(wanted, 70)}" if entry else ""
        try:
            ((number, name, kind, problem),) = library.examine({wanted[:100]: 1}).cards
        except ValueError as error:
            has_cards = any(not number.startswith("WSV/") for number in library.numbers().values())
            reason = error if has_cards else f"unknown card {printable(wanted, 70)}: {_NO_CARDS}"
            raise ValueError(f"{which}: {reason}".removeprefix(": ")) from None
        if entry and not _is_named_alike(entry.name, name):
            raise ValueError(f"{which}, {entry.name!r}, but the library's card of that number is {name!r}")
        entry = entry or catalog().get(number)
    if not (entry and _is_named_alike(entry.name, name)):
        entry, _own_ids[own_id(number)] = None, number
    card_id, card_set = (entry.id, entry.card_set) if entry else (own_id(number), None)
    return CardRef(card_id, number, name, kind.title(), card_set, not problem, not problem)


def load(path: str | os.PathLike[str]) -> Any:
    """A JSON file's list or mapping, whether bare or as `save_deck` wraps it."""
    with raised_as(DeckSpecError):
        data = read_limited(user_path(path, "the deck's path"), MAX_DECK_BYTES)
    try:
        deck = msgspec.json.decode(data.decode("utf-8-sig"), type=list[int | str] | dict[str, Any])
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise DeckSpecError(f"{printable(str(path), 300)} is not a deck in JSON: {error}") from None
    return deck.get("cards") if isinstance(deck, dict) and deck.get("format") == "wsim_deck_v1" else deck


def preset(name: str) -> dict[str, int]:
    if name not in PRESETS:
        raise CardLookupError(f"unknown preset {printable(repr(name), 100)}; they are {', '.join(PRESETS)}")
    return PRESETS[name]


def counted(library: Library, deck: object) -> Counter[CardRef]:
    if isinstance(deck, str) and not (deck.startswith("file:") or deck.endswith(".json") or "/" in deck):
        deck = preset(deck.removeprefix("preset:"))
    elif isinstance(deck, str | os.PathLike):
        deck = load(os.fspath(deck).removeprefix("file:"))
    deck, counts = plain(deck, "the deck"), Counter[CardRef]()
    if isinstance(deck, list) and all(type(card) in (int, str) for card in deck):
        deck = Counter(deck)
    if not isinstance(deck, dict) or len(deck) > _MOST_CARDS:
        raise DeckSpecError(
            f"a deck is a preset, a JSON file, or a list or mapping of at most {_MOST_CARDS} distinct ids or "
            f"card numbers, not {printable(repr(deck), 100)}"
        )
    for card, count in deck.items():
        with raised_as(DeckSpecError):
            copies = integer(count, f"the count of {printable(repr(card), 70)}", 0, 10_000)
        counts[find(library, card)] += copies
    return +counts


def issues(library: Library, counts: Counter[CardRef], size: int = DECK_SIZE) -> list[DeckValidationIssue]:
    found = []

    def add(code: str, message: str, card: CardRef | None, got: int | None, most: int | None) -> None:
        card_id, number = (card.id, card.card_no) if card else (None, None)
        found.append(DeckValidationIssue(code, message, "error", card_id, number, got, most))

    if counts.total() != size:
        add("deck_length", f"it has {counts.total()} cards, not {size}", None, counts.total(), size)
    cards, copies = (
        {card.card_no: card for card in counts},
        Counter(card.card_no for card in counts.elements()),
    )
    examined = library.examine(copies)
    for excess in examined.excesses:
        code = "copy_count_exceeded" if excess.number else "climax_count_exceeded"
        add(code, excess.message, cards.get(excess.number or ""), excess.copies, excess.most)
    for number, *_, problem in examined.cards:
        if problem:
            add("profile_not_supported", str(problem), cards[str(number)], None, None)
    return found


def legal_deck(library: Library, deck: object, size: int = DECK_SIZE) -> Counter[CardRef]:
    counts = counted(library, deck)
    if found := issues(library, counts, size):
        raise DeckValidationError("; ".join(issue.message for issue in found))
    return counts


def report(library: Library, deck: object, size: int = DECK_SIZE) -> DeckValidationReport:
    counts = Counter[CardRef]()
    try:
        errors = issues(library, counts := counted(library, deck), size)
    except DeckSpecError as error:
        is_card = isinstance(error, CardLookupError) and not str(error).startswith("unknown preset")
        errors = [DeckValidationIssue("unknown_card" if is_card else "invalid_input", str(error), "error")]
    summary = {"error_count": len(errors), "warning_count": 0}
    summary |= {"total_cards": counts.total(), "unique_cards": len(counts)}
    return DeckValidationReport(
        not errors, size, [card.id for card in counts.elements()], errors, [], summary
    )
