"""Policies by name, and the rows that a seat's policy is given."""

import importlib
import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from .._core.arguments import Array
from .._core.batch import Batch
from .._core.pool import Pool
from .._shared.errors import UsageError
from .._shared.inputs import printable
from .._shared.options import Policy

Function: TypeAlias = Callable[[Batch], ArrayLike]
#: A built-in name, `module:function`, `file.py:function`, or a function from a batch to an action a row.
AnyPolicy: TypeAlias = str | Function


def name_of(policy: AnyPolicy) -> str:
    return policy if isinstance(policy, str) else getattr(policy, "__name__", type(policy).__name__)


def _failure(error: BaseException) -> str:
    """The error, and the last line of the user's that it came through."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    lines = [
        f" ({frame.filename}, line {frame.lineno})" for frame in frames if not frame.filename.startswith("<")
    ]
    return printable(f"{type(error).__name__}: {error}", 500) + "".join(lines[-1:])


def load(policy: AnyPolicy) -> Policy | Function:
    """A module is looked for in the working directory too."""
    if callable(policy) or (isinstance(policy, str) and policy in get_args(Policy)):
        return cast(Policy | Function, policy)
    source, _, name = policy.rpartition(":") if isinstance(policy, str) else ("", "", "")
    if not (source and name):
        known, given = ", ".join(get_args(Policy)), printable(repr(policy), 100)
        raise UsageError(f"a policy must be {known} or module:function, not {given}")
    folder = str(Path(source).absolute().parent if source.endswith(".py") else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        names = runpy.run_path(source) if source.endswith(".py") else vars(importlib.import_module(source))
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {printable(source, 200)}: {_failure(error)}") from error
    if not callable(function := names.get(name)):
        raise UsageError(f"{printable(source, 200)} has no function called {printable(name, 100)!r}")
    return cast(Function, function)


def seat_rows(env_ids: Array, obs: Array, masks: Array, actor: Array, kinds: Array, numbers: Array) -> Batch:
    """Decisions alone. What the last step did may be the other seat's secret, so it is left blank."""
    rows = len(env_ids)
    offsets = np.concatenate([[0], masks.sum(1).cumsum()]).astype(np.uint32)
    return Batch(
        obs=obs,
        masks=masks,
        env_ids=env_ids.astype(np.int32),
        actor=actor,
        decision_kind=kinds,
        decision_id=numbers,
        rewards=np.zeros((rows, 2), np.float32),
        terminated=np.zeros(rows, np.bool_),
        truncated=np.zeros(rows, np.bool_),
        winner=np.full(rows, -1, np.int8),
        end_reason=np.zeros(rows, np.uint8),
        engine_status=np.zeros(rows, np.uint8),
        actions=np.full(rows, -1, np.int32),
        logp=np.zeros(rows, np.float32),
        legal_ids=masks.nonzero()[1].astype(np.uint16),
        legal_offsets=offsets,
        final_obs=np.zeros((0, 2, obs.shape[1]), obs.dtype),
    )


class PolicyDriver:
    """Has policies answer the decisions of a pool with masks and no autoreset. It keeps each latest row."""

    _KEPT = ("obs", "masks", "actor", "decision_kind", "decision_id", "winner", "truncated")

    def __init__(self, pool: Pool, first: Batch) -> None:
        """`first` has a row for every env, in order."""
        self.pool = pool
        self.latest: dict[str, Array] = {name: np.array(getattr(first, name)) for name in self._KEPT}

    def note(self, batch: Batch) -> None:
        for name, column in self.latest.items():
            column[batch.env_ids] = getattr(batch, name)

    def move(self, seat: int, policy: Policy | Function, name: str) -> bool:
        """Answers the seat's decision in each game that waits for one. Returns whether any did."""
        if not len(envs := np.flatnonzero(self.latest["actor"] == seat)):
            return False
        if isinstance(policy, str):
            self.note(self.pool.step_with(policy, envs))
            return True
        try:
            actions = policy(seat_rows(envs, *(self.latest[column][envs] for column in self._KEPT[:5])))
        except Exception as error:
            raise UsageError(f"the policy {printable(name, 200)} failed with {_failure(error)}") from error
        try:
            self.note(self.pool.step(actions, envs))
        except UsageError as error:
            raise type(error)(f"the policy {printable(name, 200)} gave wrong actions: {error}") from None
        return True
