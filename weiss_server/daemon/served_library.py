"""The daemon's own library, which follows its file."""

import contextlib
import logging
import stat
import threading
from pathlib import Path

from weiss_client._shared.errors import UsageError

from ..cards import Library

log = logging.getLogger(__name__)


class ServedLibrary:
    """Reading a library takes a while, so the daemon calls these methods in threads."""

    def __init__(self, path: Path | None) -> None:
        """With no path, it is the built-in set."""
        self._path = path
        self._lock = threading.Lock()
        self._stamp = _stamp(path) if path else None
        #: The last one that could be read.
        self.latest = Library.load(path) if path else Library.builtin()
        #: Why new pools are refused, if they are.
        self.error: str | None = None

    def current(self) -> Library:
        """What the file holds now. A file that has been removed has no newer cards, so the last ones serve.

        One that has changed and cannot be read is a `UsageError`, since the last cards are then out of date.
        """
        with self._lock:
            # The stamp is taken first, so a file that is replaced during the reading is read again next time.
            if self._path and (stamp := _stamp(self._path)) not in (None, self._stamp):
                try:
                    self.latest, self._stamp = Library.load(self._path), stamp
                except UsageError as error:
                    self.error = f"the daemon's library has changed, and cannot be used: {error}"
                    raise UsageError(self.error) from None
                log.info("%s has changed; new pools get its %d cards", self._path, len(self.latest.cards))
            self.error = None
            return self.latest

    def refresh(self) -> None:
        """Brings `latest` and `error` up to date."""
        with contextlib.suppress(UsageError):
            self.current()


def _stamp(path: Path) -> tuple[int, ...] | None:
    """It changes whenever the file does. There is none for a missing file, or a pipe, which is read once."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    except OSError:
        return ()  # Reading it says what is wrong.
    if stat.S_ISFIFO(status.st_mode):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
