"""The control socket: it decodes requests, and turns every failure into a reply."""

import asyncio
import logging

import msgspec
import zmq
import zmq.asyncio

from weiss_client._shared import protocol
from weiss_client._shared.errors import ServerLost, UsageError, WeissError
from weiss_client._shared.inputs import printable

from .host import Host

log = logging.getLogger(__name__)

_REQUESTS: msgspec.msgpack.Decoder[protocol.Request] = msgspec.msgpack.Decoder(protocol.Request)
_MALFORMED = (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError)


async def answer_requests(socket: zmq.asyncio.Socket, host: Host) -> None:
    async with asyncio.TaskGroup() as tasks:
        while True:
            tasks.create_task(_answer(socket, host, await socket.recv_multipart()))
            # A message that is already there is received without yielding.
            await asyncio.sleep(0)


async def _answer(socket: zmq.asyncio.Socket, host: Host, frames: list[bytes]) -> None:
    try:
        # Ctrl-C between a request's two frames leaves the first in front of the next request.
        peer, *_, head, body = frames
        envelope = msgspec.msgpack.decode(head, type=protocol.Envelope)
    except _MALFORMED:
        log.warning("dropped a message that is not a request")
        return
    try:
        reply = protocol.Reply.of(
            envelope.number, await host.handle(envelope.session, _decode(envelope, body))
        )
    except WeissError as error:
        log.info("refused a request: %s", printable(" ".join(str(error).split()), 300))
        reply = protocol.Reply.of(envelope.number, error)
    except Exception as error:
        log.exception("failed to handle a request")
        reply = protocol.Reply.of(envelope.number, WeissError(f"the daemon failed: {error!r}"))
    await socket.send_multipart([peer, msgspec.msgpack.encode(reply)])


def _decode(envelope: protocol.Envelope, body: bytes) -> protocol.Request:
    if envelope.version != protocol.VERSION:
        raise ServerLost(
            f"the daemon speaks protocol {protocol.VERSION} and the client {envelope.version}; "
            "install the same release of weiss-server for both"
        )
    try:
        return _REQUESTS.decode(body)
    except _MALFORMED as error:
        raise UsageError(f"a malformed request: {error}") from None
