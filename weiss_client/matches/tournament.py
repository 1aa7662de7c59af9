"""Setting up a match, and having its games played."""

import itertools
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from .._adapters.daemons import Source
from .._core.decks import Deck
from .._shared.errors import UsageError
from .._shared.inputs import integer, printable
from . import policies
from .games import Entrant, sets_of
from .results import MatchResult
from .venues import check_venue, progress_bar, venue


@dataclass(frozen=True)
class Named:
    name: str
    entry: "Entry"


Entry: TypeAlias = policies.AnyPolicy | tuple[policies.AnyPolicy, Deck] | Named


def match(
    policies: Sequence[Entry] | Mapping[str, Entry],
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
            It enters with each of `decks`, unless it is given as (policy, deck). A dict gives them names.
        games: For each pairing. It must be even.
        server: A server or its address. By default that in WEISS_ADDRESS, or else a private daemon.
        ray: The address of a Ray cluster to play on instead, such as "auto".
        options: Those of a pool's that `venues.OPTIONS` lists.
    """
    check_venue("a match", server, ray, options)
    if integer(games, "games", 2, 10**8) % 2:
        raise UsageError(f"games must be even, since each seed is played twice, not {games}")
    entrants, pairs = _entrants(policies, decks), int(games) // 2
    seed = integer(seed, "seed", 0, 2**64 - 1)
    seeds = np.random.SeedSequence(seed).generate_state(pairs, np.uint64)
    pairings = list(itertools.combinations(range(len(entrants)), 2))
    sets = [games_set for pairing in pairings for games_set in sets_of(entrants, pairing, 0, pairs)]
    results = {pairing: np.empty((2, pairs), np.int8) for pairing in pairings}
    with venue(server, ray, entrants, seeds, options) as play, progress_bar(progress) as bar:
        task = bar.add_task("Games", total=2 * pairs * len(pairings))
        for games_set, outcomes in play(sets):
            results[games_set.pairing][games_set.first_player, games_set.seeds] = outcomes
            bar.advance(task, len(outcomes))
    return MatchResult.of([entrant.name for entrant in entrants], results, seed, seeds.tolist())


def listed(values: object, name: str) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Sequence) or not values:
        raise UsageError(f"{name} must be a list with at least one entry, not {printable(repr(values), 100)}")
    return list(values)


def numbered(names: list[str]) -> list[str]:
    """Those that are alike get numbers."""
    counts, seen, distinct = Counter(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(printable(name if counts[name] == 1 else f"{name} #{seen[name]}"))
    return distinct


def _entrants(entries: Sequence[Entry] | Mapping[str, Entry], decks: Sequence[Deck]) -> list[Entrant]:
    """One that has no name is named by what tells it from the others."""
    decks = listed(decks, "decks")
    if isinstance(entries, Mapping):
        entries = [Named(str(name), entry) for name, entry in entries.items()]
    chosen: list[tuple[str | None, Any, Any, bool]] = []
    for entry in listed(entries, "policies"):
        name, entry = (entry.name, entry.entry) if isinstance(entry, Named) else (None, entry)
        if isinstance(entry, tuple | list) and len(entry) == 2:
            chosen.append((name, entry[0], entry[1], True))
        else:
            chosen += [(name, entry, deck, len(decks) == 1) for deck in decks]
    if len(chosen) < 2:
        raise UsageError("a match needs two entrants: name another policy, or another deck")
    keys = list(dict.fromkeys(repr(deck) for _, _, deck, _ in chosen))
    has_one_policy = len({policies.name_of(policy) for _, policy, _, _ in chosen}) == 1

    def name_of(given: str | None, policy: Any, deck: Any, has_one_deck: bool) -> str:
        is_named = isinstance(deck, str | os.PathLike)
        deck_name = Path(deck).stem if is_named else f"deck {keys.index(repr(deck)) + 1}"
        if given is not None:
            return given if has_one_deck else f"{given}@{deck_name}"
        own = policies.name_of(policy)
        return own if len(keys) == 1 else deck_name if has_one_policy else f"{own}@{deck_name}"

    names = numbered([name_of(*entry) for entry in chosen])
    return [Entrant(name, policy, deck) for name, (_, policy, deck, _) in zip(names, chosen, strict=True)]
