"""Round robins of policies and decks, and comparisons of two decks, on paired seeds."""

from .comparison import compare
from .differences import Comparison
from .results import MatchResult
from .tournament import match

__all__ = ["Comparison", "MatchResult", "compare", "match"]
