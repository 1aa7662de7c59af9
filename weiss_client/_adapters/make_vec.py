"""Gives each `Env` of a "sync" or "async" `gymnasium.make_vec` its own share of the options.

Gymnasium passes every env the same keywords, and does not say which env it is making. Only its stack does.
"""

import inspect
import itertools
import weakref
from collections.abc import Iterator
from types import FrameType
from typing import Any

from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv

from .._core.decks import pairs_in
from . import seeds
from .copyable import check_pairs

_made: "weakref.WeakKeyDictionary[SyncVectorEnv, Iterator[int]]" = weakref.WeakKeyDictionary()


def own_share(options: dict[str, Any]) -> dict[str, Any]:
    """The `seed` and the `decks` that a `VectorEnv` would give this env. Elsewhere nothing changes."""
    if (place := _place()) is None:
        return options
    index, num_envs = place
    share = dict(options)
    if options.get("seed") is not None:
        share["seed"] = int(seeds.of_run(options["seed"], index + 1)[index])
    if options.get("decks") is not None:
        pairs = pairs_in(options["decks"])
        check_pairs(len(pairs), num_envs or len(pairs))
        share["decks"] = pairs[index % len(pairs)]
    return share


def _place() -> tuple[int, int | None] | None:
    """The index of the env that `make_vec` is making, and of how many, which a subprocess isn't told."""
    frames = itertools.dropwhile(
        lambda frame: frame.f_code.co_qualname != "make_vec.<locals>.create_single_env", _callers()
    )
    for frame in frames:
        if frame.f_code.co_name == "_async_worker":
            return frame.f_locals["index"], None
        vector = frame.f_locals.get("self")
        if isinstance(vector, SyncVectorEnv):
            return next(_made.setdefault(vector, itertools.count())), len(vector.env_fns)
        if isinstance(vector, AsyncVectorEnv):  # It makes one env more, to read the spaces from.
            return 0, len(vector.env_fns)
    return None


def _callers() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield frame
