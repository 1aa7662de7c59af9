"""Trainers come and go, some of them killed, and the daemon ends as it began."""

import itertools
import os
import random
import time
from pathlib import Path

import pytest
from server.processes import family, segments, wait_for

#: `make server-soak` sets this.
SECONDS = float(os.environ.get("WEISS_SOAK_SECONDS", 0))
TRAINERS, SIZES, ROUNDS = (8, (16, 100, 512, 32, 2048, 64), 60) if SECONDS else (3, (16, 100), 6)
#: No trainer may go this long without ending a round.
STALL = 30


def holdings(daemon):
    pids = family(daemon.process.pid)
    return {
        "processes": len(pids),
        "descriptors": sum(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in pids),
        "segments": len(segments(daemon.bells)),
        "clients": daemon.server.status()["clients"],
    }


def churn(workload, expected, seconds):
    draw, end = random.Random(0), time.monotonic() + seconds
    running, counts = {}, {"finished": 0, "killed": 0, "rounds": 0, "longest round": 0}
    while running or time.monotonic() < end:
        while len(running) < TRAINERS and time.monotonic() < end:
            seed = draw.randrange(len(SIZES))
            doom = draw.randrange(ROUNDS) if draw.random() < 0.4 else None
            running[workload(seed, SIZES[seed], ROUNDS)] = seed, doom, time.monotonic()
        time.sleep(0.05)
        for trainer, (seed, doom, start) in list(running.items()):
            if doom is not None and len(trainer.rounds()) >= doom:
                trainer.process.kill()
            code, rounds = trainer.process.poll(), trainer.rounds()
            assert time.monotonic() - (rounds[-1][1] if rounds else start) < STALL
            if code is not None:
                # A row that was torn, repeated or left out would change every digest from there on.
                assert [digest for digest, _ in rounds] == expected[seed][: len(rounds)]
                assert (code, len(rounds)) == (0, ROUNDS) or (code == -9 and doom is not None)
                counts["killed" if code else "finished"] += 1
                counts["rounds"] += len(rounds)
                gaps = (later[1] - earlier[1] for earlier, later in itertools.pairwise(rounds))
                counts["longest round"] = max([counts["longest round"], *gaps])
                trainer.process.stdin.close()
                del running[trainer]
    return counts


@pytest.mark.timeout(SECONDS + 600)
def test_trainers_come_and_go(serve, workload):
    daemon = serve("--workers=2")
    before, fresh = holdings(daemon), daemon.server.status()["memory_bytes"]
    alone = (workload(seed, envs, ROUNDS).finish() for seed, envs in enumerate(SIZES))
    expected = [[digest for digest, _ in rounds] for rounds in alone]
    wait_for(lambda: holdings(daemon) == before)
    warm = daemon.server.status()["memory_bytes"]

    counts = churn(workload, expected, SECONDS or 3)
    wait_for(lambda: holdings(daemon) == before)
    status = daemon.server.status()
    memory = [round(size / 2**20) for size in (fresh, warm, status["memory_bytes"])]
    print(f"\n{counts}, {status['steps']:,} steps; {before}; MB new, warm and now: {memory}")
    # About 5 MB come at once, when several trainers first make the daemon start more threads.
    assert counts["finished"] and counts["killed"] and status["memory_bytes"] < warm + (8 << 20)
    assert not any(worker["restarts"] for worker in status["workers"]) and "Traceback" not in daemon.log
