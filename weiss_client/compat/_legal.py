"""Every env's legal actions, and picking among them without a loop over envs."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core.arguments import Array
from .._shared.native import ffi, lib
from . import _arguments
from ._settings import one_of
from ._specs import ACTION_SPACE_SIZE, PASS_ACTION_ID

#: One seed for all envs, one for each, or None to draw one.
Seed = int | ArrayLike | None
GOLDEN = 0x9E3779B97F4A7C15
_F32, _U32, _U64, _I64, _BOOL = map(
    ffi.typeof, ["float[]", "uint32_t[]", "uint64_t[]", "int64_t[]", "bool[]"]
)


def spread(seed: Seed, envs: int) -> Array:
    """A seed for each env."""
    if seed is None or isinstance(seed, int | np.integer):
        start = (secrets.randbits(64) if seed is None else int(seed)) * GOLDEN
        return np.arange(envs, dtype=np.uint64) + np.uint64(start % 2**64)
    return _arguments.seeds(seed, "seed", envs)


class Legal:
    """Env i has ``ids[offsets[i]:offsets[i + 1]]``, rising. A finished env has none, and its pick is pass."""

    def __init__(self, ids: Array, offsets: Array) -> None:
        self.ids, self.offsets = ids.astype(np.uint16), offsets.astype(np.uint32)
        self.envs = len(offsets) - 1
        self._native = ffi.from_buffer(self.ids), len(ids), ffi.from_buffer(self.offsets), self.envs

    def owners(self) -> Array:
        """The env of each id."""
        return np.arange(self.envs).repeat(self.offsets[1:] - self.offsets[:-1])

    def replacing(self, envs: Array, rows: Legal) -> Legal:
        """`envs` rise."""
        parts, start, ends = list[Array](), 0, rows.offsets.tolist()
        counts = self.offsets.copy()
        counts[1:] -= self.offsets[:-1]
        for env, first, last in zip(envs.tolist(), ends, ends[1:], strict=False):
            parts += self.ids[start : self.offsets[env]], rows.ids[first:last]
            start, counts[env + 1] = self.offsets[env + 1], last - first
        return Legal(np.concatenate([*parts, self.ids[start:]]), counts.cumsum(dtype=np.uint32))

    def fill_masks(self, masks: Array) -> Array:
        masks.fill(0)
        masks[self.owners(), self.ids] = 1
        return masks

    def masks(self, width: int = ACTION_SPACE_SIZE) -> Array:
        if width < ACTION_SPACE_SIZE and (highest := self.ids.max(initial=0)) >= width:
            raise ValueError(f"the legal action {highest} does not fit an action space of {width}")
        return self.fill_masks(np.empty((self.envs, width), np.uint8))

    def allows(self, actions: Array) -> tuple[Array, int]:
        """Whether each env's int64 action is legal, and in how many unfinished envs it is not."""
        allowed = np.zeros(self.envs, bool)
        return allowed, lib.weiss_allows(
            *self._native, ffi.from_buffer(_I64, actions), ffi.from_buffer(_BOOL, allowed)
        )

    def pick(
        self, logits: ArrayLike | None = None, seeds: Array | None = None, temperature: float = 1.0
    ) -> Array:
        """The first action, or with logits the highest. With seeds and a temperature above 0, it is drawn.

        It leaves the log-probabilities under the logits in `logp`.
        """
        if not 0 <= temperature < 1e38:
            raise ValueError(f"temperature must be finite and at least 0, not {temperature}")
        actions, self.logp = np.empty(self.envs, np.uint32), np.zeros(self.envs, np.float32)
        actions.fill(PASS_ACTION_ID)
        rows = ffi.NULL if logits is None else ffi.from_buffer(_F32, _arguments.logits(logits, self.envs))
        draws = ffi.NULL if seeds is None or not temperature else ffi.from_buffer(_U64, seeds)
        out = ffi.from_buffer(_U32, actions), ffi.from_buffer(_F32, self.logp)
        if (
            bad := lib.weiss_pick(*self._native, rows, ACTION_SPACE_SIZE, temperature, draws, *out)
        ) < self.envs:
            raise ValueError(f"the logits of env {bad}'s legal actions include NaN, or are all -inf")
        return actions


@dataclass
class LegalActions:
    """A batch's legal actions. No pick is ever illegal, so only `mask_logits` uses `illegal_value`."""

    legal_ids: Array | None
    legal_offsets: Array | None
    legal_mask_raw: Array | None
    legal_action_meta: Array | None = None

    @cached_property
    def _packed(self) -> Legal:
        if self.legal_ids is not None and self.legal_offsets is not None:
            return Legal(self.legal_ids, self.legal_offsets)
        owners, ids = np.nonzero(mask := np.asarray(self.legal_mask_raw))
        return Legal(ids, owners.searchsorted(np.arange(len(mask) + 1)))

    @property
    def num_envs(self) -> int:
        return self._packed.envs

    @property
    def action_space(self) -> int:
        return ACTION_SPACE_SIZE

    @property
    def mask(self) -> Array:
        return self._packed.masks() if self.legal_mask_raw is None else self.legal_mask_raw

    def _part(self, i: int) -> slice:
        env = range(self.num_envs)[i]
        return slice(self._packed.offsets[env], self._packed.offsets[env + 1])

    def ids(self, i: int) -> Array:
        return (self._packed.ids.astype(np.uint32) if self.legal_ids is None else self.legal_ids)[
            self._part(i)
        ]

    __getitem__ = ids

    def meta(self, i: int) -> Array | None:
        return None if self.legal_action_meta is None else self.legal_action_meta[self._part(i)]

    def iter_ids(self) -> Iterator[Array]:
        return map(self.ids, range(self.num_envs))

    def contains(self, i: int, action_id: int) -> bool:
        return action_id in self.ids(i).tolist()

    def mask_for_action_space(self, action_space: int) -> Array:
        return self._packed.masks(action_space)

    def mask_logits(self, logits: ArrayLike, illegal_value: float = -1e9) -> Array:
        return np.where(self.mask, _arguments.logits(logits, self.num_envs), np.float32(illegal_value))

    def first_legal(self, default_action: int | None = None) -> Array:
        return self.choose(default_action=default_action)

    def sample_uniform(self, seed: Seed = None) -> Array:
        return self._packed.pick(None, spread(seed, self.num_envs))

    def argmax_logits(self, logits: ArrayLike, illegal_value: float = -1e9) -> Array:
        return self._packed.pick(logits)

    def sample_logits(
        self, logits: ArrayLike, seed: Seed = None, temperature: float = 1.0, illegal_value: float = -1e9
    ) -> Array:
        return self._packed.pick(logits, spread(seed, self.num_envs), temperature)

    def choose(
        self, strategy: str = "first", *, logits: Any = None, seed: Seed = None, temperature: float = 1.0,
        illegal_value: float = -1e9, default_action: int | None = None,
    ) -> Array:  # fmt: skip
        way = one_of(strategy, "strategy", ("first", "uniform", "random", "argmax", "select", "sample"))
        if way in ("first", "uniform", "random"):
            actions = self._packed.pick() if way == "first" else self.sample_uniform(seed)
        elif logits is None:
            raise ValueError(f"the strategy {way!r} needs logits")
        else:
            actions = self.sample_logits(logits, seed, temperature * (way == "sample"))
        if default_action is not None:
            actions[np.diff(self._packed.offsets) == 0] = default_action
        return actions
