"""The errors that the client raises."""


class WeissError(Exception):
    """The base of every error of this package."""


class UsageError(WeissError, ValueError):
    """An argument, option or file is wrong. Nothing was changed."""


class DeckError(UsageError):
    """A deck is illegal, or a deck or position names an unknown or unsupported card."""


class IllegalAction(UsageError):
    """An action is not legal in its env. No env advanced."""


class CapacityError(WeissError):
    """The request needs more than the daemon or the machine can give."""


class ReplaysLost(WeissError, OSError):
    """A pool was closed with replays that could not be written."""


class ServerLost(WeissError, ConnectionError):
    """No daemon answers, or the one that held this pool has gone."""
