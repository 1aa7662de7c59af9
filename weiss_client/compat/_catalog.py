"""What the integers in weiss-sim 1.x's decks stand for, which only its catalog says."""

from __future__ import annotations

import functools
import gzip
import hashlib
import importlib.metadata
import os
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from .._shared.errors import UsageError
from .._shared.inputs import MAX_LIBRARY_BYTES, plain, printable, read_limited, user_path
from ._cards import looked_up

#: A card that the catalog lacks has an id above this, which depends on its number alone.
OWN_IDS = 2**48
NO_CATALOG = (
    "the ids are weiss-sim's, and its catalog is not at hand. Run `pip install --no-deps weiss-sim==1.2.0`, "
    "or set WEISS_SIM_CATALOG to that package's data/card_catalog.json.gz, or give card numbers"
)


class Entry(msgspec.Struct):
    id: int
    card_no: str
    name: str = ""
    card_set: str | None = None


def own_id(number: str) -> int:
    return OWN_IDS + int.from_bytes(hashlib.blake2b(number.encode(), digest_size=6).digest())


def _entries(path: Path) -> list[Entry]:
    data = read_limited(path, MAX_LIBRARY_BYTES)
    try:
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(path) as file:
                data = file.read(MAX_LIBRARY_BYTES)
        return msgspec.json.decode(data, type=list[Entry])
    except (OSError, EOFError, ValueError, RecursionError, zlib.error, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is not a weiss-sim card catalog: {printable(str(error), 200)}") from None


@functools.cache
def _indexed(given: str | None) -> dict[int | str, Entry]:
    installed = importlib.metadata.distributions(name="weiss-sim")
    found = (Path(str(one.locate_file("weiss_sim/data/card_catalog.json.gz"))) for one in installed)
    path = user_path(given, "WEISS_SIM_CATALOG") if given else next(filter(Path.exists, found), None)
    return {key: entry for entry in (_entries(path) if path else []) for key in (entry.id, entry.card_no)}


def catalog() -> dict[int | str, Entry]:
    """By id and by number. It is empty if there is none."""
    return _indexed(os.environ.get("WEISS_SIM_CATALOG"))


def card_numbers(card_ids: Iterable[int], catalog: str | os.PathLike[str]) -> list[str]:
    """The card numbers of weiss-sim 1.x's ids. `catalog` is its data/card_catalog.json.gz, zipped or not."""
    numbers = {entry.id: entry.card_no for entry in _entries(user_path(catalog, "catalog"))}
    return looked_up(plain(list(card_ids), "card_ids"), numbers, "card_ids", "the catalog")
