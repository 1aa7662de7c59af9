"""A library: the built-in cards and imported ones, with their ids and programs."""

import copy
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from weiss_client._shared.errors import DeckError, UsageError
from weiss_client._shared.inputs import MAX_LIBRARY_BYTES, printable, read_limited, user_path

from . import library_file, version_1
from .builtin import builtin_cards
from .card import Card
from .card_names import NameIndex
from .card_numbers import NumberIndex
from .compiler import Reading, Unread, read_text
from .corrections import NO_CORRECTIONS, Corrections, release_corrections
from .library_file import Contents
from .mending import Mended, Mender
from .program import CardProgram
from .spelling import respell

ONLY_BUILTIN = "only the built-in set is loaded; `weiss-server cards import` makes a library for --cards"
_MAX_QUOTED = 400


class Library:
    def __init__(self, imported: Sequence[Card] | Contents = (), *, alone: bool = False) -> None:
        """The cards get their user's corrections and this release's.

        With `alone`, the library is just the given cards: none is built in, and none is corrected.
        """
        #: What the library's file holds.
        self.contents = imported if isinstance(imported, Contents) else Contents(tuple(imported))
        self._alone = alone
        #: The imported cards, as they are played.
        self.imported = self.contents.cards
        if self.imported and not alone:
            self.imported = tuple(map(self._mender.card, self._uncorrected[0].values()))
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
        contents, is_card_set = library_file.decode(data, label)
        library = cls(contents, alone=is_card_set)
        if len(library.numbers) != len(library.cards):
            raise UsageError(f"{label} is a damaged card library: a card number occurs twice")
        return library

    def to_bytes(self) -> bytes:
        return library_file.encode(self.contents)

    def stored(self, card: Card) -> Card:
        """The card with its user's corrections, but without this release's.

        A card from a version 1 library is just as that library held it, until it is imported again.
        """
        held = self._held.get(card.id, card)
        if self._alone or card.id in self.contents.inherited or card.id not in self._held:
            return held
        return Mender(self.contents.corrections, NO_CORRECTIONS).card(held)

    def mending(self, card: Card) -> Mended:
        """What the corrections did to an imported card."""
        return self._mender.mend(self._uncorrected[0][card.id])

    @property
    def own_corrections(self) -> Corrections:
        """The user's corrections, with those that the cards from a version 1 library show."""
        return self._uncorrected[1]

    @cached_property
    def digest(self) -> str:
        """Equal for two libraries just when they give the same ids to the same numbers."""
        return hashlib.sha256(
            "".join(f"{card.id} {card.number}\n" for card in self.cards).encode()
        ).hexdigest()

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.cards)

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

    def blanking(self) -> "Library":
        """The same cards and ids, but `program` leaves out the abilities that it cannot read.

        A card whose data is faulty is still refused.
        """
        library = copy.copy(self)
        library._blanks = True  # noqa: SLF001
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
    def _held(self) -> dict[int, Card]:
        return {card.id: card for card in self.contents.cards}

    @cached_property
    def _uncorrected(self) -> tuple[dict[int, Card], Corrections]:
        cards, kept, shown = dict(self._held), self.contents.corrections, {}
        for card in self.contents.cards:
            if card.id in self.contents.inherited:
                cards[card.id], own = version_1.separate(card, kept.cards.get(card.number))
                if own is not None:
                    shown[card.number] = own
        return cards, kept | Corrections(cards=shown)

    @cached_property
    def _mender(self) -> Mender:
        return Mender(self.own_corrections, release_corrections())

    @cached_property
    def _by_title(self) -> dict[str, list[Card]]:
        groups = defaultdict(list)
        for card in self.cards:
            groups[card.title].append(card)
        return groups
