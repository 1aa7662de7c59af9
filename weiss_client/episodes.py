"""An episode record, as snapshots and replays store it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DECK_SIZE = 50

U16 = Annotated[int, Meta(ge=0, lt=1 << 16)]
U32 = Annotated[int, Meta(ge=0, lt=1 << 32)]
U64 = Annotated[int, Meta(ge=0)]
#: One seat's card ids.
Side = Annotated[list[U16], Meta(max_length=DECK_SIZE)]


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


class Opening(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """It has one of the two."""

    decks: tuple[Side, Side] | None = None
    position: Position | None = None

    def card_ids(self) -> set[int]:
        placed = (card.id for side in (self.position.cards if self.position else ()) for card in side)
        return set(placed).union(*self.decks or ())


class Episode(Struct, forbid_unknown_fields=True):
    """As `Episode` in the rules crate."""

    seed: U64
    opening: Opening
    steps: U32
    actions: list[U16]
    redeals: list[tuple[U32, U64]]

    def card_ids(self) -> set[int]:
        return self.opening.card_ids()
