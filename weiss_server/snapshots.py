"""The snapshot format: episode records, which a pool replays to get its games back.

A snapshot is `MAGIC`, a version byte, and a `Snapshot` in MessagePack, compressed and checksummed by zlib.
"""

import zlib
from typing import Any, Literal

import msgspec
from msgspec import Struct, structs

from weiss_client.episodes import U16, U32, U64, Episode, Side
from weiss_client.errors import UsageError
from weiss_client.inputs import printable
from weiss_client.options import PoolOptions

from .cards import Card, Library

MAGIC = b"WEISSSNP"
VERSION = 1
_MAX_UNPACKED_BYTES = 1 << 30
#: The options that decide how a game goes on. The others only shape its rows, or its later episodes.
SETTINGS = ("spec_version", "rules", "reward", "first_player", "max_decisions", "opponent", "skip_forced")


class Progress(Struct, forbid_unknown_fields=True):
    """As `Progress` in the shard."""

    episodes: U64
    policy_seed: U64
    answered: tuple[U32, U32]
    rewarded: tuple[U32, U32]
    last_mover: Literal[0, 1]
    reported: Literal[0, 1]
    failure: U16


class Saved(Struct, forbid_unknown_fields=True):
    episode: Episode
    #: Those of the episodes to come.
    decks: tuple[Side, Side]
    progress: Progress
    fingerprint: U64


class Snapshot(Struct, forbid_unknown_fields=True):
    settings: dict[str, Any]
    #: The number of each card id that it uses.
    cards: dict[int, str]
    games: list[Saved]


def _settings(options: PoolOptions) -> dict[str, Any]:
    return msgspec.json.decode(
        msgspec.json.encode({name: getattr(options, name) for name in SETTINGS}), type=dict
    )


def _card_ids(games: list[Saved]) -> list[int]:
    return sorted(set().union(*(game.episode.card_ids().union(*game.decks) for game in games)))


def take(options: PoolOptions, library: Library, games: list[Any]) -> Snapshot:
    """`games` are as the workers saved them."""
    saved = msgspec.convert(games, list[Saved])
    return Snapshot(_settings(options), {id: library.by_id[id].number for id in _card_ids(saved)}, saved)


def encode(snapshot: Snapshot) -> bytes:
    return MAGIC + bytes([VERSION]) + zlib.compress(msgspec.msgpack.encode(snapshot), 1)


def decode(data: bytes) -> Snapshot:
    if not data.startswith(MAGIC) or data == MAGIC:
        raise UsageError("this is not a snapshot: it does not begin as the bytes from Pool.snapshot do")
    if (version := data[len(MAGIC)]) != VERSION:
        raise UsageError(
            f"the snapshot has format version {version}, and this release reads version {VERSION}"
        )
    unpacker = zlib.decompressobj()
    try:
        packed = unpacker.decompress(data[len(MAGIC) + 1 :], _MAX_UNPACKED_BYTES)
        if unpacker.unconsumed_tail:
            raise UsageError(f"the snapshot unpacks to over {_MAX_UNPACKED_BYTES >> 20} MB")
        if not unpacker.eof:
            raise UsageError("the snapshot is cut off")
        if unpacker.unused_data:
            raise UsageError(f"the snapshot is corrupt: {len(unpacker.unused_data):,} bytes follow its end")
        return msgspec.msgpack.decode(packed, type=Snapshot)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"the snapshot is corrupt: {printable(str(error), 300)}") from None


def check_fit(snapshot: Snapshot, options: PoolOptions, library: Library) -> list[Card]:
    """Returns the cards that it needs, if a pool with these options and this library can play it."""
    if differences := _differences(_with_defaults(snapshot.settings, options), _settings(options)):
        raise UsageError(f"the snapshot is from a pool with other settings: {'; '.join(differences)}")
    return library.identify(_card_ids(snapshot.games), snapshot.cards, "the snapshot")


def _with_defaults(settings: dict[str, Any], options: PoolOptions) -> dict[str, Any]:
    """A rule or reward that is newer than the snapshot had its default then."""
    filled = dict(settings)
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
