"""Where sets of games are played: on one daemon, or on Ray."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from .._adapters.daemons import Source, find_server
from .._core.arguments import Array
from .._shared.errors import UsageError
from .games import Entrant, GameSet, MatchRunner

#: The pool options that a match or a comparison takes.
OPTIONS = ("cards", "allow_unsupported", "spec_version", "obs_dtype", "visibility", "max_decisions", "rules")

#: Plays the sets, and gives each with its outcomes, as they come.
Venue: TypeAlias = Callable[[list[GameSet]], Iterator[tuple[GameSet, Array]]]


def check_venue(what: str, server: Source, ray: str | None, options: dict[str, Any]) -> None:
    if unknown := set(options) - set(OPTIONS):
        raise UsageError(f"{what} has no option {min(unknown)!r}; it takes a pool's {', '.join(OPTIONS)}")
    if server is not None and ray is not None:
        raise UsageError(f"{what} is played on a server or on Ray, not both")


@contextlib.contextmanager
def venue(
    server: Source, ray: str | None, entrants: list[Entrant], seeds: Array, options: dict[str, Any]
) -> Iterator[Venue]:
    if ray is None:
        with contextlib.closing(MatchRunner(find_server(server), entrants, seeds, options)) as runner:
            yield lambda sets: ((games, runner.play(games)) for games in sets)
        return
    try:
        from .on_ray import play_on_ray
    except ModuleNotFoundError as error:
        raise UsageError(str(error)) from None
    with play_on_ray(ray, entrants, seeds, options) as play:
        yield play


def progress_bar(shown: bool) -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), disable=not shown)
