"""The daemon's handle on a worker, which outlasts the processes that do its job."""

import asyncio
import contextlib
import logging
import os
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any, Protocol

import msgspec

from weiss_client._shared.errors import ServerLost, UsageError
from weiss_client._shared.native import unwrap

log = logging.getLogger(__name__)

#: A process that takes longer than this to start, or over a command, is taken to hang.
PATIENCE = 120.0
#: A command, or the reopening of a pool, is given up after this many processes died during it.
ATTEMPTS = 8
_MAX_REPLY_BYTES = 1 << 30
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
        self._pulse = os.memfd_create("weiss-pulse")
        self._process: asyncio.subprocess.Process
        #: Whether the process has failed to answer, though it may not have been seen to end yet.
        self._is_mute = False
        self._down_since: float | None = None

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return not self._is_mute and self._process.returncode is None

    @property
    def is_healthy(self) -> bool:
        return self._down_since is None or time.monotonic() - self._down_since < self._hang_seconds

    @property
    def envs(self) -> int:
        return sum(pool.envs_on(self) for pool in self.tenants)

    async def start(self) -> None:
        os.pwrite(self._pulse, bytes(_PULSE_BYTES), 0)
        arguments = (self._bells, f"/proc/self/fd/{self._pulse}", self.index, *{self.core} - {None})
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "weiss_server.worker", *map(str, arguments)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            pass_fds=[self._pulse],
            limit=_MAX_REPLY_BYTES,
            # Left to adapt its threshold, glibc comes to keep the memory of closed pools.
            env=os.environ | {"MALLOC_MMAP_THRESHOLD_": str(128 << 10)},
            # Ctrl-C goes to the daemon alone, which then stops its workers in order.
            start_new_session=True,
        )
        self._is_mute = False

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
            pulse = (self.pid, os.pread(self._pulse, _PULSE_BYTES, 0))
            last, looks = pulse, looks + 1 if pulse == last else 0
            if looks * _PULSE_INTERVAL >= (self._hang_seconds if any(pulse[1]) else PATIENCE):
                self._kill_for_hanging()
                looks = 0

    def _kill_for_hanging(self) -> None:
        log.error("worker %d (pid %d) hangs; killing it", self.index, self.pid)
        self._kill()

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()

    async def _revive(self) -> None:
        """Starts processes until one has taken up every pool. The games come back from their records."""
        deaths = Counter[Tenant | None]()
        while not self.is_running:
            self._down_since = self._down_since or time.monotonic()
            self._kill()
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
            elif await self._ask(0, "close", {}):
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
                if not (reply := await self._ask(pool.number, "open", pool.opening(self))):
                    return pool
                try:
                    unwrap(reply)
                except UsageError as error:
                    pool.lose(f"worker {self.index} could not take it up again: {error}")
        return None

    async def _ask(self, pool: int, name: str, arguments: dict[str, object]) -> bytes:
        """The reply, or nothing if the process has died."""
        process, reply = self._process, b""
        assert process.stdin and process.stdout
        try:
            process.stdin.write(msgspec.json.encode([pool, {name: arguments}]) + b"\n")
            reply = await asyncio.wait_for(process.stdout.readline(), PATIENCE)
        except TimeoutError:
            self._kill_for_hanging()
        except (OSError, RuntimeError):
            pass  # Its pipe has closed.
        self._is_mute = not reply.endswith(b"\n")
        return b"" if self._is_mute else reply

    async def command(self, pool: int, name: str, **arguments: object) -> Any:
        """If the process dies meanwhile, the next one gets the command."""
        async with self._turn:
            for _ in range(ATTEMPTS):
                await self._revive()
                if reply := await self._ask(pool, name, arguments):
                    return unwrap(reply)
        raise ServerLost(f"worker {self.index} died {ATTEMPTS} times over one request")

    async def stop(self) -> None:
        """A worker holds nothing that needs saving."""
        self._kill()
        await self._process.wait()
        os.close(self._pulse)
