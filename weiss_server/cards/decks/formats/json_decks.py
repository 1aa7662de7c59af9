"""Decks in JSON: those of Encore Decks, Deck Log and wsmtools, and a plain array or object of numbers."""

import re
from typing import Any

from ....files import parse_json
from .listing import Listing

#: Tells JSON from a list under a title in brackets.
_OPENING = re.compile(r"""\s*+(?:\{\s*+["'}/]|\[\s*+(?:[{\[\]]|"[^"]*"\s*+(?:,|\]\s*+\Z)|[0-9]+\s*,))""")


def read(text: str) -> Listing | None:
    if not _OPENING.match(text) or re.match(r"\s*+\[.*\]\s*+level 0:", text, re.IGNORECASE):
        return None
    try:
        document = parse_json(text)
    except ValueError as error:
        return Listing.refused(f"it is not valid JSON: {error}")
    if _holds_presets(document):
        return Listing.refused(
            "it holds card ids, as weiss-sim's presets do, and only that project's catalog says which cards "
            "they are; list the card numbers (card_no in its card_catalog.json.gz) instead"
        )
    fields = _fields(document)
    listing = Listing()
    if isinstance(document, list):
        _add_cards(document, listing)
    elif isinstance(cards := fields.get("cards"), list):  # Encore Decks
        _add_cards(cards, listing)
    elif isinstance(cards := fields.get("list"), list):  # Deck Log
        more = fields.get("sub_list")
        _add_cards(cards + more if isinstance(more, list) else cards, listing)
    elif isinstance(counts := fields.get("ratios", fields.get("cards")), dict):  # wsmtools
        _add_counts(counts, listing)
    elif any("/" in key for key in document):
        _add_counts(document, listing)
    else:
        return Listing.refused('it is JSON, but has no "cards", "list" or "Ratios"')
    return listing


def _fields(value: object) -> dict[str, Any]:
    return {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _holds_presets(value: object, depth: int = 2) -> bool:
    if isinstance(value, dict):
        return depth > 0 and any(_holds_presets(item, depth - 1) for item in value.values())
    return isinstance(value, list) and len(value) == 50 and all(type(item) is int for item in value)


def _add_counts(counts: dict[str, Any], listing: Listing) -> None:
    for at, (number, count) in enumerate(counts.items(), 1):
        listing.add(f"entry {at}: ", number, count)


def _add_cards(cards: list[Any], listing: Listing) -> None:
    for at, card in enumerate(cards, 1):
        fields = _fields(card)
        number = card if isinstance(card, str) else _number(fields)
        count = next((fields[key] for key in ("num", "count", "quantity") if key in fields), 1)
        listing.add(f"entry {at}: ", number, count, str(fields.get("name", "")))


def _number(fields: dict[str, Any]) -> str | None:
    for key in ("cardcode", "card_number", "code", "number"):
        if isinstance(number := fields.get(key), str) and number.strip():
            return number
    parts = [fields.get(key) for key in ("set", "side", "release", "sid")]
    return "{}/{}{}-{}".format(*parts) if all(isinstance(part, str | int) for part in parts) else None
