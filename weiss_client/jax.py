"""A pool whose `reset` and `step` can be called inside `jax.jit` and `lax.scan`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._adapters.daemons import Source, open_pool
from ._adapters.extras import needs
from ._core.batch import Batch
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


class Env:
    """Many games in one pool. `options` are those of `Server.pool`.

    The games live in the daemon, so there is no state to carry. JAX runs the calls in the program's order,
    and drops none. They cannot be differentiated, or batched with `vmap`.
    """

    def __init__(
        self, num_envs: int, *, server: Source = None, final_obs: bool = False, **options: Any
    ) -> None:
        #: For `view`, `render`, `spec` and `card_table`, after `jax.effects_barrier()`.
        self.pool = open_pool(num_envs, server, options)
        # A batch of no rows has every field's dtype and width.
        empty = self.pool.reset([])
        self._finished = np.zeros(self.pool.num_envs, bool)
        self._stay_finished = options.get("autoreset") == "disabled"
        self._shapes: dict[str, Any] = {
            name: jax.ShapeDtypeStruct((self.pool.num_envs, *field.shape[1:]), field.dtype)
            for name in Step._fields
            if (field := getattr(empty, name)) is not empty.final_obs or final_obs
        }

    def reset(self) -> Step:
        """Deals every env its next game."""
        return self._call(self._reset)

    def step(self, actions: jax.typing.ArrayLike) -> Step:
        """Takes one action in each env."""
        actions = jax.numpy.asarray(actions)
        if actions.dtype.kind not in "iu" or actions.shape != (self.pool.num_envs,):
            raise UsageError(
                f"actions must be {self.pool.num_envs} integers, not {actions.dtype} of shape {actions.shape}"
            )
        return self._call(self.pool.step, actions)

    def close(self) -> None:
        """Waits for the calls that JAX has queued, and frees the games."""
        try:
            jax.effects_barrier()
        finally:
            self.pool.close()

    def _reset(self) -> Batch:
        self._finished[:] = False
        return self.pool.reset()

    def _call(self, function: Callable[..., Batch], *arguments: jax.Array) -> Step:
        fields = io_callback(
            lambda *given: self._fields(function(*given)), self._shapes, *arguments, ordered=True
        )
        return Step(**{"final_obs": None} | fields)

    def _fields(self, batch: Batch) -> dict[str, Any]:
        fields = {name: getattr(batch, name) for name in self._shapes}
        if "final_obs" in fields:
            ended = batch.terminated | batch.truncated
            fields["final_obs"] = np.zeros((len(batch), 2, SPEC["obs_length"]), batch.obs.dtype)
            fields["final_obs"][ended & ~self._finished] = batch.final_obs
            self._finished = ended & self._stay_finished
        return fields
