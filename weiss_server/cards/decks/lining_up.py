"""Ordering two versions of a deck so that one shuffle deals them alike.

A shuffle moves places, so the cards that the two share must have the same places in both lists. The engine
also needs the copies of a card side by side, and so the only freedom is in the order of the cards.
"""

from collections import Counter
from typing import NamedTuple

from ..card import Card

#: How many partial orders are followed.
_BEAM = 300


class _Order(NamedTuple):
    #: How many shared copies are out of line, and how far one list has run ahead of the other.
    misses: int
    lead: int
    ids: tuple[int, ...]


def _extended(order: _Order, id: int, own: int, other: int) -> _Order:
    overlap = min(order.lead + own, other) - max(order.lead, 0)
    return _Order(
        order.misses + min(own, other) - max(overlap, 0), order.lead + own - other, (*order.ids, id)
    )


def lined_up(deck: list[Card], other: list[Card]) -> list[Card]:
    """`deck` in its order beside `other`. Both come sorted by id."""
    first, second = map(Counter, sorted([card.id for card in cards] for cards in (deck, other)))
    changed = sorted(id for id in first | second if first[id] != second[id])
    beam = [_Order(0, 0, ())]
    for _ in changed:
        longer = (
            _extended(order, id, first[id], second[id])
            for order in beam
            for id in changed
            if id not in order.ids
        )
        best: dict[frozenset[int], _Order] = {}
        for order in sorted(longer, key=lambda order: (order.misses, abs(order.lead))):
            best.setdefault(frozenset(order.ids), order)
        beam = list(best.values())[: _BEAM if len(changed) <= 16 else 10]
    places = {id: place for place, id in enumerate(beam[0].ids, 1)}
    return sorted(deck, key=lambda card: places.get(card.id, 0))
