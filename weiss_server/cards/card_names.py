"""Card names as players write them, and the cards that they mean."""

from collections import defaultdict
from collections.abc import Sequence

from .card import Card
from .grammar.tokens import plain
from .typography import letters_of


class NameIndex:
    """Letter case, spaces and punctuation do not matter, unless they alone tell two names apart."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self._by_letters: dict[str, list[Card]] = defaultdict(list)
        for card in cards:
            self._by_letters[letters_of(card.name)].append(card)

    def get(self, name: str) -> list[Card]:
        """Every printing of the name, in the order of their numbers."""
        letters = letters_of(name)
        alike = self._by_letters.get(letters, []) if letters else []
        spelt = [card for card in alike if card.name == plain(name)]
        return sorted(spelt or alike, key=lambda card: card.number)
