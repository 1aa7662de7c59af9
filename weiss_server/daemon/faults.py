"""Keeping the records of games that ended in an engine fault, for bug reports."""

import logging
import time
from pathlib import Path

import msgspec
import platformdirs

from weiss_client._shared.errors import UsageError, WeissError
from weiss_client._shared.files import write_atomically
from weiss_client._shared.inputs import user_path
from weiss_client._shared.release import RELEASE

from . import snapshots
from .pools import HostedPool

log = logging.getLogger(__name__)

#: The oldest reports beyond this many are removed.
MAX_REPORTS = 100


def _default_directory() -> Path:
    try:
        return platformdirs.user_state_path("weiss-server") / "faults"
    except RuntimeError as error:  # The user has no home directory.
        raise UsageError(str(error)) from None


class FaultReports:
    def __init__(self, directory: str | None) -> None:
        self._directory = directory
        #: For each pool, its count of faults at the last look.
        self._seen: dict[int, int] = {}

    async def collect(self, pool: HostedPool) -> None:
        count = pool.totals()["faults"]
        if pool.lost or count == self._seen.get(pool.number, 0):
            return
        self._seen[pool.number] = count
        try:
            for game in await pool.faults():
                taker = pool.snapshot_taker()
                taker.add([game])
                path = self._write(pool, taker.snapshot)
                log.warning("a game of pool %d ended in an engine fault; its record is %s", pool.number, path)
        except (WeissError, OSError, KeyError, msgspec.ValidationError) as error:
            log.error("could not keep the record of an engine fault of pool %d: %s", pool.number, error)

    def forget(self, pool: HostedPool) -> None:
        self._seen.pop(pool.number, None)

    def _write(self, pool: HostedPool, snapshot: snapshots.Snapshot) -> Path:
        directory = user_path(self._directory or _default_directory(), "faults")
        path = directory / f"fault-{time.time_ns()}.json"
        content = msgspec.structs.asdict(snapshot) | {"games": list(snapshot.part(0).values())}
        write_atomically(path, msgspec.json.encode({"release": RELEASE, "snapshot": content}))
        for old in sorted(directory.glob("fault-[0-9]*.json"))[:-MAX_REPORTS]:
            old.unlink(missing_ok=True)
        return path
