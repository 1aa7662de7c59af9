"""Spreading a match's sets over the actors of a Ray cluster, whose nodes may come and go."""

import contextlib
import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .._adapters.extras import needs
from .._core.arguments import Array
from .._core.server import connect
from .._shared.errors import ServerLost, WeissError
from .._shared.inputs import printable
from ..ray import ATTEMPTS, Cluster
from .games import Entrant, GameSet, MatchRunner, with_files_read

with needs("ray"):
    import ray
    from ray.exceptions import RayError, RayTaskError

log = logging.getLogger(__name__)

#: Seconds between looks at the cluster's nodes.
_REFRESH_INTERVAL = 0.5


class _Player:
    def __init__(self, address: str) -> None:
        self._address = address

    def prepare(self, match: tuple[list[Entrant], Array, dict[str, Any]]) -> None:
        """Ray would report an error in `__init__` as the actor's death."""
        self._runner = MatchRunner(connect(self._address), *match)

    def play(self, games: GameSet) -> Array:
        return self._runner.play(games)


class _Call(NamedTuple):
    node: str
    actor: Any
    #: The index of the set that it plays, or None while the actor prepares.
    number: int | None


class _Scheduler:
    """A set's results do not depend on where it is played, so one that is lost is simply played again.

    Whether an actor, a daemon or a whole node has died, everything on that node is started anew.
    """

    def __init__(self, cluster: Cluster, match: object) -> None:
        self._cluster, self._match = cluster, ray.put(match)
        self._sets: list[GameSet] = []
        self._waiting = deque[int]()
        self._nodes: set[str] = set()
        self._idle: deque[tuple[str, Any]] = deque()
        self._calls: dict[Any, _Call] = {}
        #: By the index of the set that was being played, or else by node.
        self._deaths = Counter[int | str]()

    def results(self, sets: list[GameSet]) -> Iterator[tuple[GameSet, Array]]:
        """Those of any earlier call must all have been taken."""
        self._waiting.extend(range(len(self._sets), len(self._sets) + len(sets)))
        self._sets += sets
        left, next_look = len(sets), 0.0
        while left:
            if time.monotonic() >= next_look or not self._nodes:
                self._follow_nodes()
                next_look = time.monotonic() + _REFRESH_INTERVAL
            while self._idle and self._waiting:
                (node, actor), index = self._idle.popleft(), self._waiting.popleft()
                self._calls[actor.play.remote(self._sets[index])] = _Call(node, actor, index)
            for ended in ray.wait(list(self._calls), timeout=_REFRESH_INTERVAL)[0]:
                call = self._calls[ended]
                try:
                    outcomes = ray.get(ended)
                except RayError as error:
                    self._recover(call, error)
                    continue
                del self._calls[ended]
                self._idle.append((call.node, call.actor))
                if call.number is not None:
                    left -= 1
                    yield self._sets[call.number], outcomes

    def _follow_nodes(self) -> None:
        cluster = self._cluster
        cluster.refresh()
        if not cluster.addresses:
            cluster.wait()
        for node in self._nodes - cluster.addresses.keys():
            self._give_up(node, "the node has left the cluster")
        for node in cluster.addresses.keys() - self._nodes:
            self._nodes.add(node)
            for actor in cluster.spawn(_Player, node=node):
                self._calls[actor.prepare.remote(self._match)] = _Call(node, actor, None)

    def _recover(self, call: _Call, error: Exception) -> None:
        """An error that the actor raised would only come again, unless it is the loss of its daemon."""
        cause = error.cause if isinstance(error, RayTaskError) else error
        if cause is not error and not isinstance(cause, ServerLost):
            raise error
        reason = printable(" ".join(str(cause).split()), 600)
        culprit = call.node if call.number is None else call.number
        self._deaths[culprit] += 1
        if self._deaths[culprit] >= ATTEMPTS:
            task = "loading the policies" if call.number is None else "playing the same games"
            raise ServerLost(
                f"{ATTEMPTS} Ray actors were lost while {task}, so a policy may be crashing or running out "
                f"of memory. The last time: {reason}"
            ) from None
        self._give_up(call.node, reason)

    def _give_up(self, node: str, reason: str) -> None:
        log.warning("the games under way on Ray's node %.8s will be played again: %s", node, reason)
        self._cluster.drop(node)
        self._nodes.remove(node)
        self._idle = deque(entry for entry in self._idle if entry[0] != node)
        lost = [self._calls.pop(ref) for ref, call in list(self._calls.items()) if call.node == node]
        self._waiting.extendleft(call.number for call in lost if call.number is not None)


@contextlib.contextmanager
def play_on_ray(
    address: str, entrants: list[Entrant], seeds: Array, options: dict[str, Any]
) -> Iterator[Callable[[list[GameSet]], Iterator[tuple[GameSet, Array]]]]:
    """If `ray.init` has been called, that stands."""
    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            try:
                ray.init(address, logging_level=logging.WARNING)
            except (ConnectionError, ValueError, RuntimeError) as error:
                raise ServerLost(f"cannot reach a Ray cluster at {address!r}: {error}") from None
            stack.callback(ray.shutdown)
        try:
            cluster = stack.enter_context(Cluster(options.get("cards")))
            # The files of decks and networks are on the caller's machine, so their content goes along.
            entrants = with_files_read(entrants, cluster.builtin_decks)
            yield _Scheduler(cluster, (entrants, seeds, options | {"cards": None})).results
        except RayError as error:
            cause = getattr(error, "cause", None)
            raise cause if isinstance(cause, WeissError) else ServerLost(f"Ray failed: {error}") from None
