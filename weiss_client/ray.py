"""A daemon on each node of a Ray cluster, and actors beside them. It needs the `ray` extra."""

import logging
import numbers
import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, Self

from ._adapters.extras import needs
from ._core.server import Server, builtin_decks, launch
from ._shared.errors import CapacityError, ServerLost, UsageError
from ._shared.inputs import MAX_LIBRARY_BYTES, integer, printable, read_limited, user_path
from ._shared.patience import Patience

with needs("ray"):
    import ray
    from ray.exceptions import RayError, RayTaskError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

__all__ = ["Cluster"]

log = logging.getLogger(__name__)

#: Seconds to wait for nodes and their daemons, and for the daemons to stop.
_PATIENCE, _STOP_PATIENCE = 300, 30
_LOOK_SECONDS = 0.1
#: What fails this many times is not an accident.
ATTEMPTS = 4


class _DaemonActor:
    """Its daemon ends with its process, however that ends."""

    _server: Server | None = None

    def start(self, workers: int, library: bytes | None) -> tuple[str, list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "cards.lib")
            path.write_bytes(library or b"")
            self._server = launch(workers, None if library is None else path)
        return self._server.address, builtin_decks(self._server)

    def stop(self) -> None:
        if self._server:
            self._server.close()


def _cpus_by_node() -> dict[str, int]:
    """The live nodes that have any."""
    nodes: list[dict[str, Any]] = ray.nodes()
    cpus = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in nodes if node["Alive"]}
    return {node: count for node, count in cpus.items() if count}


class Cluster:
    """Starts a private daemon on each node that has CPUs. Call `ray.init` first.

    `cards` is a library file on this machine. Each daemon has `workers` workers, by default one for each
    of its node's CPUs. Neither they nor the actors reserve any of Ray's CPUs. `nodes` and `timeout` are as
    for `wait`.
    """

    def __init__(
        self,
        cards: str | os.PathLike[str] | None = None,
        workers: int | None = None,
        *,
        nodes: int = 1,
        timeout: float = _PATIENCE,
    ) -> None:
        self._library = None if cards is None else read_limited(user_path(cards, "cards"), MAX_LIBRARY_BYTES)
        self._workers = workers
        #: Each node's daemon, by the node's id.
        self.addresses: dict[str, str] = {}
        #: The names of the decks that the daemons have.
        self.builtin_decks: list[str] = []
        self._cpus: dict[str, int] = {}
        #: By node: its daemon's actor and then those spawned there, and a start that has yet to end.
        self._actors: dict[str, list[Any]] = {}
        self._starts: dict[str, Any] = {}
        self._failed_starts = Counter[str]()
        self._stops: list[Any] = []
        try:
            self.wait(nodes, timeout)
        except BaseException:
            self.close()
            raise

    def wait(self, nodes: int = 1, timeout: float = _PATIENCE) -> None:
        """Waits for at least this many nodes with CPUs, and for a daemon on each that there is."""
        nodes = integer(nodes, "nodes", 1, 1 << 20)
        if not (isinstance(timeout, numbers.Real) and timeout >= 0):
            raise UsageError(f"timeout must be a number of seconds, not {printable(repr(timeout), 100)}")
        patience, demand = Patience(timeout), None
        try:
            self.refresh()
            while len(self.addresses) < max(nodes, len(self._cpus)):
                if patience.is_spent():
                    raise CapacityError(
                        f"after {timeout:g} s the Ray cluster has CPUs on {len(self._cpus)} nodes and a "
                        f"daemon on {len(self.addresses)}, of at least {nodes}; see `ray status`"
                    )
                if not self._cpus and demand is None:
                    log.warning("no node of the Ray cluster has a CPU; waiting up to %g s for one", timeout)
                    # An autoscaler adds a node only for work that asks for a CPU.
                    demand = ray.remote(num_cpus=1)(lambda: None).remote()
                time.sleep(_LOOK_SECONDS)
                self.refresh()
        finally:
            if demand is not None:
                ray.cancel(demand)

    def refresh(self) -> None:
        """Drops the nodes that have gone, and starts a daemon on each that has none. It does not wait.

        A later call adds those daemons to `addresses`, once they run.
        """
        self._cpus = _cpus_by_node()
        for node in self._actors.keys() - self._cpus.keys():
            self.drop(node)
        for node in self._cpus.keys() - self._actors.keys():
            workers = self._cpus[node] if self._workers is None else self._workers
            self._starts[node] = self._place(_DaemonActor, node).start.remote(workers, self._library)
        ended, _ = ray.wait(list(self._starts.values()), num_returns=len(self._starts) or 1, timeout=0)
        for node in [node for node, start in self._starts.items() if start in ended]:
            try:
                self.addresses[node], self.builtin_decks = ray.get(self._starts.pop(node))
            except RayError as error:
                self.drop(node)
                if isinstance(error, RayTaskError):
                    raise
                self._failed_starts[node] += 1
                if self._failed_starts[node] >= ATTEMPTS:
                    raise ServerLost(
                        f"a daemon failed to start {ATTEMPTS} times on node {node}: {error}"
                    ) from None

    def _place(self, kind: type, node: str, *arguments: object) -> Any:
        strategy = NodeAffinitySchedulingStrategy(node, soft=False)
        remote: Any = ray.remote(kind)
        actor = remote.options(num_cpus=0, scheduling_strategy=strategy).remote(*arguments)
        self._actors.setdefault(node, []).append(actor)
        return actor

    def spawn(
        self, kind: type, *arguments: object, per_node: int | None = None, node: str | None = None
    ) -> list[Any]:
        """Makes actors of a plain class, each as `kind(address, *arguments)` with its own node's address.

        By default each node gets one for each two CPUs. With `node`, no other gets any.
        """
        count = None if per_node is None else integer(per_node, "per_node", 1, 4096)
        if node is not None and node not in self.addresses:
            raise UsageError(f"node must be a key of `addresses`, not {printable(repr(node), 100)}")
        return [
            self._place(kind, each, self.addresses[each], *arguments)
            for each in (self.addresses if node is None else [node])
            for _ in range(count or max(1, self._cpus[each] // 2))
        ]

    def drop(self, node: str) -> None:
        """Ends a node's actors and its daemon. If the node lives on, `refresh` gives it a new daemon."""
        self.addresses.pop(node, None)
        self._starts.pop(node, None)
        if actors := self._actors.pop(node, None):
            daemon, *spawned = actors
            for actor in spawned:
                ray.kill(actor)
            # A kill would leave the daemon's directory. Ray ends the actor after this, its last call.
            self._stops.append(daemon.stop.remote())

    def close(self) -> None:
        """Ends the actors and the daemons."""
        for node in list(self._actors):
            self.drop(node)
        stops, self._stops = self._stops, []
        ray.wait(stops, num_returns=len(stops) or 1, timeout=_STOP_PATIENCE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
