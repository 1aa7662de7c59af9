"""The installed release, as the status, replays and fault reports name it."""

from importlib.metadata import version

RELEASE = version("weiss-server")
