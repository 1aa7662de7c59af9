"""Saving a pool's finished episodes as replays."""

import os
import secrets
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._replay_format.files import save
from .._replay_format.schema import Replay
from .._replay_format.secrecy import seen_by
from .._shared.errors import UsageError
from .._shared.inputs import convert, plain, user_path
from .._shared.options import Record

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

    def name(self, env: int, episode: int, reserved: set[Path]) -> list[Path]:
        """A game's files. `reserved` are those of other games, which have yet to be written."""
        ends = [f"-seat{seat}" for seat in self.options.seats or ()] or [""]
        # A restore takes an env back to an earlier episode number.
        take = 1
        while True:
            name = f"{self._run}-env{env:04}-episode{episode:06}" + f"-take{take}" * (take > 1)
            paths = [self._directory / f"{name}{end}.replay" for end in ends]
            if reserved.isdisjoint(paths) and not any(map(os.path.exists, paths)):
                return paths
            take += 1

    def write(self, replay: Replay, paths: list[Path]) -> None:
        """Doing it again, after a failure or an interruption, gives the same files."""
        versions = [seen_by(replay, seat) for seat in self.options.seats or ()] or [replay]
        for version, path in zip(versions, paths, strict=True):
            save(version, path, compress=self.options.compress)
