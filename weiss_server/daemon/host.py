"""What the daemon does for its clients."""

import asyncio
import hashlib
import itertools
import logging
import time
import weakref
from collections import Counter

from msgspec import structs

from weiss_client._shared import protocol
from weiss_client._shared.address import Address
from weiss_client._shared.errors import CapacityError, ServerLost, UsageError
from weiss_client._shared.inputs import printable

from ..cards import BUILTIN_DECKS, Library
from ..cards.decks.resolution import examine
from . import descriptors, snapshots
from .access import Access
from .activity import Activity
from .card_tables import CardTables
from .config import Config
from .faults import FaultReports
from .lineups import Casting, Lineup
from .networks import Networks
from .pools import HostedPool
from .replays import make_replay, resimulate
from .restoring import load
from .segments import Segment
from .served_library import ServedLibrary
from .sessions import Session
from .starts import Starts
from .status import status
from .workers import Worker

log = logging.getLogger(__name__)

#: Waking one more worker costs more than stepping fewer envs than this.
MIN_ENVS_PER_WORKER = 16
#: New clients and networks may fill this much of the limit on open files. The rest is for pools.
_CLIENTS_SHARE = 7 / 8


class Host:
    def __init__(
        self,
        config: Config,
        address: Address,
        access: Access,
        library: ServedLibrary,
        bells: Segment,
        testing: object,
    ) -> None:
        self.config, self.address, self.access = config, address, access
        self.library, self.bells, self._testing = library, bells, testing
        self.workers: list[Worker] = []
        self.stopping = asyncio.Event()
        self.sessions: dict[str, Session] = {}
        self.pools: dict[int, HostedPool] = {}
        self.faults = FaultReports(config.faults)
        self.networks = Networks(
            config.limits,
            lambda: descriptors.check_room("network", self._promised_descriptors(), _CLIENTS_SHARE),
        )
        self._card_tables = CardTables()
        self._session_numbers, self._pool_numbers = itertools.count(1), itertools.count(1)
        #: The libraries that open pools brought, by the hash of their file.
        self._libraries: weakref.WeakValueDictionary[bytes, Library] = weakref.WeakValueDictionary()
        self.started_at = time.monotonic()
        self.activity = Activity()
        self._closed_totals = Counter[str]()

    def start_session(self) -> Session:
        descriptors.check_room("client", self._promised_descriptors(), _CLIENTS_SHARE)
        session = Session(next(self._session_numbers))
        self.sessions[session.token] = session
        log.debug("client %d attached", session.number)
        return session

    def _promised_descriptors(self) -> int:
        """Those of clients that have yet to connect to the control socket, and of pools being made."""
        connections = sum(session.name is None for session in self.sessions.values())
        return connections + sum(pool.segments_to_come for pool in self.pools.values())

    async def handle(self, token: str, request: protocol.Request) -> object:
        if known := self.sessions.get(token):
            async with known.turn:
                if not known.ended:
                    return await self._handle(known, request)
        raise ServerLost("the daemon does not know this client; it may have been restarted, so connect again")

    async def _handle(self, session: Session, request: protocol.Request) -> object:
        match request:
            case protocol.Hello(name):
                session.name, limits = printable(name, 200), self.config.limits
                return protocol.Welcome(list(BUILTIN_DECKS), limits.message_bytes, limits.rollout_steps)
            case protocol.Open():
                return await self._open(session, request)
            case protocol.Stage(number, envs, decks, positions, seeds):
                pool = self._pool(session, number)
                starts = await asyncio.to_thread(Starts, pool.cards.library, decks, positions, seeds)
                entries = starts.entries(envs)
                await pool.learn(starts.card_ids)
                await pool.stage(entries)
                return starts.blanked
            case protocol.SetDecks(number, decks, labels):
                pool = self._pool(session, number)
                starts = await asyncio.to_thread(Starts, pool.cards.library, decks, [])
                await pool.set_decks(starts, labels)
                return starts.blanked
            case protocol.SetOpponents(number, opponents):
                pool = self._pool(session, number)
                await pool.set_lineup(await self._casting(pool).with_opponents(opponents))
                return [opponent.player.number for opponent in pool.lineup.opponents]
            case protocol.FindPolicy(number, policy):
                pool = self._pool(session, number)
                await pool.set_lineup(await self._casting(pool).with_policy(policy))
                return pool.lineup.policies[-1].number
            case protocol.Renew(number):
                pool = self._pool(session, number)
                await pool.set_lineup(self._casting(pool).renewed())
            case protocol.Publish():
                await self._publish(session, request)
            case protocol.Unpublish(name):
                self.networks.unpublish(name, session)
                self._announce(name)
            case protocol.Save(number, envs):
                return await _save(self._pool(session, number), envs)
            case protocol.Load(number):
                return await load(self._pool(session, number), request, self.networks)
            case protocol.Resimulate(number):
                return await resimulate(self._pool(session, number), request)
            case protocol.MakeReplay(number):
                return await make_replay(self._pool(session, number), request)
            case protocol.View(number, env, seat):
                return await self._pool(session, number).ask("view", env, seat=seat)
            case protocol.Inspect(number, envs, events):
                return await self._pool(session, number).ask_each("inspect", envs, events=events)
            case protocol.Close(number):
                await self._close(self._pool(session, number), "closed")
            case protocol.CardTable(number, abilities):
                return await self._card_tables.columns(await self._library_of(session, number), abilities)
            case protocol.Examine(number, counts):
                return await asyncio.to_thread(examine, await self._library_of(session, number), counts)
            case protocol.Status():
                await asyncio.to_thread(self.library.refresh)
                return status(self)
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

    def _casting(self, pool: HostedPool) -> Casting:
        return Casting(self.networks, pool.cards.library, pool.lineup)

    async def _publish(self, session: Session, request: protocol.Publish) -> None:
        name, what = request.name, f"the network {printable(repr(request.name), 120)}"
        self.networks.check_may_change(name, session)
        network = await self.networks.load(request.file, request.greedy, what)
        await asyncio.to_thread(self.library.refresh)
        libraries = [self.library.latest, *(pool.cards.library for pool in self.pools.values())]
        network.check_library(libraries, what, "the daemon's and its open pools'")
        for pool in self.pools.values():
            if pool.lineup.plays_against(name):
                network.check_library(
                    [pool.cards.library], what, f"pool {pool.number}, which plays against it"
                )
        self.networks.publish(name, network, session)
        self._announce(name)

    def _announce(self, name: str) -> None:
        for pool in self.pools.values():
            pool.note_publication(name)

    async def _library_of(self, session: Session, pool: int | None) -> Library:
        if pool is None:
            return await asyncio.to_thread(self.library.current)
        return self._pool(session, pool).cards.library

    def _check_limits(self, session: Session, envs: int) -> None:
        limits, in_use = self.config.limits, sum(pool.options.num_envs for pool in self.pools.values())
        if sum(pool.client == session.number for pool in self.pools.values()) >= limits.pools_per_client:
            raise CapacityError(
                f"this client has {limits.pools_per_client:,} pools open, which is limits.pools_per_client"
            )
        if envs > limits.envs_per_pool:
            raise CapacityError(
                f"num_envs is {envs:,}, and the daemon's limits.envs_per_pool is {limits.envs_per_pool:,}"
            )
        if in_use + envs > limits.envs:
            raise CapacityError(
                f"num_envs is {envs:,}, {in_use:,} are in use, and limits.envs is {limits.envs:,}"
            )
        descriptors.check_room("pool", self._promised_descriptors())

    def _brought_library(self, file: bytes) -> Library:
        key = hashlib.sha256(file).digest()
        library = self._libraries.get(key) or Library.from_bytes(file, "the file given as `cards`")
        self._libraries[key] = library
        return library

    def _prepare(self, request: protocol.Open, library: Library) -> Starts:
        return Starts(library.blanking() if request.options.allow_unsupported else library, request.decks, [])

    async def _open(self, session: Session, request: protocol.Open) -> protocol.Opened:
        if isinstance(request.library, bytes):
            library = await asyncio.to_thread(self._brought_library, request.library)
        else:
            library = await self._library_of(session, request.library)
        starts = await asyncio.to_thread(self._prepare, request, library)
        lineup = await Casting(self.networks, library, Lineup()).with_opponents(request.opponents)
        envs = request.options.num_envs
        self._check_limits(session, envs)
        workers = sorted(self.workers, key=lambda worker: worker.envs)[: max(1, envs // MIN_ENVS_PER_WORKER)]
        pool = HostedPool(
            next(self._pool_numbers), session.number, request.options, starts, lineup, workers, self._testing
        )
        self.pools[pool.number] = pool
        try:
            opened = await pool.open(self.bells.name.removesuffix("-bells"), self.access)
        except Exception:
            await self.pools.pop(pool.number).close()
            raise
        decks = ", ".join(
            deck.cards if isinstance(deck.cards, str) else deck.label for deck in request.decks.distinct[:4]
        )
        log.info("client %d opened pool %d: %d envs, decks %r", session.number, pool.number, envs, decks)
        return structs.replace(opened, blanked=starts.blanked)

    async def _close(self, pool: HostedPool, how: str) -> None:
        await self.faults.collect(pool)
        self.faults.forget(pool)
        totals = pool.totals()
        self._closed_totals.update(totals)
        log.log(
            logging.WARNING if totals["faults"] else logging.INFO,
            "pool %d of client %d was %s after %d steps, %d games and %d engine faults",
            *(pool.number, pool.client, how, totals["steps"], totals["games"], totals["faults"]),
        )
        await self.pools.pop(pool.number).close()

    async def _end(self, session: Session, how: str) -> None:
        session.ended = True
        del self.sessions[session.token]
        for pool in [pool for pool in self.pools.values() if pool.client == session.number]:
            await self._close(pool, how)
        log.debug("client %d left", session.number)

    async def end_dead_session(self, session: Session) -> None:
        async with session.turn:
            if not session.ended:
                await self._end(session, "freed, its client having gone,")

    def totals(self) -> Counter[str]:
        """Those of every pool since the start."""
        return sum((Counter(pool.totals()) for pool in self.pools.values()), self._closed_totals)

    async def look_at_pools(self) -> None:
        self.activity.sample(self.totals())
        for pool in list(self.pools.values()):
            pool.activity.sample(pool.totals())
            await self.faults.collect(pool)


async def _save(pool: HostedPool, envs: list[int]) -> bytes:
    pool.check_count(envs)
    taker = pool.snapshot_taker()
    for start in range(0, len(envs), snapshots.GAMES_A_PART):
        games = await pool.ask_each("save", envs[start : start + snapshots.GAMES_A_PART])
        await asyncio.to_thread(taker.add, games)
    return await asyncio.to_thread(snapshots.encode, taker.snapshot)
