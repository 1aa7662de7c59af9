"""The trainer's side of weiss-server.

>>> import weiss_client as wc
>>> with wc.launch(workers=1) as server:
...     pool = server.pool(8, decks=("aggro", "control"), seed=0)
...     batch = pool.reset()
...     batch = pool.step(batch.masks.argmax(axis=1))
>>> batch.obs.shape
(8, 1088)
"""

import importlib as _importlib
import typing as _typing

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
from ._shared.spec import spec as get_spec

if _typing.TYPE_CHECKING:
    from ._core.batch import Batch
    from ._core.dtypes import obs_fields
    from ._core.findings import Findings
    from ._core.lineup import Tally
    from ._core.mix import Mix
    from ._core.pool import Pool
    from ._core.server import Server, connect, launch
    from ._core.trajectory import Trajectory
    from .matches import Comparison, MatchResult, compare, match
else:
    #: These are imported when they are first used, since a daemon needs none of them, nor NumPy.
    _HOMES = {
        "Batch": "._core.batch",
        "obs_fields": "._core.dtypes",
        "Findings": "._core.findings",
        "Tally": "._core.lineup",
        "Mix": "._core.mix",
        "Pool": "._core.pool",
        "Trajectory": "._core.trajectory",
        **dict.fromkeys(("Server", "connect", "launch"), "._core.server"),
        **dict.fromkeys(("Comparison", "MatchResult", "compare", "match"), ".matches"),
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(_HOMES[name], __name__), name)
        return globals()[name]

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
