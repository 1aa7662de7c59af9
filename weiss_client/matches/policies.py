"""Policies by name, and the rows that a seat's policy is given."""

import importlib
import runpy
import sys
from pathlib import Path
from typing import TypeAlias, cast

import numpy as np

from .._core import functions, internals, networks
from .._core.arguments import Array
from .._core.batch import Batch
from .._core.functions import Function, failure
from .._core.networks import Fixed, WorkerPolicy
from .._core.pool import Pool
from .._shared.errors import UsageError
from .._shared.inputs import printable
from .._shared.players import BUILTIN, NETWORK_SUFFIX, builtin_number, search_of

#: One that the workers run, `module:function`, `file.py:function`, or a function from a batch to an action a
#: row.
AnyPolicy: TypeAlias = WorkerPolicy | Function


def name_of(policy: AnyPolicy) -> str:
    if callable(policy):
        return functions.name_of(policy)
    return (policy.name if isinstance(policy, Fixed) else str(policy)).removesuffix(NETWORK_SUFFIX)


def held(pool: Pool, policy: AnyPolicy) -> AnyPolicy:
    """A loaded policy that no later publishing changes. `pool` is to take no step, and to stay open."""
    return policy if callable(policy) or builtin_number(policy) else internals.hold(pool, policy)


def load(policy: AnyPolicy) -> AnyPolicy:
    """Reads a network's file, or finds a function. A module is looked for in the working directory too."""
    if networks.is_file(policy):
        return networks.read_file(policy)
    if (
        callable(policy)
        or isinstance(policy, Fixed)
        or (isinstance(policy, str) and (":" not in policy or search_of(policy)))
    ):
        return policy
    source, _, name = policy.rpartition(":") if isinstance(policy, str) else ("", "", "")
    if not (source and name):
        raise UsageError(
            f"a policy must be {', '.join(BUILTIN)}, a published name, a {NETWORK_SUFFIX} file or "
            f"module:function, not {printable(repr(policy), 100)}"
        )
    folder = str(Path(source).absolute().parent if source.endswith(".py") else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        names = runpy.run_path(source) if source.endswith(".py") else vars(importlib.import_module(source))
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {printable(source, 200)}: {failure(error)}") from error
    if not callable(function := names.get(name)):
        raise UsageError(f"{printable(source, 200)} has no function called {printable(name, 100)!r}")
    return cast(Function, function)


class PolicyDriver:
    """Has policies answer the decisions of a pool that has no autoreset. It keeps how each game stands."""

    _KEPT = ("actor", "winner", "truncated")

    def __init__(self, pool: Pool, first: Batch) -> None:
        """`first` has a row for every env, in order."""
        self.pool = pool
        self.latest: dict[str, Array] = {name: np.array(getattr(first, name)) for name in self._KEPT}

    def note(self, batch: Batch) -> None:
        for name, column in self.latest.items():
            column[batch.env_ids] = getattr(batch, name)

    def move(self, seat: int, policy: AnyPolicy, name: str) -> bool:
        """Answers the seat's decision in each game that waits for one. Returns whether any did."""
        if not len(envs := np.flatnonzero(self.latest["actor"] == seat)):
            return False
        if not callable(policy):
            self.note(self.pool.step_with(policy, envs))
            return True
        rows = functions.decisions_of(internals.rows_now(self.pool, envs))
        try:
            actions = policy(rows)
        except Exception as error:
            raise UsageError(f"the policy {printable(name, 200)} failed with {failure(error)}") from error
        try:
            self.note(self.pool.step(actions, envs))
        except UsageError as error:
            raise type(error)(f"the policy {printable(name, 200)} gave wrong actions: {error}") from None
        return True
