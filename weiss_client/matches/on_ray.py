"""Spreading a match's sets over the actors of a Ray cluster."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

from .._core.arguments import Array
from .._core.server import builtin_decks, connect
from .._shared.errors import ServerLost, WeissError
from ..ray import Cluster
from .games import Entrant, GameSet, MatchRunner, with_decks_read


class _Node:
    def __init__(self, address: str) -> None:
        self._server = connect(address)

    def builtin_decks(self) -> list[str]:
        return builtin_decks(self._server)

    def prepare(self, entrants: list[Entrant], seeds: Array, options: dict[str, Any]) -> None:
        self._runner = MatchRunner(self._server, entrants, seeds, options)

    def play(self, games: GameSet) -> tuple[GameSet, Array]:
        return games, self._runner.play(games)


@contextlib.contextmanager
def play_on_ray(
    address: str, sets: list[GameSet], entrants: list[Entrant], seeds: Array, options: dict[str, Any]
) -> Iterator[Iterator[tuple[GameSet, Array]]]:
    """Gives each set with its outcomes, as they come. If `ray.init` has been called, that stands."""
    import ray  # Importing `Cluster` has shown that it is installed.

    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            try:
                ray.init(address, logging_level=logging.WARNING)
            except (ConnectionError, ValueError, RuntimeError) as error:
                raise ServerLost(f"cannot reach a Ray cluster at {address!r}: {error}") from None
            stack.callback(ray.shutdown)
        try:
            actors = stack.enter_context(Cluster(options.get("cards"))).spawn(_Node)
            # The deck files are on the caller's machine, so their content goes along.
            entrants = with_decks_read(entrants, ray.get(actors[0].builtin_decks.remote()))
            ray.get([actor.prepare.remote(entrants, seeds, options | {"cards": None}) for actor in actors])
            pool: Any = ray.util.ActorPool(actors)
            yield pool.map_unordered(lambda actor, games: actor.play.remote(games), sets)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None)
            raise cause if isinstance(cause, WeissError) else ServerLost(f"Ray failed: {error}") from None
