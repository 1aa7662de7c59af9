"""The networks that the daemon holds for its workers, and the names that they are published under."""

import asyncio
import hashlib
import logging
import tempfile
import time
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weiss_client._shared import native
from weiss_client._shared.address import SHARED_MEMORY
from weiss_client._shared.errors import CapacityError, UsageError
from weiss_client._shared.inputs import printable
from weiss_client._shared.players import BUDGETS, check_name

from ..cards import Library
from .config import Limits
from .segments import check_room
from .sessions import Session

log = logging.getLogger(__name__)


class Network:
    """One version of a network, whose image every worker maps. It lasts while a name or a pool has it."""

    def __init__(self, player: int, file: bytes, greedy: bool, what: str) -> None:
        self.player, self.greedy = player, greedy
        image = tempfile.TemporaryFile(dir=SHARED_MEMORY)  # noqa: SIM115
        weakref.finalize(self, image.close)
        self.image = Path("/proc/self/fd").resolve() / str(image.fileno())
        try:
            reply = native.exchange(native.lib.weiss_network_pack, file, len(file), bytes(self.image))
            summary = native.unwrap(reply)
        except UsageError as error:
            if "(os error" in str(error):
                raise CapacityError(f"cannot keep {what} in {SHARED_MEMORY}: {error}") from None
            raise UsageError(f"{what} cannot be used: {printable(str(error), 300)}") from None
        self.width: int = summary["width"]
        self.shared_bytes = self.image.stat().st_size
        self._library: str = summary["library"]
        self._cards: int = summary["cards"]

    def check_library(self, libraries: Iterable[Library], what: str, whose: str) -> None:
        """Its card ids must be those of one of the libraries, which `whose` names."""
        digests = {library.digest: library for library in libraries}
        if self._library not in digests:
            raise UsageError(
                f"{what} has the card ids of another library ({printable(self._library, 12)}) than {whose} "
                f"({', '.join(printable(digest, 12) for digest in digests)}); use the library that it was "
                "trained with, or convert it with PolicyNet.load(file, card_table)"
            )
        if self._cards != (cards := 1 + max(digests[self._library].by_id)):
            raise UsageError(f"{what} cannot be used: it has {self._cards:,} card ids, and needs {cards:,}")


@dataclass
class _Publication:
    network: Network
    publisher: Session
    #: How often the name has been published, and when it last was.
    count: int
    at: float


class Networks:
    def __init__(self, limits: Limits, check_descriptors: Callable[[], None]) -> None:
        self._limits, self._check_descriptors = limits, check_descriptors
        self._published: dict[str, _Publication] = {}
        #: Every version that is held, by its number as a player.
        self.held: weakref.WeakValueDictionary[int, Network] = weakref.WeakValueDictionary()

    async def load(self, file: bytes, greedy: bool, what: str) -> Network:
        """Equal files are one network."""
        if len(file) > (limit := self._limits.network_bytes):
            raise CapacityError(f"{what} has {len(file):,} bytes, and limits.network_bytes is {limit:,}")
        digest = (await asyncio.to_thread(hashlib.sha256, file)).digest()
        # The number is above those of the other players, and fits a signed integer.
        player = (int.from_bytes(digest[:8]) >> 2 | 1 << 62) // (2 * BUDGETS) * (
            2 * BUDGETS
        ) + BUDGETS * greedy
        if (network := self.held.get(player)) is None:
            if len(self.held) >= (limit := self._limits.networks):
                raise CapacityError(
                    f"the daemon holds {limit:,} networks, which is limits.networks; unpublish some. An old "
                    "version counts until the last episode against it has ended"
                )
            self._check_descriptors()
            check_room(len(file))
            network = self.held.setdefault(
                player, await asyncio.to_thread(Network, player, file, greedy, what)
            )
        return network

    def named(self, name: str) -> Network | None:
        return publication.network if (publication := self._published.get(name)) else None

    def names(self) -> list[str]:
        return list(self._published)

    def check_may_change(self, name: str, session: Session) -> None:
        """A name is its publisher's for as long as that is attached."""
        publisher = earlier.publisher if (earlier := self._published.get(check_name(name))) else session
        if publisher is not session and not publisher.ended:
            raise UsageError(
                f"the name {name!r} was published by client {publisher.number}, {publisher.name}, which is "
                "still attached; choose another name"
            )

    def publish(self, name: str, network: Network, session: Session) -> None:
        self.check_may_change(name, session)
        count = earlier.count + 1 if (earlier := self._published.get(name)) else 1
        self._published[name] = _Publication(network, session, count, time.monotonic())
        log.log(logging.DEBUG if earlier else logging.INFO, "client %d published %r", session.number, name)

    def unpublish(self, name: str, session: Session) -> None:
        self.check_may_change(name, session)
        if not self._published.pop(name, None):
            raise UsageError(f"no network is published as {name!r}")
        log.info("client %d withdrew %r", session.number, name)

    def describe(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "version": publication.count,
                "client": publication.publisher.number,
                "seconds": round(time.monotonic() - publication.at, 3),
                "width": publication.network.width,
                "greedy": publication.network.greedy,
                "shared_bytes": publication.network.shared_bytes,
            }
            for name, publication in self._published.items()
        ]
