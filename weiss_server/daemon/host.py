"""What the daemon does for its clients."""

import asyncio
import hashlib
import itertools
import logging
import os
import time
import weakref
from importlib.metadata import version
from typing import Any

from weiss_client import protocol
from weiss_client.address import Address
from weiss_client.errors import CapacityError, ServerLost, UsageError

from ..cards import BUILTIN_DECKS, Library
from ..config import Config
from .pools import HostedPool
from .sessions import Session
from .starts import Starts
from .workers import Worker

log = logging.getLogger(__name__)

#: Waking one more worker costs more than stepping fewer envs than this.
MIN_ENVS_PER_WORKER = 16
_CARD_COLUMNS = (
    "id",
    "number",
    "name",
    "kind",
    "color",
    "level",
    "cost",
    "power",
    "soul",
    "triggers",
    "traits",
)


class Host:
    def __init__(
        self, config: Config, address: Address, library: Library, workers: list[Worker], bells: str
    ) -> None:
        self.config, self.address, self.library, self.workers, self.bells = (
            config,
            address,
            library,
            workers,
            bells,
        )
        self.stopping = asyncio.Event()
        self.sessions: dict[str, Session] = {}
        self.pools: dict[int, HostedPool] = {}
        self._session_numbers, self._pool_numbers = itertools.count(1), itertools.count(1)
        #: The libraries that open pools brought, by the hash of their file.
        self._libraries: weakref.WeakValueDictionary[bytes, Library] = weakref.WeakValueDictionary()
        self._started_at = time.monotonic()

    async def handle(self, token: str, request: protocol.Request) -> object:
        if isinstance(request, protocol.Hello):
            session = Session(self.address, next(self._session_numbers))
            self.sessions[session.token] = session
            log.debug("client %d attached", session.number)
            return protocol.Welcome(session.token, self.bells, list(BUILTIN_DECKS))
        if known := self.sessions.get(token):
            known.confirm()
            async with known.turn:
                if not known.ended:
                    return await self._handle(known, request)
        raise ServerLost("the daemon does not know this client; it may have been restarted, so connect again")

    async def _handle(self, session: Session, request: protocol.Request) -> object:
        match request:
            case protocol.Open():
                return await self._open(session, request)
            case protocol.Stage(number, envs, decks, positions):
                pool = self._pool(session, number)
                await pool.stage(envs, await asyncio.to_thread(Starts, pool.library, decks, positions))
            case protocol.View(number, env, seat):
                return await self._pool(session, number).ask("view", env, seat=seat)
            case protocol.History(number, env):
                return await self._pool(session, number).ask("history", env)
            case protocol.Close(number):
                await self._close(self._pool(session, number), "closed")
            case protocol.CardTable(number):
                library = self.library if number is None else self._pool(session, number).library
                columns = {name: [getattr(card, name) for card in library.cards] for name in _CARD_COLUMNS}
                return columns | {"digest": library.digest}
            case protocol.Status():
                return self._status()
            case protocol.Goodbye():
                await self._end(session, "closed")
            case protocol.Stop():
                log.info("client %d asked the daemon to stop", session.number)
                self.stopping.set()
        return None

    def _pool(self, session: Session, number: int) -> HostedPool:
        pool = self.pools.get(number)
        if pool is None or pool.client != session.number:
            raise UsageError(f"this client has no pool {number}")
        return pool

    def _envs_on(self, worker: Worker) -> int:
        return sum(pool.envs_on(worker) for pool in self.pools.values())

    def _check_limits(self, envs: int) -> None:
        limits, in_use = self.config.limits, sum(pool.options.num_envs for pool in self.pools.values())
        if envs > limits.envs_per_pool:
            raise CapacityError(
                f"num_envs is {envs:,}, and the daemon's limits.envs_per_pool is {limits.envs_per_pool:,}"
            )
        if in_use + envs > limits.envs:
            raise CapacityError(
                f"num_envs is {envs:,}, {in_use:,} are in use, and limits.envs is {limits.envs:,}"
            )

    def _prepare(self, request: protocol.Open) -> tuple[Library, Starts]:
        library = self.library
        if request.library is not None:
            key = hashlib.sha256(request.library).digest()
            library = self._libraries.get(key) or Library.from_bytes(
                request.library, "the file given as `cards`"
            )
            self._libraries[key] = library
        if not (request.decks.pairs and all(request.decks.pairs)):
            raise UsageError("a pool needs a pair of decks")
        return library, Starts(library, request.decks, [])

    async def _open(self, session: Session, request: protocol.Open) -> protocol.Opened:
        library, starts = await asyncio.to_thread(self._prepare, request)
        envs = request.options.num_envs
        self._check_limits(envs)
        workers = sorted(self.workers, key=self._envs_on)[: max(1, envs // MIN_ENVS_PER_WORKER)]
        pool = HostedPool(next(self._pool_numbers), session.number, request.options, library, workers)
        self.pools[pool.number] = pool
        try:
            opened = await pool.open(self.bells.removesuffix("-bells"), starts)
        except Exception:
            await self.pools.pop(pool.number).close()
            raise
        decks = ", ".join(
            deck.cards if isinstance(deck.cards, str) else deck.label for deck in request.decks.distinct[:4]
        )
        log.info("client %d opened pool %d: %d envs, decks %r", session.number, pool.number, envs, decks)
        return opened

    async def _close(self, pool: HostedPool, how: str) -> None:
        totals = pool.totals()
        log.log(
            logging.WARNING if totals["faults"] else logging.INFO,
            "pool %d of client %d was %s after %d steps, %d games and %d engine faults",
            *(pool.number, pool.client, how, totals["steps"], totals["games"], totals["faults"]),
        )
        await self.pools.pop(pool.number).close()

    async def _end(self, session: Session, how: str) -> None:
        session.end()
        del self.sessions[session.token]
        for pool in [pool for pool in self.pools.values() if pool.client == session.number]:
            await self._close(pool, how)
        log.debug("client %d left", session.number)

    async def end_dead_sessions(self) -> None:
        for session in list(self.sessions.values()):
            if not (session.ended or session.turn.locked() or session.is_alive()):
                async with session.turn:
                    await self._end(session, "freed, its client having gone,")

    def worker_died(self, worker: Worker) -> None:
        for pool in self.pools.values():
            if worker in pool.workers:
                pool.lose(f"worker {worker.index} died")
                log.error(
                    "pool %d of client %d is lost with worker %d", pool.number, pool.client, worker.index
                )

    def _status(self) -> dict[str, Any]:
        return {
            "version": version("weiss-server"),
            "address": str(self.address.directory),
            "pid": os.getpid(),
            "seconds": round(time.monotonic() - self._started_at, 3),
            "cards": len(self.library.cards),
            "clients": len(self.sessions),
            "workers": [
                {
                    "index": worker.index,
                    "pid": worker.pid,
                    "restarts": worker.restarts,
                    "envs": self._envs_on(worker),
                }
                for worker in self.workers
            ],
            "pools": [pool.describe() for pool in self.pools.values()],
        }
