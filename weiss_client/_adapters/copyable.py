"""An adapter's pool, which `copy.deepcopy` and `pickle` can copy."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._core import decks as deck_lists
from .._core import internals
from .._core.lineup import anchored
from .._core.server import CardsOf, Server, builtin_decks
from .._shared.errors import DeckError, UsageError
from .._shared.inputs import plain, printable, user_path
from .daemons import Source, find_server


class CopyablePool:
    """A copy opens a pool with the same options, and restores a snapshot of the games into it."""

    def __init__(self, num_envs: int, server: Source, options: Mapping[str, Any], **fixed: object) -> None:
        """`fixed` has the options that the adapter relies on, beside those that every adapter does."""
        fixed = {"spec_version": 1, "legal": "mask", "copy": True, "batch_size": num_envs} | fixed
        for name, value in fixed.items():
            if options.get(name, value) != value:
                given = printable(repr(options[name]), 100)
                raise UsageError(f"this adapter needs the pool option {name}={value!r}, not {given}")
        self._server = find_server(server)
        #: Where a pickle looks for its daemon. With None it can outlive a private one.
        self._address = None if server is None else self._server.address
        self._options = {**options, **fixed}
        if (decks := options.get("decks")) is not None:
            self._options["decks"] = pairs = deck_lists.read_pairs(decks, builtin_decks(self._server))
            if isinstance(num_envs, int) and num_envs > 0:
                check_pairs(len(pairs), num_envs)
        self.pool = self._server.pool(num_envs, **self._options)
        self._options = plain(self._options, "the options") | {"seed": self.pool.seed}
        self._options["opponent"] = anchored(options.get("opponent"))
        if isinstance(cards := options.get("cards"), str | os.PathLike):
            self._options["cards"] = user_path(cards, "cards").absolute()
        if isinstance(record := options.get("record"), str | os.PathLike):
            self._options["record"] = Path(record).absolute()
        #: The owner sets it once every env has a game.
        self.is_dealt = False

    def __getstate__(self) -> dict[str, Any]:
        return {
            "address": self._address,
            "num_envs": self.pool.num_envs,
            "options": self._options | internals.changed_options(self.pool),
            "snapshot": self.pool.snapshot() if self.is_dealt else None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._reopen(state, find_server(state["address"]))

    def __deepcopy__(self, memo: dict[int, object]) -> "CopyablePool":
        """Within a process a copy shares the server and the library, whatever has become of its file."""
        copy = object.__new__(CopyablePool)
        copy._reopen(self.__getstate__(), self._server, cards=CardsOf(self.pool))
        return copy

    def _reopen(self, state: dict[str, Any], server: Server, **instead: object) -> None:
        self._server, self._address, self._options = server, state["address"], state["options"]
        self.pool = server.pool(state["num_envs"], **self._options | instead)
        self.is_dealt = state["snapshot"] is not None
        if self.is_dealt:
            self.pool.restore(None, state["snapshot"])


def check_pairs(pairs: int, num_envs: int) -> None:
    if pairs > num_envs:
        raise DeckError(
            f"decks has {pairs} pairs, and each env keeps to one, so with {num_envs} some would never be "
            "played: use at least as many envs as pairs"
        )
