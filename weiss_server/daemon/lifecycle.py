"""Starting the daemon, and stopping it so that nothing is left behind."""

import asyncio
import contextlib
import fcntl
import logging
import os
import secrets
import signal
import sys
import time
from collections.abc import Iterator

import uvloop
import zmq
import zmq.asyncio

from weiss_client import native
from weiss_client.address import Address
from weiss_client.errors import UsageError
from weiss_client.inputs import user_path

from ..cards import Library
from ..config import Config
from .control import answer_requests
from .host import Host
from .segments import Segment
from .sessions import remove_leases
from .workers import Worker

log = logging.getLogger(__name__)

#: Seconds between looks at the clients' leases.
_LEASE_INTERVAL = 0.25
_FAULT_INTERVAL = 1.0
_LINGER_MS = 500


def serve(config: Config, private: bool = False) -> None:
    """Runs until told to stop. A private daemon also stops with its input, and removes its directory."""
    address = Address(config.address)
    library = Library.load(user_path(config.cards, "cards")) if config.cards else Library.builtin()
    os.umask(0o077)
    try:
        with _claim(address):
            uvloop.run(_run(config, address, library, private))
    finally:
        if private:
            (address.directory / "daemon.log").unlink(missing_ok=True)
            address.lock.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                address.directory.rmdir()


@contextlib.contextmanager
def _claim(address: Address) -> Iterator[None]:
    """ZeroMQ would let a second daemon take over a live socket, so a lock decides who has the address."""
    try:
        address.directory.mkdir(parents=True, exist_ok=True)
        lock = address.lock.open("ab")
    except OSError as error:
        raise UsageError(f"cannot use {address.directory} as the address: {error.strerror}") from None
    with lock:
        # A client that is looking for a daemon holds the lock for an instant.
        for _ in range(20):
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.01)
        else:
            raise UsageError(f"a daemon is already running at {address.directory}")
        _clear(address)
        address.leases.mkdir(exist_ok=True)
        try:
            yield
        finally:
            _clear(address)


def _clear(address: Address) -> None:
    address.socket.unlink(missing_ok=True)
    remove_leases(address)


async def _run(config: Config, address: Address, library: Library, private: bool) -> None:
    async with contextlib.AsyncExitStack() as stack:
        name = f"weiss-{secrets.token_hex(6)}-bells"
        workers: list[Worker] = []
        host = Host(config, address, library, workers, name)
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                loop.add_signal_handler(number, host.stopping.set)
        if private:
            loop.add_reader(sys.stdin, _stop_at_end_of_input, host)

        bells = Segment(name, config.workers * native.bell_size())
        stack.callback(bells.remove)
        fcntl.flock(stack.enter_context(bells.path.open("rb")), fcntl.LOCK_EX)
        for index, core in enumerate(_cores(config)):
            workers.append(worker := Worker(index, bells.path, core, config.hang_seconds))
            await worker.start()
            stack.push_async_callback(worker.stop)
        stack.push_async_callback(_free_pools, host)
        # Closing a pool that doesn't exist does nothing, and shows that the worker is ready.
        await asyncio.gather(*(worker.command(0, "close") for worker in workers))

        socket = stack.enter_context(zmq.asyncio.Context()).socket(zmq.ROUTER)
        stack.callback(socket.close, _LINGER_MS)
        socket.maxmsgsize = config.limits.message_bytes
        socket.bind(address.endpoint)
        log.info(
            "serving at %s with %d workers and %d cards", address.directory, len(workers), len(library.cards)
        )
        async with asyncio.TaskGroup() as group:
            jobs = [
                answer_requests(socket, host),
                _watch_leases(host),
                _watch_faults(host),
                *(worker.watch() for worker in workers),
            ]
            tasks = [group.create_task(job) for job in jobs]
            await host.stopping.wait()
            for task in tasks:
                task.cancel()
    log.info("stopped")


def _cores(config: Config) -> list[int | None]:
    """The core that each worker is pinned to."""
    if config.pin_from is None:
        return [None] * config.workers
    cores, allowed = range(config.pin_from, config.pin_from + config.workers), os.sched_getaffinity(0)
    if not allowed.issuperset(cores):
        raise UsageError(
            f"pin_from={config.pin_from} puts the workers on cores {cores[0]} to {cores[-1]}, and the daemon "
            f"may use only {', '.join(map(str, sorted(allowed)))}"
        )
    return list(cores)


def _stop_at_end_of_input(host: Host) -> None:
    asyncio.get_running_loop().remove_reader(sys.stdin)
    host.stopping.set()


async def _free_pools(host: Host) -> None:
    # A pool that was being opened may still be making a segment, in a thread.
    await asyncio.get_running_loop().shutdown_default_executor()
    for pool in host.pools.values():
        pool.free()


async def _watch_leases(host: Host) -> None:
    while True:
        await asyncio.sleep(_LEASE_INTERVAL)
        await host.end_dead_sessions()


async def _watch_faults(host: Host) -> None:
    while True:
        await asyncio.sleep(_FAULT_INTERVAL)
        for pool in list(host.pools.values()):
            await host.faults.collect(pool)
