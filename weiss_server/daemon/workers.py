"""The daemon's handle on a worker, which outlasts the processes that do its job."""

import asyncio
import contextlib
import logging
import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, Protocol

from weiss_client._shared.address import SHARED_MEMORY
from weiss_client._shared.errors import ServerLost, UsageError
from weiss_client._shared.native import unwrap

from .worker_process import PATIENCE, WorkerProcess

log = logging.getLogger(__name__)

#: A command, or the reopening of a pool, is given up after this many processes died during it.
ATTEMPTS = 8
_PULSE_INTERVAL = 0.25
_PULSE_BYTES = 8


class Tenant(Protocol):
    """A pool with a lane on the worker."""

    number: int

    def envs_on(self, worker: "Worker") -> int: ...

    def opening(self, worker: "Worker") -> dict[str, object]:
        """The arguments of the command that takes up the lane."""

    def lose(self, reason: str) -> None: ...


class Worker:
    def __init__(self, index: int, bells: Path, core: int | None, hang_seconds: float) -> None:
        self.index, self.core = index, core
        self.restarts = 0
        self.tenants: set[Tenant] = set()
        self._bells, self._hang_seconds = bells, hang_seconds
        self._turn = asyncio.Lock()
        # Not every Python has `os.memfd_create`.
        self._pulse = tempfile.TemporaryFile(dir=SHARED_MEMORY)  # noqa: SIM115
        self._process: WorkerProcess
        self._down_since: float | None = None

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process.is_running

    @property
    def is_healthy(self) -> bool:
        return self._down_since is None or time.monotonic() - self._down_since < self._hang_seconds

    @property
    def envs(self) -> int:
        return sum(pool.envs_on(self) for pool in self.tenants)

    async def start(self) -> None:
        os.pwrite(pulse := self._pulse.fileno(), bytes(_PULSE_BYTES), 0)
        arguments = (self._bells, f"/proc/self/fd/{pulse}", self.index, *{self.core} - {None})
        self._process = await WorkerProcess.start(self.index, arguments, pulse)

    async def watch(self) -> None:
        """Replaces the process whenever it ends or hangs."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self._watch_pulse())
            while True:
                await self._process.wait()
                async with self._turn:
                    await self._revive()

    async def _watch_pulse(self) -> None:
        # Looks are counted, not seconds, so that a host that was suspended doesn't seem to hang.
        last, looks = (0, b""), 0
        while True:
            await asyncio.sleep(_PULSE_INTERVAL)
            pulse = (self.pid, os.pread(self._pulse.fileno(), _PULSE_BYTES, 0))
            last, looks = pulse, looks + 1 if pulse == last else 0
            if looks * _PULSE_INTERVAL >= (self._hang_seconds if any(pulse[1]) else PATIENCE):
                self._process.kill_for_hanging()
                looks = 0

    async def _revive(self) -> None:
        """Starts processes until one has taken up every pool. The games come back from their records."""
        deaths = Counter[Tenant | None]()
        while not self.is_running:
            self._down_since = self._down_since or time.monotonic()
            self._process.kill()
            code = await self._process.wait()
            log.error("worker %d (pid %d) ended with status %d; starting another", self.index, self.pid, code)
            await asyncio.sleep(min(0.02 * deaths.total() ** 2, 2))
            try:
                await self.start()
            except OSError as error:
                log.error("cannot start a process: %s", error)
            self.restarts += 1
            if culprit := await self._reopen_pools():
                deaths[culprit] += 1
                if deaths[culprit] == ATTEMPTS:
                    culprit.lose(f"worker {self.index} died {ATTEMPTS} times in taking it up again")
            elif await self._process.ask(0, "close", {}):
                log.info("worker %d is back after %.2f s", self.index, time.monotonic() - self._down_since)
                self._down_since = None
            else:
                deaths[None] += 1
                if deaths[None] == ATTEMPTS and not self.tenants:
                    await asyncio.sleep(1)
                    return

    async def _reopen_pools(self) -> Tenant | None:
        """Returns the pool that was being opened if the process died."""
        for pool in sorted(self.tenants, key=lambda pool: pool.envs_on(self)):
            if pool in self.tenants:
                if not (reply := await self._process.ask(pool.number, "open", pool.opening(self))):
                    return pool
                try:
                    unwrap(reply)
                except UsageError as error:
                    pool.lose(f"worker {self.index} could not take it up again: {error}")
        return None

    async def command(self, pool: int, name: str, *, aside: bool = False, **arguments: object) -> Any:
        """If the process dies meanwhile, the next one gets the command.

        Commands take turns, so that one which kills the process fails alone. A slow one can go `aside`.
        """
        async with contextlib.nullcontext() if aside else self._turn:
            for _ in range(ATTEMPTS):
                async with self._turn if aside else contextlib.nullcontext():
                    await self._revive()
                if reply := await self._process.ask(pool, name, arguments, aside):
                    return unwrap(reply)
        raise ServerLost(f"worker {self.index} died {ATTEMPTS} times over one request")

    async def stop(self) -> None:
        """A worker holds nothing that needs saving."""
        self._process.kill()
        await self._process.wait()
        self._pulse.close()
