"""The daemon's report on itself, which docs/server.md describes."""

import contextlib
import os
import time
from typing import TYPE_CHECKING, Any

import psutil

from weiss_client._shared.release import RELEASE

if TYPE_CHECKING:
    from .host import Host

#: What a tenant's entry adds up from its pools'.
_SUMMED = ("num_envs", "steps", "games", "faults", "steps_per_second", "games_per_second", "shared_bytes")


def _private_bytes(pid: int) -> int:
    """Resident, and neither shared memory nor a file."""
    with contextlib.suppress(psutil.Error, OSError):
        memory = psutil.Process(pid).memory_info()
        return memory.rss - memory.shared
    return 0


def status(host: "Host") -> dict[str, Any]:
    pools = [pool.describe() for pool in host.pools.values()]
    workers = [
        {
            "index": worker.index,
            "pid": worker.pid,
            "running": worker.is_running,
            "restarts": worker.restarts,
            "envs": worker.envs,
            "memory_bytes": _private_bytes(worker.pid),
        }
        for worker in host.workers
    ]
    tenants = []
    for session in host.sessions.values():
        if own := [pool for pool in pools if pool["client"] == session.number]:
            sums = {key: round(sum(pool[key] for pool in own), 1) for key in _SUMMED}
            tenants.append({"id": session.number, "name": session.name, "pools": len(own), **sums})
    totals = host.totals()
    return {
        "version": RELEASE,
        "address": str(host.address.directory),
        "pid": os.getpid(),
        "healthy": all(worker.is_healthy for worker in host.workers),
        "seconds": round(time.monotonic() - host.started_at, 3),
        "cards": len(host.library.latest.cards),
        "cards_error": host.library.error,
        "clients": len(host.sessions),
        **{name: totals[name] for name in ("steps", "games", "faults")},
        **host.activity.rates(totals),
        "memory_bytes": _private_bytes(os.getpid()) + sum(worker["memory_bytes"] for worker in workers),
        "shared_bytes": sum(pool["shared_bytes"] for pool in pools)
        + sum(network.shared_bytes for network in list(host.networks.held.values())),
        "workers": workers,
        "tenants": tenants,
        "pools": pools,
        "published": host.networks.describe(),
    }
