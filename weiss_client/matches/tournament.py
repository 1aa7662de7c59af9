"""Setting up a match, and having its games played."""

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from .._adapters.daemons import Source, find_server
from .._core.arguments import Array
from .._core.decks import Deck
from .._shared.errors import UsageError
from .._shared.inputs import integer, printable
from . import policies
from .games import Entrant, GameSet, MatchRunner
from .results import MatchResult

#: The most games in a batch. It is the same everywhere, so that a policy is given the same batches.
SET_SIZE = 256
#: The pool options that a match takes.
OPTIONS = ("cards", "allow_unsupported", "spec_version", "obs_dtype", "visibility", "max_decisions", "rules")

Entry = policies.AnyPolicy | tuple[policies.AnyPolicy, Deck]


def match(
    policies: Sequence[Entry],
    decks: Sequence[Deck] = ("aggro",),
    *,
    games: int = 400,
    seed: int = 0,
    server: Source = None,
    ray: str | None = None,
    progress: bool = False,
    **options: Any,
) -> MatchResult:
    """Plays every entrant against every other. Each seed is played twice, with the first turn swapped.

    Args:
        policies: Each is a built-in or published name, a network's file, "module:function",
            "file.py:function", or a function from a `Batch` of its own seat's decisions to an action a row.
            It enters with each of `decks`, unless it is given as (policy, deck).
        games: For each pairing. It must be even.
        server: A server or its address. By default that in WEISS_ADDRESS, or else a private daemon.
        ray: The address of a Ray cluster to play on instead, such as "auto".
        options: Those of a pool's that `OPTIONS` lists.
    """
    if unknown := set(options) - set(OPTIONS):
        raise UsageError(f"a match has no option {min(unknown)!r}; it takes a pool's {', '.join(OPTIONS)}")
    if integer(games, "games", 2, 10**8) % 2:
        raise UsageError(f"games must be even, since each seed is played twice, not {games}")
    if server is not None and ray is not None:
        raise UsageError("a match is played on a server or on Ray, not both")
    entrants, pairs = _entrants(policies, decks), int(games) // 2
    seed = integer(seed, "seed", 0, 2**64 - 1)
    seeds = np.random.SeedSequence(seed).generate_state(pairs, np.uint64)
    pairings = list(itertools.combinations(range(len(entrants)), 2))
    sets = [
        GameSet(pairing, first_player, slice(start, start + SET_SIZE))
        for pairing in pairings
        for start in range(0, pairs, SET_SIZE)
        for first_player in (0, 1)
    ]
    results = {pairing: np.empty((2, pairs), np.int8) for pairing in pairings}
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        disable=not progress,
    )
    with contextlib.ExitStack() as stack:
        finished: Iterator[tuple[GameSet, Array]]
        if ray is None:
            runner = MatchRunner(find_server(server), entrants, seeds, options)
            stack.callback(runner.close)
            finished = ((games_set, runner.play(games_set)) for games_set in sets)
        else:
            try:
                from .on_ray import play_on_ray
            except ModuleNotFoundError as error:
                raise UsageError(str(error)) from None

            finished = stack.enter_context(play_on_ray(ray, sets, entrants, seeds, options))
        task = stack.enter_context(bar).add_task("Games", total=2 * pairs * len(pairings))
        for games_set, outcomes in finished:
            results[games_set.pairing][games_set.first_player, games_set.seeds] = outcomes
            bar.advance(task, len(outcomes))
    return MatchResult.of([entrant.name for entrant in entrants], results, seed)


def _listed(values: object, name: str) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Sequence) or not values:
        raise UsageError(f"{name} must be a list with at least one entry, not {printable(repr(values), 100)}")
    return list(values)


def _entrants(entries: Sequence[Entry], decks: Sequence[Deck]) -> list[Entrant]:
    """Each is named by what tells it from the others."""
    decks = _listed(decks, "decks")
    chosen: list[Any] = []
    for entry in _listed(entries, "policies"):
        is_pair = isinstance(entry, tuple | list) and len(entry) == 2
        chosen += [tuple(entry)] if is_pair else [(entry, deck) for deck in decks]
    if len(chosen) < 2:
        raise UsageError("a match needs two entrants: name another policy, or another deck")
    keys = list(dict.fromkeys(repr(deck) for _, deck in chosen))
    parts = [
        (
            policies.name_of(policy),
            Path(deck).stem if isinstance(deck, str | os.PathLike) else f"deck {keys.index(repr(deck)) + 1}",
        )
        for policy, deck in chosen
    ]
    has_one_policy = len({policy for policy, _ in parts}) == 1
    names = [
        policy if len(keys) == 1 else deck if has_one_policy else f"{policy}@{deck}" for policy, deck in parts
    ]
    counts, seen, entrants = Counter(names), Counter[str](), []
    for name, (policy, deck) in zip(names, chosen, strict=True):
        seen[name] += 1
        entrants.append(
            Entrant(printable(name if counts[name] == 1 else f"{name} #{seen[name]}"), policy, deck)
        )
    return entrants
