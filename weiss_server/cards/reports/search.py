"""Finding cards by their words and facts."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from ..card import Card
from ..grammar.tokens import plain
from ..library import Library

_ACCENTS = re.compile("[\u0300-\u036f]")


class Query(Struct, frozen=True):
    """A card must have every word, and for each other field that is given, one of its values."""

    words: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    colors: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()
    costs: tuple[int, ...] = ()
    traits: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    exact: bool | None = None


def search(library: Library, query: Query) -> Iterator[Card]:
    """In order of number. A card is compiled only if `exact` is asked for and all else fits."""
    words, traits = list(map(_fold, query.words)), set(map(_fold, query.traits))
    sets = {name.upper().replace("/EN-", "/") for name in query.sets}
    for card in sorted(library.cards, key=lambda card: card.number):
        facts = (
            (query.kinds, card.kind),
            (query.colors, card.color),
            (query.levels, card.level),
            (query.costs, card.cost),
        )
        if (
            all(not wanted or value in wanted for wanted, value in facts)
            and (not sets or not sets.isdisjoint([card.set.upper(), *card.set.upper().split("/")]))
            and (not traits or not traits.isdisjoint(map(_fold, card.traits)))
            and (not query.triggers or any(icon in query.triggers for icon in card.triggers))
            and (not words or all(map(_fold(f"{card.number} {card.name} {card.text}").__contains__, words)))
            and (query.exact is None or query.exact != bool(library.unread(card)))
        ):
            yield card


def _fold(text: str) -> str:
    """Without letter case, accents and typographic punctuation."""
    letters = unicodedata.normalize("NFKD", plain(text)).casefold()
    return _ACCENTS.sub("", letters)
