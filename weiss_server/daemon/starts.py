"""A request's decks and positions, checked and turned into what workers take."""

import math
from collections.abc import Sequence
from typing import Any

from weiss_client._shared import episodes, protocol
from weiss_client._shared.errors import UsageError

from ..cards import Card, Library, resolve_deck
from ..cards.decks.lining_up import lined_up
from .hidden_cards import Lists
from .positions import resolve_position


def _resolved(library: Library, deck: protocol.Deck) -> list[Card]:
    own, *beside = (
        resolve_deck(library, one.cards if one.file is None else one.file, one.label)
        for one in (deck, deck.beside)
        if one
    )
    return lined_up(own, *beside) if beside else own


class Starts:
    def __init__(
        self, library: Library, decks: protocol.Decks, positions: list[Any], seeds: Sequence[int] = ()
    ) -> None:
        self.library = library
        distinct = [_resolved(library, deck) for deck in decks.distinct]
        drawn = (index for mix in decks.mixes for index, _ in mix)
        sides = (side for pair in decks.pairs for side in pair or ())
        if not all(0 <= index < len(distinct) for index in drawn) or not all(
            -len(decks.mixes) <= side < len(distinct) for side in sides
        ):
            raise UsageError("a pair names a deck that was not sent")
        for weights in ([weight for _, weight in mix] for mix in decks.mixes):
            if not (0 < sum(weights) < math.inf and min(weights) >= 0):
                raise UsageError("the decks' weights must be finite, not negative, and not all zero")
        used: set[Card] = set().union(*distinct)
        self._lists = [[card.id for card in deck] for deck in distinct]
        self._pairs, self._mixes = decks.pairs, decks.mixes

        self.openings: list[episodes.Opening | None] = []
        for number, position in enumerate(positions):
            if position is None:
                self.openings.append(None)
            elif (
                number and position == positions[number - 1] and not any(decks.pairs[number - 1 : number + 1])
            ):
                self.openings.append(self.openings[-1])
            else:
                pair, seed = next(
                    zip(decks.pairs[number : number + 1], seeds[number : number + 1], strict=False), (None, 0)
                )
                lists = Lists([distinct[side] for side in pair], seed) if pair and min(pair) >= 0 else None
                resolved, cards = resolve_position(library, position, f"positions[{number}]", lists)
                self.openings.append(episodes.Opening(resolved.decks(), resolved))
                used |= cards
        in_order = sorted(used, key=lambda card: card.id)
        self.card_ids = {card.id for card in used}
        self.blanked = [line for card in in_order for line in library.blanked(card)]

    def table(self, era: int, labels: list[int] | None = None) -> dict[str, Any]:
        """A pool's decks, as `DeckTable` in the shard. By default the labels count from 0."""
        labels = list(range(len(self._lists))) if labels is None else labels
        if not (self._pairs and all(self._pairs) and len(labels) == len(self._lists)):
            raise UsageError("a pool needs a pair of decks, and a label for each")
        return {
            "era": era,
            "lists": self._lists,
            "labels": labels,
            "mixes": self._mixes,
            "pairs": self._pairs,
        }

    def entries(self, envs: list[int]) -> list[dict[str, Any]]:
        """What to stage for each env."""
        if not len(envs) == len(self._pairs) == len(self.openings) or self._mixes:
            raise UsageError("decks and positions must have one entry for each env named")
        lists = {pair: [self._lists[side] for side in pair] for pair in filter(None, self._pairs)}
        return [
            {"env": env, "decks": pair and lists[pair], "opening": opening}
            for env, pair, opening in zip(envs, self._pairs, self.openings, strict=True)
        ]
