"""A Stable-Baselines3 `VecEnv` against the pool's opponent, which MaskablePPO takes as it is."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._adapters import rendering, seeds
from ._adapters.daemons import Source
from ._adapters.extras import needs
from ._adapters.games import OUTCOME, Games
from ._core.arguments import Array
from ._core.batch import Batch
from ._core.pool import Pool
from ._shared.errors import UsageError
from ._shared.inputs import printable

with needs("sb3"):
    from stable_baselines3.common import vec_env
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

    # These come with Stable-Baselines3, so that is the package to name if all are missing.
    # isort: split
    import torch
    from gymnasium.spaces import Box

    from ._adapters import spaces

__all__ = ["ScaledFeatures", "VecEnv"]


class ScaledFeatures(BaseFeaturesExtractor):
    """A `features_extractor_class` that divides each cell by its upper bound. Raw values saturate a net."""

    def __init__(self, observation_space: Box) -> None:
        super().__init__(observation_space, len(observation_space.high))
        # So that a power is scaled alike under either `obs_dtype`.
        bounds = np.minimum(observation_space.high, np.iinfo(np.int16).max)
        self.bounds: torch.Tensor
        self.register_buffer("bounds", torch.tensor(bounds, dtype=torch.float32))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations / self.bounds


class VecEnv(vec_env.VecEnv):
    """Many games in one pool, in which the caller plays seat 0. `options` are those of `Server.pool`.

    There are no envs inside it, so `get_attr`, `set_attr` and `env_method` reach the `VecEnv` itself.
    """

    def __init__(
        self, num_envs: int = 1, *, server: Source = None, render_mode: str | None = None, **options: Any
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise UsageError(
                f"render_mode must be None or 'rgb_array', not {printable(repr(render_mode), 100)}"
            )
        if options.pop("autoreset", "same_step") != "same_step":
            raise UsageError("this adapter needs the pool option autoreset='same_step'")
        self._games = Games.against_opponent(num_envs, server, options)
        self.render_mode = render_mode
        super().__init__(self.pool.num_envs, spaces.observations(*self._games.obs_format), spaces.actions())

    @property
    def pool(self) -> Pool:
        """For `view`, `set_opponent`, `results` and the like. Step it through the env alone."""
        return self._games.pool

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seeds the next `reset`, and returns each env's seed. Other runs have none of them."""
        run = secrets.randbits(63) if seed is None else seed
        self._seeds: list[int | None] = list(map(int, seeds.of_run(run, self.num_envs)))
        return self._seeds

    def reset(self) -> Array:
        """The seeds from an earlier `seed()` fix these episodes and the later ones."""
        if any(self._options):
            raise UsageError("reset has no options")
        batch = self._games.reset(self._seeds)
        self._reset_seeds()
        return batch.obs

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        return self._games.step(self._actions, self._report)

    def _report(self, batch: Batch) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        ended = batch.terminated | batch.truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(ended):
            infos[row] = {
                "terminal_observation": batch.obs[row].copy(),
                "TimeLimit.truncated": bool(batch.truncated[row]),
                "is_success": bool(batch.winner[row] == 0),
                **{name: getattr(batch, name)[row] for name in OUTCOME},
            }
        self._games.restart(batch, ended)
        return batch.obs, batch.rewards[:, 0].copy(), ended, infos

    def action_masks(self) -> Array:
        """Which actions are legal, as bools, with a row for each env."""
        return self._games.masks

    def get_images(self) -> Sequence[Any]:
        return [rendering.render(self.pool, env, "rgb_array") for env in range(self.num_envs)]

    def close(self) -> None:
        self.pool.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise UsageError("the envs share their attributes, so set_attr must name them all")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the envs have no method {method_name!r}, only 'action_masks'")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
