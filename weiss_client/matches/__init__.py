"""Round robins of policies and decks, on paired seeds."""

from .results import MatchResult
from .tournament import match

__all__ = ["MatchResult", "match"]
