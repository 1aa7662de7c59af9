"""A match's results, and their intervals."""

from typing import Self

import msgspec
import numpy as np
from msgspec import Struct
from rich.console import RenderableType

from .._core.arguments import Array
from .._shared.spec import RULES_VERSION
from . import reports
from .game_log import GameLog, Series
from .games import DRAW, TRUNCATED

#: For 95% intervals.
_Z = 1.959964


class Score(Struct, frozen=True, kw_only=True):
    """How one side did. A draw or a truncation counts as half a win in the rate."""

    games: int
    wins: int
    losses: int
    draws: int
    truncated: int
    win_rate: float
    #: The 95% interval. It counts truncations as losses at its low end, and as wins at its high end.
    low: float
    high: float


class Standing(Score, frozen=True, kw_only=True):
    """An entrant against all the others."""

    name: str


class Pairing(Score, frozen=True, kw_only=True):
    """An entrant against one other."""

    name: str
    opponent: str
    #: How whichever of the two went first did.
    first_player: Score


def _bound(scores: Array, sign: int) -> float:
    """One end of the interval for the mean of independent scores from 0 to 1.

    As in Agresti and Coull's interval, about two scores of 0 and two of 1 are added. That keeps it honest
    with few seeds, and when every seed went the same way.
    """
    count, added = len(scores) + _Z**2, _Z**2 / 2
    mean, square = (scores.sum() + added) / count, (np.square(scores).sum() + added) / count
    return float(np.clip(mean + sign * _Z * np.sqrt((square - mean**2) / count), 0, 1))


def score(outcomes: Array) -> Score:
    """`outcomes` has a column for each seed, with 0 for a win and 1 for a loss.

    The games of one seed share their deals, so a seed, and not a game, is what is independent.
    """
    wins, losses, draws, truncated = (outcomes == code for code in (0, 1, DRAW, TRUNCATED))
    least = wins + draws / 2
    return Score(
        games=outcomes.size,
        wins=int(wins.sum()),
        losses=int(losses.sum()),
        draws=int(draws.sum()),
        truncated=int(truncated.sum()),
        win_rate=float((least + truncated / 2).mean()),
        low=_bound(least.mean(0), -1),
        high=_bound((least + truncated).mean(0), 1),
    )


def _reversed(outcomes: Array) -> Array:
    return np.where(outcomes < DRAW, 1 - outcomes, outcomes)


class MatchResult(Struct, frozen=True):
    seed: int
    #: The version of the rules that the games were played under.
    rules_version: int
    #: The best first.
    standings: list[Standing]
    #: Each two entrants twice, once from each side.
    pairings: list[Pairing]
    #: How whoever went first did, in all games.
    first_player: Score
    games: GameLog

    @classmethod
    def of(cls, names: list[str], results: dict[tuple[int, int], Array], seed: int, seeds: list[int]) -> Self:
        """Each pairing has a row of outcomes with seat 0 going first, and one with seat 1."""
        going_first = {pair: np.stack([rows[0], _reversed(rows[1])]) for pair, rows in results.items()}
        sides = results | {(second, first): _reversed(rows) for (first, second), rows in results.items()}
        fields = msgspec.structs.asdict
        pairings = [
            Pairing(
                **fields(score(sides[own, other])),
                name=names[own],
                opponent=names[other],
                first_player=score(going_first[min(own, other), max(own, other)]),
            )
            for own, other in sorted(sides)
        ]
        standings = [
            Standing(
                **fields(score(np.vstack([rows for pair, rows in sides.items() if pair[0] == own]))),
                name=name,
            )
            for own, name in enumerate(names)
        ]
        standings.sort(key=lambda standing: -standing.win_rate)
        log = GameLog(
            [Series.of(names[own], names[other], seeds, rows) for (own, other), rows in results.items()]
        )
        return cls(
            seed, RULES_VERSION, standings, pairings, score(np.vstack(list(going_first.values()))), log
        )

    def to_json(self) -> str:
        """All but the `games`."""
        return reports.as_json(self)

    def to_csv(self) -> str:
        """A row for each pairing."""
        return reports.as_csv(self)

    def to_svg(self) -> str:
        """A heat map of each row's win rate against each column."""
        return reports.heat_map(self)

    def __rich__(self) -> RenderableType:
        return reports.tables(self)

    def __str__(self) -> str:
        return reports.as_text(reports.tables(self))
