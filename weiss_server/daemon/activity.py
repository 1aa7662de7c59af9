"""Running totals, and how fast they grow."""

import time
from collections import Counter, deque
from collections.abc import Mapping

#: Rates are taken over this many samples, which come about a second apart.
_SAMPLES = 3


class Activity:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, Counter[str]]] = deque([(time.monotonic(), Counter())], _SAMPLES)

    def sample(self, totals: Mapping[str, int]) -> None:
        self._samples.append((time.monotonic(), Counter(totals)))

    def rates(self, totals: Mapping[str, int]) -> dict[str, float]:
        then, before = self._samples[0]
        seconds = max(time.monotonic() - then, 1e-9)
        return {
            f"{name}_per_second": round(max(totals.get(name, 0) - before[name], 0) / seconds, 1)
            for name in ("steps", "games")
        }
