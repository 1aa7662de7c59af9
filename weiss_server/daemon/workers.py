"""The daemon's handle on a worker process."""

import asyncio
import contextlib
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from weiss_client.errors import ServerLost
from weiss_client.native import unwrap

log = logging.getLogger(__name__)

#: A worker that takes longer than this over a command is taken to hang.
PATIENCE = 120.0
_MAX_REPLY_BYTES = 1 << 30
_RESTART_DELAY = 0.1


class Worker:
    def __init__(self, index: int, bells: Path) -> None:
        self.index = index
        self.restarts = 0
        self._bells = bells
        self._turn = asyncio.Lock()
        self._process: asyncio.subprocess.Process

    @property
    def pid(self) -> int:
        return self._process.pid

    async def start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "weiss_server.worker", str(self._bells), str(self.index)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=_MAX_REPLY_BYTES,
            # A worker does no linear algebra, so NumPy's threads would only take memory.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C goes to the daemon alone, which then stops its workers in order.
            start_new_session=True,
        )

    async def watch(self, on_death: Callable[["Worker"], None]) -> None:
        """Replaces the process whenever it ends."""
        while True:
            code = await self._process.wait()
            log.error("worker %d (pid %d) ended with status %d; starting another", self.index, self.pid, code)
            async with self._turn:
                on_death(self)
                await asyncio.sleep(_RESTART_DELAY)
                await self.start()
                self.restarts += 1

    async def command(self, pool: int, name: str, **arguments: object) -> Any:
        line = msgspec.json.encode([pool, {name: arguments}]) + b"\n"
        async with self._turn:
            process = self._process
            assert process.stdin and process.stdout
            reply = b""
            try:
                process.stdin.write(line)
                reply = await asyncio.wait_for(process.stdout.readline(), PATIENCE)
            except TimeoutError:
                log.error("worker %d (pid %d) hangs; killing it", self.index, self.pid)
                process.kill()
            except (OSError, RuntimeError):
                pass  # Its pipe has closed.
        if not reply.endswith(b"\n"):
            raise ServerLost(f"worker {self.index} died")
        return unwrap(reply)

    async def stop(self) -> None:
        """A worker holds nothing that needs saving."""
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()
