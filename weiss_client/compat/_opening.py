"""Finding a daemon, and opening the native pool."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from typing import Any

from ..errors import ServerLost
from ..pool import Pool
from ..server import Server, connect, launch
from ._cards import DbPath, DeckList, library, native_decks

_turn = threading.Lock()
#: By process, because a forked child cannot use its parent's, and by address or number of workers.
_servers: dict[tuple[int, str | int | None], Server] = {}


def _server(workers: int | None) -> Server:
    address = os.environ.get("WEISS_ADDRESS")
    key = os.getpid(), address or workers
    with _turn:
        if key in _servers:
            try:
                _servers[key].status()
            except ServerLost:
                del _servers[key]
        if key not in _servers:
            _servers[key] = connect(address) if address else launch(workers)
        return _servers[key]


def open_pool(
    num_envs: int, db_path: DbPath, deck_lists: Sequence[DeckList], workers: int | None, **options: Any
) -> Pool:
    server = _server(workers)
    with library(server, db_path) as (cards, numbers):
        return server.pool(
            num_envs,
            cards=cards,
            decks=native_decks(deck_lists, numbers),
            # One pool serves every layout and error policy, which are derived from these.
            obs_dtype="int32",
            legal="ids",
            on_illegal="lose",
            autoreset="disabled",
            copy=False,
            **options,
        )
