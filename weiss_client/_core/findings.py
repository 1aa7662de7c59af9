"""What a search has found."""

from typing import Any, NamedTuple, Self

import numpy as np

from .arguments import Array


class Findings(NamedTuple):
    """Row i has the entries from `legal_offsets[i]` up to `legal_offsets[i + 1]` of the last four arrays."""

    #: The action that each row's search takes, or -1 if its game is over.
    actions: Array
    legal_offsets: Array
    legal_ids: Array
    #: How many simulations began with the action.
    visits: Array
    #: The acting seat's chance to win after it. It is NaN if the budget did not reach the action.
    values: Array
    #: The standard error of its value less that of the guide's own choice.
    errors: Array

    @classmethod
    def of(cls, actions: Array, rows: list[list[tuple[int, dict[str, Any]]]]) -> Self:
        found = [finding for row in rows for _, finding in row]
        return cls(
            actions,
            np.cumsum([0, *map(len, rows)], dtype=np.uint32),
            np.array([action for row in rows for action, _ in row], np.uint16),
            np.array([finding["visits"] for finding in found], np.int32),
            *(np.array([finding[key] for finding in found], np.float32) for key in ("value", "error")),
        )
