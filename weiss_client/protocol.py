"""The control plane's messages, in MessagePack over ZeroMQ.

A request is an `Envelope` frame and a body frame, and a reply is one `Reply` frame. Those two never change,
so that peers of any two versions can at least tell that they differ.
"""

from typing import Any

from msgspec import Raw, Struct

from . import errors
from .episodes import Episode, Opening
from .native import Shape
from .options import PoolOptions

#: Raised with any change to these messages or to the rings.
VERSION = 1

ERRORS: dict[str, type[errors.WeissError]] = {
    kind.__name__: kind
    for kind in (
        errors.UsageError,
        errors.DeckError,
        errors.CapacityError,
        errors.ServerLost,
        errors.WeissError,
    )
}


class Envelope(Struct, array_like=True):
    version: int
    number: int
    session: str


class Reply(Struct, array_like=True):
    number: int
    #: The name of an error, whose message is then the value.
    error: str | None
    value: Raw


class Message(Struct, tag=True, forbid_unknown_fields=True):
    pass


class Hello(Message):
    """Starts a session. The client then locks the lease file of that name, for as long as it lives."""

    #: What `status` calls the client.
    name: str = ""


class Welcome(Struct):
    session: str
    #: The segment of the workers' bells, which the daemon keeps locked.
    bells: str
    builtin_decks: list[str]
    #: The daemon's limits that the client sees to.
    message_bytes: int
    rollout_steps: int


class Deck(Struct, forbid_unknown_fields=True):
    #: What errors call it.
    label: str
    #: A built-in name, a list of numbers or a dict of counts; or else the content of a file.
    cards: Any = None
    file: bytes | None = None


class Decks(Struct, forbid_unknown_fields=True):
    distinct: list[Deck]
    #: Indices into `distinct`.
    pairs: list[tuple[int, int] | None]


class Open(Message):
    options: PoolOptions
    decks: Decks
    #: A library's file, the number of an open pool whose cards to share, or None for the daemon's own.
    library: bytes | int | None


class Opened(Struct):
    pool: int
    ring: str
    shape: Shape
    #: The worker of each lane.
    workers: list[int]
    #: A line for each ability that `allow_unsupported` has blanked.
    blanked: list[str] = []


class Stage(Message):
    """Readies decks and positions, one entry an env, for the reset that the client then posts.

    The reply is as `Opened.blanked`.
    """

    pool: int
    envs: list[int]
    decks: Decks
    positions: list[Any]


class View(Message):
    pool: int
    env: int
    seat: int | None


class Inspect(Message):
    pool: int
    envs: list[int]
    events: bool


class Save(Message):
    """The reply is a snapshot."""

    pool: int
    envs: list[int]


class Load(Message):
    """Readies a snapshot's games for the restore or fork that the client then posts."""

    pool: int
    envs: list[int]
    snapshot: bytes
    #: Which of its games each env gets. None takes them all, in order.
    picks: list[int] | None = None


class Begin(Message):
    """Readies replays' openings, for the envs from 0 on."""

    pool: int
    openings: list[Opening]
    #: For each, the number of each card id.
    cards: list[dict[int, str]]


class Tell(Message):
    """The reply is a `Replay` of the episode, or else of the env's game so far."""

    pool: int
    env: int
    episode: Episode | None


class Close(Message):
    pool: int


class CardTable(Message):
    #: None for the daemon's own library.
    pool: int | None


class Status(Message):
    pass


class Goodbye(Message):
    pass


class Stop(Message):
    pass


Request = (
    Hello
    | Open
    | Stage
    | View
    | Inspect
    | Save
    | Load
    | Begin
    | Tell
    | Close
    | CardTable
    | Status
    | Goodbye
    | Stop
)
