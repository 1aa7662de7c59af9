"""A session with a daemon."""

import contextlib
import fcntl
import os
import socket
import sys
import threading
import time
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import msgspec
import zmq

from .._shared import protocol
from .._shared.address import SHARED_MEMORY, Address, is_held
from .._shared.errors import CapacityError, ReplaysLost, ServerLost, UsageError
from .._shared.inputs import printable

_POLL_MS = 100
#: Seconds to wait for a daemon that is alive but silent: for its first word, its status, and any other reply.
HELLO_PATIENCE = 10.0
STATUS_PATIENCE = 30.0
PATIENCE = 300.0

_open: "weakref.WeakSet[Connection]" = weakref.WeakSet()


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        #: Files that this process alone may keep open, since their closing tells the daemon that it has gone.
        self.lifelines: list[IO[bytes]] = []
        #: Why the connection cannot be used, if it cannot.
        self.unusable: str | None = None
        self._vital_sign = address.lock
        self._session = ""
        self._number = 0
        self._lock = threading.Lock()
        self._abandoned: list[int] = []
        #: By pool, what saves its replays if it is collected or left open. That needs the daemon.
        self.savers: dict[int, Callable[[], None]] = {}
        self.check_alive()
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._socket = self._context.socket(zmq.DEALER)
        self._socket.linger = 0
        self._socket.sndhwm = 0
        _open.add(self)
        try:
            self._socket.connect(address.endpoint)
            self.welcome = msgspec.convert(
                self.request(protocol.Hello(_own_name()), HELLO_PATIENCE), protocol.Welcome
            )
            self._session = self.welcome.session
            self.lifelines.append(lease := (address.leases / self._session).open("rb"))
            fcntl.flock(lease, fcntl.LOCK_EX)
        except BaseException:
            self.close()
            raise
        # From here on it must be this very daemon, not a later one at the same address.
        if (bells := SHARED_MEMORY / self.welcome.bells).exists():
            self._vital_sign = bells

    def check_alive(self) -> None:
        try:
            alive = is_held(self._vital_sign)
        except PermissionError:
            raise ServerLost(
                f"the daemon at {self.address.directory} is closed to this user; use the daemon's user, "
                "or start it with `--group` and a group of yours"
            ) from None
        except OSError as error:
            raise ServerLost(f"cannot reach a daemon at {self.address.directory}: {error.strerror}") from None
        if not alive and self._session:
            raise ServerLost(f"the daemon at {self.address.directory} has stopped")
        if not alive:
            raise ServerLost(
                f"no daemon is running at {self.address.directory}; start one with `weiss-server serve`, "
                "or use weiss_client.launch()"
            )

    def check_usable(self) -> None:
        if self.unusable:
            raise UsageError(self.unusable)

    def request(self, message: protocol.Request, patience: float = PATIENCE) -> Any:
        self.check_usable()
        try:
            with self._lock:
                self.check_usable()
                reply = self._receive(self._send(message), time.monotonic() + patience)
        finally:
            self._close_abandoned()
        value = msgspec.msgpack.decode(reply.value)
        if reply.error:
            raise protocol.ERRORS.get(reply.error, ServerLost)(value)
        return value

    def _send(self, message: protocol.Request) -> int:
        try:
            body = msgspec.msgpack.encode(message)
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise UsageError(f"the request holds a value that cannot be sent: {error}") from None
        if self._session and len(body) > (limit := self.welcome.message_bytes):
            raise CapacityError(
                f"the request has {len(body):,} bytes, and the daemon's limits.message_bytes is {limit:,}"
            )
        self._number += 1
        envelope = protocol.Envelope(protocol.VERSION, self._number, self._session)
        self._socket.send_multipart([msgspec.msgpack.encode(envelope), body])
        return self._number

    def _receive(self, number: int, deadline: float) -> protocol.Reply:
        while True:
            if self._socket.poll(_POLL_MS):
                reply = msgspec.msgpack.decode(self._socket.recv(), type=protocol.Reply)
                if reply.number == number:
                    return reply
                # It answers a request that was interrupted, or that nobody waited for.
                with contextlib.suppress(msgspec.ValidationError):
                    self._abandoned.append(msgspec.msgpack.decode(reply.value, type=protocol.Opened).pool)
                continue
            self.check_alive()
            if time.monotonic() > deadline:
                raise ServerLost(f"the daemon at {self.address.directory} is running but does not answer")

    def abandon(self, pool: int) -> None:
        """Closes a pool, waiting only for its replays. The collector may call this during a request."""
        self._abandoned.append(pool)
        self._close_abandoned()

    def _close_abandoned(self) -> None:
        """While a request is under way, this is left to its end."""
        if self._abandoned and not self.unusable and not self._lock.locked():
            pools, self._abandoned = self._abandoned, []
            for pool in pools:
                self._save_replays(pool)
                with self._lock:
                    if not self.unusable:
                        self._send(protocol.Close(pool))

    def _save_replays(self, pool: int) -> None:
        """No caller is there to take an error, so it is a warning."""
        if save := self.savers.get(pool):
            try:
                save()
            except ReplaysLost as error:
                warnings.warn(str(error), stacklevel=1)
            self.savers.pop(pool, None)

    def close(self) -> None:
        if self.unusable:
            return
        try:
            for pool in list(self.savers):
                self._save_replays(pool)
            if self._session:
                self.request(protocol.Goodbye(), HELLO_PATIENCE)
        except ServerLost:
            pass
        finally:
            with self._lock:
                self._disown("the server has been closed")
                self._context.destroy(linger=0)

    def _disown(self, reason: str) -> None:
        self.unusable = reason
        for file in self.lifelines:
            file.close()


def _own_name() -> str:
    program = Path(sys.argv[0] if sys.argv else "").name or "python"
    return printable(f"{program} (pid {os.getpid()} on {socket.gethostname()})")


def _after_fork() -> None:
    # ZeroMQ aborts if a forked child touches its parent's socket.
    for connection in _open:
        connection._disown(  # noqa: SLF001
            "a forked child cannot use its parent's server or pools; call connect() in the child"
        )


os.register_at_fork(after_in_child=_after_fork)
