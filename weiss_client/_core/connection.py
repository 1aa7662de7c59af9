"""A session with a daemon."""

import contextlib
import os
import socket
import sys
import threading
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import msgspec
import zmq

from .._shared import protocol
from .._shared.address import Address
from .._shared.errors import CapacityError, ReplaysLost, ServerLost, UsageError
from .._shared.inputs import printable
from .._shared.patience import Patience
from . import resources
from .lease import Lease

_POLL_MS = 100
#: Seconds to wait for a daemon that is alive but silent: for its first word, its status, and any other reply.
HELLO_PATIENCE = 10.0
STATUS_PATIENCE = 30.0
PATIENCE = 300.0
#: What the lease and ZeroMQ take.
DESCRIPTORS, _THREADS = 10, 2

_open: "weakref.WeakSet[Connection]" = weakref.WeakSet()


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        #: Files that this process alone may keep open, since their closing tells the daemon that it has gone.
        self.lifelines: list[IO[bytes]] = []
        #: Why the connection cannot be used, if it cannot.
        self.unusable: str | None = None
        self._is_welcome = False
        self._number = 0
        self._lock = threading.Lock()
        self._abandoned: list[int] = []
        #: By pool, what saves its replays if it is collected or left open. That needs the daemon.
        self.savers: dict[int, Callable[[], None]] = {}
        resources.check_descriptors(DESCRIPTORS, "connect to a daemon")
        resources.check_address_space(_THREADS * resources.thread_bytes(), "connect to a daemon")
        self.lease = Lease(address, Patience(HELLO_PATIENCE))
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        _open.add(self)
        try:
            self._socket = self._context.socket(zmq.DEALER)
            self._socket.linger = 0
            self._socket.sndhwm = 0
            self._socket.connect(address.endpoint)
            self.welcome = msgspec.convert(
                self.request(protocol.Hello(_own_name()), HELLO_PATIENCE), protocol.Welcome
            )
            self._is_welcome = True
        except BaseException:
            self.close()
            raise

    def check_alive(self) -> None:
        if self.lease.has_ended():
            self.check_usable()
            raise ServerLost(f"the daemon at {self.address.directory} has stopped")

    def check_usable(self) -> None:
        if self.unusable:
            raise UsageError(self.unusable)

    def request(self, message: protocol.Request, patience: float = PATIENCE) -> Any:
        self.check_usable()
        try:
            with self._lock:
                self.check_usable()
                reply = self._receive(self._send(message), Patience(patience))
        finally:
            self._close_abandoned()
        return reply.result()

    def _send(self, message: protocol.Request) -> int:
        try:
            body = msgspec.msgpack.encode(message)
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise UsageError(f"the request holds a value that cannot be sent: {error}") from None
        if self._is_welcome and len(body) > (limit := self.welcome.message_bytes):
            raise CapacityError(
                f"the request has {len(body):,} bytes, and the daemon's limits.message_bytes is {limit:,}"
            )
        self._number += 1
        envelope = protocol.Envelope(protocol.VERSION, self._number, self.lease.token)
        self._socket.send_multipart([msgspec.msgpack.encode(envelope), body])
        return self._number

    def _receive(self, number: int, patience: Patience) -> protocol.Reply:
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
            if patience.is_spent():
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
            if self._is_welcome:
                self.request(protocol.Goodbye(), HELLO_PATIENCE)
        except ServerLost:
            pass
        finally:
            with self._lock:
                self._disown("the server has been closed")
                self._context.destroy(linger=0)

    def _disown(self, reason: str) -> None:
        self.unusable = reason
        self.lease.close()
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
