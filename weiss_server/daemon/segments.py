"""Shared-memory segments, which only the daemon creates and removes."""

import contextlib
import logging
import os
import secrets
import shutil
import time
from multiprocessing.shared_memory import SharedMemory

from weiss_client._shared.address import SHARED_MEMORY, is_held
from weiss_client._shared.errors import CapacityError

log = logging.getLogger(__name__)

_NAME_BYTES = 6
#: Bells that are younger than this many seconds may be about to be locked.
_SETTLING = 60


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"


def sweep(own: str) -> None:
    """Removes the segments of daemons that have died. `own` names the bells of the last at this address.

    A daemon keeps its bells locked, from an instant after it makes them.
    """
    for bells in SHARED_MEMORY.glob(f"weiss-{'[0-9a-f]' * 2 * _NAME_BYTES}-bells"):
        # What belongs to another user can be neither opened nor removed.
        with contextlib.suppress(OSError):
            if (bells.name == own or time.time() - bells.stat().st_ctime > _SETTLING) and not is_held(bells):
                prefix = bells.name.removesuffix("bells")
                for part in ("ring", "records"):
                    for segment in SHARED_MEMORY.glob(f"{prefix}[0-9]*-{part}"):
                        segment.unlink(missing_ok=True)
                bells.unlink()
                log.info("removed the shared memory that a dead daemon left: %s*", prefix)


def new_bells_name() -> str:
    return f"weiss-{secrets.token_hex(_NAME_BYTES)}-bells"


def check_room(size: int) -> None:
    if size > (free := shutil.disk_usage(SHARED_MEMORY).free):
        raise CapacityError(
            f"this needs {_megabytes(size)} of shared memory, and {SHARED_MEMORY} has {_megabytes(free)} "
            "free; use fewer envs, or enlarge it (shm_size in Docker)"
        )


class Segment:
    """Its pages are reserved at once, so that a full /dev/shm is an error here and never a SIGBUS later.

    Other processes map it by path. If they attached through `SharedMemory`, Python's resource tracker would
    remove it when the first of them exited. In the daemon, the tracker removes it after a SIGKILL.
    """

    def __init__(self, name: str, size: int, reserved: int | None = None) -> None:
        """Past `reserved`, it is for whoever writes there to find the memory first."""
        self.name, self.size, self.path = name, size, SHARED_MEMORY / name
        try:
            self._memory = SharedMemory(name, create=True, size=size)
            self._memory.close()
            try:
                with self.path.open("r+b") as file:
                    os.posix_fallocate(file.fileno(), 0, reserved or size)
            except OSError:
                self.remove()
                raise
        except OSError as error:
            raise CapacityError(
                f"cannot reserve {_megabytes(size)} in {SHARED_MEMORY}: {error.strerror}"
            ) from None

    def read(self, offset: int, size: int) -> bytes:
        """Zeros stand for whatever a client has cut off or removed."""
        try:
            with self.path.open("rb") as file:
                return os.pread(file.fileno(), size, offset).ljust(size, b"\0")
        except FileNotFoundError:
            return bytes(size)

    def write(self, offset: int, data: bytes) -> None:
        with contextlib.suppress(FileNotFoundError), self.path.open("r+b") as file:
            os.pwrite(file.fileno(), data, offset)

    def remove(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            self._memory.unlink()
