"""The errors that the client raises, and its warnings."""

from collections.abc import Mapping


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


class ChangedGameWarning(UserWarning):
    """Some stored games do not go on, or play again, just as they did."""

    _MOST_LISTED = 20

    def __init__(self, what: str, games: Mapping[int, str]) -> None:
        super().__init__(what, dict(games))
        #: What became of each, by its env id after a restore, or by its index among the replays.
        self.games = dict(games)

    def __str__(self) -> str:
        lines = [f"{self.args[0]} {index}: {change}" for index, change in self.games.items()]
        more = [f"and {len(lines) - self._MOST_LISTED:,} more"] * (len(lines) > self._MOST_LISTED)
        heading = f"{len(lines):,} of the stored games changed"
        return "\n  ".join([heading, *lines[: self._MOST_LISTED], *more])
