"""Starting the daemon, and stopping it so that nothing is left behind."""

import asyncio
import contextlib
import fcntl
import logging
import os
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterator

import uvloop
import zmq
import zmq.asyncio
from msgspec import structs

from weiss_client._shared import native
from weiss_client._shared.address import Address
from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import user_path

from .access import Access
from .config import Config
from .control import answer_requests
from .host import Host
from .metrics import serve_metrics
from .segments import Segment, new_bells_name, sweep
from .served_library import ServedLibrary
from .sessions import remove_leases
from .status import status
from .workers import Worker

log = logging.getLogger(__name__)

#: Seconds between looks at the clients' leases, and at the pools' totals.
_LEASE_INTERVAL = 0.25
_POOL_INTERVAL = 1.0
_LINGER_MS = 500


def serve(config: Config, private: bool, testing: object) -> None:
    """Runs until told to stop. A private daemon also stops with its input, and removes its directory.

    `testing` goes to the workers as it is: see `Testing` in engine/shard/src/worker/config.rs.
    """
    address = Address(config.address)
    library = ServedLibrary(user_path(config.cards, "cards") if config.cards else None)
    access = Access(config.group)
    os.umask(0o077)
    if private:
        # The port is the shared daemon's, which may have the same config.
        config = structs.replace(config, metrics_port=None)
    try:
        with _claim(address, access), _bells(address, access, config.workers) as bells:
            uvloop.run(_run(Host(config, address, access, library, bells, testing), private))
    finally:
        if private:
            (address.directory / "daemon.log").unlink(missing_ok=True)
            address.lock.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                address.directory.rmdir()


@contextlib.contextmanager
def _claim(address: Address, access: Access) -> Iterator[None]:
    """ZeroMQ would let a second daemon take over a live socket, so a lock decides who has the address."""
    try:
        # A directory that exists is the user's, and stays as open as they have made it.
        for directory in reversed(
            [path for path in (address.directory, *address.directory.parents) if not path.exists()]
        ):
            directory.mkdir(exist_ok=True)
            access.open_for_reading(directory)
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
        access.open_for_reading(address.lock)
        access.open_for_reading(address.leases)
        try:
            yield
        finally:
            _clear(address)


def _clear(address: Address) -> None:
    address.socket.unlink(missing_ok=True)
    remove_leases(address)


@contextlib.contextmanager
def _bells(address: Address, access: Access, workers: int) -> Iterator[Segment]:
    """The lock file holds their name, so that the next daemon knows what to sweep if this one is killed."""
    sweep(address.lock.read_text(errors="replace"))
    address.lock.write_text(name := new_bells_name())
    bells = Segment(name, workers * native.bell_size())
    try:
        with bells.path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            access.open_for_writing(bells.path)
            yield bells
    finally:
        bells.remove()
        address.lock.write_text("")


async def _run(host: Host, private: bool) -> None:
    config, address, workers = host.config, host.address, host.workers
    async with contextlib.AsyncExitStack() as stack:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                loop.add_signal_handler(number, host.stopping.set)
        if private:
            loop.add_reader(sys.stdin, _stop_at_end_of_input, host)

        for index, core in enumerate(_cores(config)):
            workers.append(worker := Worker(index, host.bells.path, core, config.hang_seconds))
            await worker.start()
            stack.push_async_callback(worker.stop)
        stack.push_async_callback(_free_pools, host)
        # Closing a pool that doesn't exist does nothing, and shows that the worker is ready.
        await asyncio.gather(*(worker.command(0, "close") for worker in workers))

        if config.metrics_port is not None:
            port = stack.enter_context(
                serve_metrics(config.metrics_host, config.metrics_port, lambda: status(host))
            )
            log.info("metrics are on %s, port %d", config.metrics_host, port)

        socket = stack.enter_context(zmq.asyncio.Context()).socket(zmq.ROUTER)
        stack.callback(socket.close, _LINGER_MS)
        socket.maxmsgsize = config.limits.message_bytes
        socket.bind(address.endpoint)
        host.access.open_for_writing(address.socket)
        log.info(
            "serving at %s with %d workers and %d cards",
            address.directory,
            len(workers),
            len(host.library.latest.cards),
        )
        async with asyncio.TaskGroup() as group:
            jobs = [
                answer_requests(socket, host),
                _repeat(host.end_dead_sessions, _LEASE_INTERVAL),
                _repeat(host.look_at_pools, _POOL_INTERVAL),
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


async def _repeat(job: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        await job()
