"""A set of games that one trainer steps together."""

import contextlib
import math
import numbers
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Literal, Self, overload

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from .._shared import protocol
from .._shared.errors import CapacityError, ChangedGameWarning, DeckError, ReplaysLost, ServerLost, UsageError
from .._shared.inputs import check_sendable, integer, printable
from .._shared.native import lib
from .._shared.options import PoolOptions, Visibility
from .._shared.players import is_search, network_in
from .._shared.spec import spec
from . import arguments
from . import decks as deck_lists
from .arguments import Array, entries, integers
from .backlog import Backlog
from .batch import Batch
from .card_table import card_table
from .connection import Connection
from .findings import Findings
from .interrupted import envs_of
from .lineup import Lineup, OneOpponent, Opponent, Tally
from .networks import WorkerPolicy
from .ring import Ring
from .trajectory import AHEAD, Trajectory, aligned, rows_to_fill

Seeds = Sequence[int | None] | Array | None
_VISIBILITIES = (None, "public", "full")
#: The orders whose option is a policy.
_PLAYED = (lib.StepWith, lib.Rollout, lib.Playout)


def _too_large(steps: int, envs: int) -> CapacityError:
    return CapacityError(f"a rollout of {steps:,} steps and {envs:,} envs does not fit in memory")


class Pool:
    """Made by `Server.pool`. A call that raises a `UsageError` changes no game.

    Every call but `recv` returns the envs named in `env_ids`, in that order, or all of them. If Ctrl-C
    interrupts a call that has moved its games, `recv` returns its rows.
    """

    def __init__(
        self,
        server: object,
        connection: Connection,
        opened: protocol.Opened,
        options: PoolOptions,
        lineup: Lineup,
        seed_is_drawn: bool,
    ) -> None:
        self.num_envs = options.num_envs
        #: How many rows `recv` returns.
        self.batch_size = options.batch_size
        #: The seed given, or the one drawn, or that of the snapshot that a pool with none given has restored.
        self.seed = options.seed
        self._seed_is_drawn = seed_is_drawn
        self._options, self._lineup = options, lineup
        # A server that is collected closes its pools, so a pool keeps its server.
        self._server = server
        self._connection = connection
        self._id = opened.pool
        self._last_card_id = opened.last_card_id
        self._lock = threading.RLock()
        #: The envs that `send` means by default, or None for all, and whether they came from `recv`.
        self._last_ids: Array | None = None
        self._awaits_send = False
        self._backlog: Backlog | None = None
        self._abandon = weakref.finalize(self, connection.abandon, opened.pool)
        self._ring: Ring | None = Ring(opened, connection.lease.bells, options, connection.check_alive)
        self._ring.expect_questions(lineup.functions)

    @property
    def opponents(self) -> list[OneOpponent]:
        """Every opponent that the pool has had. A row's `opponent` is an index into it."""
        return list(self._lineup.opponents)

    @property
    def decks(self) -> list[deck_lists.Deck]:
        """Every deck that the option `decks` or `set_decks` has named. A row's `decks` index it."""
        return list(self._lineup.decks)

    def set_opponent(self, opponent: Opponent) -> None:
        """Replaces the option `opponent`, for the episodes that begin from now on."""
        with self._turn():
            self._lineup.set_opponent(opponent, self._id, self._open_ring(), self._ask)

    def set_decks(self, decks: deck_lists.DeckPair | Sequence[deck_lists.DeckPair]) -> None:
        """Replaces the option `decks`, and any that a reset gave, for the episodes that begin from now."""
        packed = deck_lists.for_pool(decks, self._connection.welcome.builtin_decks)
        with self._turn():
            deck_lists.warn_of(self._lineup.set_decks(packed, self._id, self._ask))

    def results(self, *, clear: bool = False) -> dict[OneOpponent, Tally]:
        """For each of `opponents`, how seat 0's games against it have ended. `clear` counts anew."""
        with self._turn():
            return self._lineup.results(self._open_ring(), clear)

    def reset(
        self,
        env_ids: ArrayLike | None = None,
        *,
        episode_seeds: Seeds = None,
        decks: Sequence[deck_lists.DeckPair | None] | None = None,
        positions: Sequence[Mapping[str, Any] | None] | None = None,
    ) -> Batch:
        """Starts new games. Each list has one entry for each env named, which may be None.

        Decks last through autoresets. A seed or a position serves one episode. A step in flight is discarded.
        """
        ids, rows = self._select(env_ids)
        seeds = None if episode_seeds is None else arguments.seeds(episode_seeds, "episode_seeds", rows)
        staged = decks is not None or positions is not None

        def stage() -> None:
            builtin = self._connection.welcome.builtin_decks
            packed = deck_lists.pack(entries(decks, "decks", rows, DeckError), builtin).decks
            if packed.mixes:
                raise DeckError("reset takes fixed decks; give a Mix to set_decks, or as the pool's `decks`")
            starts = entries(positions, "positions", rows)
            for number, position in enumerate(starts):
                check_sendable(position, f"positions[{number}]")
            envs, given = self._listed(ids), arguments.seeds(episode_seeds, "episode_seeds", rows).tolist()
            deals = [
                seed if has_seed else (self.seed + env) % 2**64
                for env, (seed, has_seed) in zip(envs, given, strict=True)
            ]
            deck_lists.warn_of(self._ask(protocol.Stage(self._id, envs, packed, starts, deals)), 3)

        return self._run(lib.Reset, staged, rows, ids, seeds, stage=stage if staged else None)

    def step(self, actions: ArrayLike, env_ids: ArrayLike | None = None) -> Batch:
        """Takes one action in each env named. A finished row's action is ignored."""
        ids, rows = self._select(env_ids)
        return self._run(lib.Step, 0, rows, ids, integers(actions, "actions", rows))

    def send(self, actions: ArrayLike, env_ids: ArrayLike | None = None) -> None:
        """Starts a step and returns at once. `env_ids` defaults to the last batch's.

        Between `recv` and `send`, a call that names its envs, such as a partial reset, does not count.
        """
        with self._turn():
            ring = self._open_ring()
            ids, rows = self._select(self._last_ids if env_ids is None else env_ids)
            if self._backlog:
                self._backlog.make_room()
            if self._lineup.follows:
                self._lineup.follow(self._id, ring, self._ask)
            ring.send(rows, ids, integers(actions, "actions", rows))
            self._awaits_send = False

    def recv(self, timeout: float | None = None) -> Batch:
        """The first `batch_size` rows that are ready, or all that are in flight if those are fewer.

        Rows that are ready come in the order sent. A `TimeoutError`, after `timeout` seconds, loses nothing.
        The batch of a call that was interrupted comes first, and whole. A rollout's has the steps it took.
        """
        if not (timeout is None or (isinstance(timeout, numbers.Real) and timeout >= 0)):
            raise UsageError(
                f"timeout must be None or a number of seconds, not {printable(repr(timeout), 100)}"
            )
        seconds = math.inf if timeout is None or timeout > sys.float_info.max else float(timeout)
        return self._run(lib.Receive, 0, self.batch_size, None, None, timeout=seconds)

    def step_with(self, policy: WorkerPolicy, env_ids: ArrayLike | None = None) -> Batch:
        """Has the workers pick the actions, by a built-in policy, a published name or a network's file."""
        ids, rows = self._select(env_ids)
        return self._run(lib.StepWith, policy, rows, ids, None)

    def step_logits(
        self, logits: ArrayLike, env_ids: ArrayLike | None = None, *, greedy: bool = False
    ) -> Batch:
        """Samples each action from the softmax of its legal logits. The other entries are never read."""
        ids, rows = self._select(env_ids)
        array = arguments.logits(logits, rows)
        return self._run(lib.Logits64 if array.itemsize > 4 else lib.Logits32, bool(greedy), rows, ids, array)

    def rollout(
        self, steps: int, policy: WorkerPolicy, env_ids: ArrayLike | None = None, *, out: Batch | None = None
    ) -> Batch:
        """As `steps` calls of `step_with`, stacked along a leading axis. The caller owns the arrays.

        `out` is the batch of an earlier rollout of as many steps and envs. It is filled again and returned.
        """
        ids, rows = self._select(env_ids)
        steps = self._steps(steps)
        try:
            return self._run(lib.Rollout, policy, rows, ids, None, steps, out=out)
        except MemoryError:
            raise _too_large(steps, rows) from None

    def collect(self, steps: int, policy: WorkerPolicy, *, out: Trajectory | None = None) -> Trajectory:
        """Has the policy take `steps` decisions in every env, and returns them aligned for learning.

        It plays every seat that the caller would, and goes on from wherever the games stand. `out` is an
        earlier trajectory of as many steps, which is filled again and returned.
        """
        with self._turn():
            return self._collection(steps, policy, out)()

    def collect_async(
        self, steps: int, policy: WorkerPolicy, *, out: Trajectory | None = None
    ) -> Future[Trajectory]:
        """Starts `collect` in a thread, with the networks as they are published now, and returns at once.

        The pool's other calls wait until it is done. Publishing does not.
        """
        future, begun = Future[Trajectory](), Future[None]()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                with self._turn():
                    ring, collect = self._open_ring(), self._collection(steps, policy, out)
                    begun.set_result(None)
                    try:
                        ring.set_background(True)
                        trajectory = collect()
                    finally:
                        ring.set_background(False)
                future.set_result(trajectory)
            except BaseException as error:
                (future if begun.done() else begun).set_exception(error)

        threading.Thread(target=run, name="collect", daemon=True).start()
        begun.result()
        return future

    def _collection(
        self, steps: int, policy: WorkerPolicy, out: Trajectory | None
    ) -> Callable[[], Trajectory]:
        """Checks the call and fixes its networks. What it returns plays, if called in the same turn."""
        steps, envs, ring = self._steps(steps), self.num_envs, self._open_ring()
        if self._options.autoreset != "same_step":
            raise UsageError("collect needs a pool with autoreset='same_step'")
        filled, player = rows_to_fill(out, steps, envs), self._player(policy)
        if network_in(player) == player and self._options.visibility != "public":
            raise UsageError("a network sees public rows, so collect needs a pool with visibility='public'")
        self._settle(envs)

        def collect() -> Trajectory:
            try:
                rows = self._run(lib.Collect, player, envs, None, None, steps + 1, out=filled)
            except MemoryError:
                raise _too_large(steps, envs) from None
            seats = range(1 + (rows.actor == 1).any())
            return aligned(
                rows, [ring.peek(lib.LookAhead, player, envs, None, [seat], AHEAD) for seat in seats], out
            )

        return collect

    def _steps(self, steps: int) -> int:
        steps = integer(steps, "steps", 1, 2**31 - 1)
        if steps > (limit := self._connection.welcome.rollout_steps):
            raise CapacityError(f"steps is {steps:,}, and the daemon's limits.rollout_steps is {limit:,}")
        return steps

    def playout(self, policy: WorkerPolicy, env_ids: ArrayLike | None = None) -> Batch:
        """As calls of `step_with` until each env's row is a finished one, which is the only row returned.

        Its rewards are those of all the steps together.
        """
        ids, rows = self._select(env_ids)
        return self._run(lib.Playout, policy, rows, ids, None)

    def suggest(self, policy: WorkerPolicy, env_ids: ArrayLike | None = None) -> Array:
        """The action that `step_with` would take in each env, or -1 if its game is over. No game moves."""
        ids, rows = self._select(env_ids)
        with self._turn():
            return self._open_ring().peek(lib.Suggest, self._player(policy), rows, ids, [], ["actions"])[
                "actions"
            ]

    def search(self, policy: WorkerPolicy = "search", env_ids: ArrayLike | None = None) -> Findings:
        """As `suggest` for a search, with the visits and the value of every legal action."""
        ids, rows = self._select(env_ids)
        with self._turn():
            ring, player = self._open_ring(), self._player(policy)
            if not is_search(player):
                raise UsageError("policy must be search, search:SIMULATIONS or search:SIMULATIONS:NETWORK")
            actions = ring.peek(lib.Search, player, rows, ids, [], ["actions"])["actions"]
            return Findings.of(actions, ring.findings())

    @overload
    def observe(
        self,
        env_ids: ArrayLike | None = None,
        *,
        seat: int | None = None,
        visibility: Visibility | None = None,
        more_effects: Literal[False] = False,
    ) -> Array: ...

    @overload
    def observe(
        self,
        env_ids: ArrayLike | None = None,
        *,
        seat: int | None = None,
        visibility: Visibility | None = None,
        more_effects: Literal[True],
    ) -> tuple[Array, Array]: ...

    def observe(
        self,
        env_ids: ArrayLike | None = None,
        *,
        seat: int | None = None,
        visibility: Visibility | None = None,
        more_effects: bool = False,
    ) -> Array | tuple[Array, Array]:
        """Each env's observation now, in a new array. No game moves.

        By default it is that of the seat of the env's latest row, with the pool's `visibility`. In layout 2,
        `more_effects` returns the effects that the rows have no room for too, as a `Batch` has them.
        """
        ids, rows = self._select(env_ids)
        if more_effects and self._options.spec_version != 2:
            raise UsageError("more_effects needs spec_version=2")
        viewer = -1 if seat is None else integer(seat, "seat", 0, 1)
        if not isinstance(visibility, str | None) or visibility not in _VISIBILITIES:
            raise UsageError(f'visibility must be "public" or "full", not {printable(repr(visibility), 100)}')
        with self._turn():
            found = self._open_ring().peek(
                lib.Observe, 0, rows, ids, [viewer, _VISIBILITIES.index(visibility)], ["obs"]
            )
        return (found["obs"], found["more_effects"]) if more_effects else found["obs"]

    def fork(
        self, src_ids: ArrayLike, dst_ids: ArrayLike, *, redeal: bool = False, seeds: Seeds = None
    ) -> Batch:
        """Makes each env of `dst_ids` a copy of the matching env of `src_ids`, and returns the copies' rows.

        `redeal` redraws all that the player to act cannot know, future shuffles included. A copy is a new
        episode of its env, whose seed, or the one in `seeds`, decides the redeal and what `step_with` and
        `step_logits` draw. All sources are read before any copy is written.
        """
        targets = integers(dst_ids, "dst_ids")
        sources = integers(src_ids, "src_ids", len(targets))
        rows = np.empty((len(targets), 3), np.uint64)
        rows[:, 0], rows[:, 1:] = sources, arguments.seeds(seeds, "seeds", len(targets))
        staged = self._overlap(sources, targets)

        def stage() -> None:
            distinct, picks = np.unique(sources, return_inverse=True)
            self._ask(protocol.Load(self._id, targets.tolist(), self.snapshot(distinct), picks.tolist()))

        option = bool(redeal) + 2 * staged
        return self._run(lib.Fork, option, len(targets), targets, rows, stage=stage if staged else None)

    def _overlap(self, sources: Array, targets: Array) -> bool:
        """Whether a copy would replace another copy's source. An id out of range is refused later."""
        replaced = np.zeros(self.num_envs, bool)
        replaced.put(targets, True, mode="clip")
        return bool((replaced.take(sources, mode="clip") & (sources != targets)).any())

    def snapshot(self, env_ids: ArrayLike | None = None) -> bytes:
        """The envs' games, hidden cards included, with all that it takes to go on exactly as they would."""
        ids, rows = self._select(env_ids)
        with self._turn():
            self._settle(rows, ids)
            return bytes(self._request(protocol.Save(self._id, self._listed(ids))))

    def restore(self, env_ids: ArrayLike | None, snapshot: bytes) -> Batch:
        """Puts a snapshot's games in these envs, in order. The pool must have its settings and card numbers.

        Each game goes on with the cards that it was played with, and later episodes use the pool's. Those are
        drawn from the snapshot's seed, unless the pool was given one. A `ChangedGameWarning` names any game
        that does not go on as it would have.
        """
        ids, rows = self._select(env_ids)
        if not isinstance(snapshot, bytes | bytearray | memoryview):
            raise UsageError(f"snapshot must be the bytes from Pool.snapshot, not {type(snapshot).__name__}")

        def stage() -> None:
            load = protocol.Load(self._id, self._listed(ids), bytes(snapshot), takes_seed=self._seed_is_drawn)
            loaded = msgspec.convert(self._ask(load), protocol.Loaded)
            if loaded.changed:
                warnings.warn(ChangedGameWarning("env", loaded.changed), stacklevel=4)
            if self._seed_is_drawn and rows == self.num_envs and loaded.seed is not None:
                self.seed = loaded.seed

        return self._run(lib.Restore, 0, rows, ids, None, stage=stage)

    def view(self, env_id: int, seat: int | None = None) -> dict[str, Any]:
        """The game as `seat` sees it, by default the seat of the env's latest row.

        It is a position with None for each hidden card, with card names and labelled legal actions.
        """
        seat = None if seat is None else integer(seat, "seat", 0, 1)
        return dict(self._ask(protocol.View(self._id, self._env(env_id), seat)))

    def render(self, env_id: int, seat: int | None = None) -> str:
        """`view` as a board for a terminal, in colour unless NO_COLOR is set."""
        from .._shared.render import render  # It takes long to import, and few trainers need it.

        return render(self.view(env_id, seat))

    def spec(self) -> dict[str, Any]:
        """As `Server.spec`, for this pool's `spec_version`."""
        return spec(self._options.spec_version)

    def card_table(self, *, abilities: bool = True) -> dict[str, Any]:
        """As `Server.card_table`, for this pool's library."""
        return card_table(self._request(protocol.CardTable(self._id, bool(abilities))))

    def close(self) -> None:
        """Writes the pending replays, and frees the games. Arrays already returned stay readable.

        If a replay cannot be written, it raises `ReplaysLost`, and the pool is closed all the same. If Ctrl-C
        interrupts the writing, the pool stays open.
        """
        loss = None
        with contextlib.nullcontext() if self._connection.unusable else self._lock:
            if self._backlog and not self._connection.unusable:
                try:
                    self._backlog.finish()
                except ReplaysLost as error:
                    loss = error
            self._connection.savers.pop(self._id, None)
            self._ring = self._backlog = None
        if self._abandon.alive and not self._connection.unusable:
            # The daemon refuses it if an interrupted call has already got through.
            with contextlib.suppress(ServerLost, UsageError):
                self._connection.request(protocol.Close(self._id))
        self._abandon.detach()
        if loss:
            raise loss

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Pool of {self.num_envs} envs, seed {self.seed}{'' if self._ring else ', closed'}>"

    def _listed(self, ids: Array | None) -> list[int]:
        return list(range(self.num_envs) if ids is None else ids.tolist())

    def _env(self, env_id: int) -> int:
        return integer(env_id, "env_id", 0, self.num_envs - 1)

    def _select(self, env_ids: ArrayLike | None) -> tuple[Array | None, int]:
        if env_ids is None:
            return None, self.num_envs
        ids = integers(env_ids, "env_ids")
        return ids, len(ids)

    def _turn(self) -> "threading.RLock":
        """A forked child must not wait for the lock, since the thread that holds it may be its parent's."""
        if self._connection.unusable:
            self._open_ring()
        return self._lock

    def _open_ring(self) -> Ring:
        if self._ring is None:
            raise UsageError("the pool has been closed")
        self._connection.check_usable()
        return self._ring

    def _request(self, message: protocol.Request) -> Any:
        self._open_ring()
        return self._connection.request(message)

    def _settle(self, rows: int = 0, ids: Array | None = None) -> None:
        self._open_ring().settle(rows, ids)
        if self._backlog:
            self._backlog.catch_up()

    def _ask(self, message: protocol.Request) -> Any:
        """Waits for the steps under way first, so that the answer owes nothing to timing."""
        with self._turn():
            self._settle()
            return self._request(message)

    def _player(self, policy: WorkerPolicy) -> int:
        """The number of the policy's latest version. It holds for this turn."""
        if self._lineup.follows:
            self._lineup.follow(self._id, self._open_ring(), self._ask)
        return self._lineup.player(policy, self._id, self._ask)

    def _run(
        self,
        order: int,
        option: Any,
        rows: int,
        ids: Array | None,
        data: Array | None,
        steps: int | None = None,
        *,
        stage: Callable[[], None] | None = None,
        timeout: float = math.inf,
        out: Batch | None = None,
    ) -> Batch:
        """`stage` comes first, in the same turn.

        The caller must return the batch at once. Python looks for signals after any call of a C function,
        such as the release of a lock, and the rows would be lost to one that came then.
        """
        call = None
        try:
            with self._turn():
                ring, backlog = self._open_ring(), self._backlog
                if order in _PLAYED:
                    option = self._player(option)
                elif self._lineup.follows and order not in (lib.Receive, lib.Collect):
                    self._lineup.follow(self._id, ring, self._ask)
                if stage:
                    stage()
                if order == lib.Receive:
                    if backlog:
                        backlog.catch_up(timeout)
                    batch = ring.receive(rows, timeout)
                    self._last_ids, self._awaits_send = envs_of(batch).astype(np.int64), True
                else:
                    if backlog:
                        backlog.make_room()
                    batch = ring.run(order, option, rows, ids, data, steps, math.inf, out)
                    if ids is None:
                        self._last_ids, self._awaits_send = None, False
                    elif not self._awaits_send:
                        self._last_ids = ids.copy()
                if backlog:
                    backlog.write_new()
                call, ring.call = ring.call, None
                return batch
        except BaseException:
            if call:
                ring.call = call
            raise
