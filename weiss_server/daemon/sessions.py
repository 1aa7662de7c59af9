"""An attached trainer."""

import asyncio
import contextlib
import secrets
import time

from weiss_client._shared.address import Address, is_held
from weiss_client._shared.inputs import printable

from .access import Access

#: How long a new client has to lock its lease.
GRACE = 30.0
_TOKEN_BYTES = 16


def remove_leases(address: Address) -> None:
    """The address may be any directory of the user's, so nothing else in it is touched."""
    for lease in address.leases.glob("[0-9a-f]" * 2 * _TOKEN_BYTES):
        lease.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        address.leases.rmdir()


class Session:
    """It lasts while the client has its lease file locked. The kernel unlocks it when the client dies."""

    def __init__(self, address: Address, access: Access, number: int, name: str) -> None:
        self.name = printable(name, 200)
        #: What logs and `status` call it. The token is its secret.
        self.number = number
        self.token = secrets.token_hex(_TOKEN_BYTES)
        #: A session's requests are handled in order, and its end waits for them.
        self.turn = asyncio.Lock()
        self.ended = False
        self._lease = address.leases / self.token
        self._lease.touch(0o600)
        access.open_for_reading(self._lease)
        self._grace_ends = time.monotonic() + GRACE

    def confirm(self) -> None:
        """The client has locked its lease by now."""
        self._grace_ends = 0.0

    def is_alive(self) -> bool:
        if is_held(self._lease):
            self.confirm()
            return True
        return time.monotonic() < self._grace_ends

    def end(self) -> None:
        self.ended = True
        self._lease.unlink(missing_ok=True)
