"""How much of a library is exact, and what stands in the way of the rest."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ..card import Card
from ..compiler import Unread
from ..library import Library

_MASKS = ((r'"[^"【]*"', '"…"'), (r"《[^《》]*》", "《…》"), (r"\b[0-9]+\b", "N"))


class SetCoverage(Struct):
    total: int = 0
    exact: int = 0


class Obstacle(Struct):
    """An unread clause with its names, traits and numbers masked, or another reason."""

    clause: str
    #: The number of the first card that has it.
    example: str
    cards: int = 0
    #: How many of those have no other obstacle.
    alone: int = 0


class Coverage(Struct):
    total: int
    exact: int
    sets: dict[str, SetCoverage]
    #: The commonest first.
    unread: list[Obstacle]


def measure(library: Library, cards: Iterable[Card]) -> Coverage:
    sets: dict[str, SetCoverage] = {}
    obstacles: dict[str, Obstacle] = {}
    for card in cards:
        clauses = set(map(_clause, library.unread(card)))
        tally = sets.setdefault(card.set, SetCoverage())
        tally.total += 1
        tally.exact += not clauses
        for clause in clauses:
            obstacle = obstacles.setdefault(clause, Obstacle(clause, card.number))
            obstacle.cards += 1
            obstacle.alone += len(clauses) == 1
    return Coverage(
        sum(tally.total for tally in sets.values()),
        sum(tally.exact for tally in sets.values()),
        dict(sorted(sets.items())),
        sorted(obstacles.values(), key=lambda obstacle: (-obstacle.cards, obstacle.clause)),
    )


def _clause(reason: Unread) -> str:
    if reason.problem != "not understood":
        return f"({reason.problem})"
    clause = reason.words.rstrip(".")
    for pattern, mask in _MASKS:
        clause = re.sub(pattern, mask, clause)
    return clause[:1].lower() + clause[1:]
