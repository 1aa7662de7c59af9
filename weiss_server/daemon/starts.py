"""A request's decks and positions, checked and turned into what workers take."""

from typing import Any

from weiss_client import protocol
from weiss_client.errors import UsageError

from ..cards import Card, CardProgram, Library, resolve_deck
from .positions import Resolved, resolve_position


class Starts:
    def __init__(self, library: Library, decks: protocol.Decks, positions: list[Any]) -> None:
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

        self.positions: list[Resolved] = []
        self.position_indices: list[int | None] = []
        for number, position in enumerate(positions):
            if position is None:
                self.position_indices.append(None)
                continue
            if number == 0 or position != positions[number - 1]:
                resolved, cards = resolve_position(library, position, f"positions[{number}]")
                self.positions.append(resolved)
                used |= cards
            self.position_indices.append(len(self.positions) - 1)
        self.programs: list[CardProgram] = [
            library.program(card) for card in sorted(used, key=lambda card: card.id)
        ]
