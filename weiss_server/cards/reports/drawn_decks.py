"""The share of decks that can be played, among decks drawn as players build them."""

from collections.abc import Sequence

import numpy as np

from ..card import Card

#: How many different cards a deck has, besides its climaxes, and how many different climaxes.
CARDS, CLIMAXES = 15, 2
#: How likely a card is to be drawn. Any other rarity counts as U.
_WEIGHTS = {"RR": 10, "R": 10, "U": 5, "C": 2}
_DRAWS = 2_000


def playable_share(cards: Sequence[tuple[Card, bool]]) -> float | None:
    """Of decks drawn from one set's cards, each with whether it is exact. None if they are too few."""
    climaxes = [(card, exact) for card, exact in cards if card.kind == "climax"]
    others = [(card, exact) for card, exact in cards if card.kind != "climax"]
    if len(others) < CARDS or len(climaxes) < CLIMAXES:
        return None
    return _all_exact(others, CARDS) * _all_exact(climaxes, CLIMAXES)


def _all_exact(cards: list[tuple[Card, bool]], count: int) -> float:
    """The share of weighted draws of `count` different cards that hold only exact ones."""
    cards = sorted(cards, key=lambda item: item[0].number)
    weights = np.array([_WEIGHTS.get(card.rarity, _WEIGHTS["U"]) for card, _ in cards])
    # The first to arrive in a race of exponential waits are a weighted draw without replacement.
    waits = np.random.default_rng(0).exponential(1 / weights, (_DRAWS, len(cards)))
    drawn = np.argpartition(waits, count - 1, axis=1)[:, :count]
    return float(np.array([exact for _, exact in cards])[drawn].all(axis=1).mean())
