"""Starting the daemon, and stopping it so that nothing is left behind."""

import asyncio
import contextlib
import fcntl
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator

import uvloop
import zmq
import zmq.asyncio
from msgspec import structs

from weiss_client._shared import native
from weiss_client._shared.address import Address
from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import user_path
from weiss_client._shared.signals import ENDINGS, WARNINGS

from .. import heap
from . import descriptors
from .access import Access
from .claim import Claim
from .config import Config
from .control import answer_requests
from .host import Host
from .leases import admit
from .segments import Segment, new_bells_name
from .served_library import ServedLibrary
from .status import status
from .workers import Worker

log = logging.getLogger(__name__)

#: Seconds between looks at the address's files, and at the pools' totals.
_ADDRESS_INTERVAL = 0.25
_POOL_INTERVAL = 1.0
_LINGER_MS = 500
#: A client that is looking for a daemon holds the lock for an instant.
_CLAIM_ATTEMPTS = 20
#: Seconds that the event loop waits, each time it wakes, for a thread that works on a large request.
_SWITCH_INTERVAL = 0.0005


def serve(config: Config, private: bool, testing: object) -> None:
    """Runs until told to stop. A private daemon stops with its input, and not at a signal.

    `testing` goes to the workers as it is: see `Testing` in engine/shard/src/worker/config.rs.
    """
    for number in WARNINGS + ENDINGS * private:
        signal.signal(number, signal.SIG_IGN)
    descriptors.raise_limit()
    heap.limit()
    # The modules last as long as the process, so no collection need look through them.
    gc.freeze()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    address = Address(config.address)
    library = ServedLibrary(user_path(config.cards, "cards") if config.cards else None)
    access = Access(config.group)
    os.umask(0o077)
    if private:
        # The port is the shared daemon's, which may have the same config.
        config = structs.replace(config, metrics_port=None)
    claim = Claim(address, access, name := new_bells_name())
    try:
        claim.take(_CLAIM_ATTEMPTS)
        with _bells(name, access, config.workers) as bells:
            uvloop.run(_run(Host(config, address, access, library, bells, testing), claim, private))
    finally:
        claim.release()
        if private:
            (address.directory / "daemon.log").unlink(missing_ok=True)
            address.lock.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                address.directory.rmdir()


@contextlib.contextmanager
def _bells(name: str, access: Access, workers: int) -> Iterator[Segment]:
    """Their lock tells other daemons that the segments of this name are not theirs to sweep."""
    with contextlib.closing(Segment(name, workers * native.bell_size())) as bells:
        try:
            fcntl.flock(bells.file, fcntl.LOCK_EX)
            access.open_for_writing(bells.handle)
            yield bells
        finally:
            bells.unlink()


async def _run(host: Host, claim: Claim, private: bool) -> None:
    config, address, workers = host.config, host.address, host.workers
    async with contextlib.AsyncExitStack() as stack:
        loop = asyncio.get_running_loop()
        if private:
            loop.add_reader(sys.stdin, _stop_at_end_of_input, host)
        else:
            for number in ENDINGS:
                if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                    loop.add_signal_handler(number, host.stopping.set)

        for index, core in enumerate(_cores(config)):
            workers.append(worker := Worker(index, host.bells.handle, core, config.hang_seconds))
            await worker.start()
            stack.push_async_callback(worker.stop)
        stack.push_async_callback(_free_pools, host)
        # Closing a pool that doesn't exist does nothing, and shows that the worker is ready.
        await asyncio.gather(*(worker.command(0, "close") for worker in workers))

        if config.metrics_port is not None:
            from .metrics import serve_metrics  # It takes long to import, and most daemons serve none.

            port = stack.enter_context(
                serve_metrics(config.metrics_host, config.metrics_port, lambda: status(host))
            )
            log.info("metrics are on %s, port %d", config.metrics_host, port)

        control = stack.enter_context(zmq.asyncio.Context()).socket(zmq.ROUTER)
        stack.callback(control.close, _LINGER_MS)
        control.maxmsgsize = config.limits.message_bytes
        listener = claim.listen(control)
        log.info(
            "serving at %s with %d workers and %d cards",
            address.directory,
            len(workers),
            len(host.library.latest.cards),
        )
        async with asyncio.TaskGroup() as group:
            jobs = [
                answer_requests(control, host),
                _admit_clients(host, claim, control, listener),
                _look_at_pools(host),
                *(worker.watch() for worker in workers),
            ]
            tasks = [group.create_task(job) for job in jobs]
            await host.stopping.wait()
            for task in tasks:
                task.cancel()
    log.info("stopped")


async def _admit_clients(
    host: Host, claim: Claim, control: zmq.asyncio.Socket, listener: socket.socket
) -> None:
    """Attached clients need nothing at the address, but new ones do, and so does `stop`."""
    loop = asyncio.get_running_loop()
    async with asyncio.TaskGroup() as leases:
        while True:
            with listener:
                listener.setblocking(False)
                loop.add_reader(listener, admit, listener, host, leases)
                try:
                    while claim.is_intact():
                        await asyncio.sleep(_ADDRESS_INTERVAL)
                finally:
                    loop.remove_reader(listener)
            listener = await _reclaim(claim, control)
            log.warning(
                "files of the address %s were removed, and have been made again", host.address.directory
            )


async def _reclaim(claim: Claim, control: zmq.asyncio.Socket) -> socket.socket:
    reported = None
    while True:
        try:
            claim.take()
            return claim.listen(control)
        except (UsageError, OSError, zmq.ZMQError) as error:
            if reported != (reported := str(error)):
                log.error("no new client can attach until the daemon has its address back: %s", error)
        await asyncio.sleep(_ADDRESS_INTERVAL)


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


async def _look_at_pools(host: Host) -> None:
    while True:
        await asyncio.sleep(_POOL_INTERVAL)
        await host.look_at_pools()
