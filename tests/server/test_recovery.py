"""Workers die, hang and meet games that they cannot play. Trainers get what they would have anyway."""

import json
import os
import random
import re
import signal
import statistics
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from client.batches import ROW_FIELDS, arrays, differences, named
from server.processes import is_running, wait_for

import weiss_client as wc
from weiss_client._shared import protocol

#: `make kills` sets this.
KILLS = int(os.environ.get("WEISS_KILLS", 0))


def workers(daemon, key):
    return [worker[key] for worker in daemon.server.status()["workers"]]


@pytest.mark.timeout(3600 if KILLS else 120)
def test_kills_at_random_moments_change_no_trajectory(serve, workload):
    daemon, draw, sizes = serve("--workers=2"), random.Random(0), (2048 if KILLS else 256, 48, 20)
    trainers = [workload(seed, envs) for seed, envs in enumerate(sizes)]
    wait_for(lambda: all(trainer.rounds() for trainer in trainers))
    moments = []
    while len(moments) < (KILLS or 8):
        # One kill in four may hit a worker that is still taking up its pools.
        time.sleep(draw.uniform(0, 0.1) if draw.random() < 0.25 else draw.uniform(0.2, 1.5 if KILLS else 0.4))
        victim = draw.choice(daemon.server.status()["workers"])
        if victim["running"]:
            os.kill(victim["pid"], signal.SIGKILL)
            moments.append(time.monotonic())
            wait_for(lambda: victim["pid"] not in workers(daemon, "pid"))  # noqa: B023
    wait_for(lambda: all(trainer.rounds()[-1][1] > moments[-1] for trainer in trainers))
    disturbed = [trainer.finish() for trainer in trainers]
    assert sum(workers(daemon, "restarts")) == len(moments) and "Traceback" not in daemon.log

    calm = [workload(seed, envs, len(disturbed[seed])) for seed, envs in enumerate(sizes)]
    for rounds, trainer in zip(disturbed, calm, strict=True):
        assert [digest for digest, _ in rounds] == [digest for digest, _ in trainer.finish()]
    for envs, rounds in zip(sizes, disturbed, strict=True):
        ends = np.array([end for _, end in rounds])
        # A worker's death may miss the round that is under way, and then it holds up the next.
        after = np.minimum(np.searchsorted(ends, moments) + 1, len(ends) - 1)
        pauses = np.maximum(ends[after] - ends[after - 1], ends[after - 1] - ends[after - 2])
        print(
            f"\n{envs} envs, {len(ends)} rounds of {np.median(np.diff(ends)):.3f} s. One with a kill took "
            f"{statistics.median(pauses):.2f} s at the median, and {pauses.max():.2f} s at most."
        )


def by_runs(pool):
    """Steps from logits, whose tasks have many envs, with a game's end in the middle of most."""
    logits = np.random.default_rng(0).normal(size=(pool.num_envs, pool.spec()["num_actions"]))
    return [pool.step_logits(logits) for _ in range(20)]


@pytest.mark.parametrize(
    "steps", [by_runs, lambda pool: [pool.rollout(50, "random")]], ids=["runs", "rollout"]
)
def test_kills_in_the_middle_of_a_step(serve, steps):
    """The worker is always busy, and a game ends every few steps, so most kills leave a task half done."""
    daemon, draw, kills = serve(), random.Random(0), KILLS or 15

    def play(keeps_going):
        pool = daemon.server.pool(64, seed=1, max_decisions=7, opponent="heuristic", legal="ids")
        pool.reset()
        digests = []
        while keeps_going(len(digests)):
            digests.append([zlib.crc32(array) for batch in steps(pool) for array in arrays(batch).values()])
        return digests

    def kill():
        for count in range(1, kills + 1):
            os.kill(workers(daemon, "pid")[0], signal.SIGKILL)
            wait_for(lambda count=count: daemon.log.count("is back") == count)
            time.sleep(draw.uniform(0.01, 0.04))

    with ThreadPoolExecutor() as threads:
        killer = threads.submit(kill)
        disturbed = play(lambda _: not killer.done())
        killer.result()
    assert disturbed == play(lambda rounds: rounds < len(disturbed))


def test_a_record_that_outgrows_its_first_part_survives_a_kill_a_fork_and_a_snapshot(serve):
    daemon = serve("--workers=2")
    pool, twin = (daemon.server.pool(32, seed=1, autoreset="disabled") for _ in range(2))
    for each in (pool, twin):
        each.reset()
        for _ in range(60):
            each.step_with("first", [0]), [each.fork([0], [0], redeal=True) for _ in range(5)]
    for pid in workers(daemon, "pid"):
        os.kill(pid, signal.SIGKILL)
    expected = twin.snapshot([0])
    assert pool.snapshot([0]) == expected
    pool.fork([0, 0], [1, 31]), pool.restore([2], pool.snapshot([31]))
    for pid in wait_for(lambda: daemon.log.count("is back") == 2 and workers(daemon, "pid")):
        os.kill(pid, signal.SIGKILL)
    rows = pool.rollout(30, "first", [0, 1, 2, 31]).obs
    assert (rows == twin.rollout(30, "first", [0]).obs).all()


def test_a_worker_that_hangs_is_replaced_and_an_idle_pool_waits_for_it(serve, config):
    daemon = serve(*config("hang_seconds = 1"))
    pool, twin = (daemon.server.pool(8, seed=1) for _ in range(2))
    for each in (pool, twin):
        each.reset(), each.rollout(300, "random")
    (pid,) = workers(daemon, "pid")
    os.kill(pid, signal.SIGSTOP)
    assert not differences(pool.rollout(300, "random"), twin.rollout(300, "random"))
    assert not is_running(pid) and f"(pid {pid}) hangs" in daemon.log and workers(daemon, "restarts") == [1]


@pytest.mark.parametrize(
    ("kind", "status", "restarts"), [("panic", "panic", 0), ("abort", "crash", 3), ("hang", "crash", 3)]
)
def test_a_game_that_cannot_be_played_is_truncated_alone_and_its_record_kept(
    serve, config, tmp_path, kind, status, restarts
):
    planted = json.dumps({"fault": {"kind": kind, "seed": 7, "steps": 20}})
    daemon = serve(*config("hang_seconds = 0.75", "faults = 'kept'"), "--testing", planted)
    pool, twin = (daemon.server.pool(3, seed=1, skip_forced=False) for _ in range(2))
    pool.reset(episode_seeds=[1, 7, 2]), twin.reset(episode_seeds=[1, 8, 2])
    played, expected = pool.rollout(40, "random"), twin.rollout(40, "random")
    assert all(
        np.array_equal(getattr(played, name)[:, ::2], getattr(expected, name)[:, ::2]) for name in ROW_FIELDS
    )
    assert np.argwhere(played.truncated).tolist() == [[19, 1]] and played.masks[19:, 1].any(1).all()
    assert named("engine_status", played.engine_status[19, 1]) == {status} and not played.rewards[19].any()
    assert daemon.pools()[0]["faults"] == 1

    path = wait_for(lambda: re.search(r"its record is (.*)", daemon.log))[1]
    (report,) = (tmp_path / "kept").iterdir()
    (game,) = json.loads(report.read_text())["snapshot"]["games"]
    assert str(report) == path and (game["episode"]["seed"], game["episode"]["steps"]) == (7, 20)
    assert workers(daemon, "restarts") == [restarts]


@pytest.mark.parametrize(("kind", "status", "restarts"), [("panic", "panic", 0), ("abort", "crash", 4)])
def test_a_game_whose_row_cannot_be_written_is_truncated_alone(serve, kind, status, restarts):
    planted = json.dumps({"fault": {"kind": kind, "site": "row", "seed": 7, "steps": 20}})
    daemon = serve("--workers=1", "--testing", planted)
    pool, twin = (daemon.server.pool(3, seed=1, skip_forced=False) for _ in range(2))
    pool.reset(episode_seeds=[1, 7, 2]), twin.reset(episode_seeds=[1, 8, 2])
    for step in range(1, 40):
        played, expected = pool.step_with("random"), twin.step_with("random")
        assert all(
            np.array_equal(getattr(played, name)[::2], getattr(expected, name)[::2]) for name in ROW_FIELDS
        )
        assert played.truncated[1] == (step == 20) and played.masks[1].any() and played.obs[1].any()
        assert named("engine_status", played.engine_status[1]) == {status if step == 20 else "ok"}
    assert workers(daemon, "restarts") == [restarts]


def test_a_game_that_was_thrown_away_stays_over_through_a_kill_a_fork_and_a_snapshot(serve):
    daemon = serve(
        "--workers=2", "--testing", json.dumps({"fault": {"kind": "panic", "seed": 7, "steps": 1}})
    )
    pool = daemon.server.pool(32, autoreset="disabled")
    pool.reset([0], episode_seeds=[7])
    failed = pool.step_with("first", [0])
    for pid in workers(daemon, "pid"):
        os.kill(pid, signal.SIGKILL)
    for batch in (
        pool.step([0], [0]),
        pool.fork([0], [31], redeal=True),
        pool.restore([1], pool.snapshot([31])),
    ):
        assert not differences(batch, failed, ["obs", "truncated", "engine_status", "masks"])
    assert pool.reset().masks.any(1).all()


def test_a_trainer_that_cuts_its_ring_short_loses_only_its_own_pool(serve):
    daemon = serve()
    vandal, pool, twin = (daemon.server.pool(64, seed=1) for _ in range(3))
    pool.reset(), twin.reset()
    os.truncate(daemon.ring_of(vandal), 0)
    wait_for(lambda: daemon.pools()[0]["lost"])
    assert not differences(pool.rollout(50, "random"), twin.rollout(50, "random"))
    with pytest.raises(wc.ServerLost, match="lost"):
        vandal._connection.request(protocol.View(vandal._id, 0, 0))
