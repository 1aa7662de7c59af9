"""A daemon on each node of a Ray cluster, and actors beside them. It needs the `ray` extra."""

import os
import tempfile
from pathlib import Path
from typing import Any, Self

from ._adapters.extras import needs
from ._core.server import launch
from ._shared.errors import UsageError
from ._shared.inputs import MAX_LIBRARY_BYTES, integer, read_limited, user_path

with needs("ray"):
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

__all__ = ["Cluster"]

#: Seconds for every node to start its daemon.
_PATIENCE = 300


class _DaemonActor:
    """Its daemon ends with its process, however that ends."""

    def start(self, workers: int, library: bytes | None) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "cards.lib")
            path.write_bytes(library or b"")
            self._server = launch(workers, None if library is None else path)
        return self._server.address

    def stop(self) -> None:
        self._server.close()


class Cluster:
    """Starts a private daemon on each node that has CPUs. Call `ray.init` first.

    `cards` is a library file on this machine. Each daemon has `workers` workers, by default one for each
    of its node's CPUs. Neither they nor the actors reserve any of Ray's CPUs.
    """

    def __init__(self, cards: str | os.PathLike[str] | None = None, workers: int | None = None) -> None:
        library = None if cards is None else read_limited(user_path(cards, "cards"), MAX_LIBRARY_BYTES)
        nodes: list[dict[str, Any]] = ray.nodes()
        self._cpus = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in nodes if node["Alive"]}
        self._cpus = {node: cpus for node, cpus in self._cpus.items() if cpus}
        if not self._cpus:
            raise UsageError("no node of the Ray cluster has a CPU")
        self._actors: list[Any] = []
        self._daemons = [self._place(_DaemonActor, node) for node in self._cpus]
        try:
            starts = [
                daemon.start.remote(cpus if workers is None else workers, library)
                for daemon, cpus in zip(self._daemons, self._cpus.values(), strict=True)
            ]
            #: Each node's daemon, by the node's id.
            self.addresses: dict[str, str] = dict(
                zip(self._cpus, ray.get(starts, timeout=_PATIENCE), strict=True)
            )
        except BaseException:
            self._kill()
            raise

    def _place(self, kind: type, node: str, *arguments: object) -> Any:
        strategy = NodeAffinitySchedulingStrategy(node, soft=False)
        actor: Any = ray.remote(kind)
        self._actors.append(actor.options(num_cpus=0, scheduling_strategy=strategy).remote(*arguments))
        return self._actors[-1]

    def spawn(self, kind: type, *arguments: object, per_node: int | None = None) -> list[Any]:
        """Makes actors of a plain class, each as `kind(address, *arguments)` with its own node's address.

        By default a node gets one for each two CPUs.
        """
        count = None if per_node is None else integer(per_node, "per_node", 1, 4096)
        return [
            self._place(kind, node, address, *arguments)
            for node, address in self.addresses.items()
            for _ in range(count or max(1, self._cpus[node] // 2))
        ]

    def close(self) -> None:
        """Ends the actors and the daemons."""
        stops = [daemon.stop.remote() for daemon in self._daemons]
        ray.wait(stops, num_returns=len(stops), timeout=30)
        self._kill()

    def _kill(self) -> None:
        for actor in self._actors:
            ray.kill(actor)
        self._actors, self._daemons = [], []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
