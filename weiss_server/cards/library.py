"""A library: the built-in cards and imported ones, with their ids, and its file format."""

import copy
import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from weiss_client.errors import DeckError, UsageError
from weiss_client.inputs import MAX_LIBRARY_BYTES, printable, read_limited, user_path

from .builtin import builtin_cards
from .card import FIRST_IMPORTED_ID, LAST_ID, Card
from .card_numbers import NumberIndex
from .compiler import Reading, Unread, read_text
from .program import CardProgram
from .spelling import respell

VERSION = 1
ONLY_BUILTIN = "only the built-in set is loaded; `weiss-server cards import` makes a library for --cards"
_MAX_QUOTED = 400
#: A card set, which the client makes of a WSDB file, has ids of its own and no built-in cards.
_HEADER = re.compile(rb"weiss-(?:library|card-set) ([0-9]{1,9})(?: ([0-9a-f]{8})\n)?")


class Library:
    def __init__(self, imported: Sequence[Card] = (), *, alone: bool = False) -> None:
        self.imported = tuple(imported)
        #: Every card, in id order.
        self.cards = self.imported if alone else builtin_cards() + self.imported
        self.numbers = NumberIndex(self.cards)
        self._readings: dict[int, Reading] = {}
        self._blanks = False

    @classmethod
    def builtin(cls) -> "Library":
        return cls()

    @classmethod
    def load(cls, path: str | Path) -> "Library":
        file = user_path(path, "the library")
        return cls.from_bytes(read_limited(file, MAX_LIBRARY_BYTES), str(file))

    @classmethod
    def from_bytes(cls, data: bytes, label: str = "the file") -> "Library":
        header = _HEADER.match(data)
        if not header:
            raise UsageError(f"{label} is not a card library; `weiss-server cards import` makes one")
        if (version := int(header[1])) > VERSION:
            raise UsageError(
                f"{label} is a card library of version {version}, and this release reads up to version "
                f"{VERSION}; upgrade weiss-server"
            )
        damaged = f"{label} is a damaged card library"
        body = memoryview(data)[header.end() :]
        if version < 1 or not header[2] or zlib.crc32(body) != int(header[2], 16):
            raise UsageError(f"{damaged}: its checksum does not match")
        try:
            cards = msgspec.json.decode(body, type=list[Card])
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise UsageError(f"{damaged}: {printable(str(error), 200)}") from None
        ids = [card.id for card in cards]
        if alone := header[0].startswith(b"weiss-card-set"):
            if not (ids and ids == sorted(set(ids)) and ids[0] >= 1 and ids[-1] <= LAST_ID):
                raise UsageError(f"{damaged}: its ids do not rise within 1 to {LAST_ID}")
        elif ids != list(range(FIRST_IMPORTED_ID, min(FIRST_IMPORTED_ID + len(cards), LAST_ID + 1))):
            raise UsageError(f"{damaged}: its ids do not run from {FIRST_IMPORTED_ID} to at most {LAST_ID}")
        library = cls(cards, alone=alone)
        if len(library.numbers) != len(library.cards):
            raise UsageError(f"{damaged}: a card number occurs twice")
        return library

    def to_bytes(self) -> bytes:
        body = b"[\n" + b",\n".join(map(msgspec.json.encode, self.imported)) + b"\n]\n"
        return b"weiss-library %d %08x\n" % (VERSION, zlib.crc32(body)) + body

    @cached_property
    def digest(self) -> str:
        """Equal for two libraries just when they give the same ids to the same numbers."""
        return hashlib.sha256(
            "".join(f"{card.id} {card.number}\n" for card in self.cards).encode()
        ).hexdigest()

    def find(self, number: str) -> Card:
        """The card, by any usual spelling of its number. An unknown one is a `DeckError` with near ones."""
        if card := self.numbers.get(number):
            return card
        message = f"unknown card {printable(number, 70)}"
        if english := self.numbers.english(number):
            message += f" (it looks like a Japanese number; did you mean {english.label}?)"
        elif near := self.numbers.near(number):
            message += f" (did you mean {printable(', '.join(card.number for card in near))}?)"
        elif not any(map(str.isdigit, number)):
            message += " (cards go by number; `weiss-server cards search` finds one by its name)"
        elif not self.imported:
            message += f" ({ONLY_BUILTIN})"
        raise DeckError(message)

    def program(self, card: Card) -> CardProgram:
        """An unsupported card is a `DeckError` that gives its number, its name and the words at fault."""
        program, unread = self._reading(card)
        if program is None or (unread and not self._blanks):
            reasons = "; ".join(printable(str(reason), _MAX_QUOTED) for reason in unread)
            raise DeckError(f"{card.label} is unsupported: {reasons}")
        return program

    def unread(self, card: Card) -> tuple[Unread, ...]:
        """Why the card is unsupported. Empty for an exact card."""
        return self._reading(card).unread

    @cached_property
    def by_id(self) -> dict[int, Card]:
        return {card.id: card for card in self.cards}

    def identify(self, ids: list[int], numbers: dict[int, str], source: str) -> list[Card]:
        """The cards of these ids, each of which must have the number that it had in `source`."""
        for id in ids:
            if (card := self.by_id.get(id)) is None or card.number != numbers.get(id):
                raise UsageError(
                    f"{source} is from a library with other card ids: {id} is "
                    f"{printable(numbers.get(id, 'not named'), 70)} there, "
                    f"and {card.number if card else 'no card'} here"
                )
        return [self.by_id[id] for id in ids]

    def blanking(self) -> "Library":
        """The same cards and ids, but `program` leaves out the abilities that it cannot read.

        A card whose data is faulty is still refused.
        """
        library = copy.copy(self)
        library._blanks = True
        return library

    def blanked(self, card: Card) -> tuple[str, ...]:
        """A line for each ability that a blanking library leaves out of the card's program."""
        program, unread = self._reading(card)
        abilities = (printable(reason.ability, _MAX_QUOTED) for reason in unread if program)
        return tuple(f"{card.label}: {ability}" for ability in abilities)

    def _reading(self, card: Card) -> Reading:
        if card.id not in self._readings:
            self._readings[card.id] = respell(read_text(card), self._by_title[card.title])
        return self._readings[card.id]

    @cached_property
    def _by_title(self) -> dict[str, list[Card]]:
        groups = defaultdict(list)
        for card in self.cards:
            groups[card.title].append(card)
        return groups
