"""Replay files: reading them, showing them, checking them, and turning them into training data."""

from .._replay_format.files import load, save
from .._replay_format.schema import Replay
from .._replay_format.secrecy import seen_by
from .page import to_html
from .resimulation import Difference, to_arrays, verify

__all__ = ["Difference", "Replay", "load", "save", "seen_by", "to_arrays", "to_html", "verify"]
