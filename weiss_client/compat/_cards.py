"""`db_path`, as a library of ours."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from .._adapters.daemons import shared_server
from .._core import internals
from .._core.pool import Pool
from .._core.server import CardsOf, Server
from .._shared.errors import DeckError, UsageError
from .._shared.inputs import MAX_LIBRARY_BYTES, printable, read_limited, user_path
from .._shared.protocol import Examined
from .._shared.spec import SPEC
from . import _wsdb, _wsdb_cards

DbPath: TypeAlias = str | os.PathLike[str] | None
#: Integer ids, or any deck that `Server.pool` takes.
DeckList: TypeAlias = Iterable[int | str] | os.PathLike[str]


@dataclass
class Library:
    server: Server
    #: The value for a pool's `cards`. A path is that of a converted WSDB file.
    cards: Path | CardsOf | None = None
    #: The card number of each of that file's ids.
    wsdb_ids: dict[int, str] | None = None

    @property
    def _pool(self) -> Pool | None:
        if isinstance(self.cards, Path):
            raise RuntimeError("weiss-sim 1.2.0's calls for cards and decks read no WSDB file of version 1")
        return self.cards.pool if self.cards else None

    @cached_property
    def table(self) -> dict[str, Any]:
        return (self._pool or self.server).card_table(abilities=False)

    def numbers(self) -> dict[int, str]:
        """The card number of each id that weiss-sim 0.2.0's decks may name."""
        return self.wsdb_ids or {
            id: number for id, number in enumerate(self.table["number"].tolist()) if number
        }

    def examine(self, counts: dict[str, int]) -> Examined:
        return internals.examine(self.server, self._pool, counts)


@contextlib.contextmanager
def library(db_path: DbPath, workers: int | None = None) -> Iterator[Library]:
    found = Library(shared_server(workers=workers))
    with contextlib.ExitStack() as stack:
        if db_path is not None:
            path = user_path(db_path, "db_path")
            try:
                data = read_limited(path, MAX_LIBRARY_BYTES)
                if data.startswith(_wsdb.MAGIC):
                    converted, found.wsdb_ids = _wsdb_cards.convert(_wsdb.read(data))
                    found.cards = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "cards.lib"
                    found.cards.write_bytes(converted)
                else:
                    # The daemon reads libraries, and keeps this one for as long as a pool has it open.
                    found.cards = CardsOf(stack.enter_context(found.server.pool(1, cards=path)))
            except UsageError as error:
                raise RuntimeError(f"db_path {printable(str(path), 300)} did not load: {error}") from None
        yield found


def looked_up(cards: list[Any], numbers: Mapping[int, str], what: str, source: str) -> list[str]:
    for card in cards:
        if not (isinstance(card, str) or (type(card) is int and card in numbers)):
            raise DeckError(f"{what} holds {printable(repr(card), 70)}, which is not an id in {source}")
    return [card if isinstance(card, str) else numbers[card] for card in cards]


def info(table: dict[str, Any]) -> dict[str, Any]:
    return {"db_sha256": table["digest"], "catalog_db_sha256": table["digest"], "matches_catalog": True}


def db_info(db_path: DbPath = None) -> dict[str, Any]:
    """The hashes are the library's digest."""
    with library(db_path) as found:
        return info(found.table)


def card_row(table: dict[str, Any], card_id: int) -> dict[str, Any]:
    return {
        "card_id": card_id,
        "card_no": str(table["number"][card_id]),
        "card_type": SPEC["enums"]["kind"][table["kind"][card_id]].title(),
        "color": SPEC["enums"]["color"][table["color"][card_id]].title(),
        **{name: int(table[name][card_id]) for name in ("cost", "level", "power", "soul")},
        "traits": [trait for trait in table["traits"][card_id].tolist() if trait],
    }


def export_card_table(db_path: DbPath = None) -> dict[str, Any]:
    """A row's `card_id` is the one that observations show, which is the library's."""
    with library(db_path) as found:
        rows = [card_row(table := found.table, card_id) for card_id in found.numbers()]
    return {
        "version": "card_table_v1",
        "db_info": info(table),
        "num_cards": len(rows),
        "max_card_id": rows[-1]["card_id"],
        "max_traits_per_card": table["traits"].shape[1],
        "trait_vocab_size": len(table["trait_names"]),
        "rows": rows,
    }
