"""Saving a pool's finished episodes as replays."""

import itertools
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
        versions = {f"-seat{seat}": seen_by(replay, seat) for seat in self.options.seats or ()} or {
            "": replay
        }
        # A restore takes an env back to an earlier episode number.
        for take in itertools.count(1):
            name = f"{self._run}-env{env:04}-episode{episode:06}" + f"-take{take}" * (take > 1)
            files = {self._directory / f"{name}{end}.replay": version for end, version in versions.items()}
            if not any(map(os.path.exists, files)):
                break
        try:
            for path, version in files.items():
                save(version, path, compress=self.options.compress)
        except UsageError as error:
            warnings.warn(f"a replay is lost: {error}", stacklevel=5)
