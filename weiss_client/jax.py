"""A pool whose `reset` and `step` can be called inside `jax.jit` and `lax.scan`."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._adapters.copyable import CopyablePool
from ._adapters.daemons import Source
from ._adapters.extras import needs
from ._core.batch import Batch
from ._core.pool import Pool
from ._shared.errors import UsageError
from ._shared.spec import SPEC

with needs("jax"):
    import jax
    from jax.experimental import io_callback

__all__ = ["Env", "Step"]


class Step(NamedTuple):
    """The fields of a `Batch` that have one shape at every step, as a pytree."""

    obs: jax.Array
    masks: jax.Array
    actor: jax.Array
    decision_kind: jax.Array
    decision_id: jax.Array
    rewards: jax.Array
    terminated: jax.Array
    truncated: jax.Array
    winner: jax.Array
    end_reason: jax.Array
    engine_status: jax.Array
    #: None unless asked for. (n, 2, obs_length): both seats' last views where a game has just ended, else 0.
    final_obs: jax.Array | None


class _Host:
    """What the callbacks do. It stands apart so that no cycle keeps a dropped `Env` and its pool."""

    def __init__(self, games: CopyablePool, final_obs: bool, stay_finished: bool) -> None:
        self.games, self._stay_finished = games, stay_finished
        self._finished = np.zeros(games.pool.num_envs, bool)
        # A batch of no rows has every field's dtype and width.
        empty = games.pool.reset([])
        self.shapes: dict[str, Any] = {
            name: jax.ShapeDtypeStruct((games.pool.num_envs, *field.shape[1:]), field.dtype)
            for name in Step._fields
            if (field := getattr(empty, name)) is not empty.final_obs or final_obs
        }

    def reset(self) -> dict[str, Any]:
        self._finished[:] = False
        batch, self.games.is_dealt = self.games.pool.reset(), True
        return self._fields(batch)

    def step(self, actions: jax.Array) -> dict[str, Any]:
        return self._fields(self.games.pool.step(actions))

    def _fields(self, batch: Batch) -> dict[str, Any]:
        fields = {name: getattr(batch, name) for name in self.shapes}
        if "final_obs" in fields:
            ended = batch.terminated | batch.truncated
            fields["final_obs"] = np.zeros((len(batch), 2, SPEC["obs_length"]), batch.obs.dtype)
            fields["final_obs"][ended & ~self._finished] = batch.final_obs
            self._finished = ended & self._stay_finished
        return fields


def _call(function: Callable[..., dict[str, Any]], shapes: dict[str, Any], *arguments: jax.Array) -> Step:
    return Step(**{"final_obs": None} | io_callback(function, shapes, *arguments, ordered=True))


class Env:
    """Many games in one pool. `options` are those of `Server.pool`.

    The games live in the daemon, so there is no state to carry. JAX runs the calls in the program's order,
    and drops none. They cannot be differentiated, or batched with `vmap`.
    """

    def __init__(
        self, num_envs: int, *, server: Source = None, final_obs: bool = False, **options: Any
    ) -> None:
        games = CopyablePool(num_envs, server, options)
        self.__setstate__(_Host(games, final_obs, options.get("autoreset") == "disabled"))

    def __getstate__(self) -> _Host:
        jax.effects_barrier()
        return self._host

    def __setstate__(self, host: _Host) -> None:
        self._host = host
        # Outside `jit`, JAX would compile a callback anew at each call, and keep every one.
        self._reset: Callable[[], Step] = jax.jit(functools.partial(_call, host.reset, host.shapes))
        self._step: Callable[[jax.Array], Step] = jax.jit(functools.partial(_call, host.step, host.shapes))

    @property
    def pool(self) -> Pool:
        """For `view`, `render`, `spec` and `card_table`, after `jax.effects_barrier()`."""
        return self._host.games.pool

    def reset(self) -> Step:
        """Deals every env its next game."""
        return self._reset()

    def step(self, actions: jax.typing.ArrayLike) -> Step:
        """Takes one action in each env."""
        actions = jax.numpy.asarray(actions)
        if actions.dtype.kind not in "iu" or actions.shape != (self.pool.num_envs,):
            raise UsageError(
                f"actions must be {self.pool.num_envs} integers, not {actions.dtype} of shape {actions.shape}"
            )
        return self._step(actions)

    def close(self) -> None:
        """Waits for the calls that JAX has queued, and frees the games."""
        try:
            jax.effects_barrier()
        finally:
            self.pool.close()
