"""Bounding a wait for another process, which may be frozen together with the one that waits."""

import time

#: The most seconds that one gap between two looks counts for.
_LONGEST_GAP = 2.0


class Patience:
    """A time limit that does not run while this process is frozen, as in a suspended job or laptop.

    The caller looks at least once a second. A far longer gap is a freeze, which the peer may have shared.
    """

    def __init__(self, seconds: float) -> None:
        self._left, self._last_look = seconds, time.monotonic()

    def is_spent(self) -> bool:
        before, self._last_look = self._last_look, time.monotonic()
        self._left -= min(self._last_look - before, _LONGEST_GAP)
        return self._left < 0
