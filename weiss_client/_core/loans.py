"""Lending the ring's slots to the caller, so that workers write straight into arrays that it owns.

A slot is used again only when no array refers to it. Arrays that outlive their pool, or that a forked child
inherits, are given private memory first, at the same address.
"""

import os
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._shared.native import RingLayout, ffi, lib
from .arguments import Array

_BYTE = np.dtype(np.uint8)


@dataclass(slots=True)
class _Loan:
    handle: Any
    #: It keeps the mapping alive, and so does every array made of it.
    buffer: Any
    #: The array that those lent are views of.
    root: Callable[[], Array | None] = lambda: None


class Loans:
    def __init__(self, ring: Any, layout: RingLayout) -> None:
        self._ring, self._bytes = ring, layout.slot_bytes
        #: The slots that can be lent, each with its mapping if it has one.
        self.slots: dict[int, _Loan | None] = dict.fromkeys(range(len(layout.slots)))
        #: The slot that workers may be writing to. No array of the caller's refers to it yet.
        self.filling: int | None = None

    def borrow(self) -> tuple[int, Array] | None:
        """A slot and its bytes, unless the caller still has them all or the shared memory is full."""
        for slot, loan in list(self.slots.items()):
            if loan is None and (loan := self._map(slot)) is None:
                break
            if loan.root() is None:
                root = np.frombuffer(loan.buffer, _BYTE)
                self.filling, loan.root = slot, weakref.ref(root)
                return slot, root
        return None

    def _map(self, slot: int) -> _Loan | None:
        if not (handle := lib.weiss_loan_open(self._ring, slot)):
            return None
        if self not in _ALL:
            weakref.finalize(self, _make_private, self.slots, None).atexit = False
            _ALL.add(self)
        start = ffi.gc(lib.weiss_loan_start(handle), lambda _: lib.weiss_loan_close(handle))
        loan = self.slots[slot] = _Loan(handle, ffi.buffer(start, self._bytes))
        return loan


def _make_private(slots: dict[int, _Loan | None], filling: int | None) -> None:
    for slot, loan in list(slots.items()):
        if loan is not None and slot != filling and loan.root() is not None:
            # One that cannot be made private is never used again.
            del slots[slot]
            if lib.weiss_loan_make_private(loan.handle):
                slots[slot] = None


def _before_fork() -> None:
    for loans in list(_ALL):
        _make_private(loans.slots, loans.filling)


_ALL: weakref.WeakSet[Loans] = weakref.WeakSet()
os.register_at_fork(before=_before_fork)
