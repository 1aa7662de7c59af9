"""A pool as the daemon holds it: its segments, and the workers that play its games."""

import asyncio
import bisect
import struct
import time
from typing import Any

from weiss_client import native, protocol
from weiss_client.errors import ServerLost, UsageError
from weiss_client.options import PoolOptions

from ..cards import Library
from .segments import Segment, check_room
from .starts import Starts
from .workers import Worker


class HostedPool:
    def __init__(
        self, number: int, client: int, options: PoolOptions, library: Library, workers: list[Worker]
    ) -> None:
        self.number, self.client, self.options, self.library, self.workers = (
            number,
            client,
            options,
            library,
            workers,
        )
        self.shape = native.Shape(
            options.num_envs, len(workers), options.obs_dtype == "int32", options.legal in ("mask", "both")
        )
        self.layout = native.ring_layout(self.shape)
        self.lost: str | None = None
        self._opened_at = time.monotonic()
        #: The ring, then the episode records.
        self._segments: list[Segment] = []
        self._cards_sent: set[int] = set()

    async def open(self, prefix: str, starts: Starts) -> protocol.Opened:
        options = self.options
        sizes = {
            "ring": self.layout.size,
            "records": options.num_envs * native.size_of("record", options.max_decisions),
        }
        check_room(sum(sizes.values()))
        await asyncio.to_thread(
            self._segments.extend, (Segment(f"{prefix}-{self.number}-{part}", sizes[part]) for part in sizes)
        )
        ring, records = self._segments
        first_player = None if options.first_player == "random" else options.first_player
        shared = ("seed", "autoreset", "opponent", "skip_forced", "on_illegal", "visibility", "reward")
        config = {name: getattr(options, name) for name in shared} | {
            "shape": self.shape,
            "settings": {
                "rules": options.rules,
                "first_player": first_player,
                "max_decisions": options.max_decisions,
            },
        }
        workers = [worker.index for worker in self.workers]
        arguments = {
            "config": config,
            "workers": workers,
            "ring": str(ring.path),
            "records": str(records.path),
        }
        await self._tell_all("open", starts, with_lane=True, **arguments, pair_indices=starts.pair_indices)
        return protocol.Opened(self.number, ring.name, self.shape, workers)

    async def stage(self, envs: list[int], starts: Starts) -> None:
        for env in envs:
            self._check_env(env)
        if not len(envs) == len(starts.pair_indices) == len(starts.position_indices):
            raise UsageError("decks and positions must have one entry for each env named")
        entries = list(zip(envs, starts.pair_indices, starts.position_indices, strict=True))
        await self._tell_all("stage", starts, positions=starts.positions, envs=entries)

    async def _tell_all(
        self, command: str, starts: Starts, with_lane: bool = False, **arguments: object
    ) -> None:
        self._check_served()
        cards = [program for program in starts.programs if program.id not in self._cards_sent]
        arguments |= {"cards": cards, "decks": starts.pairs}
        calls = (
            worker.command(self.number, command, **arguments, **({"lane": lane} if with_lane else {}))
            for lane, worker in enumerate(self.workers)
        )
        for result in await asyncio.gather(*calls, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
        self._cards_sent.update(program.id for program in cards)

    async def ask(self, command: str, env: int, **arguments: object) -> Any:
        """Puts a question to the worker that holds the env."""
        self._check_served()
        self._check_env(env)
        worker = self.workers[bisect.bisect_right(self.layout.lane_starts, env) - 1]
        return await worker.command(self.number, command, env=env, **arguments)

    def _check_env(self, env: int) -> None:
        if not 0 <= env < self.options.num_envs:
            raise UsageError(f"env id {env} is not between 0 and {self.options.num_envs - 1}")

    def _check_served(self) -> None:
        if self.lost:
            raise ServerLost(f"this pool's games are lost: {self.lost}")

    def envs_on(self, worker: Worker) -> int:
        bounds = [*self.layout.lane_starts, self.options.num_envs]
        return sum(bounds[lane + 1] - bounds[lane] for lane, own in enumerate(self.workers) if own is worker)

    def totals(self) -> dict[str, int]:
        names = self.layout.total_names
        words = struct.Struct(f"{len(names)}Q")
        lanes = [
            words.unpack(ring.read(offset, words.size))
            for ring in self._segments[:1]
            for offset in self.layout.totals
        ]
        return {name: sum(lane[index] for lane in lanes) % 2**64 for index, name in enumerate(names)}

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.number,
            "client": self.client,
            "num_envs": self.options.num_envs,
            "workers": [worker.index for worker in self.workers],
            "seconds": round(time.monotonic() - self._opened_at, 3),
            "shared_bytes": sum(segment.size for segment in self._segments),
            "lost": self.lost,
            **self.totals(),
        }

    def lose(self, reason: str) -> None:
        """Tells a client that waits on the ring, or will, that no answer is coming."""
        self.lost = self.lost or reason
        for ring in self._segments[:1]:
            ring.write(self.layout.lost, b"\1")

    def free(self) -> None:
        self.lose("it was closed")
        while self._segments:
            self._segments.pop().remove()

    async def close(self) -> None:
        self.free()
        await asyncio.gather(
            *(worker.command(self.number, "close") for worker in self.workers), return_exceptions=True
        )
