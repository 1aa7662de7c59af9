"""A comparison's results, and intervals that hold wherever it stops."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Literal, Self

import msgspec
import numpy as np
from msgspec import Struct
from rich.console import RenderableType

from .._core.arguments import Array
from .._shared.spec import RULES_VERSION
from . import reports
from .game_log import GameLog, Series
from .results import Score, score

#: At each of these shares of the budget, so much of the 5% chance of a wrong interval is spent.
_SPENDING = ((1 / 16, 0.001), (1 / 8, 0.002), (1 / 4, 0.004), (1 / 2, 0.006), (3 / 4, 0.007), (1, 0.03))
#: With fewer seeds than this there is no early look.
_FEWEST = 50
#: What an outcome is worth, by its code.
_POINTS = np.array([1, 0, 0.5, 0.5])


class Looks:
    """Each is a count of seeds for every opponent, and how many standard errors its intervals reach."""

    def __init__(self, weights: Sequence[float], seeds: int) -> None:
        scaled = np.array(weights) / max(weights)
        self.weights, self._seeds = scaled / scaled.sum(), seeds
        self.budget = self._shared_out(seeds)

    def _shared_out(self, seeds: int) -> list[int]:
        return [2 + int((seeds - 2 * len(self.weights)) * weight) for weight in self.weights]

    def __iter__(self) -> Iterator[tuple[list[int], float]]:
        risk = 0.0
        for share, more in _SPENDING:
            risk += more
            if (seeds := int(share * self._seeds)) >= max(_FEWEST, 8 * len(self.weights)) or share == 1:
                yield self._shared_out(seeds), NormalDist().inv_cdf(1 - risk / 2)
                risk = 0.0


class Difference(Struct, frozen=True):
    """The second deck's win rate less the first's, with its 95% interval."""

    estimate: float
    low: float
    high: float


def _estimate(samples: Sequence[Array], weights: Array, z: float, least: float) -> tuple[float, float, float]:
    """The weighted mean of the samples' means, and its interval. Their values lie from `least` to 1.

    The scatter of a value at each extreme is added, so that seeds that all agree give no false certainty.
    """
    mean, variance = 0.0, 0.0
    for sample, weight in zip(samples, weights, strict=True):
        centre = sample.mean()
        scatter = np.square(sample - centre).sum() + weight * ((1 - centre) ** 2 + (least - centre) ** 2)
        mean, variance = (
            mean + weight * centre,
            variance + weight**2 * scatter / (len(sample) - 1) / len(sample),
        )
    reach = z * variance**0.5
    return float(mean), float(max(mean - reach, least)), float(min(mean + reach, 1))


class Versus(Struct, frozen=True):
    """How the two decks did against one opponent, or against the whole field."""

    opponent: str
    weight: float
    first: Score
    second: Score
    difference: Difference

    @classmethod
    def of(cls, opponent: str, weights: Array, outcomes: Sequence[Array], z: float) -> Self:
        """Each opponent's outcomes go by deck, by the seat that went first, and by seed."""
        points, shares, scores = [_POINTS[codes].mean(1) for codes in outcomes], weights / weights.sum(), []
        for deck in (0, 1):
            rate, low, high = _estimate([both[deck] for both in points], shares, z, 0)
            counts = score(np.hstack([codes[deck] for codes in outcomes]))
            scores.append(msgspec.structs.replace(counts, win_rate=rate, low=low, high=high))
        difference = Difference(*_estimate([second - first for first, second in points], shares, z, -1))
        return cls(opponent, float(weights.sum()), scores[0], scores[1], difference)


class Comparison(Struct, frozen=True):
    #: The two decks' names.
    names: tuple[str, str]
    #: Which is better. They are "even" if they surely differ by less than the margin.
    verdict: Literal["first", "second", "even", "unsettled"]
    field: Versus
    opponents: list[Versus]
    pilot: str
    seed: int
    rules_version: int
    games: GameLog

    @property
    def difference(self) -> Difference:
        return self.field.difference

    @classmethod
    def of(
        cls,
        names: list[str],
        weights: Array,
        played: list[tuple[list[int], Array]],
        z: float,
        margin: float,
        seed: int,
        pilot: str,
    ) -> Self:
        """`names` are the decks' and then the opponents'. `played` has each opponent's seeds and outcomes."""
        outcomes = [codes for _, codes in played]
        field = Versus.of("the field", weights, outcomes, z)
        each = [Versus.of(name, weights[[at]], [outcomes[at]], z) for at, name in enumerate(names[2:])]
        low, high = field.difference.low, field.difference.high
        series = [
            Series.of(names[deck], opponent, seeds, codes[deck])
            for opponent, (seeds, codes) in zip(names[2:], played, strict=True)
            for deck in (0, 1)
        ]
        return cls(
            (names[0], names[1]),
            "second"
            if low > 0
            else "first"
            if high < 0
            else "even"
            if max(-low, high) < margin
            else "unsettled",
            field,
            each,
            pilot,
            seed,
            RULES_VERSION,
            GameLog(series),
        )

    def to_json(self) -> str:
        """All but the `games`."""
        return reports.as_json(self)

    def to_csv(self) -> str:
        """A row for each opponent, and one for the field."""
        return reports.comparison_csv(self)

    def __rich__(self) -> RenderableType:
        return reports.comparison_table(self)

    def __str__(self) -> str:
        return reports.as_text(reports.comparison_table(self))
