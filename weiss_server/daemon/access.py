"""Who may attach: the daemon's user, and the members of a group if one is configured."""

import grp
import os
from pathlib import Path

from weiss_client._shared.errors import UsageError


class Access:
    """Whatever the daemon makes is closed to others, until it is opened here."""

    def __init__(self, group: str | int | None) -> None:
        try:
            is_name = isinstance(group, str) and not group.isdecimal()
            self._group = (
                None if group is None else grp.getgrnam(str(group)).gr_gid if is_name else int(group)
            )
        except (KeyError, ValueError):
            raise UsageError(f"there is no group called {group!r}") from None
        if not (self._group in (None, os.getegid(), *os.getgroups()) or os.geteuid() == 0):
            raise UsageError(f"the daemon's user is not a member of the group {group!r}")

    def open_for_reading(self, path: Path) -> None:
        self._open(path, 0o050 if path.is_dir() else 0o040)

    def open_for_writing(self, path: Path) -> None:
        self._open(path, 0o060)

    def _open(self, path: Path, bits: int) -> None:
        if self._group is not None:
            os.chown(path, -1, self._group)
            path.chmod(path.stat().st_mode | bits)
