"""Two decks against a field, on the same deals, until the difference is settled."""

import numbers
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._adapters.daemons import Source
from .._core.decks import Deck, DeckFile, LinedUp
from .._core.mix import Mix
from .._shared.errors import UsageError
from .._shared.inputs import integer, printable
from .differences import Comparison, Looks
from .games import Entrant, sets_of
from .policies import AnyPolicy, name_of
from .tournament import listed, numbered
from .venues import check_venue, progress_bar, venue

_MAX_FIELD = 200


def _names(decks: Sequence[Deck], role: str) -> list[str]:
    """A file goes by its stem, unless another file has the same."""
    given = [deck.name if isinstance(deck, DeckFile) else deck for deck in decks]
    paths = [Path(deck) if isinstance(deck, str | os.PathLike) else None for deck in given]

    def name(number: int, path: Path | None) -> str:
        if path is None:
            return f"{role} {number}"
        return (
            str(path)
            if any(other and other != path and other.stem == path.stem for other in paths)
            else path.stem
        )

    return numbered([name(*entry) for entry in enumerate(paths, 1)])


def compare(
    first: Deck,
    second: Deck,
    field: Sequence[Deck] | Mix[Deck],
    *,
    pilot: AnyPolicy = "search",
    games: int = 2000,
    margin: float = 0.01,
    seed: int = 0,
    server: Source = None,
    ray: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Finds which of two decks does better against a field. Both get the same deals, but for what differs.

    Args:
        field: The opposing decks, or a `Mix` that weighs them.
        pilot: The policy that plays every deck, as for `match`.
        games: The most that each of the two decks plays.
        margin: It also stops once the difference is surely smaller than this share of games.
        server, ray, options: As for `match`.
    """
    check_venue("a comparison", server, ray, options)
    members = (
        list(field.items()) if isinstance(field, Mix) else [(deck, 1.0) for deck in listed(field, "field")]
    )
    opponents, weights = zip(*(member for member in members if member[1]), strict=True)
    if len(opponents) > _MAX_FIELD:
        raise UsageError(f"the field has {len(opponents):,} decks, and may have {_MAX_FIELD}")
    if not (isinstance(margin, numbers.Real) and 0 <= float(margin) <= 1):
        raise UsageError(f"margin must be a number from 0 to 1, not {printable(repr(margin), 100)}")
    looks = Looks(weights, integer(games, "games", 4 * len(opponents), 10**7) // 2)
    seed = integer(seed, "seed", 0, 2**64 - 1)
    # Each opponent has seeds of its own, so that the results against it are independent of the others.
    starts = np.cumsum([0, *looks.budget]).tolist()
    seeds = np.random.SeedSequence(seed).generate_state(starts[-1], np.uint64)
    names = [*_names([first, second], "deck"), *_names(opponents, "opponent")]
    decks = [LinedUp(first, second), LinedUp(second, first), *opponents]
    entrants = [Entrant(name, pilot, deck) for name, deck in zip(names, decks, strict=True)]

    # By deck, by the seat that goes first, and by seed.
    outcomes, done = np.empty((2, 2, len(seeds)), np.int8), [0] * len(opponents)
    with venue(server, ray, entrants, seeds, options) as play, progress_bar(progress) as bar:
        task = bar.add_task("Games", total=4 * len(seeds))
        for counts, z in looks:
            sets = [
                one
                for at, (start, count) in enumerate(zip(starts, counts, strict=False))
                for own in (0, 1)
                for one in sets_of(entrants, (own, 2 + at), start + done[at], start + count)
            ]
            for one, codes in play(sets):
                outcomes[one.pairing[0], one.first_player, one.seeds] = codes
                bar.advance(task, len(codes))
            parts, done = (
                [slice(start, start + count) for start, count in zip(starts, counts, strict=False)],
                counts,
            )
            played = [(seeds[part].tolist(), outcomes[..., part]) for part in parts]
            result = Comparison.of(names, looks.weights, played, z, float(margin), seed, name_of(pilot))
            difference = result.difference
            bar.update(
                task, description=f"{100 * difference.low:+.1f} to {100 * difference.high:+.1f} points"
            )
            if result.verdict != "unsettled":
                break
    return result
