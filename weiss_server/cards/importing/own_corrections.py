"""Taking a user's corrections into a library. Each must name a card and have something to correct."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from weiss_client._shared.errors import DeckError, UsageError
from weiss_client._shared.inputs import printable

from .. import faults
from ..builtin import BUILTIN_TITLE
from ..card import Card
from ..corrections import Correction, Corrections, icon_word
from ..library import Library


def resolve(path: Path, table: Corrections, library: Library) -> Corrections:
    """The table with each card under the number that the library gives it."""
    cards: dict[str, Correction] = {}
    for written, correction in table.cards.items():
        try:
            card = library.find(written)
        except DeckError as error:
            raise UsageError(f"{path} corrects an {error}") from None
        if card.title == BUILTIN_TITLE:
            raise UsageError(f"{path} corrects {card.label}, which is built in and cannot be changed")
        if card.number in cards:
            raise UsageError(f"{path} corrects {card.label} twice")
        cards[card.number] = correction
    return replace(table, cards=cards)


def check(path: Path, table: Corrections, library: Library) -> None:
    """Refuses a resolved table, now part of the library's, if any of it is idle."""
    if problems := list(_idle_spellings(table, library.contents.cards)) + [
        f"{number}: {problem}"
        for number, correction in table.cards.items()
        if correction == library.contents.corrections.cards.get(number)
        for problem in _idle_parts(library, library.find(number), correction)
    ]:
        more = f" (and {len(problems) - 5:,} more)" * (len(problems) > 5)
        raise UsageError(f"{path}: {'; '.join(printable(problem, 200) for problem in problems[:5])}{more}")


def _idle_spellings(table: Corrections, cards: Sequence[Card]) -> Iterator[str]:
    words = {icon_word(word) for card in cards for word in faults.found(faults.UNKNOWN_TRIGGER, card.fault)}
    words.update(icon for card in cards for icon in card.triggers)
    traits = {trait.casefold() for card in cards for trait in card.traits}
    yield from (f'no card has the trigger "{word}"' for word in table.triggers if word not in words)
    yield from (f'no card has the trait "{trait}"' for trait in table.traits if trait not in traits)


def _idle_parts(library: Library, card: Card, correction: Correction) -> list[str]:
    """A card from a version 1 library may hold the new words already."""
    words = [
        *correction.reword.values(),
        *[f"【{str(correction.lost_icon).upper()}】"] * bool(correction.lost_icon),
    ]
    is_written_in = card.id in library.contents.inherited and words and all(new in card.text for new in words)
    return [] if is_written_in else library.mending(card).idle
