"""Finding a daemon, and opening a pool on it."""

import os
import threading
from collections.abc import Mapping
from typing import Any

from .._core.pool import Pool
from .._core.server import PathLike, Server, connect, launch
from .._shared.errors import ServerLost, UsageError
from .._shared.inputs import printable, user_path

#: A server, the address of one, or None for `shared_server`.
Source = Server | PathLike | None

_turn = threading.Lock()
#: By process, because a forked child cannot use its parent's, and by address or number of workers.
_servers: dict[tuple[int, str | int | None], Server] = {}


def shared_server(address: str | None = None, workers: int | None = None) -> Server:
    """The daemon at `address` or WEISS_ADDRESS, or else a private one that lasts as long as this process."""
    address = address or os.environ.get("WEISS_ADDRESS")
    key = os.getpid(), address or workers
    with _turn:
        if key in _servers:
            try:
                _servers[key].status()
            except (ServerLost, UsageError):  # It has stopped, or been closed.
                del _servers[key]
        if key not in _servers:
            _servers[key] = connect(address) if address else launch(workers)
        return _servers[key]


def find_server(source: Source) -> Server:
    if isinstance(source, Server):
        return source
    return shared_server(None if source is None else str(user_path(source, "server").absolute()))


def open_pool(num_envs: int, server: Source, options: Mapping[str, Any], **fixed: object) -> Pool:
    """`fixed` has the options that the adapter relies on, beside masks, copies and whole batches."""
    fixed = {"legal": "mask", "copy": True, "batch_size": num_envs} | fixed
    for name, value in fixed.items():
        if options.get(name, value) != value:
            given = printable(repr(options[name]), 100)
            raise UsageError(f"this adapter needs the pool option {name}={value!r}, not {given}")
    return find_server(server).pool(num_envs, **{**options, **fixed})
