"""Spreading a match's sets over the actors of a Ray cluster."""

import contextlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..arguments import Array
from ..errors import ServerLost, WeissError
from ..inputs import MAX_DECK_BYTES, read_limited
from ..ray import Cluster
from ..server import connect
from .games import Entrant, GameSet, Hall


def _deck_file(deck: object) -> tuple[str, bytes] | None:
    is_file = isinstance(deck, str | os.PathLike) and (path := Path(deck).expanduser()).is_file()
    return (path.name, read_limited(path, MAX_DECK_BYTES)) if is_file else None


class _Node:
    def __init__(self, address: str) -> None:
        self._address = address

    def prepare(
        self,
        entrants: list[Entrant],
        files: list[tuple[str, bytes] | None],
        seeds: Array,
        options: dict[str, Any],
    ) -> None:
        """The deck files are on the caller's machine, so they come along, and go with the daemon's folder."""
        for index, file in enumerate(files):
            if file:
                (path := Path(self._address, "decks", str(os.getpid()), str(index), file[0])).parent.mkdir(
                    parents=True
                )
                path.write_bytes(file[1])
                entrants[index] = entrants[index]._replace(deck=path)
        self._hall = Hall(connect(self._address), entrants, seeds, options)
        self._hall.check()

    def play(self, games: GameSet) -> tuple[GameSet, Array]:
        return games, self._hall.play(games)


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
            files = [_deck_file(entrant.deck) for entrant in entrants]
            ray.get(
                [actor.prepare.remote(entrants, files, seeds, options | {"cards": None}) for actor in actors]
            )
            pool: Any = ray.util.ActorPool(actors)
            yield pool.map_unordered(lambda actor, games: actor.play.remote(games), sets)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None)
            raise cause if isinstance(cause, WeissError) else ServerLost(f"Ray failed: {error}") from None
