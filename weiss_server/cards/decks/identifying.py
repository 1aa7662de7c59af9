"""The card that a deck's entry means, where it gives a name, an image file or a Japanese number."""

from typing import NamedTuple

from msgspec.structs import replace

from weiss_client._shared.errors import DeckError
from weiss_client._shared.inputs import printable

from ..card import Card
from ..card_numbers import numbered_alike, pictured
from ..library import Library
from ..program import Ability, Mode, Part
from ..program.tree import rewrite
from ..typography import letters_of
from .formats import Entry

_MAX_CANDIDATES = 12


class Identified(NamedTuple):
    card: Card
    #: How the entry was converted. Empty where it gave the card's own number.
    conversion: str = ""


def identify(library: Library, entry: Entry) -> Identified:
    """An entry that means no card, or could mean several, is a `DeckError` that names the candidates."""
    if entry.by_name:
        return _by_name(library, entry.number)
    written, number = printable(entry.number, 70), pictured(entry.number) or entry.number
    if card := library.numbers.get(number):
        return Identified(card, f"the image {written} as {card.number}" * (number != entry.number))
    if (card := library.numbers.english(number)) and _is_vouched_for(card, entry):
        return Identified(card, f"the Japanese {written} as {card.number}")
    return Identified(library.find(number))


def _is_vouched_for(card: Card, entry: Entry) -> bool:
    """A set's editions need not be numbered alike, so the table, the format or the name must say so."""
    name = letters_of(card.name)
    return numbered_alike(card) or entry.japanese or bool(name and name in letters_of(entry.caption))


def _by_name(library: Library, name: str) -> Identified:
    first, *others = cards = library.names.get(name)
    if any(_as_played(library, other) != _as_played(library, first) for other in others):
        candidates = ", ".join(map(_told_apart, cards[:_MAX_CANDIDATES]))
        more = " and others" * (len(cards) > _MAX_CANDIDATES)
        raise DeckError(f"{printable(name, 70)!r} could be {candidates}{more}; give its number")
    alike = f", which plays as {', '.join(card.number for card in others[:_MAX_CANDIDATES])}" * bool(others)
    return Identified(first, printable(f"the name {name!r} as {first.number}{alike}", 400))


def _as_played(library: Library, card: Card) -> object:
    """Equal for two printings that no game could tell apart, however their text is worded."""

    def unworded(part: Part) -> Part:
        return replace(part, text="") if isinstance(part, Ability | Mode) else part

    facts = replace(card, id=0, number="", traits=tuple(sorted(card.traits)), rarity="")
    if library.unread(card):
        return facts
    program = library.program(card)
    return replace(facts, text=""), program.counter, rewrite(program.abilities, unworded)


def _told_apart(card: Card) -> str:
    level = f"level {card.level} " * (card.kind != "climax")
    return f"{printable(card.number)} ({card.color} {level}{card.kind})"
