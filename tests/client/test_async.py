"""send and recv."""

import os
import signal
from collections import defaultdict

import numpy as np
import pytest
from client.batches import ROW_FIELDS, arrays, copied, differences, ended
from server.processes import is_stopped, wait_for

import weiss_client as wc

ENVS = 40
#: Short games, so that a few hundred steps hold many endings.
SHORT = {"max_decisions": 60, "legal": "both", "reward": {"damage_reward": 0.1}}


def choose(batch):
    """A choice that depends on the row alone, and 0 for a finished row."""
    counts = np.maximum(batch.masks.sum(1), 1)
    nth = (batch.obs.astype(np.int64).sum(1) + batch.env_ids) % counts
    return (batch.masks.cumsum(1) > nth[:, None]).argmax(1)


class Log:
    """Each env's rows, in a form that does not depend on how they were batched."""

    def __init__(self):
        self.rows = defaultdict(list)

    def add(self, batch):
        finals = iter(batch.final_obs)
        for row, env in enumerate(batch.env_ids):
            entry = {name: getattr(batch, name)[row].tobytes() for name in ROW_FIELDS}
            entry["legal"] = batch.legal_ids[
                batch.legal_offsets[row] : batch.legal_offsets[row + 1]
            ].tobytes()
            entry["final"] = next(finals).tobytes() if ended(batch)[row] else None
            self.rows[env].append(entry)
        assert next(finals, None) is None
        return batch

    def first(self, count):
        assert min(map(len, self.rows.values())) >= count
        return {env: rows[:count] for env, rows in self.rows.items()}


@pytest.mark.parametrize("autoreset", ["same_step", "next_step"])
@pytest.mark.parametrize(("batch_size", "copy"), [(ENVS, True), (17, False), (3, True)])
def test_asynchronous_steps_give_the_rows_of_synchronous_ones(open_pool, autoreset, batch_size, copy):
    steps, plain, sent = 130, Log(), Log()
    pool = open_pool(ENVS, autoreset=autoreset, **SHORT)
    batch = plain.add(pool.reset())
    for _ in range(steps):
        batch = plain.add(pool.step(choose(batch)))
    pool = open_pool(ENVS, autoreset=autoreset, batch_size=batch_size, copy=copy, **SHORT)
    batch = sent.add(pool.reset())
    while min(map(len, sent.rows.values())) <= steps:
        pool.send(choose(batch))
        batch = sent.add(pool.recv())
        assert len(batch) == batch_size
    assert sent.first(steps) == plain.first(steps)
    assert sum(row["final"] is not None for rows in plain.rows.values() for row in rows) >= ENVS


@pytest.mark.parametrize("sends", [False, True])
def test_all_autoreset_modes_give_the_same_episodes(open_pool, sends):
    def episodes(autoreset):
        pool, actions, found = (
            open_pool(8, autoreset=autoreset, **SHORT),
            defaultdict(list),
            defaultdict(list),
        )
        batch = pool.reset()
        picks = choose(batch)
        while len(found) < 8 or min(map(len, found.values())) < 3:
            batch = (pool.send(picks, range(8)) or pool.recv()) if sends else pool.step(picks)
            picks, over = choose(batch), np.flatnonzero(ended(batch))
            for env in np.flatnonzero(batch.actions >= 0):
                actions[env].append(batch.actions[env])
            for env, final in zip(over, batch.final_obs, strict=True):
                found[env].append((actions.pop(env), final.tobytes(), batch.winner[env]))
            if autoreset == "disabled":
                picks[over] = choose(pool.reset(over))
        return {env: games[:3] for env, games in found.items()}

    assert episodes("same_step") == episodes("next_step") == episodes("disabled")


def test_recv_takes_the_oldest_rows_and_then_what_is_left(open_pool):
    pool = open_pool(ENVS, batch_size=16)
    actions, order = choose(pool.reset()), np.random.default_rng(0).permutation(ENVS)
    pool.send(actions[order], order)
    pool.view(0)  # Every step has now been taken.
    assert [pool.recv().env_ids.tolist() for _ in range(3)] == [
        order[at : at + 16].tolist() for at in (0, 16, 32)
    ]


def test_misuse_is_an_error_that_changes_nothing(open_pool):
    pool, twin = open_pool(4), open_pool(4)
    with pytest.raises(wc.UsageError, match="no game yet"):
        pool.send([0] * 4)
    pool.reset(), twin.reset()
    with pytest.raises(wc.UsageError, match="call send"):
        pool.recv()
    pool.send([0], [1])
    for call in (
        lambda: pool.send([0, 0], [0, 1]),
        lambda: pool.step([0] * 4),
        lambda: pool.step_with("first", [1]),
        lambda: pool.snapshot([1]),
        lambda: pool.fork([1], [2]),
    ):
        with pytest.raises(wc.UsageError, match="env 1 has a step in flight"):
            call()
    with pytest.raises(wc.IllegalAction, match="env 3"):
        pool.send([0, 400], [2, 3])
    for timeout in (-1, "1", float("nan")):
        with pytest.raises(wc.UsageError, match="timeout"):
            pool.recv(timeout)
    assert not differences(pool.step([0, 0], [3, 0]), twin.step([0, 0], [3, 0]))
    assert not differences(pool.recv(), twin.step([0], [1]))
    with pytest.raises(wc.UsageError, match="call send"):
        pool.recv()
    for size in (0, 5):
        with pytest.raises(wc.UsageError, match="batch_size"):
            open_pool(4, batch_size=size)


def test_a_reset_discards_the_steps_in_flight_of_its_envs_alone(open_pool):
    pool, twin = open_pool(ENVS), open_pool(ENVS)
    actions = choose(pool.reset())
    twin.reset()
    pool.send(actions)
    expected, kept = twin.step(actions), [env for env in range(ENVS) if env not in (3, 30)]
    arguments = {"episode_seeds": [5, None], "decks": [("memory", "standby"), None]}
    assert not differences(pool.reset([30, 3], **arguments), twin.reset([30, 3], **arguments))
    batch = pool.recv()
    assert batch.env_ids.tolist() == kept and np.array_equal(batch.obs, expected.obs[kept])


@pytest.mark.parametrize(
    "between",
    [
        lambda pool: pool.reset([1]),
        lambda pool: pool.reset([6, 7]),
        lambda pool: pool.fork([0, 0], [6, 7]),
        lambda pool: pool.restore([6], pool.snapshot([0])),
        lambda pool: pool.rollout(3, "random", [6, 7]),
    ],
    ids=["reset of one of them", "reset of as many others", "fork", "restore", "rollout"],
)
def test_send_answers_recv_whatever_came_between(open_pool, between):
    pool = open_pool(8, batch_size=2)
    pool.reset()
    pool.send([1, 1], [1, 0])
    assert pool.recv().env_ids.tolist() == [1, 0]
    between(pool)
    pool.send([0, 0])
    assert pool.recv().env_ids.tolist() == [1, 0]


def test_send_answers_a_later_batch_once_recv_is_answered_or_every_env_has_moved(open_pool):
    pool = open_pool(4)
    pool.send(choose(pool.reset([0, 1])))
    pool.send(choose(pool.recv()))
    pool.send(choose(pool.reset([3])))
    assert pool.recv().env_ids.tolist() == [0, 1, 3]
    pool.send(choose(pool.reset()))
    assert pool.recv().env_ids.tolist() == [0, 1, 2, 3]


def test_received_views_last_until_the_second_later_batch(open_pool):
    pool = open_pool(ENVS, copy=False, batch_size=ENVS // 2, legal="both")
    pool.send(choose(pool.reset()))
    for _ in range(20):
        batch = pool.recv()
        before = copied(batch)
        pool.send(choose(batch))
        pool.send(choose(pool.recv()))
        assert not differences(batch, before)
        assert all(
            array.ctypes.data % 64 == 0 and not array.flags.writeable for array in arrays(batch).values()
        )


def test_a_timeout_loses_nothing_and_a_slow_worker_holds_up_only_its_own_rows():
    with wc.launch(workers=2) as server:
        pool, twin = (server.pool(ENVS, seed=1, batch_size=ENVS // 2) for _ in range(2))
        actions = choose(pool.reset())
        twin.reset()
        expected, status = twin.step(actions), server.status()
        slow = status["workers"][status["pools"][0]["workers"][0]]["pid"]
        os.kill(slow, signal.SIGSTOP)
        try:
            wait_for(lambda: is_stopped(slow))
            pool.send(actions)
            assert np.array_equal(pool.recv().obs, expected.obs[ENVS // 2 :])
            for timeout in (0, 0.15):
                with pytest.raises(TimeoutError):
                    pool.recv(timeout)
        finally:
            os.kill(slow, signal.SIGCONT)
        assert np.array_equal(pool.recv(60).obs, expected.obs[: ENVS // 2])
