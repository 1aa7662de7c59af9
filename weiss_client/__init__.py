"""The trainer's side of weiss-server.

>>> import weiss_client as wc
>>> with wc.launch(workers=1) as server:
...     pool = server.pool(8, decks=("aggro", "control"), seed=0)
...     batch = pool.reset()
...     batch = pool.step(batch.masks.argmax(axis=1))
>>> batch.obs.shape
(8, 1088)
"""

import typing as _typing

from ._core.batch import Batch
from ._core.findings import Findings
from ._core.lineup import Tally
from ._core.mix import Mix
from ._core.pool import Pool
from ._core.server import Server, connect, launch
from ._core.trajectory import Trajectory
from ._shared.errors import (
    CapacityError,
    ChangedGameWarning,
    DeckError,
    IllegalAction,
    ReplaysLost,
    ServerLost,
    UsageError,
    WeissError,
)
from ._shared.options import Record, Reward, Rules
from ._shared.release import RELEASE as _RELEASE
from ._shared.spec import obs_fields
from ._shared.spec import spec as get_spec

if _typing.TYPE_CHECKING:
    from .matches import Comparison, MatchResult, compare, match
else:

    def __getattr__(name):
        """Matches are loaded when they are first used, since few trainers and no daemon need them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import matches

        return getattr(matches, name)

    def __dir__():
        return [*{*globals(), *__all__}]


__version__ = _RELEASE
__all__ = [
    "Batch",
    "CapacityError",
    "ChangedGameWarning",
    "Comparison",
    "DeckError",
    "Findings",
    "IllegalAction",
    "MatchResult",
    "Mix",
    "Pool",
    "Record",
    "ReplaysLost",
    "Reward",
    "Rules",
    "Server",
    "ServerLost",
    "Tally",
    "Trajectory",
    "UsageError",
    "WeissError",
    "compare",
    "connect",
    "get_spec",
    "launch",
    "match",
    "obs_fields",
]
