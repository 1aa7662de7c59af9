"""How many cores this process may really use."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path


def usable_cores(membership: Path = Path("/proc/self/cgroup"), cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    """Those of its affinity, or fewer under a CPU quota such as Docker's `--cpus`, rounded up."""
    return min([len(os.sched_getaffinity(0)), *map(math.ceil, _quotas(membership, cgroups))])


def _quotas(membership: Path, cgroups: Path) -> Iterator[float]:
    """Those of its control group and of the groups above. A container sees its own group as the root."""
    with contextlib.suppress(OSError):
        for line in membership.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            for folder in (own := Path(group.lstrip("/")), *own.parents):
                # No quota is "max" in version 2, and -1 in version 1.
                with contextlib.suppress(OSError, ValueError):
                    text = " ".join((cgroups / controllers / folder / file).read_text() for file in files)
                    quota, period = map(int, text.split())
                    if quota > 0:
                        yield quota / period
