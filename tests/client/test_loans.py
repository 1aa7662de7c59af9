"""A large batch lies in the ring itself, and still behaves as memory that the caller owns."""

import gc
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

ENVS = 64


def is_shared(array):
    for line in Path("/proc/self/maps").read_text().splitlines():
        addresses, permissions, *_ = line.split()
        start, end = (int(address, 16) for address in addresses.split("-"))
        if start <= array.ctypes.data < end:
            return permissions.endswith("s")
    raise AssertionError("the array is not mapped")


@pytest.fixture
def pools(open_pool):
    """One that lends, and a twin whose views are copied."""
    pool, twin = open_pool(ENVS, seed=3), open_pool(ENVS, seed=3, copy=False)
    pool.reset(), twin.reset()
    return pool, twin


def step(pools):
    batch, views = (pool.step_with("random") for pool in pools)
    return batch, views.obs.copy(), views.masks.copy()


def test_a_batch_that_is_dropped_gives_its_memory_to_a_later_one(pools):
    addresses = set()
    for _ in range(10):
        batch, obs, masks = step(pools)
        assert is_shared(batch.obs) and is_shared(batch.masks) and not is_shared(batch.rewards)
        assert np.array_equal(batch.obs, obs) and np.array_equal(batch.masks, masks)
        assert batch.obs.ctypes.data % 64 == batch.masks.ctypes.data % 64 == 0
        addresses.add(batch.obs.ctypes.data)
        batch.obs[...], batch.masks[...] = -1, True
    assert len(addresses) == 2


@pytest.mark.parametrize(
    "keep",
    [
        lambda obs: obs,
        lambda obs: obs.T[:, ::2],
        lambda obs: obs[:].reshape(-1)[:].reshape(obs.shape),
        memoryview,
        np.from_dlpack,
        pickle.PickleBuffer,
    ],
)
def test_whatever_refers_to_a_batch_keeps_it_as_it_was(pools, keep):
    kept = []
    for _ in range(8):
        batch, obs, _ = step(pools)
        kept.append((keep(batch.obs), keep(obs)))
        del batch
    for found, expected in kept:
        assert np.array_equal(np.asarray(found), np.asarray(expected))


def test_a_batch_outlives_its_pool_and_holds_no_shared_memory_then(pools):
    batch, obs, masks = step(pools)
    pools[0].close()
    gc.collect()
    assert not is_shared(batch.obs) and batch.obs.flags.writeable
    assert np.array_equal(batch.obs, obs) and np.array_equal(batch.masks, masks)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_and_its_parent_each_have_their_own_batch(pools):
    batch, obs, _ = step(pools)
    (from_parent, to_child), (from_child, to_parent) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        batch.masks[...] = False
        os.write(to_parent, b"."), os.close(to_child), os.read(from_parent, 1)
        os._exit(not np.array_equal(batch.obs, obs))
    try:
        os.read(from_child, 1)
        assert batch.masks.any()
        del batch
        for _ in range(5):
            batch, obs, _ = step(pools)
            assert is_shared(batch.obs) and np.array_equal(batch.obs, obs)
    finally:
        for descriptor in (from_parent, to_child, from_child, to_parent):
            os.close(descriptor)
        status = os.waitpid(child, 0)[1]
    assert status == 0


def test_a_few_rows_of_a_pool_are_copied(pools):
    assert not is_shared(pools[0].step_with("random", range(ENVS // 2 - 1)).obs)
