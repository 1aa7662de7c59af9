"""Filling in the cards that a seat's view hides, from the deck lists."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import convert, printable

from ..cards import Card, Library

_PILES = ("deck", "hand", "stock", "clock", "level", "waiting_room", "memory", "climax")


class Lists(NamedTuple):
    """Each seat's deck list, and the seed of where the hidden cards go."""

    decks: list[list[Card]]
    seed: int


class _Known(Struct):
    card: str
    zone: str
    #: From the top, which is 1.
    depth: int | None = None


class _Player(Struct):
    known: list[_Known] = []


class _Place(NamedTuple):
    """Where a card's number is written."""

    holder: Any
    key: int | str
    zone: str
    depth: int

    @property
    def number(self) -> Any:
        return self.holder[self.key]


def _in_pile(pile: object, zone: str) -> Iterator[_Place]:
    for index, entry in enumerate(pile := pile if isinstance(pile, list) else []):
        depth = index + 1 if zone == "deck" else len(pile) - index
        is_entry = isinstance(entry, dict) and "card" in entry
        yield _Place(entry, "card", zone, depth) if is_entry else _Place(pile, index, zone, depth)


def _places(player: dict[str, Any]) -> Iterator[_Place]:
    for zone in _PILES:
        yield from _in_pile(player.get(zone), zone)
    for place in _in_pile(player.get("stage"), "stage"):
        if place.number is not None:
            yield place
            yield from _in_pile(place.key == "card" and place.holder.get("markers"), "markers")


def has_hidden_cards(player: dict[str, Any]) -> bool:
    return any(place.number is None for place in _places(player))


def fill_in(
    library: Library, player: dict[str, Any], deck: list[Card], draws: random.Random, label: str
) -> None:
    """Puts the cards that `known` lists where it says, and the rest of the deck list anywhere."""
    places, left = list(_places(player)), Counter(deck)
    if len(places) != len(deck):
        raise UsageError(f"{label} has {len(places)} cards, and its deck list has {len(deck)}")

    def take(number: object) -> str:
        card = library.find(str(number))
        if not left[card]:
            raise UsageError(f"{label} shows more copies of {printable(card.number)} than its deck list has")
        left[card] -= 1
        return card.number

    vacant = [place for place in places if place.number is None]
    for place in places:
        if place.number is not None:
            take(place.number)
    draws.shuffle(vacant)
    known = convert({"known": player.get("known", [])}, _Player, label).known
    # Only in these piles is a card that is known never one that shows.
    hidden = {place.zone for place in vacant} & {"deck", "stock", "hand"}
    for card in sorted((card for card in known if card.zone in hidden), key=lambda card: card.depth is None):
        fitting = [
            at
            for at, place in enumerate(vacant)
            if place.zone == card.zone and card.depth in (None, place.depth)
        ]
        if not fitting:
            raise UsageError(f"{label}.known has {printable(card.card, 70)} in a place that is not free")
        place = vacant.pop(fitting[0])
        place.holder[place.key] = take(card.card)
    draws.shuffle(rest := list(left.elements()))
    for place, unknown in zip(vacant, rest, strict=True):
        place.holder[place.key] = unknown.number
