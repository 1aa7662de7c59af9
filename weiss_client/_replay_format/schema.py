"""What a replay holds: version 2 of the format, which docs/replays.md describes."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from .._shared.episodes import DECK_SIZE, U16, U64, Card, Episode

FORMAT = "weiss-replay"
VERSION = 2

Seat = Literal[0, 1]
Slot = Annotated[int, Meta(ge=0, le=4)]
#: A card id, negated for a card that lies face down. 0 is a card that the viewer cannot see.
Shown = int
#: In order of arrival, so the top card is last.
Pile = Annotated[list[Shown], Meta(max_length=DECK_SIZE)]


class Character(Struct):
    card: Annotated[int, Meta(ge=1)]
    state: Literal["stand", "rest", "reverse"]
    power: int
    soul: int
    level: int
    markers: Pile


class Side(Struct, omit_defaults=True):
    """In a frame, None stands for a pile that is as it was."""

    deck: Pile | None = None
    hand: Pile | None = None
    waiting_room: Pile | None = None
    clock: Pile | None = None
    level: Pile | None = None
    stock: Pile | None = None
    memory: Pile | None = None
    climax: Pile | None = None
    resolution: Pile | None = None
    stage: Annotated[list[Character | None], Meta(min_length=5, max_length=5)] | None = None


PILES = Side.__struct_fields__[:-1]


class Event(Struct, omit_defaults=True, rename={"source": "from", "target": "to"}):
    """As `Event` in the rules crate, whose kinds each have some of these fields."""

    event: str
    seat: Seat
    card: U16 = 0
    source: str = ""
    target: str = ""
    turn: int = 0
    phase: str = ""
    slot: Slot = 0
    state: str = ""
    attack_type: str = ""
    amount: int = 0
    canceled: bool = False
    ability: int = 0
    text: str = ""
    #: The ability's condition failed, so it did nothing.
    unmet: bool = False


class Attack(Struct):
    type: str
    step: str
    attacker: Slot | None
    defender: Slot | None


class Decision(Struct):
    seat: Seat
    kind: str
    forced: bool
    question: str
    action: U16
    label: str


class Frame(Struct, omit_defaults=True):
    """The table at a decision, after the events that led there."""

    events: list[Event]
    turn: int
    turn_player: Seat
    phase: str
    sides: tuple[Side, Side]
    attack: Attack | None = None
    #: None in the last frame, and where the decision is hidden from the viewer.
    decision: Decision | None = None
    #: Hashes of the position with the legal actions, and of what the player to act observed.
    fingerprint: U64 | None = None
    observation: U64 | None = None


class Outcome(Struct):
    winner: Seat | None
    reason: str
    status: str


class Replay(Struct, kw_only=True):
    """One episode, which can be read with neither the engine nor the card library."""

    format: str = FORMAT
    version: int = VERSION
    #: The release that wrote it.
    release: str
    #: The rules that it was played under.
    rules_version: int
    #: The seat whose eyes it is seen through, or None if nothing is hidden.
    seat: Seat | None = None
    #: The pool's options that decide how a game goes, as `Server.pool` takes them.
    settings: dict[str, Any]
    #: None in one seat's replay.
    episode: Episode | None = None
    outcome: Outcome | None
    cards: dict[int, Card]
    frames: Annotated[list[Frame], Meta(min_length=1)]


def cards_on(side: Side) -> Iterator[int]:
    """The id of each card that shows."""
    characters = [character for character in side.stage or () if character]
    piles = [getattr(side, name) or () for name in PILES] + [[c.card, *c.markers] for c in characters]
    return (abs(card) for pile in piles for card in pile if card)


def cards_in(frames: list[Frame]) -> set[int]:
    """The id of each card that they name."""
    on_the_table = {card for frame in frames for side in frame.sides for card in cards_on(side)}
    return on_the_table.union(event.card for frame in frames for event in frame.events) - {0}


def tables(frames: list[Frame]) -> Iterator[tuple[Side, Side]]:
    """Each frame's sides with every pile filled in."""
    sides: list[dict[str, Any]] = [{name: [] for name in PILES} | {"stage": [None] * 5} for _ in range(2)]
    for frame in frames:
        for side, changes in zip(sides, frame.sides, strict=True):
            side |= {name: pile for name in side if (pile := getattr(changes, name)) is not None}
        yield Side(**sides[0]), Side(**sides[1])
