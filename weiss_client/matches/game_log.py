"""The result of every game of a match or a comparison."""

from collections.abc import Iterator
from typing import Self

import msgspec
from msgspec import Struct

from .._core.arguments import Array
from . import reports

#: By an outcome's code.
_RESULTS = ("win", "loss", "draw", "truncated")


class Game(Struct, frozen=True):
    #: The entrants of seats 0 and 1.
    name: str
    opponent: str
    #: The episode's seed.
    seed: int
    #: The seat that went first.
    first_player: int
    #: For seat 0.
    result: str


class Series(Struct, frozen=True):
    """The games of two entrants."""

    name: str
    opponent: str
    seeds: list[int]
    #: With each seat going first, the code of each seed's outcome.
    outcomes: tuple[bytes, bytes]

    @classmethod
    def of(cls, name: str, opponent: str, seeds: list[int], outcomes: Array) -> Self:
        return cls(name, opponent, seeds, (outcomes[0].tobytes(), outcomes[1].tobytes()))


class GameLog(Struct, frozen=True):
    """Iterating over it gives each `Game`."""

    series: list[Series]

    def __iter__(self) -> Iterator[Game]:
        for series in self.series:
            for seed, *codes in zip(series.seeds, *series.outcomes, strict=True):
                for first_player, code in enumerate(codes):
                    yield Game(series.name, series.opponent, seed, first_player, _RESULTS[code])

    def __len__(self) -> int:
        return sum(2 * len(series.seeds) for series in self.series)

    def __repr__(self) -> str:
        return f"<GameLog of {len(self):,} games>"

    def to_json(self) -> str:
        return "[\n" + ",\n".join(msgspec.json.encode(game).decode() for game in self) + "\n]\n"

    def to_csv(self) -> str:
        return reports.csv_of(Game.__struct_fields__, map(msgspec.structs.astuple, self))
