"""A pool's opponents, decks and policies, as its client keeps track of them."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from .._shared import protocol
from .._shared.errors import CapacityError, UsageError
from .._shared.players import FUNCTION, builtin_number
from . import decks as deck_lists
from . import networks
from .functions import Function, name_of
from .mix import Mix
from .networks import WorkerPolicy
from .ring import Ring

#: With None, the caller plays seat 1 too.
OneOpponent: TypeAlias = WorkerPolicy | Function | None
Opponent: TypeAlias = OneOpponent | Mix[OneOpponent]
#: Puts a request to the daemon, once the pool's steps are done.
Ask: TypeAlias = Callable[[protocol.Request], Any]

#: The daemon holds each network that has acted for a pool's caller, until there are so many.
_MAX_POLICIES = 32


class Tally(NamedTuple):
    """How seat 0's games against one opponent have ended."""

    wins: int = 0
    losses: int = 0
    draws: int = 0
    truncated: int = 0

    @property
    def games(self) -> int:
        return sum(self)

    @property
    def score(self) -> float:
        """The share of wins, with half for a game that neither seat won. It is 0.5 before any game."""
        return 0.5 + (self.wins - self.losses) / (2 * self.games or 1)


def _stamped(policy: object) -> object:
    """A key that changes when a file does."""
    if networks.is_file(policy):
        with contextlib.suppress(OSError):
            status = networks.split_file(policy)[1].stat()
            return (
                networks.split_file(policy)[0],
                status.st_dev,
                status.st_ino,
                status.st_size,
                status.st_mtime_ns,
                status.st_ctime_ns,
            )
    return policy


class Lineup:
    """Rows name an opponent or a deck by its place in a list that only grows."""

    def __init__(self, pool_decks: deck_lists.Packed) -> None:
        self.opponents: list[OneOpponent] = []
        self.decks = list(pool_decks.given)
        #: The options that `set_opponent` and `set_decks` have replaced.
        self.changes: dict[str, object] = {}
        #: Whether any published name has been used, and the ring's count of publications as last heeded.
        self.follows, self._publications = False, 0
        self._labels: dict[object, int] = {}
        self._names: list[str | None] = []
        self._deck_labels = {key: label for label, key in enumerate(pool_decks.keys)}
        #: The numbers of the caller's networks, and of the opponents that are files.
        self._policies: dict[object, int] = {}
        self._files: dict[object, int] = {}
        self._results_before: dict[int, list[int]] = {}

    @property
    def functions(self) -> dict[int, Function]:
        return {label: opponent for label, opponent in enumerate(self.opponents) if callable(opponent)}

    def describe(self, opponent: Opponent) -> list[protocol.Opponent]:
        """Lists any that is new."""
        members = (
            opponent.items() if isinstance(opponent, Mix) else [] if opponent is None else [(opponent, 1)]
        )
        return [self._describe(member, weight) for member, weight in members]

    def _describe(self, member: OneOpponent, weight: float) -> protocol.Opponent:
        if member is None or callable(member):
            policy = protocol.Policy(member and f"{name_of(member)}()", player=FUNCTION * callable(member))
        elif networks.is_file(member) and (player := self._files.get(_stamped(member))):
            policy = protocol.Policy(self._names[self._labels[member]], player=player)
        else:
            policy = networks.reference(member, "opponent")
            self.follows |= isinstance(member, str) and not builtin_number(member) and not policy.file
        try:
            label = self._labels.setdefault(member, len(self.opponents))
        except TypeError:
            raise UsageError(f"an opponent must be hashable, and a {type(member).__name__} is not") from None
        if label == len(self.opponents):
            is_taken = callable(member) and policy.name in self._names
            self._names.append(f"{policy.name} #{label}" if is_taken else policy.name)
            self.opponents.append(member)
        policy.name = self._names[label]
        return protocol.Opponent(policy, label, weight)

    def set_opponent(self, opponent: Opponent, pool: int, ring: Ring, ask: Ask) -> None:
        members = [member for member, _ in opponent.items()] if isinstance(opponent, Mix) else [opponent]
        stamps, files = [_stamped(member) for member in members], self._files
        with self._undone_if_refused():
            described = self.describe(opponent)
            ring.settle()
            ring.expect_questions(self.functions)
            self._files = {}
            try:
                players: list[int] = ask(protocol.SetOpponents(pool, described))
            except UsageError:
                self._files = files
                raise
        pairs = zip(stamps, players, strict=False)
        self._files = {stamp: player for stamp, player in pairs if isinstance(stamp, tuple)}
        self.changes["opponent"] = anchored(opponent)

    @contextlib.contextmanager
    def _undone_if_refused(self) -> Iterator[None]:
        """After any other error the daemon may have the new labels, so they stay."""
        opponents, decks = len(self.opponents), len(self.decks)
        try:
            yield
        except (UsageError, CapacityError):
            del self.opponents[opponents:], self._names[opponents:], self.decks[decks:]
            self._labels = {key: label for key, label in self._labels.items() if label < opponents}
            self._deck_labels = {key: label for key, label in self._deck_labels.items() if label < decks}
            raise

    def set_decks(self, packed: deck_lists.Packed, pool: int, ask: Ask) -> list[str]:
        """Returns the abilities that have been blanked."""
        with self._undone_if_refused():
            labels = []
            for key, deck in zip(packed.keys, packed.given, strict=True):
                labels.append(self._deck_labels.setdefault(key, len(self.decks)))
                self.decks += [deck] * (labels[-1] == len(self.decks))
            blanked: list[str] = ask(protocol.SetDecks(pool, packed.decks, labels))
        self.changes["decks"] = deck_lists.as_read(packed.decks)
        return blanked

    def follow(self, pool: int, ring: Ring, ask: Ask) -> None:
        """Has the workers take up what has been published since the last call."""
        if (publications := ring.publications()) != self._publications:
            self._renew(pool, ask)
            self._publications = publications

    def _renew(self, pool: int, ask: Ask) -> None:
        self._policies = {}
        ask(protocol.Renew(pool))

    def player(self, policy: WorkerPolicy, pool: int, ask: Ask) -> int:
        """The number of a policy that is to act for the caller. It holds until the next `follow`."""
        if number := builtin_number(policy):
            return number
        key = _stamped(policy)
        if not (isinstance(policy, str | os.PathLike | networks.Fixed) and key in self._policies):
            reference = networks.reference(policy, "policy")
            if len(self._policies) >= _MAX_POLICIES:
                self._renew(pool, ask)
            self.follows = True
            self._policies[key] = ask(protocol.FindPolicy(pool, reference))
        return self._policies[key]

    def results(self, ring: Ring, clear: bool) -> dict[OneOpponent, Tally]:
        counts, before, none = ring.results(), self._results_before, Tally()
        if clear:
            self._results_before = counts
        return {
            opponent: Tally(*map(int.__sub__, counts.get(label, none), before.get(label, none)))
            for label, opponent in enumerate(self.opponents)
        }


def anchored(opponent: Any) -> Any:
    """The option `opponent`, with files named so that they are found from any working directory."""
    if isinstance(opponent, Mix):
        return Mix([(anchored(member), weight) for member, weight in opponent.items()])
    if not networks.is_file(opponent):
        return opponent
    prefix, file = networks.split_file(opponent)
    return f"{prefix}{file.absolute()}" if prefix else file.absolute()
