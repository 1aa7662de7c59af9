"""`db_path` and `deck_lists`, as a library and decks of ours."""

from __future__ import annotations

import contextlib
import gzip
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from .._core.server import CardsOf, Server
from .._shared.errors import DeckError, UsageError
from .._shared.inputs import MAX_LIBRARY_BYTES, plain, printable, read_limited, user_path
from . import _wsdb, _wsdb_cards

DbPath: TypeAlias = str | os.PathLike[str] | None
#: Integer ids, or any deck that `Server.pool` takes.
DeckList: TypeAlias = Iterable[int | str] | os.PathLike[str]


def _numbers(table: dict[str, Any]) -> dict[int, str]:
    return {card_id: number for card_id, number in enumerate(table["number"].tolist()) if number}


@contextlib.contextmanager
def library(server: Server, db_path: DbPath) -> Iterator[tuple[Path | CardsOf | None, dict[int, str]]]:
    """A value for `cards`, and the card number of each id that a deck may name."""
    if db_path is None:
        yield None, _numbers(server.card_table(abilities=False))
        return
    path = user_path(db_path, "db_path")
    cards: Path | CardsOf
    with contextlib.ExitStack() as stack:
        try:
            data = read_limited(path, MAX_LIBRARY_BYTES)
            if data.startswith(_wsdb.MAGIC):
                converted, numbers = _wsdb_cards.convert(_wsdb.read(data))
                cards = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "cards.lib"
                cards.write_bytes(converted)
            else:
                # The daemon reads libraries, and keeps this one for as long as a pool has it open.
                pool = stack.enter_context(server.pool(1, cards=path))
                cards, numbers = CardsOf(pool), _numbers(pool.card_table(abilities=False))
        except UsageError as error:
            raise RuntimeError(f"db_path {printable(str(path), 300)} did not load: {error}") from None
        yield cards, numbers


def native_decks(deck_lists: Sequence[DeckList], numbers: Mapping[int, str]) -> list[Any]:
    decks = plain(deck_lists, "deck_lists", DeckError)
    if not isinstance(decks, list) or len(decks) != 2:
        raise DeckError("deck_lists must be a list of two decks, one for each seat")
    return [
        _looked_up(deck, numbers, f"seat {seat}'s deck", "the card database")
        if isinstance(deck, list)
        else deck
        for seat, deck in enumerate(decks)
    ]


def _looked_up(cards: list[Any], numbers: Mapping[int, str], what: str, source: str) -> list[str]:
    for card in cards:
        if not (isinstance(card, str) or (type(card) is int and card in numbers)):
            raise DeckError(f"{what} holds {printable(repr(card), 70)}, which is not an id in {source}")
    return [card if isinstance(card, str) else numbers[card] for card in cards]


class _CatalogEntry(msgspec.Struct):
    id: int
    card_no: str


def card_numbers(card_ids: Iterable[int], catalog: str | os.PathLike[str]) -> list[str]:
    """The card numbers of weiss-sim 1.x's ids. `catalog` is its data/card_catalog.json.gz, zipped or not."""
    path = user_path(catalog, "catalog")
    data = read_limited(path, MAX_LIBRARY_BYTES)
    try:
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(path) as file:
                data = file.read(MAX_LIBRARY_BYTES)
        entries = msgspec.json.decode(data, type=list[_CatalogEntry])
    except (OSError, EOFError, ValueError, RecursionError, zlib.error, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is not a weiss-sim card catalog: {printable(str(error), 200)}") from None
    numbers = {entry.id: entry.card_no for entry in entries}
    return _looked_up(plain(list(card_ids), "card_ids"), numbers, "card_ids", "the catalog")
