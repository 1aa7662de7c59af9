"""Looking cards up, and building decks. `rules_profile` and `card_pool` change nothing: a card is exact."""

from __future__ import annotations

import difflib
import json
import os
from collections import Counter
from dataclasses import asdict
from typing import Any, Self

from .._shared.files import write_atomically
from .._shared.inputs import integer, user_path
from . import _decks
from ._cards import DbPath, db_info, library
from ._decks import CardRef, DeckInput, DeckValidationReport
from ._errors import DeckSpecError, raised_as
from ._presets import PRESETS
from ._settings import one_of

__all__ = [
    "builder", "describe_deck", "export_deck", "get", "load_deck", "preset_metadata",
    "preset_min_rules_profile", "presets", "resolve_deck", "save_deck", "search", "suggest", "validate_deck",
]  # fmt: skip


def get(identifier: int | str) -> CardRef:
    with library(None) as found:
        return _decks.find(found, identifier)


def _matches(query: str, limit: int, is_loose: bool) -> list[CardRef]:
    with library(None) as found:
        wanted, names = query.strip().casefold(), found.table["name"].tolist()
        words = [
            (word.casefold(), number)
            for id, number in found.numbers().items()
            for word in (number, names[id])
        ]
        numbers = [number for word, number in words if wanted and wanted in word]
        if is_loose and wanted and len(numbers) < limit:
            numbers += map(
                dict(words).__getitem__, difflib.get_close_matches(wanted, dict(words), limit, 0.5)
            )
        return [_decks.find(found, number) for number in list(dict.fromkeys(numbers))[: max(limit, 0)]]


def search(query: str, *, limit: int = 20) -> list[CardRef]:
    """The cards with these letters in their name or number."""
    return _matches(query, limit, False)


def suggest(query: str, *, limit: int = 5) -> list[CardRef]:
    """As `search`, and then those that are spelt nearly so."""
    return _matches(query, limit, True)


def presets() -> list[str]:
    return sorted(PRESETS)


def preset_min_rules_profile(name: str) -> str:
    _decks.preset(name)
    return "approx"


def preset_metadata(name: str | None = None) -> dict[str, Any]:
    if name is None:
        return {name: preset_metadata(name) for name in presets()}
    return {"min_rules_profile": preset_min_rules_profile(name), "source": "weiss-sim 1.2.0"}


def _resolved(deck: DeckInput, db_path: DbPath, size: int = 50) -> Counter[CardRef]:
    with library(db_path) as found:
        return _decks.legal_deck(found, deck, size)


def _described(counts: Counter[CardRef]) -> dict[str, Any]:
    return {
        "ids": [card.id for card in counts.elements()],
        "cards": [asdict(card) for card in counts.elements()],
        "counts": [
            asdict(card) | {"count": counts[card]} for card in sorted(counts, key=lambda card: card.id)
        ],
    }


def resolve_deck(
    deck_input: DeckInput, *, rules_profile: str, card_pool: str, db_path: DbPath = None
) -> list[int]:
    return [card.id for card in _resolved(deck_input, db_path).elements()]


def describe_deck(
    deck_input: DeckInput, *, rules_profile: str, card_pool: str, db_path: DbPath = None
) -> dict[str, Any]:
    return _described(_resolved(deck_input, db_path))


def validate_deck(
    deck_input: DeckInput, *, rules_profile: str, card_pool: str, db_path: DbPath = None, deck_size: int = 50
) -> DeckValidationReport:
    with library(db_path) as found:
        return _decks.report(found, deck_input, deck_size)


def export_deck(
    deck_input: DeckInput, *, format: str = "card_no_map", rules_profile: str, card_pool: str,
    db_path: DbPath = None, include_meta: bool = True,
) -> Any:  # fmt: skip
    with raised_as(DeckSpecError):
        encoding = one_of(format, "format", ("card_no_map", "id_map", "id_list"))
    cards = list(_resolved(deck_input, db_path).elements())
    keys: list[Any] = [card.card_no if encoding == "card_no_map" else card.id for card in cards]
    deck = keys if encoding == "id_list" else dict(Counter(sorted(keys)))
    if not include_meta:
        return deck
    source = {"generated_by": "weiss-server", "catalog_db_sha256": db_info(db_path)["catalog_db_sha256"]}
    return {"format": "wsim_deck_v1", "encoding": encoding, "deck_size": len(cards), "cards": deck, **source}


def save_deck(
    path: str | os.PathLike[str], deck_input: DeckInput, *, format: str = "card_no_map", rules_profile: str,
    card_pool: str, db_path: DbPath = None, include_meta: bool = True, indent: int | None = 2,
) -> str:  # fmt: skip
    rules = {"rules_profile": rules_profile, "card_pool": card_pool}
    deck = export_deck(deck_input, format=format, db_path=db_path, include_meta=include_meta, **rules)
    write_atomically(user_path(path, "path"), f"{json.dumps(deck, indent=indent)}\n".encode())
    return str(path)


load_deck = _decks.load


class DeckBuilder:
    def __init__(self, initial: DeckInput | None = None) -> None:
        with library(None) as found:
            self._counts = _decks.counted(found, [] if initial is None else initial)

    def count(self, card: int | str) -> int:
        return self._counts[get(card)]

    def set_count(self, card: int | str, count: int) -> Self:
        self._counts[get(card)] = _count(count, 0)
        self._counts = +self._counts
        return self

    def add(self, card: int | str, count: int = 1) -> Self:
        return self.set_count(card, self.count(card) + _count(count, 1))

    def remove(self, card: int | str, count: int = 1) -> Self:
        return self.set_count(card, max(self.count(card) - _count(count, 1), 0))

    def total_cards(self) -> int:
        return self._counts.total()

    def remaining_slots(self, deck_size: int = 50) -> int:
        return deck_size - self.total_cards()

    def to_id_list(self, order: str = "id_asc") -> list[int]:
        with raised_as(DeckSpecError):
            one_of(order, "order", ["id_asc"])
        return sorted(card.id for card in self._counts.elements())

    def to_id_map(self) -> dict[int, int]:
        return dict(Counter(self.to_id_list()))

    def to_card_no_map(self) -> dict[str, int]:
        return dict(Counter(sorted(card.card_no for card in self._counts.elements())))

    def validate(
        self, *, rules_profile: str, card_pool: str, db_path: DbPath = None, deck_size: int = 50
    ) -> DeckValidationReport:
        with library(db_path) as found:
            return _decks.report(found, self.to_id_map(), deck_size)

    def describe(
        self, *, rules_profile: str, card_pool: str, db_path: DbPath = None, deck_size: int = 50
    ) -> dict[str, Any]:
        return _described(_resolved(self.to_id_map(), db_path, deck_size))

    def build(
        self, *, rules_profile: str, card_pool: str, db_path: DbPath = None, deck_size: int = 50
    ) -> list[int]:
        return [card.id for card in _resolved(self.to_id_map(), db_path, deck_size).elements()]


def _count(count: int, least: int) -> int:
    with raised_as(DeckSpecError):
        return integer(count, "count", least, 10_000)


def builder(initial: DeckInput | None = None) -> DeckBuilder:
    return DeckBuilder(initial)
