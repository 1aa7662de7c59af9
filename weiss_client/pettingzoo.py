"""A PettingZoo AEC env, in which `player_0` and `player_1` take the two seats."""

from typing import Any

import numpy as np

from ._adapters import rendering
from ._adapters.daemons import Source
from ._adapters.extras import needs
from ._adapters.games import Games
from ._core.arguments import Array
from ._core.batch import Batch
from ._core.pool import Pool
from ._shared.errors import UsageError
from ._shared.spec import SPEC

with needs("pettingzoo"):
    from gymnasium.spaces import Box, Dict, Space
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper

    from ._adapters import spaces

__all__ = ["env", "raw_env"]


def env(**options: Any) -> AECEnv:
    """A `raw_env` inside PettingZoo's check on the order of calls."""
    return OrderEnforcingWrapper(raw_env(**options))


class raw_env(AECEnv):
    """One game. `options` are those of `Server.pool`. An agent often acts several times in a row."""

    metadata = {"name": "weiss_schwarz_v0", "render_modes": rendering.MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, *, server: Source = None, render_mode: str | None = None, **options: Any) -> None:
        super().__init__()
        self.render_mode = rendering.check_mode(render_mode)
        self._games = Games(1, server, options, opponent=None)
        self.possible_agents = ["player_0", "player_1"]
        self.agent_selection: str
        self.action_spaces = {agent: spaces.actions() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=spaces.observations(*self._games.obs_format),
                action_mask=Box(0, 1, (SPEC["num_actions"],), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def pool(self) -> Pool:
        """For `view`, `spec` and `card_table`. Step it through the env alone."""
        return self._games.pool

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this episode and the later ones. There are no options."""
        batch = self._games.reset(seed)
        self.agents = self.possible_agents.copy()
        self.__dict__.update(self._after(batch, dict.fromkeys(self.agents, 0.0)))
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise UsageError(f"{agent} must act: None is only for an agent whose game is over")
        earned = self._cumulative_rewards | {agent: 0.0}
        # One update, so that Ctrl-C leaves the step reported either whole or not at all.
        self.__dict__.update(self._games.step(np.ravel(action), lambda batch: self._after(batch, earned)))
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        """The game as the agent sees it now. One that is waiting has no legal action."""
        seat, latest = self.possible_agents.index(agent), self._games.latest
        acts = seat == latest.actor[0]
        return {
            "observation": latest.obs[0].copy() if acts else self.pool.observe(seat=seat)[0],
            "action_mask": (self._games.masks[0] & acts).view(np.int8),
        }

    def render(self) -> str | Array | None:
        return rendering.render(self.pool, 0, self.render_mode)

    def close(self) -> None:
        self.pool.close()

    def _after(self, batch: Batch, earned: dict[str, float]) -> dict[str, Any]:
        """The attributes that a row changes. `earned` has the rewards that each agent has yet to be told."""
        seat = int(batch.actor[0])
        outcome = {"winner": batch.winner[0], "end_reason": batch.end_reason[0]} if seat < 0 else {}
        rewards = dict(zip(self.agents, batch.rewards[0].tolist(), strict=True))
        return {
            "agent_selection": self.agents[max(seat, 0)],
            "rewards": rewards,
            "_cumulative_rewards": {agent: earned[agent] + rewards[agent] for agent in self.agents},
            "terminations": dict.fromkeys(self.agents, bool(batch.terminated[0])),
            "truncations": dict.fromkeys(self.agents, bool(batch.truncated[0])),
            "infos": {agent: outcome.copy() for agent in self.agents},
        }
