"""Replay files: reading them, showing them, checking them, and turning them into training data."""

from .files import load, save
from .page import to_html
from .resimulation import Difference, to_arrays, verify
from .schema import Replay
from .secrecy import seen_by

__all__ = ["Difference", "Replay", "load", "save", "seen_by", "to_arrays", "to_html", "verify"]
