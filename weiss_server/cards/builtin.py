"""The built-in set and its decks."""

import json
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from .card import Card
from .database import read_card

BUILTIN_DECKS = ("aggro", "control", "standby", "memory")
BUILTIN_TITLE = "WSV"
_DATA = Path(__file__).with_name("data")


@cache
def builtin_cards() -> tuple[Card, ...]:
    """A card's id is the last part of its number, so adding cards moves none."""
    entries = json.loads((_DATA / "builtin.json").read_bytes())
    cards = (read_card(entry)[0] for entry in entries)
    return tuple(replace(card, id=int(card.number.rpartition("-")[2])) for card in cards)


def builtin_deck(name: str) -> bytes:
    return (_DATA / "decks" / f"{name}.txt").read_bytes()
