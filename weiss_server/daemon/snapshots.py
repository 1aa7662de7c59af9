"""The snapshot format: games in progress, with the cards that they are played with.

A snapshot is `MAGIC`, a version byte, and a `Snapshot` in MessagePack, compressed and checksummed by zlib.
"""

import contextlib
import itertools
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta, Raw, Struct, structs

from weiss_client._shared.episodes import U16, U32, U64, Card, Episode, Side, renamed
from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable
from weiss_client._shared.options import PoolOptions
from weiss_client._shared.players import builtin_name, builtin_number
from weiss_client._shared.spec import RULES_VERSION

from .lineups import MIXED, Lineup

MAGIC = b"WEISSSNP"
VERSION = 2
_MAX_UNPACKED_BYTES = 1 << 30
#: More than fit in that.
_MAX_GAMES = 1 << 22
#: So many games are Python objects at once. Making a whole pool's would hold up every other tenant.
GAMES_A_PART = 256
_CHUNK_BYTES = 1 << 12
#: With `opponent`, the options that decide how a game goes on. The others only shape its rows, or its later
#: episodes.
SETTINGS = ("rules", "reward", "first_player", "max_decisions", "skip_forced")


class Progress(Struct, forbid_unknown_fields=True):
    """As `Progress` in the shard."""

    episodes: U64
    policy_seed: U64
    answered: tuple[U32, U32]
    rewarded: tuple[U32, U32]
    last_mover: Literal[0, 1]
    reported: Literal[0, 1]
    failure: U16


class Opponent(Struct, forbid_unknown_fields=True):
    """Who plays seat 1. A file goes by the name, and by the number only for the version of a network."""

    player: U64
    #: What the rows of its pool call it.
    label: int
    #: None for the caller.
    name: str | None = None


class Saved(Struct, forbid_unknown_fields=True):
    """One env, as `Saved` in the shard."""

    episode: Episode
    progress: Progress
    #: A `GameState` of the rules crate. A game that the engine threw away has none.
    state: dict[str, Any] | None = None
    #: The decks and the seed of the episodes to come.
    decks: tuple[Side, Side] | None = None
    seed: U64 | None = None
    #: A game that has none has the opponent of its snapshot's settings.
    opponent: Opponent | None = None

    def card_ids(self) -> set[int]:
        return self.episode.card_ids().union(*self.decks or ())

    def renamed(self, ids: Mapping[int, int]) -> Self:
        return structs.replace(
            self, episode=self.episode.renamed(ids), decks=self.decks and renamed(self.decks, ids)
        )

    def packed(self) -> Raw:
        return Raw(msgspec.msgpack.encode(self))


class Snapshot(Struct, forbid_unknown_fields=True):
    rules_version: int
    settings: dict[str, Any]
    #: By ids that hold in this file alone. Restored games may have other versions of a card.
    cards: dict[int, Card]
    #: Each is a `Saved` in MessagePack.
    games: Annotated[list[Raw], Meta(max_length=_MAX_GAMES)]

    def part(self, start: int) -> dict[int, Saved]:
        """The games from this index on, by index."""
        games = {}
        for index, packed in enumerate(self.games[start : start + GAMES_A_PART], start):
            with _reading(f"its game {index}: "):
                games[index] = msgspec.msgpack.decode(packed, type=Saved)
            _check_cards(games[index], self.cards)
        return games


class SavedV1(Struct, forbid_unknown_fields=True):
    episode: Episode
    decks: tuple[Side, Side]
    progress: Progress
    #: Of where the episode led, under version 1 of the rules.
    fingerprint: U64

    def card_ids(self) -> set[int]:
        return self.episode.card_ids().union(*self.decks)


class SnapshotV1(Struct, forbid_unknown_fields=True):
    """Version 1 holds no state, no seed and no card's facts."""

    settings: dict[str, Any]
    #: The number of each library id that it uses.
    cards: dict[int, str]
    games: list[SavedV1]


_VERSIONS: dict[int, type[Snapshot | SnapshotV1]] = {1: SnapshotV1, VERSION: Snapshot}


def _settings(options: PoolOptions) -> dict[str, Any]:
    return msgspec.json.decode(
        msgspec.json.encode({name: getattr(options, name) for name in SETTINGS}), type=dict
    )


class Taker:
    """Makes a snapshot, a part at a time. `card_of` gives the card of each of the workers' keys."""

    def __init__(self, options: PoolOptions, lineup: Lineup, card_of: Callable[[int], Card]) -> None:
        self.snapshot = Snapshot(RULES_VERSION, _settings(options) | {"opponent": lineup.setting}, {}, [])
        self._names = lineup.names
        self._card_of = card_of
        self._ids: dict[int, int] = {}

    def _name_of(self, opponent: Opponent) -> str | None:
        listed = self._names.get(opponent.label)
        return (
            listed if builtin_number(listed) == opponent.player else builtin_name(opponent.player) or listed
        )

    def add(self, games: list[Any]) -> None:
        """`games` are as the workers saved them."""
        for game in msgspec.convert(games, list[Saved]):
            for key in itertools.chain(*game.episode.opening.decks, *game.decks or ()):
                if key not in self._ids:
                    self._ids[key] = id = len(self._ids) + 1
                    self.snapshot.cards[id] = self._card_of(key)
            if opponent := game.opponent:
                opponent.name = self._name_of(opponent)
            self.snapshot.games.append(game.renamed(self._ids).packed())


def encode(snapshot: Snapshot) -> bytes:
    return MAGIC + bytes([VERSION]) + zlib.compress(msgspec.msgpack.encode(snapshot), 1)


def decode(data: bytes) -> Snapshot | SnapshotV1:
    if not data.startswith(MAGIC) or data == MAGIC:
        raise UsageError("this is not a snapshot: it does not begin as the bytes from Pool.snapshot do")
    if (version := data[len(MAGIC)]) not in _VERSIONS:
        raise UsageError(f"the snapshot has format version {version}, and this release reads up to {VERSION}")
    stream = memoryview(data)[len(MAGIC) + 1 :]
    with _reading():
        packed = zlib.decompress(stream, bufsize=_unpacked_size(stream))
        snapshot = msgspec.msgpack.decode(packed, type=_VERSIONS[version])
    if isinstance(snapshot, SnapshotV1):
        for game in snapshot.games:
            _check_cards(game, snapshot.cards)
    return snapshot


def _unpacked_size(stream: memoryview) -> int:
    """It keeps none of the output, so a stream that is refused costs no memory."""
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(stream), _CHUNK_BYTES):
        size += len(unpacker.decompress(stream[start : start + _CHUNK_BYTES]))
        if size > _MAX_UNPACKED_BYTES:
            raise UsageError(f"the snapshot unpacks to over {_MAX_UNPACKED_BYTES >> 20} MB")
        if unpacker.eof:
            if extra := len(unpacker.unused_data) + len(stream[start + _CHUNK_BYTES :]):
                raise UsageError(f"the snapshot is corrupt: {extra:,} bytes follow its end")
            return size
    raise UsageError("the snapshot is cut off")


@contextlib.contextmanager
def _reading(where: str = "") -> Iterator[None]:
    try:
        yield
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"the snapshot is corrupt: {where}{printable(str(error), 300)}") from None


def _check_cards(game: Saved | SavedV1, cards: Mapping[int, object]) -> None:
    if missing := [id for id in game.card_ids() if id not in cards]:
        raise UsageError(f"the snapshot is corrupt: it does not say what card {min(missing)} is")


def check_settings(snapshot: Snapshot | SnapshotV1, options: PoolOptions, lineup: Lineup) -> None:
    theirs = _with_defaults(snapshot.settings, options)
    # Where opponents vary, each game goes on with its own.
    opponent = theirs.get("opponent") if MIXED in (theirs.get("opponent"), lineup.setting) else lineup.setting
    if differences := _differences(theirs, _settings(options) | {"opponent": opponent}):
        raise UsageError(f"the snapshot is from a pool with other settings: {'; '.join(differences)}")


def _with_defaults(settings: dict[str, Any], options: PoolOptions) -> dict[str, Any]:
    """A rule or reward that is newer than the snapshot had its default then."""
    # Version 1 of the format names the layout too, which has no bearing on a game.
    filled = {name: value for name, value in settings.items() if name != "spec_version"}
    for name in ("rules", "reward"):
        if isinstance(given := settings.get(name), dict):
            default = structs.replace(options, **{name: type(getattr(options, name))()})
            filled[name] = _settings(default)[name] | given
    return filled


def _differences(theirs: dict[str, Any], ours: dict[str, Any], prefix: str = "") -> list[str]:
    found = []
    for key in ours | theirs:
        there, here = theirs.get(key), ours.get(key)
        if isinstance(there, dict) and isinstance(here, dict):
            found += _differences(there, here, f"{key}.")
        elif there != here:
            found.append(printable(f"{prefix}{key} is {there!r} there and {here!r} here", 300))
    return found
