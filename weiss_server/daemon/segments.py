"""Shared-memory segments, which only the daemon creates and removes."""

import contextlib
import logging
import os
import re
import secrets
import shutil
import time
from multiprocessing import resource_tracker
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path

from weiss_client._shared.address import SHARED_MEMORY, is_held
from weiss_client._shared.errors import CapacityError

log = logging.getLogger(__name__)

_NAME_BYTES = 6
_BELLS = re.compile(f"weiss-[0-9a-f]{{{2 * _NAME_BYTES}}}-bells")
#: Bells that are younger than this many seconds may be about to be locked.
_SETTLING = 60


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"


def sweep(own: str) -> None:
    """Removes the segments of daemons that have died. `own` names the bells of the last at this address.

    A daemon keeps its bells locked, from an instant after it makes them.
    """
    # Something else may have removed those bells, and not the segments of later pools.
    for name in filter(_BELLS.fullmatch, {own, *(path.name for path in SHARED_MEMORY.iterdir())}):
        bells, prefix = SHARED_MEMORY / name, name.removesuffix("bells")
        # What belongs to another user can be neither opened nor removed.
        with contextlib.suppress(OSError):
            if (name == own or time.time() - bells.stat().st_ctime > _SETTLING) and not is_held(bells):
                patterns = (f"{prefix}[0-9]*-ring", f"{prefix}[0-9]*-records", name)
                if segments := [path for pattern in patterns for path in SHARED_MEMORY.glob(pattern)]:
                    for segment in segments:
                        segment.unlink(missing_ok=True)
                    log.info("removed the shared memory that a dead daemon left: %s*", prefix)


def new_bells_name() -> str:
    return f"weiss-{secrets.token_hex(_NAME_BYTES)}-bells"


def check_room(size: int) -> None:
    if size > (free := shutil.disk_usage(SHARED_MEMORY).free):
        raise CapacityError(
            f"this needs {_megabytes(size)} of shared memory, and {SHARED_MEMORY} has {_megabytes(free)} "
            "free; use fewer envs, or enlarge it (in Docker, shm_size or its volume's size)"
        )


class Segment:
    """Its pages are reserved at once, so that a full /dev/shm is an error here and never a SIGBUS later.

    Other processes map it by path. If they attached through `SharedMemory`, Python's resource tracker would
    remove it when the first of them exited. In the daemon, the tracker removes it after a SIGKILL.

    Its name may be removed at any time, as systemd's RemoveIPC does at logout. So the daemon keeps it open,
    and workers reach it through that descriptor.
    """

    def __init__(self, name: str, size: int, reserved: int | None = None) -> None:
        """Past `reserved`, it is for whoever writes there to find the memory first."""
        self.name = name
        try:
            with contextlib.ExitStack() as undo:
                self._memory = SharedMemory(name, create=True, size=size)
                undo.callback(self.unlink)
                self._memory.close()
                self.file = undo.enter_context((SHARED_MEMORY / name).open("r+b", buffering=0))
                os.posix_fallocate(self.file.fileno(), 0, reserved or size)
                undo.pop_all()
        except OSError as error:
            raise CapacityError(
                f"cannot reserve {_megabytes(size)} in {SHARED_MEMORY}: {error.strerror}"
            ) from None
        #: A path for the daemon and its workers. After `close` it may lead to any other file.
        self.handle = Path("/proc/self/fd").resolve() / str(self.file.fileno())

    def used(self) -> int:
        """How many of its bytes have memory."""
        return os.fstat(self.file.fileno()).st_blocks * 512

    def read(self, offset: int, size: int) -> bytes:
        """Zeros stand for whatever a client has cut off."""
        return os.pread(self.file.fileno(), size, offset).ljust(size, b"\0")

    def write(self, offset: int, data: bytes) -> None:
        os.pwrite(self.file.fileno(), data, offset)

    def unlink(self) -> None:
        try:
            self._memory.unlink()
        except FileNotFoundError:
            resource_tracker.unregister(f"/{self.name}", "shared_memory")

    def close(self) -> None:
        self.file.close()
