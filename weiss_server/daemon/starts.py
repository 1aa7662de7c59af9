"""A request's decks and positions, checked and turned into what workers take."""

from typing import Any

from weiss_client._shared import episodes, protocol
from weiss_client._shared.errors import UsageError

from ..cards import Card, Library, resolve_deck
from .positions import resolve_position


class Starts:
    def __init__(self, library: Library, decks: protocol.Decks, positions: list[Any]) -> None:
        self.library = library
        given = ((deck.cards if deck.file is None else deck.file, deck.label) for deck in decks.distinct)
        distinct = [resolve_deck(library, deck, label) for deck, label in given]
        if not all(0 <= index < len(distinct) for pair in decks.pairs for index in pair or ()):
            raise UsageError("a pair names a deck that was not sent")
        used: set[Card] = set().union(*distinct)
        ids = [[card.id for card in deck] for deck in distinct]
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(filter(None, decks.pairs)))}
        #: Each different pair of decks as library ids, and for each entry of the request an index into that.
        self.pairs = [[ids[first], ids[second]] for first, second in numbers]
        self.pair_indices = [numbers[pair] if pair else None for pair in decks.pairs]

        self.openings: list[episodes.Opening | None] = []
        for number, position in enumerate(positions):
            if position is None:
                self.openings.append(None)
            elif number and position == positions[number - 1]:
                self.openings.append(self.openings[-1])
            else:
                resolved, cards = resolve_position(library, position, f"positions[{number}]")
                self.openings.append(episodes.Opening(resolved.decks(), resolved))
                used |= cards
        in_order = sorted(used, key=lambda card: card.id)
        self.card_ids = {card.id for card in used}
        self.blanked = [line for card in in_order for line in library.blanked(card)]

    def entries(self, envs: list[int]) -> list[dict[str, Any]]:
        """What to stage for each env."""
        if not len(envs) == len(self.pair_indices) == len(self.openings):
            raise UsageError("decks and positions must have one entry for each env named")
        return [
            {"env": env, "decks": None if pair is None else self.pairs[pair], "opening": opening}
            for env, pair, opening in zip(envs, self.pair_indices, self.openings, strict=True)
        ]
