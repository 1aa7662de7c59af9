"""One process of a worker, and the commands that it has yet to answer."""

import asyncio
import contextlib
import itertools
import logging
import sys
from collections.abc import Iterable
from typing import Self

import msgspec

from weiss_client._shared.patience import Patience

log = logging.getLogger(__name__)

#: A process that takes longer than this to start, or over a command, is taken to hang.
PATIENCE = 120.0
_MAX_REPLY_BYTES = 1 << 30


class WorkerProcess:
    """`weiss_server.worker` is the other end."""

    def __init__(self, index: int, process: asyncio.subprocess.Process) -> None:
        self._index, self._process, self.pid = index, process, process.pid
        self._numbers = itertools.count()
        self._replies: dict[int, asyncio.Future[bytes]] = {}
        self._reader = asyncio.create_task(self._read_replies())

    @classmethod
    async def start(cls, index: int, arguments: Iterable[object], descriptor: int) -> Self:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "weiss_server.worker", *map(str, arguments)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            pass_fds=[descriptor],
            limit=_MAX_REPLY_BYTES,
            # Ctrl-C goes to the daemon alone, which then stops its workers in order.
            start_new_session=True,
        )
        return cls(index, process)

    @property
    def is_running(self) -> bool:
        return not self._reader.done() and self._process.returncode is None

    async def ask(self, pool: int, name: str, arguments: dict[str, object], aside: bool = False) -> bytes:
        """The reply, or nothing if the process has died. With `aside`, later commands do not wait."""
        assert self._process.stdin
        number, patience = next(self._numbers), Patience(PATIENCE)
        self._replies[number] = reply = asyncio.get_running_loop().create_future()
        try:
            with contextlib.suppress(OSError, RuntimeError):  # Its pipe has closed.
                command = msgspec.json.encode([pool, {name: arguments}])
                self._process.stdin.write(b"%d %d %b\n" % (number, aside, command))
            while not (reply.done() or self._reader.done()):
                if patience.is_spent():
                    self.kill_for_hanging()
                await asyncio.wait([reply, self._reader], timeout=1, return_when=asyncio.FIRST_COMPLETED)
            return reply.result() if reply.done() else b""
        finally:
            del self._replies[number]

    async def _read_replies(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(OSError):
            while (line := await self._process.stdout.readline()).endswith(b"\n"):
                number, line = line.split(b" ", 1)
                if reply := self._replies.get(int(number)):
                    reply.set_result(line)
                del line, reply  # A large reply is not kept until the next.

    def kill_for_hanging(self) -> None:
        log.error("worker %d (pid %d) hangs; killing it", self._index, self.pid)
        self.kill()

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()

    async def wait(self) -> int:
        return await self._process.wait()
