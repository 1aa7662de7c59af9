"""Keeping within the limit on open files. ZeroMQ aborts the daemon if it has none left for a connection."""

import resource

import psutil

from weiss_client._shared.errors import CapacityError

#: For starting a worker, reading a library, metrics, and refusing a client.
_SPARE = 16
#: A client has its lease and its control connection, and a pool its two segments.
_EACH = 2


def raise_limit() -> None:
    """The soft limit is low only for the sake of `select`, which nothing here uses."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def check_room(what: str, promised: int, share: float = 1) -> None:
    """For a client, pool or network, within `share` of the limit. `promised` ones are yet to be opened."""
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if psutil.Process().num_fds() + promised + _EACH + _SPARE > limit * share:
        raise CapacityError(
            f"the daemon has no file descriptors left for another {what}; close some clients or pools, or "
            f"start it with a `ulimit -n` above {limit:,}"
        )
