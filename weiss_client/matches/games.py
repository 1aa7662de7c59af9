"""Playing a match's games, a set at a time."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._core.arguments import Array
from .._core.decks import Deck, read_once
from .._core.networks import is_file, read_file
from .._core.server import CardsOf, Server, builtin_decks
from .._shared.inputs import plain
from .._shared.players import search_of
from . import policies

#: A game's result is the winning seat, or one of these.
DRAW, TRUNCATED = 2, 3
#: The most games in a batch. It is the same everywhere, so that a policy is given the same batches.
SET_SIZE = 256
#: A search takes so long that its sets are smaller, to show progress and to spread over a cluster.
SEARCH_SET_SIZE = 64


class Entrant(NamedTuple):
    name: str
    policy: policies.AnyPolicy
    deck: Deck


def with_files_read(entrants: list[Entrant], builtin: list[str]) -> list[Entrant]:
    """Each with its deck and any network as they are now."""
    decks = read_once([entrant.deck for entrant in entrants], builtin)
    paths = {_key(entrant.policy): entrant.policy for entrant in entrants if is_file(entrant.policy)}
    files = {key: read_file(path) for key, path in paths.items()}
    return [
        Entrant(name, files.get(_key(policy), policy), deck)
        for (name, policy, _), deck in zip(entrants, decks, strict=True)
    ]


def _key(policy: policies.AnyPolicy) -> object:
    return policy if isinstance(policy, str) else id(policy)


class GameSet(NamedTuple):
    """Games that share a pool. Their results depend on nothing else, wherever they are played."""

    #: By seat, as indices into the entrants.
    pairing: tuple[int, int]
    first_player: int
    #: Which of the match's seeds.
    seeds: slice


def sets_of(entrants: list[Entrant], pairing: tuple[int, int], start: int, stop: int) -> list[GameSet]:
    """Those that play these seeds with each seat going first."""
    searches = any(search_of(policies.name_of(entrants[index].policy)) for index in pairing)
    # A small set left over would have only one worker, which matters where games are slow.
    even = math.ceil((stop - start) / max(math.ceil((stop - start) / SEARCH_SET_SIZE), 1))
    size = max(even, 1) if searches else SET_SIZE
    return [
        GameSet(pairing, first_player, slice(low, min(low + size, stop)))
        for low in range(start, stop, size)
        for first_player in (0, 1)
    ]


class MatchRunner:
    """Plays sets on one daemon, all with the policies, decks, cards and options that it started with."""

    def __init__(
        self, server: Server, entrants: list[Entrant], seeds: Array, options: dict[str, Any]
    ) -> None:
        """Finds a wrong policy, deck or option before any game is played."""
        self._server, self._seeds = server, seeds
        self._entrants = with_files_read(entrants, builtin_decks(server))
        given = {_key(entrant.policy): entrant.policy for entrant in self._entrants}
        loaded = {key: policies.load(policy) for key, policy in given.items()}
        decks = [(entrant.deck, entrant.deck) for entrant in self._entrants]
        # It plays no game. While it is open, the daemon keeps its library and networks for the pools that do.
        self._first_pool = server.pool(1, decks=decks, **options)
        try:
            self._policies = {key: policies.held(self._first_pool, policy) for key, policy in loaded.items()}
        except BaseException:
            self.close()
            raise
        self._options = plain(options, "the options") | {"cards": CardsOf(self._first_pool)}

    def close(self) -> None:
        self._first_pool.close()

    def play(self, games: GameSet) -> Array:
        sides, seeds = [self._entrants[index] for index in games.pairing], self._seeds[games.seeds]
        fixed: dict[str, Any] = {"autoreset": "disabled", "copy": False, "first_player": games.first_player}
        first, second = (self._policies[_key(side.policy)] for side in sides)
        fixed["legal"] = "both" if callable(first) or callable(second) else "none"
        with self._server.pool(
            len(seeds), decks=[side.deck for side in sides], **fixed, **self._options
        ) as pool:
            driver = policies.PolicyDriver(pool, pool.reset(episode_seeds=seeds))
            if first is second and not callable(first):
                driver.note(pool.playout(first))
            while (driver.latest["actor"] >= 0).any():
                for seat, side in enumerate(sides):
                    driver.move(seat, self._policies[_key(side.policy)], side.name)
        winner, truncated = driver.latest["winner"], driver.latest["truncated"]
        return np.where(truncated, TRUNCATED, np.where(winner < 0, DRAW, winner)).astype(np.int8)
