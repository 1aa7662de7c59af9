"""Saving a pool's finished episodes as replays."""

import os
import secrets
import time
import warnings
from collections.abc import Mapping
from typing import Any

from ..errors import UsageError
from ..inputs import convert, plain, user_path
from ..options import Record
from .files import save
from .schema import Replay
from .secrecy import seen_by

Recording = str | os.PathLike[str] | Record | Mapping[str, Any]


class Recorder:
    def __init__(self, given: Recording) -> None:
        """Makes the directory, so that one that cannot be written is found out at once."""
        fields = {"directory": given} if isinstance(given, str | os.PathLike) else plain(given, "record")
        if isinstance(fields, dict) and isinstance(fields.get("directory"), os.PathLike):
            fields["directory"] = os.fspath(fields["directory"])
        self.options = convert(fields, Record, "record")
        self._directory = user_path(self.options.directory, "the directory of `record`").absolute()
        # It says nothing of the seed, since a name goes wherever its file does.
        self._run = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
        if self.options.rate:
            try:
                self._directory.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UsageError(f"cannot record to {self._directory}: {error.strerror}") from None
            if not os.access(self._directory, os.W_OK):
                raise UsageError(f"cannot record to {self._directory}: it is read-only")

    def keep(self, replay: Replay, env: int, episode: int) -> None:
        """The step that ended the game has been taken, so a failure here is only a warning."""
        name = f"{self._run}-env{env:04}-episode{episode:06}"
        versions = {f"{name}-seat{seat}": seen_by(replay, seat) for seat in self.options.seats or ()}
        try:
            for stem, version in (versions or {name: replay}).items():
                save(version, self._directory / f"{stem}.replay", compress=self.options.compress)
        except UsageError as error:
            warnings.warn(f"a replay is lost: {error}", stacklevel=5)
