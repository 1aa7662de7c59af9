"""A daemon's address: a directory that holds its two sockets and its lock."""

import fcntl
import os
import tempfile
from pathlib import Path

import zmq

from .errors import UsageError
from .inputs import user_path

SHARED_MEMORY = Path("/dev/shm")


class Address:
    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        if directory is None or (isinstance(directory, str) and not directory):
            directory = os.environ.get("WEISS_ADDRESS") or _default()
        self.directory = user_path(directory, "the address directory").absolute()
        self.socket = self.directory / "control.sock"
        self.lock = self.directory / "daemon.lock"
        self.leases = self.directory / "leases.sock"
        if (length := len(os.fsencode(self.socket))) > zmq.IPC_PATH_MAX_LEN:
            raise UsageError(
                f"the socket path {self.socket} has {length} bytes, and at most {zmq.IPC_PATH_MAX_LEN} are "
                "possible; use a shorter address"
            )

    @property
    def endpoint(self) -> str:
        return f"ipc://{self.socket}"


def _default() -> Path:
    """XDG_RUNTIME_DIR would not do: it goes at logout, and batch jobs inherit it on hosts that lack it."""
    directory = Path(tempfile.gettempdir()) / f"weiss-server-{os.getuid()}"
    if directory.exists() and directory.lstat().st_uid != os.getuid():
        raise UsageError(f"{directory} belongs to another user; set WEISS_ADDRESS to a directory of your own")
    return directory


def is_held(path: Path) -> bool:
    """Whether some process holds the file's lock."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (FileNotFoundError, NotADirectoryError):
        pass
    return False
