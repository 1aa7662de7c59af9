"""Admitting clients, and noticing when they have gone. `weiss_client._core.lease` is the other end.

A client connects to ZeroMQ only once it has a lease, so the daemon can refuse one that it has no room for.
"""

import asyncio
import contextlib
import logging
import socket

import msgspec

from weiss_client._shared import protocol
from weiss_client._shared.errors import CapacityError

from .host import Host
from .sessions import Session

log = logging.getLogger(__name__)


def admit(listener: socket.socket, host: Host, tasks: asyncio.TaskGroup) -> None:
    """Takes one waiting client, so that however many come at once, a refusal needs one descriptor."""
    lease, _ = listener.accept()
    lease.setblocking(False)
    try:
        session = host.start_session()
    except CapacityError as error:
        log.warning("refused a client: %s", error)
        with lease:
            _greet(lease, error, [])
        return
    tasks.create_task(_hold(lease, session, host))
    # A copy of the daemon's own descriptor would keep its lock on the bells after its death.
    with host.bells.handle.open("rb") as bells:
        _greet(lease, session.token, [bells.fileno()])


def _greet(lease: socket.socket, result: object, descriptors: list[int]) -> None:
    with contextlib.suppress(ConnectionError):
        socket.send_fds(lease, [msgspec.msgpack.encode(protocol.Reply.of(0, result))], descriptors)


async def _hold(lease: socket.socket, session: Session, host: Host) -> None:
    try:
        with contextlib.suppress(ConnectionError):
            await asyncio.get_running_loop().sock_recv(lease, 1)
    except asyncio.CancelledError:
        # The daemon is stopping. The lease ends with its process, which tells `stop` that nothing is left.
        lease.detach()
        raise
    lease.close()
    await host.end_dead_session(session)
