"""A library as columns, for `card_table`."""

import asyncio
import contextlib
import functools
import hashlib
import logging
import zlib
from array import array
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec
import platformdirs

from weiss_client._shared.errors import UsageError
from weiss_client._shared.files import write_atomically

from .. import cards as cards_package
from ..cards import Card, Library
from ..cards.compiler import read_text
from ..cards.features import FEATURE_NAMES, features_of

log = logging.getLogger(__name__)

_COLUMNS = (
    "id", "number", "name", "kind", "color", "level", "cost", "power", "soul", "triggers", "traits", "text",
)  # fmt: skip
#: So many cards are compiled at a time. A library with no more is not worth a file in the cache.
_CARDS_A_PART = 256
#: The oldest files of the cache beyond this many are removed.
_MAX_CACHED = 8


class CardTables:
    """Compiling every real card takes half a minute, so the features are kept in the user's cache folder."""

    def __init__(self) -> None:
        self._turns: WeakKeyDictionary[Library, asyncio.Lock] = WeakKeyDictionary()

    async def columns(self, library: Library, with_abilities: bool) -> dict[str, object]:
        columns = {name: [getattr(card, name) for card in library.cards] for name in _COLUMNS}
        if not with_abilities:
            return columns | {"digest": library.digest}
        async with self._turns.setdefault(library, asyncio.Lock()):
            abilities = await _abilities(library.cards)
        return columns | {"digest": library.digest, "abilities": abilities, "ability_names": FEATURE_NAMES}


async def _abilities(cards: Sequence[Card]) -> bytes:
    """A row of float32 for each card."""
    if len(cards) <= _CARDS_A_PART:
        return await asyncio.to_thread(_compiled, cards)
    name = await asyncio.to_thread(_file_name, cards)
    with contextlib.suppress(OSError, RuntimeError, zlib.error):
        return await asyncio.to_thread(lambda: zlib.decompress((_folder() / name).read_bytes()))
    log.info("compiling %d cards for their ability features", len(cards))
    starts = range(0, len(cards), _CARDS_A_PART)
    rows = b"".join([await asyncio.to_thread(_compiled, cards[at : at + _CARDS_A_PART]) for at in starts])
    try:
        await asyncio.to_thread(_keep, name, rows)
    except (OSError, RuntimeError, UsageError) as error:
        log.warning("the cards' ability features will be compiled again next time: %s", error)
    return rows


def _compiled(cards: Sequence[Card]) -> bytes:
    """An unsupported card has those of the abilities that can be read."""
    programs = (read_text(card).program for card in cards)
    rows = [features_of(program) if program else [0] * len(FEATURE_NAMES) for program in programs]
    return array("f", chain.from_iterable(rows)).tobytes()


def _folder() -> Path:
    """It is a `RuntimeError` if the user has no home directory."""
    return platformdirs.user_cache_path("weiss-server")


@functools.cache
def _compiler_hash() -> bytes:
    """Of all that decides what a card's text means."""
    files = sorted(Path(cards_package.__file__).parent.rglob("*"))
    return hashlib.sha256(
        b"".join(file.read_bytes() for file in files if file.suffix in (".py", ".toml"))
    ).digest()


def _file_name(cards: Sequence[Card]) -> str:
    return f"abilities-{hashlib.sha256(_compiler_hash() + msgspec.msgpack.encode(cards)).hexdigest()[:32]}"


def _keep(name: str, rows: bytes) -> None:
    write_atomically(_folder() / name, zlib.compress(rows))
    for old in sorted(_folder().glob("abilities-*"), key=lambda file: file.stat().st_mtime)[:-_MAX_CACHED]:
        old.unlink(missing_ok=True)
