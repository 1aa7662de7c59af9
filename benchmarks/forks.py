"""What a fork with a redeal costs, in steps of a batch of the same size."""

import statistics
import time
from collections.abc import Callable

import click
import numpy as np

import weiss_client as wc

ENVS, ROWS, ROUNDS, CALLS = 2048, 1024, 9, 40


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(CALLS):
        call()
    return (time.perf_counter() - start) / CALLS


def _cost(pool: wc.Pool, sources: np.ndarray, targets: np.ndarray) -> float:
    ratios = []
    for _ in range(ROUNDS):
        fork = _seconds(lambda: pool.fork(sources, targets, redeal=True))
        ratios.append(fork / _seconds(lambda: pool.step_with("random", targets)))
    return statistics.median(ratios)


def main() -> None:
    low, high = np.arange(ROWS), np.arange(ROWS, ENVS)
    layouts = {
        "each to its neighbour": (2 * low, 2 * low + 1),
        "each to the other worker": (low, high),
        "32 games to 32 copies each": (low // 32 * 64, 2 * low + 1),
    }
    with wc.launch(workers=2) as server, server.pool(ENVS, seed=0, legal="ids", copy=False) as pool:
        pool.reset()
        for _ in range(100):
            pool.step_with("random")
        for name, (sources, targets) in layouts.items():
            click.echo(f"{name}: {_cost(pool, sources, targets):.1f} steps")


if __name__ == "__main__":
    main()
