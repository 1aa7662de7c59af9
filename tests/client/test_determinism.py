"""A seed fixes every game, whatever else the daemon is doing."""

import hashlib
import threading

import numpy as np
import pytest
from client.batches import NUM_ACTIONS, ROW_FIELDS, ended

import weiss_client as wc

ENVS = 48
LOGITS = np.random.default_rng(0).normal(size=(96, NUM_ACTIONS))


def trajectories(server, envs=ENVS, groups=lambda: [None], seed=5, lanes=None):
    """A digest of each env's rows, over more than one game."""
    digests, games = [hashlib.sha256() for _ in range(envs)], 0
    with server.pool(
        envs, seed=seed, decks=[("aggro", "control"), ("standby", "memory")], max_decisions=80
    ) as pool:
        if lanes:
            assert [len(report["workers"]) for report in server.status()["pools"]] == [lanes]
        pool.reset()
        for step in range(120):
            for ids in groups():
                if step % 3:
                    batch = pool.step_with(["random", "heuristic"][step % 3 - 1], ids)
                else:
                    batch = pool.step_logits(LOGITS[:envs] if ids is None else LOGITS[ids], ids)
                columns = [getattr(batch, name).reshape(len(batch), -1).view(np.uint8) for name in ROW_FIELDS]
                for env, row in zip(batch.env_ids, np.hstack(columns), strict=True):
                    digests[env].update(row)
                for env, final in zip(batch.env_ids[ended(batch)], batch.final_obs, strict=True):
                    digests[env].update(final)
                    games += 1
    assert games >= envs
    return [digest.hexdigest() for digest in digests]


@pytest.fixture(scope="module")
def expected(server):
    return trajectories(server)


def test_envs_and_seeds_differ(server, expected):
    assert len({*expected, *trajectories(server, seed=6)}) == 2 * ENVS


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_any_number_of_workers(expected, workers):
    with wc.launch(workers) as server:
        assert trajectories(server, lanes=workers) == expected


@pytest.mark.parametrize("envs", [1, 17, 96])
def test_any_pool_size(server, expected, envs):
    assert trajectories(server, envs)[:ENVS] == expected[:envs]


def test_any_subsets_in_any_order(server, expected):
    random = np.random.default_rng(1)
    assert trajectories(server, groups=lambda: np.split(random.permutation(ENVS), [1, 20])) == expected


def test_beside_another_tenant(server, expected):
    started, finished, rounds = threading.Event(), threading.Event(), []

    def tenant():
        with wc.connect(server.address) as other:
            while not finished.is_set():
                with other.pool(64, seed=5) as pool:
                    pool.reset()
                    started.set()
                    rounds.append(len(pool.rollout(50, "random")))

    thread = threading.Thread(target=tenant)
    thread.start()
    try:
        assert started.wait(60)
        assert trajectories(server) == expected
    finally:
        finished.set()
        thread.join()
    assert rounds
