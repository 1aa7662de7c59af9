"""Finding a daemon."""

import os
import threading

from .._core.server import PathLike, Server, connect, is_inherited, launch
from .._shared.errors import ServerLost, UsageError
from .._shared.inputs import user_path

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
        return shared_server(source.address) if is_inherited(source) else source
    return shared_server(None if source is None else str(user_path(source, "server").absolute()))
