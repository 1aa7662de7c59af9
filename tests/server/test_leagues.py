"""Trainers that play each other's networks, whatever becomes of the workers."""

import dataclasses
import hashlib
import os
import random
import signal
import threading
import time
from pathlib import Path

import numpy as np
from networks import network
from server.processes import wait_for

import weiss_client as wc


def first(batch):
    return batch.legal_ids[batch.legal_offsets[:-1]]


def league(server, table, goes_on):
    """A digest of each round of a run that keeps changing its networks, opponents and decks."""
    server.publish("learner", network(table))
    pool, digests = server.pool(48, seed=3, spec_version=2, legal="ids", max_decisions=70), []
    pool.reset(decks=[("memory", "memory")] * 48)
    while goes_on(round := len(digests)):
        server.publish(past := f"past-{round % 3}", network(table, round))
        # From the eighth round on, a function makes the pool step by other means.
        functions = {first: 1} if round >= 8 else {}
        pool.set_opponent(wc.Mix({None: 1, "learner": 1, past: 1 + round, "heuristic": 1} | functions))
        if round % 3 == 2:
            pool.set_decks((wc.Mix({"aggro": 1, "standby": round}), "control"))
        pool.reset([round % 48], decks=[("standby", "aggro")])
        coming = pool.collect_async(40 if round < 8 else 8, "learner")
        server.publish("learner", network(table, 100 + round))
        played, digest = coming.result(60), hashlib.sha256(repr(list(pool.results().values())).encode())
        for field in dataclasses.fields(played):
            if isinstance(array := getattr(played, field.name), np.ndarray):
                digest.update(array.tobytes())
        pool.fork([0, 47], [46, 1])
        digests.append(digest.hexdigest())
    pool.close()
    return digests


def test_trajectories_are_equal_with_1_and_3_workers_and_under_kills(serve):
    daemon, draw, done = serve("--workers=3"), random.Random(0), threading.Event()
    table, kills, rounds = daemon.server.card_table(), [], []

    def kill():
        while not done.is_set():
            os.kill(draw.choice(daemon.server.status()["workers"])["pid"], signal.SIGKILL)
            kills.append(len(rounds))
            wait_for(lambda: daemon.log.count("is back") == len(kills))
            time.sleep(draw.uniform(0, 0.02))

    def goes_on(round):
        """No round runs until a new kill has come, which is then just before it or during it."""
        before = len(kills)
        wait_for(lambda: len(kills) > before)
        wait_for(lambda: daemon.log.count("is back") > before)
        rounds.append(round)
        return round < 12

    (killer := threading.Thread(target=kill)).start()
    try:
        disturbed = league(daemon.server, table, goes_on)
    finally:
        done.set(), killer.join()
    assert len(kills) > 12 and "Traceback" not in daemon.log
    assert disturbed == league(daemon.server, table, lambda round: round < 12)
    with wc.launch(1) as server:
        assert disturbed == league(server, table, lambda round: round < 12)


RIVAL = """
sys.path.append({tests!r})
from networks import network
server = wc.connect(); table = server.card_table()
server.publish({own!r}, network(table, {seed})); print(); hold()
pool = server.pool(32, opponent={rival!r}, seed=0)
for round in range(1, 4):
    pool.reset(episode_seeds=range(32))
    print(pool.collect(30, {own!r}).obs.sum()); hold()
    server.publish({own!r}, network(table, {seed} + round)); print(); hold()
"""


def test_two_trainers_each_meet_the_others_latest_network(serve, trainer):
    server, seeds = serve("--workers=2").server, {"left": 10, "right": 20}
    sides, table = [("left", "right"), ("right", "left")], server.card_table()
    tests = str(Path(__file__).parents[1])
    trainers = [
        trainer(RIVAL.format(tests=tests, own=own, rival=rival, seed=seeds[own])) for own, rival in sides
    ]

    def in_step():
        lines = [process.stdout.readline() for process in trainers]
        for process in trainers:
            print(file=process.stdin, flush=True)
        return lines

    for round in range(3):
        assert in_step() == ["\n", "\n"]
        for (own, rival), line in zip(sides, in_step(), strict=True):
            for name in (own, rival):
                server.publish(f"copy-of-{name}", network(table, seeds[name] + round))
            with server.pool(32, opponent=f"copy-of-{rival}", seed=0) as pool:
                pool.reset(episode_seeds=range(32))
                assert int(line) == pool.collect(30, f"copy-of-{own}").obs.sum()
