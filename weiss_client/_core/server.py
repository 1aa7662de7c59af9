"""A trainer's handle on a daemon."""

import contextlib
import os
import secrets
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import DTypeLike

from .._shared import native, protocol
from .._shared.address import Address
from .._shared.errors import CapacityError, ReplaysLost
from .._shared.inputs import MAX_LIBRARY_BYTES, convert, integer, read_limited, user_path
from .._shared.options import (
    MAX_WORKERS,
    Autoreset,
    Legal,
    OnIllegal,
    PoolOptions,
    Reward,
    Rules,
    Visibility,
)
from .._shared.players import check_name
from .._shared.spec import spec
from . import decks as deck_lists
from . import internals, networks, resources
from .card_table import card_table
from .connection import STATUS_PATIENCE, Connection
from .lineup import Lineup, Opponent
from .pool import Pool
from .private_daemon import PrivateDaemon
from .recording import Recorder, Recording

PathLike = str | os.PathLike[str]
#: The ring's file, and the copy of it that views keep.
_POOL_DESCRIPTORS = 2


@dataclass(frozen=True)
class CardsOf:
    """As `cards`, the library that an open pool of the same server has, whatever has become of its file.

    The abilities that it blanks stay blank, so the new pool must have `allow_unsupported` if that one has.
    """

    pool: Pool


def connect(address: PathLike | None = None) -> "Server":
    """Attaches to a running daemon.

    The address is a directory: by default WEISS_ADDRESS, or else a runtime directory of this user's.
    """
    return Server(Connection(Address(address)))


def launch(
    workers: int | None = None, cards: PathLike | None = None, *, pin_from: int | None = None
) -> "Server":
    """Starts a private daemon, which ends with the returned server or with this process.

    `cards` is a library file, and `pin_from` pins worker i to core `pin_from + i`.

    The arguments are as the flags of `weiss-server serve`: what they leave open
    comes from WEISS_WORKERS, WEISS_CARDS and WEISS_CONFIG, or else is one worker a core and the built-in set.
    """
    flags = {
        "workers": None if workers is None else integer(workers, "workers", 1, MAX_WORKERS),
        "cards": None if cards is None else user_path(cards, "cards"),
        "pin-from": None if pin_from is None else integer(pin_from, "pin_from", 0, 2**16),
    }
    daemon = PrivateDaemon(flags)
    try:
        connection = Connection(daemon.address)
    except BaseException:
        daemon.stop()
        raise
    assert daemon.process.stdin
    connection.lifelines.append(daemon.process.stdin)
    return Server(connection, daemon)


def _shut(connection: Connection, daemon: PrivateDaemon | None) -> None:
    try:
        connection.close()
    finally:
        if daemon:
            daemon.stop()


class Server:
    """Made by `connect` or `launch`. It pickles as its address, and a copy of it is itself."""

    def __init__(self, connection: Connection, daemon: PrivateDaemon | None = None) -> None:
        #: The directory to pass to `connect`.
        self.address = str(connection.address.directory)
        self._connection = connection
        self._process = os.getpid()
        self._pools: weakref.WeakSet[Pool] = weakref.WeakSet()
        self._shut = weakref.finalize(self, _shut, connection, daemon)

    def pool(
        self,
        num_envs: int,
        *,
        decks: deck_lists.DeckPair | Sequence[deck_lists.DeckPair] | None = None,
        cards: PathLike | CardsOf | None = None,
        allow_unsupported: bool = False,
        seed: int | None = None,
        spec_version: int = 1,
        obs_dtype: DTypeLike = "int16",
        legal: Legal = "mask",
        autoreset: Autoreset = "same_step",
        batch_size: int | None = None,
        opponent: Opponent = None,
        first_player: Literal["random", 0, 1] = "random",
        copy: bool = True,
        skip_forced: bool = True,
        on_illegal: OnIllegal = "raise",
        visibility: Visibility = "public",
        max_decisions: int = 2000,
        rules: Rules | Mapping[str, Any] | None = None,
        reward: Reward | Mapping[str, float] | None = None,
        record: Recording | None = None,
    ) -> Pool:
        """Opens a pool of games. Call its `reset` to deal them.

        Args:
            decks: A pair, or a list of pairs, of which env i gets pair i modulo its length. A deck is a
                built-in name, a file's path, a list of card numbers, or a dict of number to count, or a
                `Mix` of those. The default is ("aggro", "control").
            cards: A library file to use in place of the daemon's.
            allow_unsupported: Whether to blank the abilities that cannot be played exactly, with a warning,
                and not refuse their cards.
            seed: With the env id and the episode's number, it fixes every game. None draws one.
            spec_version: Selects the observation and action layouts.
            obs_dtype: "int16", in which values saturate, or "int32".
            legal: Whether batches have `masks`, `legal_ids` and `legal_offsets`, both or neither.
            autoreset: When a finished game restarts: in the step that ends it, at its next step, or never.
            batch_size: How many rows `recv` returns. The default is `num_envs`.
            opponent: Who plays seat 1: a built-in policy, a published name, a network's file, a function from
                a `Batch` to an action a row, or a `Mix` of those. With None the caller plays both seats.
            copy: With False, arrays are read-only views, valid until the second later call that
                returns rows.
            skip_forced: Whether the engine takes a decision that has one legal action.
            on_illegal: An illegal action raises and no env advances, or it loses the game, or it is ignored.
            visibility: "full" puts hidden cards in observations and views.
            max_decisions: Unforced decisions of both seats, after which a game is truncated.
            record: A directory for the replays of finished episodes, or a `Record` or a dict of its fields.
        """
        if not isinstance(obs_dtype, str | None):
            with contextlib.suppress(TypeError, ValueError):
                obs_dtype = np.dtype(obs_dtype).name
        given = {
            "num_envs": num_envs,
            "batch_size": num_envs if batch_size is None else batch_size,
            "allow_unsupported": allow_unsupported,
            "seed": secrets.randbits(63) if seed is None else seed,
            "spec_version": spec_version,
            "obs_dtype": obs_dtype,
            "legal": legal,
            "autoreset": autoreset,
            "first_player": first_player,
            "copy": copy,
            "skip_forced": skip_forced,
            "on_illegal": on_illegal,
            "visibility": visibility,
            "max_decisions": max_decisions,
            "rules": {} if rules is None else rules,
            "reward": {} if reward is None else reward,
            "records": record is not None,
        }
        options = convert(given, PoolOptions, "pool")
        resources.check_descriptors(_POOL_DESCRIPTORS, "open a pool")
        recorder = None if record is None else Recorder(record)
        library: bytes | int | None = None
        if isinstance(cards, CardsOf):
            library = cards.pool._id
        elif cards is not None:
            library = read_limited(user_path(cards, "cards"), MAX_LIBRARY_BYTES)
        builtin = builtin_decks(self)
        pairs = deck_lists.for_pool(("aggro", "control") if decks is None else decks, builtin)
        lineup = Lineup(pairs)
        reply = self._connection.request(
            protocol.Open(options, pairs.decks, library, lineup.describe(opponent))
        )
        opened = msgspec.convert(reply, protocol.Opened)
        # The ring is mapped, and once more for views. The library's own buffers are smaller than it.
        size = native.ring_layout(opened.shape).size * (2 if options.copy else 3) + (1 << 20)
        try:
            resources.check_address_space(size, f"open a pool of {options.num_envs:,} envs")
        except CapacityError:
            self._connection.request(protocol.Close(opened.pool))
            raise
        pool = Pool(self, self._connection, opened, options, lineup, seed_is_drawn=seed is None)
        self._pools.add(pool)
        if recorder:
            internals.record_with(pool, recorder)
        deck_lists.warn_of(opened.blanked)
        return pool

    def publish(
        self, name: str, net: networks.Publishable | PathLike | bytes, *, greedy: bool = False
    ) -> None:
        """Gives the workers a network as it is now, under a name that any tenant can use as a policy.

        `net` is a `weiss_client.torch.PolicyNet`, or the path or bytes of its file. With `greedy` it takes
        its best action, and otherwise it draws one. Publishing a name again replaces it from each pool's next
        call on, but an opponent plays out its episode. The name lasts until it is withdrawn or the daemon
        stops, and no other client can change it while this one is attached.
        """
        self._connection.request(protocol.Publish(check_name(name), networks.content_of(net), bool(greedy)))

    def unpublish(self, name: str) -> None:
        """Withdraws a name. A pool that has it among its opponents keeps the version that it has."""
        self._connection.request(protocol.Unpublish(check_name(name)))

    def status(self) -> dict[str, Any]:
        """The daemon's `workers`, `tenants`, `pools` and `published`, as lists of dicts, and a few facts."""
        return dict(self._connection.request(protocol.Status(), STATUS_PATIENCE))

    def spec(self) -> dict[str, Any]:
        """The observation's fields, what each action id means, and the names of coded values."""
        return spec()

    def card_table(self, *, abilities: bool = True) -> dict[str, Any]:
        """Every card's printed facts and text, as arrays indexed by card id, and a `digest` of the id map.

        `abilities` adds the features of that name, and `ability_names`. The first time that those of a large
        library are asked for, the daemon compiles every card, which can take a minute.
        """
        return card_table(self._connection.request(protocol.CardTable(None, bool(abilities))))

    def close(self) -> None:
        """Closes this server's pools and detaches. A daemon from `launch` stops.

        If any pool has lost replays, it raises `ReplaysLost` once everything is closed.
        """
        losses = []
        for pool in list(self._pools):
            try:
                pool.close()
            except ReplaysLost as error:
                losses.append(str(error))
        self._shut()
        if losses:
            raise ReplaysLost("\n".join(losses))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[str], "Server"], tuple[str]]:
        return connect, (self.address,)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Server at {self.address}>"


def is_inherited(server: Server) -> bool:
    """Whether this process is a forked child of the one that can use it."""
    return server._process != os.getpid()


def builtin_decks(server: Server) -> list[str]:
    """The names of the decks that its daemon has built in."""
    return server._connection.welcome.builtin_decks
