"""Policies that are Python functions, and the rows that they are given."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._shared.errors import UsageError, WeissError
from .._shared.inputs import printable
from .arguments import Array, integers
from .batch import Batch

#: From a batch of its own seat's decisions to an action a row.
Function: TypeAlias = Callable[[Batch], ArrayLike]

#: What is blank in those batches, beside the endings and the decks.
_BLANK = {
    "rewards": 0, "terminated": False, "truncated": False, "winner": -1, "end_reason": 0, "engine_status": 0,
    "actions": -1, "logp": 0, "values": 0,
}  # fmt: skip


def name_of(function: Function) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def failure(error: BaseException) -> str:
    """The error, and the last line of the user's that it came through."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    lines = [
        f" ({frame.filename}, line {frame.lineno})" for frame in frames if not frame.filename.startswith("<")
    ]
    return printable(f"{type(error).__name__}: {error}", 500) + "".join(lines[-1:])


def decisions_of(batch: Batch) -> Batch:
    """The decisions alone. What the last step did, and with which deck, may be the other seat's secret."""
    labels = batch.labels.copy()
    labels[:, 2:] = -1
    blanks = {name: np.full_like(getattr(batch, name), blank) for name, blank in _BLANK.items()}
    return replace(batch, labels=labels, **blanks)


def answers(batch: Batch, opponents: Mapping[int, Function]) -> Array:
    """An action for each row, from the function that is its opponent. Each function is called once.

    The games have moved by now, so no error is a `UsageError`.
    """
    batch, actions = decisions_of(batch), np.empty(len(batch), np.int64)
    labels = batch.opponent.copy()
    for label in np.unique(labels).tolist():
        function, rows = opponents[label], labels == label
        what = f"the opponent {printable(name_of(function), 200)}"
        try:
            given = function(batch if rows.all() else batch[rows])
        except Exception as error:
            raise WeissError(f"{what} failed with {failure(error)}") from error
        try:
            actions[rows] = integers(given, "actions", int(rows.sum()))
        except UsageError as error:
            raise WeissError(f"{what} gave wrong actions: {error}") from None
    return actions
