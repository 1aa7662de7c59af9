"""Gymnasium envs in which the caller plays seat 0 against the pool's opponent.

Importing this module registers `WeissSchwarz-v0`, for `gymnasium.make` and `gymnasium.make_vec`.
"""

import numbers
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._adapters import rendering
from ._adapters.daemons import Source
from ._adapters.extras import needs
from ._adapters.games import OUTCOME, Games, masks_of
from ._core.arguments import Array
from ._core.batch import Batch
from ._core.pool import Pool, Seeds
from ._core.server import Server
from ._shared.errors import UsageError
from ._shared.inputs import integer, printable
from ._shared.spec import SPEC

with needs("gym"):
    import gymnasium
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.utils import seeding
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space

    from ._adapters import make_vec, spaces

__all__ = ["Env", "VectorEnv"]

Info = dict[str, Any]

_ILLEGAL = SPEC["enums"]["end_reason"].index("illegal_action")


class _Seat:
    """What the two envs have in common."""

    _spec: EnvSpec | None = None
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    def _open(self, num_envs: int, server: Source, options: dict[str, Any]) -> None:
        # Gymnasium's own checks sample actions without a mask, so by default those cannot be errors.
        self._warns = "on_illegal" not in options
        self._games = Games.against_opponent(num_envs, server, {"on_illegal": "lose"} | options)
        self._note_seed(self.pool.seed)

    @property
    def pool(self) -> Pool:
        """For `view`, `set_opponent`, `results` and the like. Step it through the env alone."""
        return self._games.pool

    def _note_seed(self, seed: object) -> None:
        """So `np_random_seed` is the run's seed, even if that was drawn, and a reset with it repeats it."""
        if isinstance(seed, numbers.Integral):
            self._np_random, self._np_random_seed = seeding.np_random(int(seed))

    def _warn_of_illegal(self, batch: Batch) -> None:
        if self._warns and (batch.end_reason == _ILLEGAL).any():
            self._warns = False
            warnings.warn(
                "an illegal action lost a game: choose from action_masks() or info['action_mask'], or set "
                "on_illegal to 'lose', 'raise' or 'ignore'",
                stacklevel=5,
            )

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """Gymnasium saves specs as JSON, so they hold a `Server`'s address."""
        if spec and isinstance(server := spec.kwargs.get("server"), Server):
            spec = replace(spec, kwargs=spec.kwargs | {"server": server.address})
        self._spec = spec


def _check_options(options: Info | None, *known: str) -> None:
    if unknown := [key for key in options or () if key not in known]:
        raise UsageError(f"reset has no option {printable(repr(unknown[0]), 100)}")


class Env(_Seat, gymnasium.Env[Array, np.int64]):
    """One game. `options` are those of `Server.pool`."""

    metadata = {"render_modes": rendering.MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(self, *, server: Source = None, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = rendering.check_mode(render_mode)
        self._open(1, server, make_vec.own_share(options))
        self.observation_space = spaces.observations(*self._games.obs_format)
        self.action_space = spaces.actions()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """A seed fixes this episode and the later ones."""
        _check_options(options)
        batch = self._games.reset(seed)
        self._note_seed(seed)
        if self.render_mode == "human":
            self.render()
        return batch.obs[0], self._info(batch)

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, Info]:
        results = self._games.step(np.ravel(action), self._report)
        if self.render_mode == "human":
            self.render()
        return results

    def _report(self, batch: Batch) -> tuple[Array, float, bool, bool, Info]:
        self._warn_of_illegal(batch)
        info = self._info(batch)
        terminated, truncated = bool(batch.terminated[0]), bool(batch.truncated[0])
        if terminated or truncated:
            info |= {name: getattr(batch, name)[0] for name in OUTCOME}
        return batch.obs[0], float(batch.rewards[0, 0]), terminated, truncated, info

    def action_masks(self) -> Array:
        """Which actions are legal, as bools."""
        return self._games.masks[0, :]

    def render(self) -> Any:
        return rendering.render(self.pool, 0, self.render_mode)

    def close(self) -> None:
        self.pool.close()

    def _info(self, batch: Batch) -> Info:
        return {"action_mask": masks_of(batch)[0].view(np.int8)}


class VectorEnv(_Seat, gymnasium.vector.VectorEnv[Array, Array, Array]):
    """Many games in one pool, with the results of a `SyncVectorEnv` of as many `Env`s with the same seeds.

    `max_episode_steps` truncates an episode after that many steps, as Gymnasium's `TimeLimit` does.
    """

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        server: Source = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if "autoreset" in options:
            raise UsageError("a VectorEnv takes autoreset_mode in place of the pool option autoreset")
        modes = [mode for mode in AutoresetMode if autoreset_mode in (mode, mode.value, mode.name.lower())]
        if not modes:
            raise UsageError(
                "autoreset_mode must be an AutoresetMode, 'next_step', 'same_step' or 'disabled', not "
                + printable(repr(autoreset_mode), 100)
            )
        self.autoreset_mode = modes[0]
        # `gymnasium.make` takes -1 for no limit.
        self.max_episode_steps = (
            None
            if max_episode_steps in (None, -1)
            else integer(max_episode_steps, "max_episode_steps", 1, 2**63 - 1)
        )
        self.metadata = Env.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = rendering.check_mode(render_mode)
        self._open(num_envs, server, options)
        self.num_envs = self.pool.num_envs
        self.single_observation_space = spaces.observations(*self._games.obs_format)
        self.single_action_space = spaces.actions()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        #: The envs whose end has been reported, and that have not been restarted.
        self._ended = np.zeros(self.num_envs, bool)
        #: How many steps each env has taken in its episode.
        self._steps = np.zeros(self.num_envs, np.int64)

    def reset(self, *, seed: int | Seeds = None, options: Info | None = None) -> tuple[Array, Info]:
        """`seed` is the run's, or a list of each env's. `options["reset_mask"]` picks the envs to reset."""
        _check_options(options, "reset_mask")
        where = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if where.dtype != np.bool_ or where.shape != (self.num_envs,):
            raise UsageError(
                f"reset_mask must be {self.num_envs} bools, not {where.dtype} of shape {where.shape}"
            )
        ended, steps = self._ended & ~where, self._steps * ~where
        batch, self._ended, self._steps = self._games.reset(seed, where), ended, steps
        self._note_seed(seed)
        if self.render_mode == "human":
            self.render()
        return batch.obs, self._info(batch)

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        # A game that `max_episode_steps` has ended is still going, and would heed its action.
        is_limited = self.max_episode_steps and self.autoreset_mode is AutoresetMode.NEXT_STEP
        idle = self._ended if is_limited else None
        results, self._ended, self._steps = self._games.step(actions, self._report, idle)
        if self.render_mode == "human":
            self.render()
        return results

    def _report(self, batch: Batch) -> tuple[tuple[Array, Array, Array, Array, Info], Array, Array]:
        """What `step` returns, and the next values of `_ended` and `_steps`."""
        self._warn_of_illegal(batch)
        steps = self._steps + 1
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._games.restart(batch, self._ended)
            batch.terminated[self._ended] = batch.truncated[self._ended] = False
            steps[self._ended] = 0
        over, truncated = batch.terminated | batch.truncated, batch.truncated
        if self.max_episode_steps:
            truncated = truncated | (steps >= self.max_episode_steps)
        ended = over | truncated
        info: Info = {}
        if over.any():
            info = _entries(over, **{name: getattr(batch, name) * over for name in OUTCOME})
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            info = self._restart_now(batch, ended, info)
            steps[ended] = 0
        rewards = batch.rewards[:, 0].astype(float)
        return (batch.obs, rewards, batch.terminated, truncated, info | self._info(batch)), ended, steps

    def action_masks(self) -> Array:
        """Which actions are legal, as bools, with a row for each env."""
        return self._games.masks

    def render(self) -> Any:
        frames = tuple(rendering.render(self.pool, env, self.render_mode) for env in range(self.num_envs))
        return None if self.render_mode in (None, "human") else frames

    def close_extras(self, **kwargs: Any) -> None:
        self.pool.close()

    def _restart_now(self, batch: Batch, ended: Array, outcome: Info) -> Info:
        final_obs = np.full(self.num_envs, None, object)
        final_obs[ended] = np.fromiter(batch.obs[ended], object)
        masks = np.zeros(masks_of(batch).shape, np.int8)
        masks[ended] = masks_of(batch)[ended]
        self._games.restart(batch, ended)
        return _entries(ended, final_obs=final_obs, final_info=outcome | _entries(ended, action_mask=masks))

    def _info(self, batch: Batch) -> Info:
        return _entries(np.ones(self.num_envs, bool), action_mask=masks_of(batch).view(np.int8))


def _entries(present: Array, **values: object) -> Info:
    """In a vector env's info, `_key` says which envs have `key`."""
    return values | {f"_{key}": present.copy() for key in values}


gymnasium.register("WeissSchwarz-v0", f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
