"""How much of a library is exact, and what stands in the way of the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from msgspec import Struct

from ..card import Card
from ..compiler import Unread
from ..library import Library
from .drawn_decks import playable_share

_MASKS = ((r'"[^"【]*"', '"…"'), (r"《[^《》]*》", "《…》"), (r"\b[0-9]+\b", "N"))


class Tally(Struct):
    total: int
    exact: int
    #: The share of drawn decks that are playable. None where no set has enough cards for a deck.
    decks: float | None


class Obstacle(Struct):
    """An unread clause with its names, traits and numbers masked, or another reason."""

    clause: str
    #: The number of the first card that has it.
    example: str
    cards: int = 0
    #: How many of those have no other obstacle.
    alone: int = 0


class Coverage(Tally):
    sets: dict[str, Tally]
    titles: dict[str, Tally]
    #: The commonest first.
    unread: list[Obstacle]


def measure(library: Library, cards: Iterable[Card]) -> Coverage:
    by_set: dict[str, list[tuple[Card, bool]]] = defaultdict(list)
    obstacles: dict[str, Obstacle] = {}
    for card in cards:
        clauses = set(map(_clause, library.unread(card)))
        by_set[card.set].append((card, not clauses))
        for clause in clauses:
            obstacle = obstacles.setdefault(clause, Obstacle(clause, card.number))
            obstacle.cards += 1
            obstacle.alone += len(clauses) == 1
    sets: dict[str, Tally] = {}
    by_title: dict[str, list[Tally]] = defaultdict(list)
    for name, members in sorted(by_set.items()):
        sets[name] = Tally(len(members), sum(exact for _, exact in members), playable_share(members))
        by_title[members[0][0].title].append(sets[name])
    whole = _combined(list(sets.values()))
    return Coverage(
        whole.total,
        whole.exact,
        whole.decks,
        sets,
        {title: _combined(tallies) for title, tallies in by_title.items()},
        sorted(obstacles.values(), key=lambda obstacle: (-obstacle.cards, obstacle.clause)),
    )


def _combined(sets: list[Tally]) -> Tally:
    """A deck is as likely to come from one set as from another."""
    shares = [tally.decks for tally in sets if tally.decks is not None]
    total, exact = sum(tally.total for tally in sets), sum(tally.exact for tally in sets)
    return Tally(total, exact, fmean(shares) if shares else None)


def _clause(reason: Unread) -> str:
    if reason.problem != "not understood":
        return f"({reason.problem})"
    clause = reason.words.rstrip(".")
    for pattern, mask in _MASKS:
        clause = re.sub(pattern, mask, clause)
    return clause[:1].lower() + clause[1:]
