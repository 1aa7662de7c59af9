"""The cards of one pool's games: its library's, and the other versions that stored games bring."""

from typing import Any
from weakref import WeakValueDictionary

import msgspec

from weiss_client._shared import episodes
from weiss_client._shared.errors import CapacityError, DeckError
from weiss_client._shared.inputs import printable

from ..cards import Card, Library
from ..cards.card import LAST_ID

_LAST_KEY = 0xFFFF
#: What a stored card has of a library's, which lists them first after its id.
FACTS = [name for name in episodes.Card.__struct_fields__ if name != "program"]
#: A stored card takes several kilobytes, so the pools that have it share one.
_STORED: WeakValueDictionary[tuple[Library, int], episodes.Card] = WeakValueDictionary()


def store(library: Library, card: Card) -> episodes.Card:
    """The card as a game carries it. It is a `DeckError` if the library cannot play it."""
    if (stored := _STORED.get((library, card.id))) is None:
        program = msgspec.json.decode(msgspec.json.encode(library.program(card)))
        del program["id"]
        facts = {name: getattr(card, name) for name in FACTS}
        stored = _STORED[library, card.id] = msgspec.convert(facts | {"program": program}, episodes.Card)
    return stored


def program_of(card: episodes.Card, id: int) -> dict[str, Any]:
    """What a worker takes, with the id that observations are to show."""
    return (card.program or {}) | {"id": id}


class PoolCards:
    """Workers know a card by a key: its id for a card of the library, and otherwise a higher number."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._by_key: dict[int, episodes.Card] = {}
        self._other_keys: dict[bytes, int] = {}

    def card(self, key: int) -> episodes.Card:
        if key not in self._by_key:
            if key not in self.library.by_id:
                raise DeckError(f"the pool has no card {key}")
            self._by_key[key] = store(self.library, self.library.by_id[key])
        return self._by_key[key]

    def id_of(self, key: int) -> int:
        return self.find(self.card(key).number).id

    def program(self, key: int) -> dict[str, Any]:
        return program_of(self.card(key), self.id_of(key))

    def find(self, number: str) -> Card:
        """The library's card of a stored game's number."""
        if (card := self.library.numbers.get(number)) and card.number == number:
            return card
        raise DeckError(
            f"a stored game has the card {printable(number, 70)}, and this library has none of that number, "
            "so observations have no id for it; import its set, or give another library as `cards`"
        )

    def key_of(self, card: episodes.Card) -> int:
        own = self.find(card.number).id
        try:
            if self.card(own) == card:
                return own
        except DeckError:
            pass  # The library no longer plays it, but the game still does.
        content = msgspec.json.encode(card)
        if content not in self._other_keys:
            if (key := LAST_ID + 1 + len(self._other_keys)) > _LAST_KEY:
                raise CapacityError(
                    f"a pool takes at most {_LAST_KEY - LAST_ID:,} other versions of its cards"
                )
            self._by_key[key], self._other_keys[content] = card, key
        return self._other_keys[content]
