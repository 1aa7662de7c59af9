"""A pool as the daemon holds it: its segments, and all that a worker needs to take up a lane of it."""

import asyncio
import bisect
import logging
import struct
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import msgspec

from weiss_client._shared import native, protocol
from weiss_client._shared.episodes import Card, Episode
from weiss_client._shared.errors import CapacityError, ServerLost, UsageError
from weiss_client._shared.options import PoolOptions
from weiss_client._shared.players import network_in

from .. import heap
from .access import Access
from .activity import Activity
from .lineups import Lineup
from .networks import Network
from .pool_cards import PoolCards, program_of
from .segments import Segment, check_room
from .snapshots import Saved, Taker
from .starts import Starts
from .workers import Worker

log = logging.getLogger(__name__)

#: The most envs in one command. A worker serves no pool while it replays or stages them.
_ENVS_A_COMMAND = 128
#: A pool with more envs or pairs of decks than these is slow to open, so other commands go on beside that.
_QUICK_ENVS, _QUICK_PAIRS = 4096, 64
#: How Rust words a lack of memory, of address space and of descriptors.
_SHORTAGES = ("memory allocation failed", "(os error 12)", "(os error 24)")


class HostedPool:
    def __init__(
        self,
        number: int,
        client: int,
        options: PoolOptions,
        starts: Starts,
        lineup: Lineup,
        workers: list[Worker],
        testing: object,
    ) -> None:
        self._testing = testing
        self.number, self.client, self.options, self.workers = number, client, options, workers
        self.cards = PoolCards(starts.library)
        self.shape = native.Shape.of(options, len(workers))
        self.layout = native.ring_layout(self.shape)
        self.lost: str | None = None
        self.activity = Activity()
        self._records = native.records_layout(self.shape)
        self._opened_at = time.monotonic()
        #: The ring, then the episode records.
        self._segments: list[Segment] = []
        self.segments_to_come = 2
        self._publications = 0
        #: What the workers have been or are being told: the decks, the players, the cards by key, and each
        #: lane's last staging.
        self._decks, self.lineup = starts.table(era=1), lineup
        self._is_large = options.num_envs > _QUICK_ENVS or len(set(self._decks["pairs"])) > _QUICK_PAIRS
        self._programs: dict[int, object] = {
            id: starts.library.program(starts.library.by_id[id]) for id in sorted(starts.card_ids)
        }
        self._staged: list[list[dict[str, Any]]] = [[] for _ in workers]

    async def open(self, prefix: str, access: Access) -> protocol.Opened:
        sizes = {
            "ring": (self.layout.size, self.layout.reserved),
            "records": (self._records.size, self._records.reserved),
        }
        check_room(sum(reserved for _, reserved in sizes.values()))
        await asyncio.to_thread(
            self._segments.extend, (Segment(f"{prefix}-{self.number}-{part}", *sizes[part]) for part in sizes)
        )
        self.segments_to_come = 0
        access.open_for_writing(self._segments[0].handle)
        self._write_publications()
        for worker in self.workers:
            worker.tenants.add(self)
        try:
            await _all(
                worker.command(self.number, "open", aside=self._is_large, **self.opening(worker))
                for worker in self.workers
            )
        except UsageError as error:
            if any(shortage in str(error) for shortage in _SHORTAGES):
                raise CapacityError(
                    f"a worker has no room for its share of {self.options.num_envs:,} envs ({error}); use "
                    "fewer, or see the daemon's `ulimit -v`"
                ) from None
            raise
        return protocol.Opened(
            self.number,
            self._segments[0].name,
            self.shape,
            [w.index for w in self.workers],
            max(self.cards.library.by_id),
        )

    def opening(self, worker: Worker) -> dict[str, object]:
        options, lane, (ring, records) = self.options, self.workers.index(worker), self._segments
        shared = (
            "seed",
            "autoreset",
            "skip_forced",
            "on_illegal",
            "visibility",
            "reward",
        )
        settings = {
            "rules": options.rules,
            "first_player": None if options.first_player == "random" else options.first_player,
            "max_decisions": options.max_decisions,
        }
        return {
            "config": {name: getattr(options, name) for name in shared}
            | {"shape": self.shape, "settings": settings, "testing": self._testing},
            "lane": lane,
            "workers": [worker.index for worker in self.workers],
            "ring": str(ring.handle),
            "records": str(records.handle),
            "cards": list(self._programs.items()),
            "staged": self._staged[lane],
            "decks": self._decks,
            "players": self.lineup.for_workers(),
        }

    async def _tell(self, command: str, **arguments: Any) -> list[Any]:
        """Gives every worker the command."""
        self._check_served()
        return await _all(worker.command(self.number, command, **arguments) for worker in self.workers)

    async def set_decks(self, starts: Starts, labels: list[int]) -> None:
        table = starts.table(self._decks["era"] + 1, labels)
        await self.learn(starts.card_ids)
        self._decks = table
        await self._tell("decks", **table)

    async def set_lineup(self, lineup: Lineup, more: Iterable[Network] = ()) -> None:
        """Workers keep the networks of the episodes under way too, in any lane, since a fork may cross."""
        # A name may be published again meanwhile, so the pool follows it from now on.
        old, networks = self.lineup, self.lineup.networks
        self.lineup = replace(lineup, kept=(*networks.values(), *more))
        try:
            playing = {network_in(player) for players in await self._tell("playing") for player in players}
            self.lineup = replace(
                lineup, kept=(*(network for player, network in networks.items() if player in playing), *more)
            )
            await self._tell("players", **self.lineup.for_workers())
        except UsageError as error:
            tried, self.lineup = self.lineup, old
            await self._tell("players", **old.for_workers())
            raise CapacityError(
                f"a worker has no room for {len(tried.networks):,} networks: {error}"
            ) from None

    def note_publication(self, name: str) -> None:
        """The client sees the count at its next call, and asks for the new version."""
        if self.lineup.follows(name):
            self._publications += 1
            self._write_publications()

    def _write_publications(self) -> None:
        for ring in self._segments[:1]:
            ring.write(self.layout.publications, struct.pack("I", self._publications % 2**32))

    async def stage(self, entries: list[dict[str, Any]]) -> None:
        """Each entry names an `env`, and what its next reset, restore or fork is to use."""
        staged: list[list[dict[str, Any]]] = [[] for _ in self.workers]
        for entry in entries:
            staged[self._lane_of(entry["env"])].append(entry)
        self._staged = staged
        try:
            await _all(map(self._in_parts, self.workers, ["stage"] * len(staged), staged))
        except Exception:
            self._staged = [[] for _ in self.workers]
            raise

    async def learn(self, keys: set[int]) -> None:
        """Gives the workers those of these cards that they lack."""
        known = self._programs
        if programs := {key: self.cards.program(key) for key in sorted(keys - known.keys())}:
            self._programs = known | programs
            try:
                await _all(
                    w.command(self.number, "learn", cards=list(programs.items())) for w in self.workers
                )
            except UsageError:
                self._programs = known
                raise

    async def check(self, games: list[Saved]) -> list[str | None]:
        """For each, why it cannot be restored, if it cannot."""
        return await self._shared_out("check", "games", games)

    async def resimulate(
        self, cards: Mapping[int, Card], episodes: list[Episode], every_step: bool
    ) -> list[protocol.Resimulated]:
        """Plays the episodes with these cards, by these ids. No env changes."""
        programs = [program_of(card, id) for id, card in cards.items()]
        replies = await self._shared_out(
            "resimulate", "episodes", episodes, cards=programs, every_step=every_step
        )
        return msgspec.convert(replies, list[protocol.Resimulated])

    async def _shared_out(self, command: str, name: str, items: list[Any], **arguments: object) -> list[Any]:
        """For work that any of the workers can do. The replies come in the order of the items."""
        self._check_served()
        size = -(-len(items) // len(self.workers))
        calls = (
            self._in_parts(worker, command, items[lane * size :][:size], name, **arguments)
            for lane, worker in enumerate(self.workers)
        )
        return [reply for replies in await _all(calls) for reply in replies]

    async def _in_parts(
        self, worker: Worker, command: str, items: list[Any], name: str = "envs", /, **arguments: Any
    ) -> list[Any]:
        """`name` is what the command calls its list of items."""
        replies: list[Any] = []
        for start in range(0, len(items), _ENVS_A_COMMAND):
            part: dict[str, Any] = {name: items[start : start + _ENVS_A_COMMAND]}
            replies += await worker.command(self.number, command, **part, **arguments) or []
        return replies

    async def ask(self, command: str, env: int, **arguments: Any) -> Any:
        """Puts a question to the worker that holds the env."""
        return await self.workers[self._lane_of(env)].command(self.number, command, env=env, **arguments)

    def check_count(self, envs: list[int]) -> None:
        if len(envs) > self.options.num_envs:
            raise UsageError(f"{len(envs):,} envs are named, and the pool has {self.options.num_envs:,}")

    async def ask_each(self, command: str, envs: list[int], **arguments: object) -> list[Any]:
        """The workers' answers about each of the envs, in order."""
        self.check_count(envs)
        lanes = [self._lane_of(env) for env in envs]
        parts: list[list[int]] = [[] for _ in self.workers]
        for env, lane in zip(envs, lanes, strict=True):
            parts[lane].append(env)
        calls = (
            self._in_parts(w, command, part, **arguments) for w, part in zip(self.workers, parts, strict=True)
        )
        answers = [iter(replies) for replies in await _all(calls)]
        return [next(answers[lane]) for lane in lanes]

    async def faults(self) -> list[Any]:
        """The games that have ended in an engine fault since this was last asked, or the first of them."""
        return [game for games in await self._tell("faults") for game in games]

    def snapshot_taker(self) -> Taker:
        return Taker(self.options, self.lineup, self.cards.card)

    def _check_served(self) -> None:
        if self.lost:
            raise ServerLost(f"this pool's games are lost: {self.lost}")

    def _lane_of(self, env: int) -> int:
        self._check_served()
        if not 0 <= env < self.options.num_envs:
            raise UsageError(f"env id {env} is not between 0 and {self.options.num_envs - 1}")
        return bisect.bisect_right(self.layout.lane_starts, env) - 1

    def envs_on(self, worker: Worker) -> int:
        bounds = [*self.layout.lane_starts, self.options.num_envs]
        return sum(bounds[lane + 1] - bounds[lane] for lane, own in enumerate(self.workers) if own is worker)

    def totals(self) -> dict[str, int]:
        names = self._records.total_names
        words = struct.Struct(f"{len(names)}Q")
        lanes = [
            words.unpack(records.read(offset, words.size))
            for records in self._segments[1:]
            for offset in self._records.totals
        ]
        return {name: sum(lane[index] for lane in lanes) % 2**64 for index, name in enumerate(names)}

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.number,
            "client": self.client,
            "num_envs": self.options.num_envs,
            "workers": [worker.index for worker in self.workers],
            "seconds": round(time.monotonic() - self._opened_at, 3),
            "shared_bytes": sum(segment.used() for segment in self._segments),
            "lost": self.lost,
            **(totals := self.totals()),
            **self.activity.rates(totals),
        }

    def lose(self, reason: str) -> None:
        log.error("pool %d of client %d is lost: %s", self.number, self.client, reason)
        self._give_up(reason)

    def _give_up(self, reason: str) -> None:
        """Tells a client that waits on the ring, or will, that no answer is coming."""
        self.lost = self.lost or reason
        for worker in self.workers:
            worker.tenants.discard(self)
        for ring in self._segments[:1]:
            ring.write(self.layout.lost, b"\1")

    def free(self) -> None:
        self._give_up("it was closed")
        for segment in self._segments:
            segment.unlink()

    async def close(self) -> None:
        self.free()
        running = [worker for worker in self.workers if worker.is_running]
        closings = (worker.command(self.number, "close", aside=self._is_large) for worker in running)
        await asyncio.gather(*closings, return_exceptions=True)
        # Until now, a new worker may have been about to open them by their handles.
        while self._segments:
            self._segments.pop().close()
        self.lineup = Lineup()
        heap.trim()


async def _all(calls: Iterable[Any]) -> list[Any]:
    """As `gather`, but it lets every call end before it raises the first failure."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results
