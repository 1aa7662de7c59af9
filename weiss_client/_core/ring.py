"""The step path: one native call that posts to the workers and waits, and the arrays made of its result."""

import contextlib
import math
import mmap
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from .._shared import native, protocol
from .._shared.address import SHARED_MEMORY
from .._shared.errors import CapacityError, IllegalAction, ServerLost, UsageError, WeissError
from .._shared.native import ffi, lib
from .._shared.options import PoolOptions
from . import functions
from .arguments import Array
from .batch import RAGGED, Batch
from .buffers import Bundle, address_of, room, sparse_room
from .dtypes import ACTION_RECORD, FINAL_GAME, SPILLED_EFFECT
from .interrupted import HeldRows
from .loans import Loans

_LEGAL_ID = np.dtype(np.uint16)
_OFFSET = np.dtype(np.uint32)
_ADDRESSES, _IDS = ffi.typeof("uintptr_t[]"), ffi.typeof("int64_t[]")
_STEPS = (lib.Step, lib.StepWith, lib.Rollout, lib.Collect, lib.Playout, lib.Logits32, lib.Logits64)

_REFUSALS = {lib.Usage: UsageError, lib.Illegal: IllegalAction, lib.Capacity: CapacityError}
_NO_SLOT = -1
#: Observations of fewer bytes than this are as quickly copied as lent.
_WORTH_LENDING = 1 << 16

#: A call's order, its batch's leading axes and slot, its columns and their addresses if it has its own, how
#: many batches came before it, and whether its arrays are new. Every step makes one, so it is a plain tuple.
Call: TypeAlias = tuple[int, tuple[int, ...], int, list[Any], object, int, bool]


class Ring:
    """Not for use by two threads at once.

    A signal's handler may raise between any two of Python's instructions. So `call` has all that it takes to
    finish a call, from before its order is posted until the pool hands its rows over and clears it.
    """

    def __init__(
        self, opened: protocol.Opened, bells: str, options: PoolOptions, check_alive: Callable[[], None]
    ) -> None:
        path = SHARED_MEMORY / opened.ring
        if not path.exists():
            raise ServerLost(
                f"the daemon's shared memory is not visible in {SHARED_MEMORY}; a trainer in another "
                "container must share the daemon's, as with the `memory` volume in docker/compose.yaml"
            )
        self._layout = native.ring_layout(opened.shape)
        self._check_alive = check_alive
        self._copy = options.copy
        self._packs = opened.shape.legal_ids
        self._has_records = opened.shape.legal_ids and opened.shape.obs == "tokens"
        self._no_effects = room((0,), SPILLED_EFFECT)[0] if opened.shape.obs == "tokens" else None
        attachment = {
            "ring": str(path),
            "bells": bells,
            "shape": opened.shape,
            "workers": opened.workers,
            "refuse_illegal": options.on_illegal == "raise",
        }
        self._handle = ffi.cast("WeissRing *", native.call(lib.weiss_ring_open, attachment))
        weakref.finalize(self, lib.weiss_ring_close, self._handle).atexit = False
        self._sizes = ffi.new("WeissSizes *")
        self.call: Call | HeldRows | None = None
        #: The rows of interrupted calls. No env is in two of these.
        self._held: list[HeldRows] = []
        #: The opponents that are functions, by label, and whether one is running.
        self._functions: Mapping[int, functions.Function] = {}
        self._is_asking = False
        #: Each column's dtype, and the shape of one row of it. A column that is switched off has width 0.
        self._formats = [
            (np.dtype(column.dtype), () if column.width == 1 else (column.width,))
            for column in self._layout.columns
        ]
        self._obs_dtype, obs_shape = self._formats[0]
        self._final_shape = (2, *obs_shape)
        self._no_finals = [
            (room((0, *self._final_shape), self._obs_dtype, owned)[0], room((0,), FINAL_GAME, owned)[0])
            for owned in (False, True)
        ]
        #: The small columns of the latest batch that was copied, and its leading axes.
        self._small: tuple[tuple[int, ...], Bundle] = ((), Bundle([]))
        self._loans = Loans(self._handle, self._layout)
        #: A batch that is lent keeps its whole slot, so it must fill at least half.
        self._rows_to_lend = max(
            opened.shape.num_envs / 2, _WORTH_LENDING / math.prod(obs_shape) / self._obs_dtype.itemsize
        )
        #: The slot of the latest views.
        self._slot = 0
        if not self._copy:
            self._map_views(opened.shape.num_envs, path.open("rb"))

    def _map_views(self, envs: int, file: Any) -> None:
        # The arrays keep this mapping alive, so one that outlives the pool stays readable.
        with file:
            memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        slots = self._layout.slots[:2]
        self._views: list[list[Any]] = [
            [
                np.frombuffer(memory, dtype, envs * column.width, slot + column.offset).reshape(envs, *row)
                if column.width
                else None
                for column, (dtype, row) in zip(self._layout.columns, self._formats, strict=True)
            ]
            for slot in slots
        ]
        most = envs * self._layout.max_legal * self._packs
        parts: list[tuple[int, np.dtype[Any]]] = [
            (most, _LEGAL_ID),
            (envs + 1, _OFFSET),
            (most * self._has_records, ACTION_RECORD),
        ]
        self._legal = [[sparse_room(count, dtype) for count, dtype in parts] for _ in slots]

    def run(
        self,
        order: int,
        option: int,
        rows: int,
        env_ids: Array | None,
        data: Array | None,
        steps: int | None = None,
        timeout: float = math.inf,
        out: Batch | None = None,
    ) -> Batch:
        """`steps` is None for a batch with no time axis. `out` is one to fill in place of a new one."""
        if self.call or self._held:
            self._check_held(order, env_ids)
        columns: list[Any] = []
        slot, copies = 1 - self._slot, ffi.NULL
        leading = (rows,) if steps is None else (steps, rows)
        if self._copy or steps is not None:
            lends = steps is None and order != lib.Receive and rows >= self._rows_to_lend
            slot, memory = (lends and self._loans.borrow()) or (_NO_SLOT, None)
            columns, addresses = (
                self._fresh_columns(leading, memory) if out is None else self._columns_of(out, leading)
            )
            copies = ffi.new(_ADDRESSES, addresses)
        self.call = (
            order,
            leading,
            slot,
            columns,
            copies,
            self._sizes.batches,
            bool(columns) and out is None,
        )
        self._perform(order, option, rows, env_ids, data, steps or 1, slot, copies, timeout)
        batch = self._batch(leading, slot, columns)
        if self._held:
            self._held = self._held_apart_from(batch)
        if out is None:
            return batch
        for name in RAGGED:
            setattr(out, name, getattr(batch, name))
        return out

    def peek(
        self,
        order: int,
        option: int,
        rows: int,
        env_ids: Array | None,
        numbers: Sequence[int],
        names: Sequence[str],
    ) -> dict[str, Array]:
        """For an order that moves no game: the columns of these names, and any `more_effects` of `obs`."""
        self.recover()
        found, addresses = {}, []
        for column, (dtype, row) in zip(self._layout.columns, self._formats, strict=True):
            address = 0
            if column.name in names:
                found[column.name], address = room((rows, *row), dtype)
            addresses.append(address)
        data = np.array(numbers, np.int64)
        self._perform(order, option, rows, env_ids, data, 1, _NO_SLOT, ffi.new(_ADDRESSES, addresses))
        more, _ = self._more_effects()
        return found if more is None else found | {"more_effects": more}

    def send(self, rows: int, env_ids: Array | None, actions: Array) -> None:
        if self.call or self._held:
            self._check_held(lib.Send, env_ids)
        self._perform(lib.Send, 0, rows, env_ids, actions)

    def receive(self, most: int, timeout: float) -> Batch:
        """The rows of an interrupted call if there are any, and otherwise those of steps in flight."""
        if self.call:
            self.recover(timeout)
        if self._held:
            self.call, self._held = (held := self._held[0]), self._held[1:]
            return held.batch
        if not (rows := min(most, self._sizes.in_flight)):
            raise UsageError("no step is in flight: call send() before recv()")
        return self.run(lib.Receive, 0, rows, None, None, None, timeout)

    def settle(self, rows: int = 0, env_ids: Array | None = None) -> None:
        """Waits for all that is under way. The envs named must have games, and no step in flight."""
        self.recover()
        self._perform(lib.Settle, 0, rows, env_ids, None)

    def recover(self, timeout: float = math.inf) -> None:
        """Finishes an interrupted call, as far as it had been posted, and holds its rows for `receive`."""
        if isinstance(call := self.call, HeldRows):
            self.call, self._held = None, [call, *self._held]
        elif call:
            if self._is_asking:
                raise UsageError("an opponent cannot use its pool, which is in the middle of a call")
            order, leading, slot, columns, copies, batches, is_fresh = call
            lib.weiss_ring_cut_short(self._handle)
            self._see_through(lib.Running, copies, timeout)
            held = self._held
            # An order that was refused, or not yet posted, has no rows.
            if self._sizes.batches != batches:
                if len(leading) > 1:
                    leading = (self._sizes.steps, leading[1])
                    columns = [None if column is None else column[: leading[0]] for column in columns]
                batch = self._batch(leading, slot, columns)
                rows = HeldRows(batch, order == lib.Receive)
                # Views, and a batch that is filled again, would be written over by later calls.
                held = [*self._held_apart_from(batch), rows if is_fresh else rows.without([])]
            self.call, self._held = None, held

    def drain(self) -> None:
        """Lets all that is under way finish, for the games that it ends. Steps in flight lose their rows."""
        with contextlib.suppress(ServerLost):
            if self._functions:
                # None is called again, since its failure may be why the pool is being closed.
                lib.weiss_ring_cut_short(self._handle)
                lib.weiss_ring_abandon_questions(self._handle)
            self.settle()
        lib.weiss_ring_discard_flight(self._handle, self._sizes)

    def _check_held(self, order: int, env_ids: Array | None) -> None:
        """`send` and `recv` pair up, so a row that is held counts for them as a step in flight."""
        self.recover()
        for held in self._held:
            if order == lib.Send or (held.was_sent and order in _STEPS):
                envs = held.envs if env_ids is None else np.intersect1d(held.envs, env_ids)
                if len(envs):
                    raise UsageError(f"env {envs[0]} has a row from an interrupted call: call recv() first")

    def _held_apart_from(self, batch: Batch) -> list[HeldRows]:
        """An env that has moved on has no use for its older row."""
        return [rest for held in self._held if len((rest := held.without(batch.env_ids)).envs)]

    def _batch(self, leading: tuple[int, ...], slot: int, columns: list[Any]) -> Batch:
        if owned := bool(columns):
            self._loans.filling = None
        else:
            self._slot, columns = slot, self._views[slot]
            if leading[0] != len(columns[0]):
                columns = [None if column is None else column[: leading[0]] for column in columns]
        return Batch(*columns, *self._ragged(leading, owned))

    def _perform(
        self,
        order: int,
        option: int,
        rows: int,
        env_ids: Array | None,
        data: Array | None,
        steps: int = 1,
        slot: int = _NO_SLOT,
        copies: object = ffi.NULL,
        timeout: float = math.inf,
    ) -> None:
        ids = ffi.NULL if env_ids is None else ffi.from_buffer(_IDS, env_ids)
        payload = ffi.NULL if data is None else ffi.from_buffer(data)
        status = lib.Busy
        while status == lib.Busy:
            status = lib.weiss_ring_run(
                self._handle, order, option, steps, rows, ids, payload, slot, copies, self._sizes
            )
            if status != lib.Done:
                status = self._see_through(status, copies, timeout)

    def expect_questions(self, opponents: Mapping[int, functions.Function]) -> None:
        """`opponents` has each function that the pool has had, by label. Nothing may be under way."""
        if opponents:
            self._functions = opponents
            lib.weiss_ring_expect_questions(self._handle)

    def publications(self) -> int:
        return int(lib.weiss_ring_publications(self._handle))

    def saturations(self) -> int:
        return int(lib.weiss_ring_saturations(self._handle))

    def results(self) -> dict[int, list[int]]:
        """By opponent, how many games each seat has won, and how many were drawn and truncated."""
        return dict(native.unwrap(native.exchange(lib.weiss_ring_results, self._handle)))

    def findings(self) -> list[list[tuple[int, dict[str, Any]]]]:
        """For each env of the search that has just been peeked at, each legal action and its finding."""
        return list(native.unwrap(native.exchange(lib.weiss_ring_findings, self._handle)))

    def set_background(self, in_background: bool) -> None:
        lib.weiss_ring_set_background(self._handle, in_background)

    def set_record_rate(self, rate: float) -> None:
        lib.weiss_ring_set_record_rate(self._handle, rate)

    def take_finished(self, taken: int) -> list[dict[str, Any]]:
        """The `env`, episode `number` and `episode` record of each sampled game that has ended.

        The caller has stored the first `taken` of the pool's, which are left out and forgotten.
        """
        if self._sizes.finished == taken:
            return []
        return list(native.unwrap(native.exchange(lib.weiss_ring_finished, self._handle, taken)))

    def _see_through(self, status: int, copies: object, timeout: float) -> int:
        deadline = time.monotonic() + timeout
        while status in (lib.Running, lib.Asks):
            if status == lib.Asks:
                self._answer()
            status = lib.weiss_ring_resume(self._handle, deadline - time.monotonic(), copies, self._sizes)
            if status == lib.Running:
                self._check_alive()
                if time.monotonic() >= deadline:
                    raise TimeoutError(
                        f"the rows were not ready within {timeout:g} s; they are still in flight"
                    )
        if kind := _REFUSALS.get(status):
            raise kind(ffi.string(lib.weiss_ring_message(self._handle)).decode())
        if status == lib.Lost:
            raise ServerLost("this pool's games are lost: its daemon has stopped, or its log says why")
        if status == lib.Busy:
            self._check_alive()
        return status

    def _answer(self) -> None:
        """Has the functions answer the rows that wait for them. If one fails, the rows go on waiting."""
        leading = (self._sizes.questions,)
        columns, addresses = self._fresh_columns(leading, None)
        lib.weiss_ring_questions(self._handle, ffi.new(_ADDRESSES, addresses), self._sizes)
        parts: list[Any] = [*columns, *self._ragged(leading, True)]
        try:
            self._is_asking = True
            actions = functions.answers(Batch(*parts), self._functions)
        finally:
            self._is_asking = False
        if lib.weiss_ring_answer(self._handle, ffi.from_buffer(_IDS, actions)) != lib.Running:
            raise WeissError(f"an opponent's {ffi.string(lib.weiss_ring_message(self._handle)).decode()}")

    def _fresh_columns(
        self, leading: tuple[int, ...], slot: Array | None
    ) -> tuple[list[Array | None], list[int]]:
        """Observations and masks lie in the slot, or in buffers of their own. A small field keeps neither."""
        formats = self._formats
        if leading != self._small[0]:
            self._small = (leading, Bundle([(leading + row, dtype) for dtype, row in formats[2:]]))
        (obs_dtype, obs_row), (mask_dtype, mask_row) = formats[:2]
        if slot is None:
            obs, obs_address = room(leading + obs_row, obs_dtype)
            masks, masks_address = room(leading + mask_row, mask_dtype) if mask_row != (0,) else (None, 0)
        else:
            obs, masks, obs_address, masks_address = (
                np.ndarray(leading + obs_row, obs_dtype, slot),
                None,
                0,
                0,
            )
            if mask_row != (0,):
                masks = np.ndarray(leading + mask_row, mask_dtype, slot, self._layout.columns[1].offset)
        small, addresses = self._small[1].make()
        return [obs, masks, *small], [obs_address, masks_address, *addresses]

    def _columns_of(self, out: Batch, leading: tuple[int, ...]) -> tuple[list[Array | None], list[int]]:
        if not isinstance(out, Batch):
            raise UsageError(f"out must be the batch of an earlier rollout, not {type(out).__name__}")
        columns, addresses = [], []
        for column, (dtype, row) in zip(self._layout.columns, self._formats, strict=True):
            array, shape = getattr(out, column.name), leading + row
            if not column.width and array is not None:
                raise UsageError(f"out has {column.name}, and this pool's batches have none")
            columns.append(array)
            addresses.append(address_of(array, shape, dtype, f"out.{column.name}") if column.width else 0)
        return columns, addresses

    def _ragged(self, leading: tuple[int, ...], owned: bool) -> tuple[Array | None, ...]:
        """The fields that `RAGGED` names."""
        sizes = self._sizes
        if ended := sizes.final_games:
            finals, finals_address = room((ended, *self._final_shape), self._obs_dtype, owned)
            games, games_address = room((ended,), FINAL_GAME, owned)
        else:
            finals, games = self._no_finals[owned]
            finals, finals_address, games_address = finals.view(), 0, 0
        more, more_final = self._more_effects()
        if not self._packs:
            if ended:
                lib.weiss_ring_ragged(self._handle, 0, 0, 0, finals_address, games_address)
            return None, None, finals, games, None, more, more_final
        records: Array | None
        if owned:
            ids, ids_address = room((sizes.legal_ids,), _LEGAL_ID)
            offsets, offsets_address = room((*leading[:-1], leading[-1] + 1), _OFFSET)
            records, records_address = room(ids.shape, ACTION_RECORD) if self._has_records else (None, 0)
        else:
            (ids, ids_address), (offsets, offsets_address), (records, records_address) = self._legal[
                self._slot
            ]
            ids, offsets = ids[: sizes.legal_ids], offsets[: leading[0] + 1]
            records = records[: len(ids)] if self._has_records else None
        lib.weiss_ring_ragged(
            self._handle, ids_address, offsets_address, records_address, finals_address, games_address
        )
        return ids, offsets, finals, games, records, more, more_final

    def _more_effects(self) -> tuple[Array | None, Array | None]:
        """Those beside the rows, and those beside the final observations."""
        sizes = self._sizes
        if not (sizes.more_effects or sizes.more_final_effects):
            return self._no_effects, self._no_effects
        more, more_address = room((sizes.more_effects,), SPILLED_EFFECT)
        more_final, more_final_address = room((sizes.more_final_effects,), SPILLED_EFFECT)
        lib.weiss_ring_more_effects(self._handle, more_address, more_final_address)
        return more, more_final
