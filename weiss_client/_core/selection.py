"""Selecting rows of arrays that have a batch's leading axes, and what lies beside those rows."""

from typing import Any

import numpy as np

from .arguments import Array
from .buffers import room


def _spans(starts: Array, counts: Array) -> Array:
    """The indices of so many items from each start on, one span after another."""
    ends = counts.cumsum()
    shifts: Array = (starts - ends + counts).repeat(counts)
    return shifts + np.arange(len(shifts))


def _take(array: Array, indices: Array) -> Array:
    """Along the first axis, into an array that starts on a cache line."""
    copy, _ = room(indices.shape + array.shape[1:], array.dtype)
    return array.take(indices, 0, copy, "clip")


class Selection:
    """The rows that a NumPy index picks from some leading axes. One row alone keeps an axis."""

    def __init__(self, shape: tuple[int, ...], key: Any) -> None:
        self._shape, self._size = shape, int(np.prod(shape))
        #: The flat index of each, in the shape of the result.
        self.rows = np.atleast_1d(np.arange(self._size).reshape(shape)[key])

    def column(self, column: Array | None) -> Array | None:
        if column is None:
            return None
        return _take(column.reshape(self._size, *column.shape[len(self._shape) :]), self.rows)

    def legal(
        self, ids: Array | None, offsets: Array | None, records: Array | None
    ) -> dict[str, Array | None]:
        if ids is None or offsets is None:
            return dict.fromkeys(("legal_ids", "legal_offsets", "legal_actions"))
        # Each step's offsets have one more entry than it has rows.
        places = self.rows + self.rows // max(self._shape[-1], 1)
        starts = offsets.take(places).astype(np.int64)
        counts = offsets.take(places + 1) - starts
        indices = _spans(starts.ravel(), counts.ravel())
        padded = np.insert(counts, 0, 0, axis=-1)
        new_offsets, _ = room(padded.shape, offsets.dtype)
        new_offsets.reshape(-1)[:] = padded.cumsum()
        return {
            "legal_ids": _take(ids, indices),
            "legal_offsets": new_offsets,
            "legal_actions": None if records is None else _take(records, indices),
        }

    def beside(self, records: Array, rows: Array | None = None) -> tuple[Array, Array]:
        """Of records in order of their `row`, those of these rows, numbered anew; and their old indices."""
        rows = self.rows.ravel() if rows is None else rows
        if not len(records):
            return records.copy(), np.zeros(0, np.int64)
        starts = records["row"].searchsorted(rows)
        counts = records["row"].searchsorted(rows, "right") - starts
        kept = _take(records, indices := _spans(starts, counts))
        kept["row"] = np.arange(len(rows)).repeat(counts)
        return kept, indices

    def effects(self, effects: Array | None) -> Array | None:
        return None if effects is None else self.beside(effects)[0]

    def finals(self, games: Array, obs: Array, effects: Array | None) -> dict[str, Array | None]:
        games, indices = self.beside(games)
        views = (2 * indices[:, None] + np.arange(2)).ravel()
        return {
            "final_games": games,
            "final_obs": _take(obs, indices),
            "final_more_effects": None if effects is None else self.beside(effects, views)[0],
        }
