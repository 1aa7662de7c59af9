"""The control plane's messages, in MessagePack over ZeroMQ.

A request is an `Envelope` frame and a body frame, and a reply is one `Reply` frame. Those two never change,
so that peers of any two versions can at least tell that they differ.

A client first takes a lease, which is a connection to the address's other socket. On it the daemon sends one
`Reply`: a refusal, or the session's token and a descriptor of the workers' bells.
"""

from typing import Annotated, Any, Self

from msgspec import Meta, Raw, Struct, msgpack

from . import errors
from .episodes import Card, Episode
from .native import Shape
from .options import PoolOptions

#: Raised with any change to these messages or to the rings.
VERSION = 6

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


Label = Annotated[int, Meta(ge=0, lt=2**31)]


class Envelope(Struct, array_like=True):
    version: int
    number: int
    session: str


class Reply(Struct, array_like=True):
    number: int
    #: The name of an error, whose message is then the value.
    error: str | None
    value: Raw

    @classmethod
    def of(cls, number: int, result: object) -> Self:
        if isinstance(result, errors.WeissError):
            return cls(number, type(result).__name__, Raw(msgpack.encode(str(result))))
        return cls(number, None, Raw(msgpack.encode(result)))

    def result(self) -> Any:
        """The value, unless there is an error to raise."""
        value = msgpack.decode(self.value)
        if self.error:
            raise ERRORS.get(self.error, errors.ServerLost)(value)
        return value


class Message(Struct, tag=True, forbid_unknown_fields=True):
    pass


class Hello(Message):
    """A session's first request. The reply is `Welcome`."""

    #: What `status` calls the client.
    name: str = ""


class Welcome(Struct):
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
    #: Another version of the deck, with which it is to be lined up.
    beside: "Deck | None" = None


class Decks(Struct, forbid_unknown_fields=True):
    distinct: list[Deck]
    #: Each seat has an index into `distinct`, or the complement of one into `mixes`.
    pairs: list[tuple[int, int] | None]
    #: Indices into `distinct`, with weights.
    mixes: list[list[tuple[int, float]]] = []


class Policy(Struct, forbid_unknown_fields=True):
    #: A built-in or published name, or None for the caller. With `file` or `player`, it is only what to call
    #: it.
    name: str | None
    #: The content of a network's file.
    file: bytes | None = None
    #: The number of a function, or of a version of a network that the daemon holds.
    player: int = 0


class Opponent(Struct, forbid_unknown_fields=True):
    policy: Policy
    #: What rows call it.
    label: Label
    weight: float


class Open(Message):
    options: PoolOptions
    decks: Decks
    #: A library's file, the number of an open pool whose cards to share, or None for the daemon's own.
    library: bytes | int | None
    opponents: list[Opponent]


class Opened(Struct):
    pool: int
    ring: str
    shape: Shape
    #: The worker of each lane.
    workers: list[int]
    #: The highest id in the pool's library.
    last_card_id: int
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
    #: What decides where the hidden cards of each position lie.
    seeds: list[int] = []


class SetDecks(Message):
    """Replaces the decks of every env's later episodes. The reply is as `Opened.blanked`."""

    pool: int
    decks: Decks
    #: What rows call each of the distinct decks.
    labels: list[Label]


class SetOpponents(Message):
    """Replaces those that later episodes draw from. The reply has each one's number as a player."""

    pool: int
    opponents: list[Opponent]


class FindPolicy(Message):
    """Readies a network to act for the caller, until the next `Renew`. The reply is its number."""

    pool: int
    policy: Policy


class Renew(Message):
    """Has later episodes use the latest version of each published opponent."""

    pool: int


class Publish(Message):
    name: str
    file: bytes
    greedy: bool


class Unpublish(Message):
    name: str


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
    """Readies a snapshot's games for the restore or fork that the client posts. The reply is `Loaded`."""

    pool: int
    envs: list[int]
    snapshot: bytes
    #: Which of its games each env gets. None takes them all, in order.
    picks: list[int] | None = None
    #: Whether the envs' later episodes are to come from the snapshot's seed, and not from their own.
    takes_seed: bool = False


class Loaded(Struct):
    #: What became of each game that does not go on just as it would have, by env.
    changed: dict[int, str]
    #: The seed of the games' later episodes, if they share one.
    seed: int | None


class Resimulate(Message):
    """Plays stored episodes again, with their own cards. The reply has a `Resimulated` for each."""

    pool: int
    #: Each set of cards by id, with the episodes that were played with it.
    groups: list[tuple[dict[int, Card], list[Episode]]]
    #: The env of each episode in turn, if it is to be readied for a restore.
    envs: list[int] | None
    #: Whether that is where it ends, and not its opening. There is then no mark but the last.
    at_end: bool = False


class Mark(Struct):
    """How a game stood at a decision, as a replay's frame has it, and the action that was then taken."""

    fingerprint: int
    observation: int | None
    action: int | None


class Resimulated(Struct):
    #: The last is for where the episode ends, or stops.
    marks: list[Mark]
    outcome: dict[str, Any] | None
    damage_taken: tuple[int, int]
    #: If an action no longer fits, the part of the episode before it.
    played: Episode | None
    #: The numbers of its cards that a corrected rule may show otherwise, in a way that no fingerprint tells.
    doubtful: list[str] = []


class MakeReplay(Message):
    """The reply is a `Replay` of the episode, or else of the env's game so far."""

    pool: int
    env: int
    episode: Episode | None


class Close(Message):
    pool: int


class CardTable(Message):
    #: None for the daemon's own library.
    pool: int | None
    abilities: bool = True


class Examine(Message):
    """Looks up some copies of each card number. The reply is `Examined`, unless one is unknown."""

    pool: int | None
    counts: Annotated[dict[str, int], Meta(max_length=100)]


class Excess(Struct):
    """More of something than a deck may have: the cards that share a limit with `number`, or climaxes."""

    number: str | None
    copies: int
    most: int
    message: str


class Examined(Struct):
    #: Each card's number in the library, its name, its kind, and why it is unsupported if it is.
    cards: list[tuple[str, str, str, str | None]]
    excesses: list[Excess]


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
    | SetDecks
    | SetOpponents
    | FindPolicy
    | Renew
    | Publish
    | Unpublish
    | View
    | Inspect
    | Save
    | Load
    | Resimulate
    | MakeReplay
    | Close
    | CardTable
    | Examine
    | Status
    | Goodbye
    | Stop
)
