"""A client's lease: an idle connection to the daemon, by whose end each learns that the other has gone.

The kernel ends it when either process dies, and for no other reason. So it works across containers, where
process ids mean nothing, it outlasts any file's removal, and it keeps a trainer that sits at a breakpoint.
"""

import contextlib
import io
import os
import select
import socket
import time

import msgspec

from .._shared import protocol
from .._shared.address import Address, is_held
from .._shared.errors import ServerLost
from .._shared.patience import Patience

_LOOK_SECONDS = 0.05
_MAX_GREETING_BYTES = 1 << 16


class Lease:
    def __init__(self, address: Address, patience: Patience) -> None:
        self._address = address
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._socket.setblocking(False)
        self._files = contextlib.ExitStack()
        self._files.enter_context(self._socket)
        try:
            while not self._connect():
                self._check(patience)
                time.sleep(_LOOK_SECONDS)
            while not self._is_readable(_LOOK_SECONDS):
                self._check(patience)
            #: The session's secret, and a path to the workers' bells that holds if their name is removed.
            self.token, self.bells = self._read_greeting()
        except BaseException:
            self.close()
            raise

    def has_ended(self, seconds: float = 0) -> bool:
        """Waits that long for the end. Nothing else comes after the greeting."""
        return self._socket.fileno() < 0 or self._is_readable(seconds)

    def close(self) -> None:
        self._files.close()

    def _connect(self) -> bool:
        """False if the daemon is starting, or has too many callers waiting."""
        directory = self._address.directory
        try:
            with contextlib.suppress(FileNotFoundError, NotADirectoryError, ConnectionError, BlockingIOError):
                self._socket.connect(str(self._address.leases))
                return True
            if is_held(self._address.lock):
                return False
        except PermissionError:
            raise ServerLost(
                f"the daemon at {directory} is closed to this user; use the daemon's user, "
                "or start it with `--group` and a group of yours"
            ) from None
        except OSError as error:
            raise ServerLost(f"cannot reach a daemon at {directory}: {error.strerror}") from None
        raise ServerLost(
            f"no daemon is running at {directory}; start one with `weiss-server serve`, "
            "or use weiss_client.launch()"
        )

    def _check(self, patience: Patience) -> None:
        if patience.is_spent():
            raise ServerLost(
                f"the daemon at {self._address.directory} is running but does not answer; if it is of an "
                "earlier release, end it with Ctrl-C or SIGTERM and start it again"
            )

    def _is_readable(self, seconds: float) -> bool:
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def _read_greeting(self) -> tuple[str, str]:
        greeting, descriptors = b"", list[int]()
        with contextlib.suppress(ConnectionError):
            greeting, descriptors, _, _ = socket.recv_fds(self._socket, _MAX_GREETING_BYTES, 1)
        if not greeting:
            raise ServerLost(f"the daemon at {self._address.directory} has stopped")
        token = msgspec.msgpack.decode(greeting, type=protocol.Reply).result()
        (bells,) = descriptors
        os.set_inheritable(bells, False)
        self._files.enter_context(io.FileIO(bells))
        return token, f"/proc/self/fd/{bells}"
