"""Opening the native pool."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._adapters.daemons import shared_server
from .._core.pool import Pool
from ._cards import DbPath, DeckList, library, native_decks


def open_pool(
    num_envs: int, db_path: DbPath, deck_lists: Sequence[DeckList], workers: int | None, **options: Any
) -> Pool:
    server = shared_server(workers=workers)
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
            # This leaves room for `enable_replay_sampling`.
            record={"directory": "replays", "rate": 0},
            **options,
        )
