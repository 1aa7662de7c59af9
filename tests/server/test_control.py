"""Whatever comes in on the socket, the daemon and other trainers carry on."""

import contextlib
import random
import socket

import msgspec
import pytest
import zmq
from client.batches import differences
from server.processes import PATIENCE

import weiss_client as wc
from weiss_client._core import internals
from weiss_client._shared import protocol
from weiss_client._shared.address import Address

encode = msgspec.msgpack.encode


def test_garbage_is_dropped_or_refused(serve):
    daemon = serve()
    pool, address, noise = daemon.server.pool(2), Address(daemon.address), random.Random(0).randbytes
    pool.reset()
    with socket.socket(socket.AF_UNIX) as raw, contextlib.suppress(ConnectionError):
        raw.connect(str(address.socket))
        raw.sendall(b"GET / HTTP/1.1\r\n\r\n" + noise(4096))
    with zmq.Context() as context, context.socket(zmq.DEALER) as peer:
        peer.linger, peer.rcvtimeo = 0, PATIENCE * 1000
        peer.connect(address.endpoint)

        def ask(body, version=protocol.VERSION):
            peer.send_multipart([encode(protocol.Envelope(version, 1, "nobody")), body])
            reply = msgspec.msgpack.decode(peer.recv(), type=protocol.Reply)
            return f"{reply.error}: {msgspec.msgpack.decode(reply.value)}"

        for frames in (
            [b""],
            [noise(50)],
            [noise(9), noise(9)],
            [b"a", b"b", b"c"],
            [b"\x91" * 100_000, b""],
        ):
            peer.send_multipart(frames)
        for body in (
            b"",
            noise(100),
            encode({"type": "Eat"}),
            encode({"type": "View"}),
            b"\x81\xa1a" * 100_000,
        ):
            assert ask(body).startswith("UsageError: a malformed request")
        assert "install the same release" in ask(encode(protocol.Hello()), protocol.VERSION + 1)
        assert "does not know this client" in ask(encode(protocol.Stop()))
    assert len(pool.step_with("first")) == 2
    assert daemon.log.count("dropped a message") >= 5 and "Traceback" not in daemon.log


def mutated(value, draw):
    """The value with one part of it, at any depth, replaced."""
    if isinstance(value, dict | list) and value and draw.random() < 0.85:
        key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
        changed = value.copy()
        changed[key] = mutated(value[key], draw)
        return changed
    odd = [
        None,
        True,
        -1,
        0,
        1,
        3,
        65,
        2**31,
        2**63,
        0.5,
        float("nan"),
        "",
        "aggro",
        "\0",
        b"\xff",
        [],
        {},
        [[]],
    ]
    return draw.choice([*odd, [value], [value, value]])


def test_fuzzed_requests_harm_neither_the_daemon_nor_another_tenant(serve, config):
    daemon, draw = serve(*config("[limits]", "envs_per_pool = 100")), random.Random(0)
    pool, twin = (daemon.server.pool(8, seed=1) for _ in range(2))
    pool.reset(), twin.reset()
    with wc.connect() as vandal:
        sent, request = [], vandal._connection.request
        vandal._connection.request = lambda message, *rest: (sent.append(message), request(message, *rest))[1]
        own, side = vandal.pool(4), {"deck": ["WSV/B01-001"] * 3, "stage": [{"card": "WSV/B01-001"}]}
        own.reset(positions=[{"players": [side, side]}] * 4)
        own.reset([1], decks=[("memory", "aggro")])
        (
            own.restore([0], own.snapshot([1])),
            own.view(0),
            internals.inspect(own, events=True),
            own.card_table(),
        )
        samples, refused = [msgspec.msgpack.decode(encode(message)) for message in sent], 0
        for _ in range(1500):
            try:
                reply = request(mutated(draw.choice(samples), draw))
            except (wc.UsageError, wc.CapacityError):
                refused += 1
            else:
                if isinstance(reply, dict) and "ring" in reply:
                    request(protocol.Close(reply["pool"]))
        assert 1000 < refused < 1500 and len(own.reset()) == 4
    assert not differences(pool.rollout(20, "random"), twin.rollout(20, "random"))
    assert "Traceback" not in daemon.log and daemon.server.status()["workers"][0]["restarts"] == 0


def test_the_daemon_checks_requests_again(server):
    nothing = protocol.Decks([], [None])
    with server.pool(2) as pool, wc.connect(server.address) as other:
        pool.reset()
        for message in (
            protocol.View(pool._id, 0, 0),
            protocol.Close(pool._id),
            protocol.CardTable(pool._id),
        ):
            with pytest.raises(wc.UsageError, match="this client has no pool"):
                other._connection.request(message)
        for message, cause in (
            (protocol.View(pool._id, -1, 0), "env id -1"),
            (protocol.View(pool._id, 0, 7), "seat"),
            (protocol.Stage(pool._id, [0, 1], nothing, [None]), "one entry for each"),
            (protocol.Stage(pool._id, [0], protocol.Decks([], [(0, 1)]), [None]), "not sent"),
            (
                protocol.Stage(
                    pool._id, [0], protocol.Decks([protocol.Deck("x", __file__)], [(0, 0)]), [None]
                ),
                "not a built-in deck",
            ),
        ):
            with pytest.raises(wc.UsageError, match=cause):
                server._connection.request(message)
        assert len(pool.step_with("first")) == 2
