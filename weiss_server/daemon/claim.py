"""Holding an address, and making its files again if something removes them."""

import contextlib
import fcntl
import os
import socket
import time
from pathlib import Path
from typing import BinaryIO

import zmq.asyncio

from weiss_client._shared.address import Address
from weiss_client._shared.errors import UsageError

from .access import Access
from .segments import sweep


class Claim:
    """ZeroMQ would let a second daemon take over a live socket, so a lock decides who has the address.

    The lock file names the bells, so that the next daemon knows what to sweep if this one is killed.
    """

    def __init__(self, address: Address, access: Access, bells: str) -> None:
        self._address, self._access, self._bells = address, access, bells
        self._lock: BinaryIO | None = None
        #: The files that this daemon has made or locked, as they were then.
        self._files: dict[Path, os.stat_result] = {}
        self._owners: set[int] = set()

    def is_intact(self) -> bool:
        return all(map(self._has, self._files))

    def take(self, attempts: int = 1) -> None:
        address = self._address
        if self._has(address.lock):
            return
        with contextlib.ExitStack() as stack:
            try:
                self._make_directory()
                lock = stack.enter_context(address.lock.open("a+b", buffering=0))
            except OSError as error:
                raise UsageError(f"cannot use {address.directory} as the address: {error.strerror}") from None
            for attempt in range(attempts):
                time.sleep(0.01 * bool(attempt))
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
            else:
                raise UsageError(f"a daemon is already running at {address.directory}")
            self._remove_sockets()
            sweep(os.pread(lock.fileno(), 256, 0).decode(errors="replace"))
            lock.truncate(0)
            lock.write(self._bells.encode())
            self._access.open_for_reading(address.lock)
            stack.pop_all()
        if self._lock:
            self._lock.close()
        self._lock, self._files[address.lock] = lock, os.fstat(lock.fileno())

    def listen(self, control: zmq.asyncio.Socket) -> socket.socket:
        """Binds the control socket, whose connections stay as they are, and returns the socket for leases."""
        address = self._address
        if not self._has(address.socket):
            control.bind(address.endpoint)
            self._publish(address.socket)
        with contextlib.ExitStack() as stack:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
            address.leases.unlink(missing_ok=True)
            listener.bind(str(address.leases))
            self._publish(address.leases)
            listener.listen(socket.SOMAXCONN)
            stack.pop_all()
        return listener

    def release(self) -> None:
        """If another daemon has taken the address meanwhile, the files there are its own."""
        if self._lock:
            with self._lock:
                if self._has(self._address.lock):
                    self._remove_sockets()
                    self._lock.truncate(0)

    def _has(self, path: Path) -> bool:
        try:
            return path in self._files and os.path.samestat(path.stat(), self._files[path])
        except OSError:
            return False

    def _make_directory(self) -> None:
        """A directory that exists is the user's, and stays as open as they have made it."""
        target = self._address.directory
        for directory in reversed([path for path in (target, *target.parents) if not path.exists()]):
            directory.mkdir(exist_ok=True)
            self._access.open_for_reading(directory)
        self._owners = self._owners or {target.lstat().st_uid, os.geteuid()}
        if target.lstat().st_uid not in self._owners:
            raise UsageError(f"another user has made {target}")

    def _publish(self, path: Path) -> None:
        self._access.open_for_writing(path)
        self._files[path] = path.stat()

    def _remove_sockets(self) -> None:
        for path in (self._address.socket, self._address.leases):
            path.unlink(missing_ok=True)
