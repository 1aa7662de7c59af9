"""An episode record and its cards, as snapshots and replays store them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from .limits import LIMITS

DECK_SIZE = LIMITS.deck_size

U16 = Annotated[int, Meta(ge=0, lt=1 << 16)]
U32 = Annotated[int, Meta(ge=0, lt=1 << 32)]
U64 = Annotated[int, Meta(ge=0)]
#: One seat's card ids.
Side = Annotated[list[U16], Meta(max_length=DECK_SIZE)]


class Card(Struct, omit_defaults=True, weakref=True):
    """A card as a stored game was played with it."""

    number: str
    name: str
    kind: str
    color: Annotated[str, Meta(pattern="^(yellow|green|red|blue|purple)$")]
    level: int
    cost: int
    power: int
    soul: int
    triggers: list[str]
    traits: list[str]
    text: str
    #: What the engine ran: a `CardProgram` without its id. One seat's replay has none, nor a version 1 file.
    program: dict[str, Any] | None = None


class Placement(Struct, forbid_unknown_fields=True):
    id: U16
    zone: str
    slot: U16 = 0
    state: str = "stand"
    face_down: bool = False


class Position(Struct, forbid_unknown_fields=True):
    turn: U16
    turn_player: Literal[0, 1]
    phase: str
    #: Each seat's cards in order of arrival.
    cards: tuple[list[Placement], list[Placement]]

    def decks(self) -> tuple[Side, Side]:
        """Each seat's cards, by id."""
        first, second = (sorted(card.id for card in side) for side in self.cards)
        return first, second

    def renamed(self, ids: Mapping[int, int]) -> Self:
        first, second = ([replace(card, id=ids[card.id]) for card in side] for side in self.cards)
        return replace(self, cards=(first, second))


class Opening(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """How an episode begins: with a deal, unless it has a position or a state."""

    #: Each seat's cards. The shuffles depend on their order, which stays as it is when their ids change.
    decks: tuple[Side, Side] = field(default_factory=lambda: ([], []))
    position: Position | None = None
    #: A `GameState` of the rules crate, for a restored game whose earlier decisions no longer lead to it.
    state: dict[str, Any] | None = None


class Episode(Struct, forbid_unknown_fields=True):
    """As `Episode` in the rules crate."""

    seed: U64
    opening: Opening
    steps: U32
    actions: list[U16]
    redeals: list[tuple[U32, U64]]

    def card_ids(self) -> set[int]:
        position = self.opening.position
        return set[int]().union(*self.opening.decks, *(position.decks() if position else ()))

    def renamed(self, ids: Mapping[int, int]) -> Self:
        """The same episode, with each card's id replaced by its entry in `ids`."""
        position = self.opening.position
        opening = replace(
            self.opening, decks=renamed(self.opening.decks, ids), position=position and position.renamed(ids)
        )
        return replace(self, opening=opening)

    def from_version_1(self) -> Self:
        """Version 1 ordered the cards by id, and gave a position no decks."""
        position = self.opening.position
        first, second = map(sorted, position.decks() if position else self.opening.decks)
        return replace(self, opening=replace(self.opening, decks=(first, second)))


def renamed(decks: tuple[Side, Side], ids: Mapping[int, int]) -> tuple[Side, Side]:
    return [ids[card] for card in decks[0]], [ids[card] for card in decks[1]]
