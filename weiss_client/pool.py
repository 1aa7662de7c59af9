"""A set of games that one trainer steps together."""

import contextlib
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import decks as deck_lists
from . import protocol
from .batch import Batch
from .card_table import card_table
from .errors import CapacityError, DeckError, ServerLost, UsageError
from .inputs import check_sendable, integer, plain, printable
from .native import lib
from .options import Policy, PoolOptions
from .render import render
from .ring import Array, Ring
from .spec import SPEC, spec

if TYPE_CHECKING:
    from .server import Server

_POLICIES: list[str] = SPEC["enums"]["policy"]
_NUM_ACTIONS: int = SPEC["num_actions"]


def _array(values: ArrayLike, name: str) -> Array:
    try:
        return np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"{name} cannot be read as an array: {error}") from None


def _packed(array: Array, dtype: type) -> Array:
    """The array as the library reads it: contiguous, aligned, and in this machine's byte order."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def _integers(values: ArrayLike, name: str, length: int | None = None) -> Array:
    array = _array(values, name)
    if array.dtype.kind not in "iu" and array.size:
        raise UsageError(f"{name} must have an integer dtype, not {array.dtype}")
    if array.ndim != 1 or length not in (None, len(array)):
        expected = "one dimension" if length is None else f"shape ({length},), one for each env"
        raise UsageError(f"{name} must have {expected}, not shape {array.shape}")
    if array.dtype.kind == "u" and array.itemsize == 8 and array.max(initial=0) >= 2**63:
        raise UsageError(f"{name} holds {array.max()}, which is out of range")
    return _packed(array, np.int64)


def _entries(values: object, name: str, rows: int, kind: type[UsageError] = UsageError) -> list[Any]:
    entries = [None] * rows if values is None else plain(values, name, kind)
    if not isinstance(entries, list) or len(entries) != rows:
        found = f"of length {len(entries)}" if isinstance(entries, list) else type(values).__name__
        raise kind(f"{name} must be a list with one entry for each of the {rows} envs named, not {found}")
    return entries


def _policy_index(policy: str) -> int:
    if not isinstance(policy, str) or policy not in _POLICIES:
        raise UsageError(f"policy must be one of {', '.join(_POLICIES)}, not {printable(repr(policy), 100)}")
    return _POLICIES.index(policy)


class Pool:
    """Made by `Server.pool`. A call that raises a `UsageError` changes no game.

    Every call returns the envs named in `env_ids`, in that order, or all of them.
    """

    def __init__(self, server: "Server", opened: protocol.Opened, options: PoolOptions) -> None:
        self.num_envs = options.num_envs
        #: The seed given, or the one drawn.
        self.seed = options.seed
        # A server that is collected closes its pools, so a pool keeps its server.
        self._server = server
        self._connection = connection = server._connection
        self._id = opened.pool
        self._turn = threading.RLock()
        self._abandon = weakref.finalize(self, connection.abandon, opened.pool)
        self._ring: Ring | None = Ring(opened, connection.welcome.bells, options, connection.check_alive)

    def reset(
        self,
        env_ids: ArrayLike | None = None,
        *,
        episode_seeds: Sequence[int | None] | Array | None = None,
        decks: Sequence[deck_lists.DeckPair | None] | None = None,
        positions: Sequence[Mapping[str, Any] | None] | None = None,
    ) -> Batch:
        """Starts new games. Each list has one entry for each env named, which may be None.

        Decks last through autoresets. A seed or a position serves one episode.
        """
        ids, rows = self._select(env_ids)
        seeds = None
        if episode_seeds is not None:
            given = _entries(episode_seeds, "episode_seeds", rows)
            pairs = [
                (0, 0) if seed is None else (integer(seed, "an episode seed", 0, 2**64 - 1), 1)
                for seed in given
            ]
            seeds = np.array(pairs, np.uint64)
        staged = decks is not None or positions is not None
        with self._turn:
            if staged:
                envs = list(range(rows)) if ids is None else ids.tolist()
                packed = deck_lists.pack(
                    _entries(decks, "decks", rows, DeckError), self._connection.welcome.builtin_decks
                )
                starts = _entries(positions, "positions", rows)
                for number, position in enumerate(starts):
                    check_sendable(position, f"positions[{number}]")
                self._request(protocol.Stage(self._id, envs, packed, starts))
            return self._run(lib.Reset, staged, rows, ids, seeds)

    def step(self, actions: ArrayLike, env_ids: ArrayLike | None = None) -> Batch:
        """Takes one action in each env named. A finished row's action is ignored."""
        ids, rows = self._select(env_ids)
        return self._run(lib.Step, 0, rows, ids, _integers(actions, "actions", rows))

    def step_with(self, policy: Policy, env_ids: ArrayLike | None = None) -> Batch:
        """Has a built-in policy pick the actions, inside the workers."""
        ids, rows = self._select(env_ids)
        return self._run(lib.StepWith, _policy_index(policy), rows, ids, None)

    def step_logits(
        self, logits: ArrayLike, env_ids: ArrayLike | None = None, *, greedy: bool = False
    ) -> Batch:
        """Samples each action from the softmax of its legal logits. The other entries are never read."""
        ids, rows = self._select(env_ids)
        array = _array(logits, "logits")
        if array.dtype.kind != "f":
            raise UsageError(f"logits must have a floating-point dtype, not {array.dtype}")
        if array.shape != (rows, _NUM_ACTIONS):
            raise UsageError(f"logits must have shape {(rows, _NUM_ACTIONS)}, not {array.shape}")
        order, dtype = (lib.Logits64, np.float64) if array.itemsize > 4 else (lib.Logits32, np.float32)
        return self._run(order, bool(greedy), rows, ids, _packed(array, dtype))

    def rollout(self, steps: int, policy: Policy, env_ids: ArrayLike | None = None) -> Batch:
        """As `steps` calls of `step_with`, stacked along a leading axis. The caller owns the arrays."""
        ids, rows = self._select(env_ids)
        steps = integer(steps, "steps", 1, 2**31 - 1)
        try:
            return self._run(lib.StepWith, _policy_index(policy), rows, ids, None, steps)
        except MemoryError:
            raise CapacityError(
                f"a rollout of {steps:,} steps and {rows:,} envs does not fit in memory"
            ) from None

    def view(self, env_id: int, seat: int | None = None) -> dict[str, Any]:
        """The game as `seat` sees it, by default the seat of the env's latest row.

        It is a position with None for each hidden card, with card names and labelled legal actions.
        """
        seat = None if seat is None else integer(seat, "seat", 0, 1)
        return dict(self._request(protocol.View(self._id, self._env(env_id), seat)))

    def render(self, env_id: int, seat: int | None = None) -> str:
        """`view` as a board for a terminal, in colour unless NO_COLOR is set."""
        return render(self.view(env_id, seat))

    def spec(self) -> dict[str, Any]:
        """As `Server.spec`, for this pool's `spec_version`."""
        return spec()

    def card_table(self) -> dict[str, Any]:
        """As `Server.card_table`, for this pool's library."""
        return card_table(self._request(protocol.CardTable(self._id)))

    def close(self) -> None:
        """Frees the games. Arrays already returned stay readable."""
        with self._turn:
            self._ring = None
        if self._abandon.detach() and not self._connection.unusable:
            with contextlib.suppress(ServerLost):
                self._connection.request(protocol.Close(self._id))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Pool of {self.num_envs} envs, seed {self.seed}{'' if self._ring else ', closed'}>"

    def _history(self, env_id: int) -> dict[str, Any]:
        """For debugging: all of the episode's events, replayed from its record, and fingerprints."""
        return dict(self._request(protocol.History(self._id, self._env(env_id))))

    def _env(self, env_id: int) -> int:
        return integer(env_id, "env_id", 0, self.num_envs - 1)

    def _select(self, env_ids: ArrayLike | None) -> tuple[Array | None, int]:
        if env_ids is None:
            return None, self.num_envs
        ids = _integers(env_ids, "env_ids")
        return ids, len(ids)

    def _open_ring(self) -> Ring:
        if self._ring is None:
            raise UsageError("the pool has been closed")
        self._connection.check_usable()
        return self._ring

    def _request(self, message: protocol.Request) -> Any:
        self._open_ring()
        return self._connection.request(message)

    def _run(
        self,
        order: int,
        option: int,
        rows: int,
        ids: Array | None,
        data: Array | None,
        steps: int | None = None,
    ) -> Batch:
        ring = self._open_ring()
        with self._turn:
            return ring.run(order, option, rows, ids, data, steps)
