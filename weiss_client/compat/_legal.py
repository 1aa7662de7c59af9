"""Every env's legal actions, and picking among them without a loop over envs."""

from __future__ import annotations

import numpy as np

from .._core.arguments import Array
from ._specs import ACTION_SPACE_SIZE, PASS_ACTION_ID

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def _mixed(values: Array) -> Array:
    """SplitMix64, so that neighbouring seeds give unrelated draws."""
    values = values + _GOLDEN
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ (values >> np.uint64(31)))


def _unit(values: Array) -> Array:
    """Uniform draws, strictly between 0 and 1."""
    return ((_mixed(values) >> np.uint64(12)) + 0.5) * 2.0**-52


class Legal:
    """Env i has ``ids[offsets[i]:offsets[i + 1]]``, rising. A finished env has none, and its pick is pass."""

    def __init__(self, ids: Array, offsets: Array) -> None:
        self.ids = ids.copy()
        self.offsets = offsets.astype(np.int64)
        self.counts = self.offsets[1:] - self.offsets[:-1]

    def owners(self) -> Array:
        """The env of each id."""
        return np.arange(len(self.counts)).repeat(self.counts)

    def replacing(self, envs: Array, rows: Legal) -> Legal:
        starts, counts = self.offsets[:-1].copy(), self.counts.copy()
        starts[envs], counts[envs] = len(self.ids) + rows.offsets[:-1], rows.counts
        offsets = np.concatenate([[0], counts.cumsum()])
        sources = (starts - offsets[:-1]).repeat(counts) + np.arange(offsets[-1])
        return Legal(np.concatenate([self.ids, rows.ids])[sources], offsets)

    def fill_masks(self, masks: Array) -> Array:
        masks.fill(0)
        masks[self.owners(), self.ids] = 1
        return masks

    def masks(self, width: int = ACTION_SPACE_SIZE) -> Array:
        return self.fill_masks(np.empty((len(self.counts), width), np.uint8))

    def allows(self, actions: Array) -> Array:
        owners = self.owners()
        allowed = np.zeros(len(self.counts), bool)
        allowed[owners[self.ids == actions[owners]]] = True
        return allowed

    def first(self) -> Array:
        return self._at(self.offsets[:-1])

    def uniform(self, seeds: Array) -> Array:
        return self._at(self.offsets[:-1] + (_unit(seeds) * self.counts).astype(np.int64))

    def best(self, logits: Array, seeds: Array | None = None) -> Array:
        """The highest legal logit. With seeds, Gumbel noise makes that a draw from their softmax."""
        owners, live = self.owners(), self.counts > 0
        scores = logits[owners, self.ids]
        if seeds is not None:
            scores = scores - np.log(-np.log(_unit(_mixed(seeds)[owners] + self.ids * _GOLDEN)))
        starts = self.offsets[:-1][live]
        peaks = np.zeros(len(live), scores.dtype)
        peaks[live] = np.maximum.reduceat(scores, starts)
        if (bad := np.flatnonzero(~(peaks > -np.inf))).size:
            problem = "include NaN" if np.isnan(peaks[bad[0]]) else "are all -inf"
            raise ValueError(f"the logits of env {bad[0]}'s legal actions {problem}")
        tops = np.flatnonzero(scores == peaks[owners])
        places = np.zeros(len(live), np.int64)
        places[live] = tops[tops.searchsorted(starts)]
        return self._at(places)

    def _at(self, places: Array) -> Array:
        actions = np.full(len(places), PASS_ACTION_ID, np.uint32)
        live = self.counts > 0
        actions[live] = self.ids[places[live]]
        return actions
