"""Replay files: reading, showing, checking and analysing them, and turning them into training data."""

from .._replay_format.files import load, save
from .._replay_format.schema import Replay
from .._replay_format.secrecy import seen_by
from .analysis import Analysis, analyse
from .page import to_html
from .resimulation import Difference, restore, to_arrays, verify

__all__ = [
    "Analysis",
    "Difference",
    "Replay",
    "analyse",
    "load",
    "restore",
    "save",
    "seen_by",
    "to_arrays",
    "to_html",
    "verify",
]
