"""Cards: the library, the compiler of card text, decks and the built-in set."""

from .builtin import BUILTIN_DECKS
from .card import Card
from .decks.resolution import resolve_deck
from .importing.importer import ImportReport, import_cards
from .library import Library
from .program import CardProgram

__all__ = ["BUILTIN_DECKS", "Card", "CardProgram", "ImportReport", "Library", "import_cards", "resolve_deck"]
