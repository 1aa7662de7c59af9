"""From the seeds that frameworks give to the seeds of episodes."""

import numbers

import numpy as np

from .._core.arguments import Array, entries
from .._shared.errors import UsageError
from .._shared.inputs import printable

# Knuth's generator for MMIX, which visits every 64-bit seed before it repeats one.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


def of_run(seed: object, num_envs: int, name: str = "seed") -> Array:
    """Each env's first seed. They are hashed, so that runs with neighbouring seeds have none in common.

    Env 0 has the seed itself if that fits 64 bits. Those that Gymnasium draws have 128.
    """
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise UsageError(f"{name} must be an integer of at least 0, not {printable(repr(seed), 100)}")
    seeds = np.random.SeedSequence(int(seed)).generate_state(num_envs, np.uint64)
    if int(seed) < 2**64:
        seeds[0] = int(seed)
    return seeds


def chosen(given: object, otherwise: Array) -> Array:
    """`given` is a run's seed, or None, or a list of seeds and Nones with an entry for each env."""
    if isinstance(given, numbers.Number):
        return of_run(given, len(otherwise))
    seeds = otherwise.copy()
    for env, seed in enumerate(entries(given, "seed", len(seeds))):
        if seed is not None:
            seeds[env] = of_run(seed, 1, "an entry of seed")[0]
    return seeds


def following(seeds: Array) -> Array:
    """The seeds of the episodes after these."""
    return seeds * _MULTIPLIER + _INCREMENT
