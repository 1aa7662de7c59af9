"""A draw for each episode."""

import numbers
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from .._shared.errors import UsageError
from .._shared.inputs import printable

Choice_co = TypeVar("Choice_co", covariant=True)


def _is_weight(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not value < 0 and value <= sys.float_info.max


class Mix(Generic[Choice_co]):
    """Opponents, or decks for one seat, of which each episode draws one in proportion to its weight.

    It takes a dict of choice to weight, or (choice, weight) pairs for choices that cannot be keys. It never
    changes: give a new one to `Pool.set_opponent` or `Pool.set_decks`.

    >>> Mix({"heuristic": 3, "random": 1})
    Mix({'heuristic': 0.75, 'random': 0.25})
    """

    def __init__(self, weights: Mapping[Any, float] | Iterable[tuple[Choice_co, float]]) -> None:
        try:
            items = [
                (choice, weight)
                for choice, weight in (weights.items() if isinstance(weights, Mapping) else weights)
            ]
        except (TypeError, ValueError):
            raise UsageError(
                f"a Mix takes a dict of choice to weight, not {printable(repr(weights), 100)}"
            ) from None
        for choice, weight in items:
            if not _is_weight(weight):
                raise UsageError(
                    f"the weight of {printable(repr(choice), 100)} must be finite and not negative, "
                    f"not {printable(repr(weight), 100)}"
                )
        if not (most := max((float(weight) for _, weight in items), default=0)):
            raise UsageError("a Mix needs a choice whose weight is above 0")
        total = sum(float(weight) / most for _, weight in items)
        self._items = tuple((choice, float(weight) / most / total) for choice, weight in items)

    def items(self) -> tuple[tuple[Choice_co, float], ...]:
        """Each choice, with the chance that it is drawn."""
        return self._items

    def __repr__(self) -> str:
        return f"Mix({{{', '.join(f'{choice!r}: {chance!r}' for choice, chance in self._items)}}})"
