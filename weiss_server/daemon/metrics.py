"""The status as Prometheus metrics."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from prometheus_client import CollectorRegistry, Metric, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from weiss_client._shared.errors import UsageError

_PATIENCE = 10.0
_Kind = type[CounterMetricFamily] | type[GaugeMetricFamily]
#: For the status and the entries of its lists: a prefix, the key of each label, and the metrics by key.
_METRICS: dict[str | None, tuple[str, dict[str, str], dict[str, tuple[_Kind, str]]]] = {
    None: (
        "weiss",
        {},
        {
            "healthy": (GaugeMetricFamily, "1 unless a worker has been down for a while"),
            "clients": (GaugeMetricFamily, "Attached clients"),
            "steps": (CounterMetricFamily, "Rows stepped"),
            "games": (CounterMetricFamily, "Games ended"),
            "faults": (CounterMetricFamily, "Games truncated by an engine fault"),
            "memory_bytes": (GaugeMetricFamily, "Private memory of the daemon and its workers"),
            "shared_bytes": (GaugeMetricFamily, "Shared memory of the pools"),
        },
    ),
    "workers": (
        "weiss_worker",
        {"worker": "index"},
        {
            "restarts": (CounterMetricFamily, "Processes that the worker has been replaced by"),
            "envs": (GaugeMetricFamily, "Envs that the worker holds"),
        },
    ),
    "pools": (
        "weiss_pool",
        {"pool": "id", "client": "client"},
        {
            "num_envs": (GaugeMetricFamily, "Envs of the pool"),
            "steps": (CounterMetricFamily, "Rows that the pool has stepped"),
            "games": (CounterMetricFamily, "Games that the pool has ended"),
        },
    ),
}


class _StatusCollector(Collector):
    def __init__(self, status: Callable[[], dict[str, Any]]) -> None:
        self._status, self._loop = status, asyncio.get_running_loop()

    async def _ask(self) -> dict[str, Any]:
        return self._status()

    def collect(self) -> Iterator[Metric]:
        """Runs in a thread of the HTTP server's."""
        report = asyncio.run_coroutine_threadsafe(self._ask(), self._loop).result(_PATIENCE)
        for part, (prefix, labels, metrics) in _METRICS.items():
            for key, (kind, meaning) in metrics.items():
                family = kind(f"{prefix}_{key}", meaning, labels=list(labels))
                for entry in report[part] if part else [report]:
                    family.add_metric([str(entry[source]) for source in labels.values()], entry[key])
                yield family


@contextlib.contextmanager
def serve_metrics(host: str, port: int, status: Callable[[], dict[str, Any]]) -> Iterator[int]:
    """Gives the port, which is a free one if `port` is 0."""
    registry = CollectorRegistry()
    registry.register(_StatusCollector(status))
    try:
        server, _ = start_http_server(port, host, registry)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot serve metrics on {host!r}, port {port}: {error}") from None
    try:
        yield server.server_port
    finally:
        server.shutdown()
        server.server_close()
