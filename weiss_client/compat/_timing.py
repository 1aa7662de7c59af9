"""Counting and timing some of an object's calls, at no cost while it is off."""

from __future__ import annotations

import functools
import time
from collections import Counter
from collections.abc import Callable
from typing import Any


class Timers:
    def __init__(self, methods: dict[str, str]) -> None:
        """`methods` has the name of each counter's method."""
        self._methods, self._is_on, self.totals = methods, False, Counter[str]()

    def switch(self, owner: object, is_on: bool) -> None:
        self._is_on = bool(is_on)
        for name, method in self._methods.items():
            vars(owner).pop(method, None)
            if is_on:
                setattr(owner, method, functools.partial(self._timed, name, getattr(owner, method)))

    def _timed(self, name: str, method: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        start, result = time.perf_counter_ns(), method(*arguments, **options)
        self.totals.update({f"{name}_count": 1, f"{name}_ns": time.perf_counter_ns() - start})
        return result

    def counters(self) -> dict[str, int]:
        keys = (f"{name}_{unit}" for name in self._methods for unit in ("count", "ns"))
        return {"timing_enabled": self._is_on} | {key: self.totals[key] for key in keys}
