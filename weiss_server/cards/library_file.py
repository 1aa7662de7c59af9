"""The library file: a line with its version and checksum, and then JSON."""

import re
import zlib
from typing import NamedTuple

import msgspec

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable

from .card import FIRST_IMPORTED_ID, LAST_ID, Card
from .corrections import NO_CORRECTIONS, Corrections

#: The newest version of each kind of file. A card set, which the client makes of a WSDB file, has ids of its
#: own, no built-in cards and no corrections.
VERSIONS = {"library": 2, "card-set": 1}
_HEADER = re.compile(rb"weiss-(library|card-set) ([0-9]{1,9})(?: ([0-9a-f]{8})\n)?")


class Contents(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The body of a version 2 library."""

    #: The cards as they were imported, with no corrections applied.
    cards: tuple[Card, ...]
    #: The user's own corrections.
    corrections: Corrections = NO_CORRECTIONS
    #: The ids of the cards that are still as a version 1 library held them, corrections and all.
    inherited: frozenset[int] = frozenset()


class Opened(NamedTuple):
    contents: Contents
    is_card_set: bool


def decode(data: bytes, label: str) -> Opened:
    header = _HEADER.match(data)
    if not header:
        raise UsageError(f"{label} is not a card library; `weiss-server cards import` makes one")
    kind, version = header[1].decode(), int(header[2])
    if version > VERSIONS[kind]:
        raise UsageError(
            f"{label} is a card library of version {version}, and this release reads up to version "
            f"{VERSIONS[kind]}; upgrade weiss-server"
        )
    damaged = f"{label} is a damaged card library"
    body = memoryview(data)[header.end() :]
    if version < 1 or not header[3] or zlib.crc32(body) != int(header[3], 16):
        raise UsageError(f"{damaged}: its checksum does not match")
    try:
        if version == 1:
            cards = msgspec.json.decode(body, type=tuple[Card, ...])
            contents = Contents(cards, inherited=frozenset(card.id for card in cards))
        else:
            contents = msgspec.json.decode(body, type=Contents)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{damaged}: {printable(str(error), 200)}") from None
    ids = [card.id for card in contents.cards]
    if kind == "card-set":
        if not (ids and ids == sorted(set(ids)) and ids[0] >= 1 and ids[-1] <= LAST_ID):
            raise UsageError(f"{damaged}: its ids do not rise within 1 to {LAST_ID}")
    elif ids != list(range(FIRST_IMPORTED_ID, min(FIRST_IMPORTED_ID + len(ids), LAST_ID + 1))):
        raise UsageError(f"{damaged}: its ids do not run from {FIRST_IMPORTED_ID} to at most {LAST_ID}")
    return Opened(contents, kind == "card-set")


def encode(contents: Contents) -> bytes:
    """Each card has a line of its own, for `grep` and `diff`. A rarity is written only if it is known."""
    rows = (msgspec.structs.astuple(card)[: None if card.rarity else -1] for card in contents.cards)
    body = b'{"corrections":%b,\n"inherited":%b,\n"cards":[\n%b\n]}\n' % (
        msgspec.json.encode(contents.corrections),
        msgspec.json.encode(sorted(contents.inherited)),
        b",\n".join(map(msgspec.json.encode, rows)),
    )
    return b"weiss-library %d %08x\n" % (VERSIONS["library"], zlib.crc32(body)) + body
