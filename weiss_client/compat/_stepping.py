"""The methods that `EnvPool` has once for each layout."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.arguments import Array, integers
from . import _arguments
from ._layouts import TRAJECTORIES, Layout, Out, named
from ._settings import one_of

if TYPE_CHECKING:
    from ._pool import EnvPool

_OUTCOMES = ("rewards", "terminated", "truncated", "engine_status", "main_move_action", "main_pass_action")


def heuristic(profile_name: str) -> str:
    if one_of(profile_name, "profile_name", ("base", "aggressive", "control")) != "base":
        warnings.warn(
            f"this engine has one heuristic, which plays the profile {profile_name!r} too", stacklevel=3
        )
    return "heuristic"


def methods(layout: Layout) -> list[Callable[..., Any]]:
    trajectory = TRAJECTORIES.get(layout, layout)

    def reset(pool: EnvPool, out: Out, envs: Array | None = None, seeds: Array | None = None) -> None:
        arrays = layout.arrays(out, pool.num_envs)
        pool._games.reset(envs, seeds)
        pool._games.write(arrays)

    def take(pool: EnvPool, picks: Array, actions: Array, out: Out) -> None:
        arrays = layout.arrays(out, pool.num_envs)
        pool._give(picks, actions)
        pool._games.step(picks, known_legal=True)
        pool._games.write(arrays)

    def rows_of(pool: EnvPool, steps: int, out: Out) -> list[dict[str, Array]]:
        arrays = trajectory.arrays(out, pool.num_envs)
        if steps != out.steps:
            raise ValueError(f"out was made for {out.steps} steps, not {steps!r}")
        return [{name: array[step] for name, array in arrays.items()} for step in range(steps)]

    def roll(pool: EnvPool, steps: int, seeds: Array | None, out: Out) -> None:
        games = pool._games
        for step, row in enumerate(rows_of(pool, steps, out)):
            picks = games.legal.pick(None, None if seeds is None else seeds[step])
            games.step(picks, known_legal=True)
            games.write(row)
            row["actions"][...] = picks

    def reset_into(self: EnvPool, out: Out) -> None:
        reset(self, out)

    def reset_indices_into(self: EnvPool, indices: ArrayLike | Iterable[int], out: Out) -> None:
        reset(self, out, np.unique(_arguments.indices(indices, self.num_envs)))

    def reset_done_into(self: EnvPool, done_mask: ArrayLike, out: Out) -> None:
        reset(self, out, _arguments.flags(done_mask, "done_mask", self.num_envs))

    def reset_indices_with_episode_seeds_into(
        self: EnvPool, indices: ArrayLike | Iterable[int], episode_seeds: ArrayLike, out: Out
    ) -> None:
        """An env named twice gets its last seed."""
        envs = _arguments.indices(indices, self.num_envs)
        seeds = _arguments.seeds(episode_seeds, "episode_seeds", len(envs))
        envs, places = np.unique(envs[::-1], return_index=True)
        reset(self, out, envs, seeds[::-1][places])

    def step_into(self: EnvPool, actions: ArrayLike, out: Out) -> None:
        arrays = layout.arrays(out, self.num_envs)
        self._games.step(integers(actions, "actions", self.num_envs))
        self._games.write(arrays)

    def step_first_legal_into(self: EnvPool, actions: NDArray[np.uint32], out: Out) -> None:
        take(self, self._games.legal.pick(), actions, out)

    def step_sample_legal_action_ids_uniform_into(
        self: EnvPool, seeds: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> None:
        take(self, self.sample_legal_actions_uniform(seeds), actions, out)

    def step_select_from_logits_into(
        self: EnvPool, logits: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> None:
        take(self, self._games.legal.pick(logits), actions, out)

    def step_sample_from_logits_into(
        self: EnvPool, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32], out: Out
    ) -> None:
        take(self, self._sample(logits, seeds), actions, out)

    def step_sample_from_logits_with_logp_into(
        self: EnvPool, logits: ArrayLike, seeds: ArrayLike, actions: NDArray[np.uint32],
        action_logp: NDArray[np.float32], out: Out,
    ) -> None:  # fmt: skip
        _arguments.output(action_logp, "action_logp", np.float32, self.num_envs)
        legal = self._games.legal
        take(self, self._sample(logits, seeds), actions, out)
        action_logp[...] = legal.logp

    def auto_reset_on_error_codes_into(self: EnvPool, codes: ArrayLike, out: Out) -> int:
        """Resets the envs whose code is not 0, and returns how many. With none, `out` is left as it is."""
        envs = _arguments.flags(codes, "codes", self.num_envs)
        if len(envs):
            reset(self, out, envs)
            self._error_resets += len(envs)
        return len(envs)

    def rollout_first_legal_into(self: EnvPool, steps: int, out: Out) -> None:
        roll(self, steps, None, out)

    def rollout_sample_legal_action_ids_uniform_into(
        self: EnvPool, steps: int, seeds: ArrayLike, out: Out
    ) -> None:
        """Takes a seed for each step and env."""
        roll(self, steps, _arguments.seeds(seeds, "seeds", steps * self.num_envs).reshape(steps, -1), out)

    def rollout_heuristic_public_into(
        self: EnvPool, steps: int, out: Out, profile_name: str = "base"
    ) -> None:
        """Row t shows the decision that `actions[t]` answered, and what came of it. Games restart."""
        games, rows, policy = self._games, rows_of(self, steps, out), heuristic(profile_name)
        games.reset(np.flatnonzero(games.columns["actor"] < 0))
        for row in rows:
            games.write(row)
            row["actions"][...] = games.step(policy)
            for name in _OUTCOMES:
                row[name][...] = games.columns[name]
            games.reset(np.flatnonzero(games.columns["actor"] < 0))

    steps: list[Callable[..., Any]] = [
        reset_into,
        reset_indices_into,
        reset_done_into,
        reset_indices_with_episode_seeds_into,
        step_into,
        step_first_legal_into,
        step_sample_legal_action_ids_uniform_into,
        step_select_from_logits_into,
        step_sample_from_logits_into,
        *[auto_reset_on_error_codes_into] * (layout.obs_dtype == "int32"),
        *[step_sample_from_logits_with_logp_into] * (layout.legal in ("ids", "meta")),
    ]
    rollouts: list[Callable[..., Any]] = [
        rollout_first_legal_into,
        rollout_sample_legal_action_ids_uniform_into,
    ]
    rollouts += [rollout_heuristic_public_into] * (layout.legal == "meta")
    return [
        named(method, f"EnvPool.{method.__name__}{layout.suffix}", out=written.name)
        for written, group in [(layout, steps), (trajectory, rollouts * (layout in TRAJECTORIES))]
        for method in group
    ]
