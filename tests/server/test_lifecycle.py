"""Daemons, workers and trainers come and go, gently or not, and leave nothing behind."""

import gc
import json
import os
import signal
import stat
import threading
from pathlib import Path

import pytest
from server.processes import PATIENCE, bells_at, family, is_running, run, segments, wait_for

import weiss_client as wc

OPEN = "server = wc.connect(); pool = server.pool(32); pool.reset(); print('ready')\n"


def are_gone(pids, bells):
    return wait_for(lambda: not any(map(is_running, pids)) and not segments(bells))


def stop(daemon):
    result = run("stop")
    assert result.returncode == 0 and str(daemon.address) in result.stdout
    assert not segments(daemon.bells)


@pytest.mark.parametrize(
    "end",
    [
        stop,
        lambda daemon: daemon.process.terminate(),
        lambda daemon: os.killpg(daemon.process.pid, signal.SIGINT),
    ],
    ids=["stop", "SIGTERM", "Ctrl-C"],
)
def test_a_stopped_daemon_leaves_nothing(serve, end):
    daemon = serve("--workers=2")
    pool = daemon.server.pool(32, copy=False)
    batch, pids = pool.reset(), family(daemon.process.pid)
    assert len(segments(daemon.bells)) == 3 and len(pids) >= 3
    end(daemon)
    assert daemon.process.wait(PATIENCE) == 0 and are_gone(pids, daemon.bells)
    assert [path.name for path in daemon.address.iterdir()] == ["daemon.lock"]
    assert daemon.log.endswith("stopped\n") and "Traceback" not in daemon.log
    for call in (lambda: pool.step_with("first"), lambda: pool.view(0), daemon.server.status, wc.connect):
        with pytest.raises(wc.ServerLost):
            call()
    assert batch.obs.any()


def test_a_daemon_keeps_to_its_own_files_and_closes_them_to_other_users(serve, address):
    (theirs := address / "leases" / "flat.txt").parent.mkdir(parents=True)
    theirs.write_text("rent")
    daemon = serve()
    with daemon.server.pool(1):
        modes = [
            stat.S_IMODE(path.stat().st_mode) for path in (*address.glob("*.sock"), *segments(daemon.bells))
        ]
    assert len(modes) == 5 and not any(mode & 0o077 for mode in modes)
    stop(daemon)
    assert list(theirs.parent.iterdir()) == [theirs]


def test_a_killed_daemon_fails_its_trainers_and_frees_its_address(serve):
    daemon = serve()
    pool, pids = daemon.server.pool(32, legal="none", copy=False), family(daemon.process.pid)
    pool.reset()
    threading.Timer(0.05, daemon.process.kill).start()
    with pytest.raises(wc.ServerLost):
        while True:
            pool.step_with("random")
    assert are_gone(pids, daemon.bells)
    assert len(serve().server.pool(1).reset()) == 1
    for call in (daemon.server.status, pool.reset):
        with pytest.raises(wc.ServerLost, match=r"stopped|restarted"):
            call()


def test_a_new_daemon_sweeps_what_the_dead_one_left_and_nothing_else(serve, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("other")
    dead, living = serve(), serve("--workers=1", "--address", elsewhere, at=elsewhere)
    pools = [daemon.server.pool(4) for daemon in (dead, living)]
    stranger, pids = Path("/dev/shm", dead.bells.replace("bells", "notes")), family(dead.process.pid)
    stranger.touch()
    try:
        # Python's resource tracker, which would tidy up, goes first.
        for pid in pids[:0:-1] + pids[:1]:
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not any(map(is_running, pids)))
        assert len(segments(dead.bells)) == 4
        assert "that a dead daemon left" in serve().log
        assert segments(dead.bells) == [stranger] and len(segments(living.bells)) == 3
    finally:
        stranger.unlink()
    assert len(pools[1].reset()) == 4


def test_a_stopped_worker_ends_with_a_killed_daemon_whose_waiting_trainers_are_told(serve):
    daemon = serve()
    pool, pids = daemon.server.pool(4), family(daemon.process.pid)
    pool.reset()
    os.kill(daemon.server.status()["workers"][0]["pid"], signal.SIGSTOP)
    threading.Timer(0.2, daemon.process.kill).start()
    with pytest.raises(wc.ServerLost):
        while True:
            pool.step_with("first")
    assert are_gone(pids, daemon.bells)


def test_pools_are_freed_however_their_trainer_leaves(serve, trainer):
    daemon = serve()
    stays = daemon.server.pool(1)
    stays.reset()
    endings = [
        "hold(); server.close(); hold()",
        "hold()",
        "hold(); os._exit(0)",
        "while True: pool.step_with('random')",
    ]
    trainers = [trainer(OPEN + ending) for ending in endings]
    assert [process.stdout.readline() for process in trainers] == ["ready\n"] * 4
    for left, process in zip((4, 3, 2, 1), trainers, strict=True):
        assert len(daemon.pools()) == left + 1
        if process is trainers[-1]:
            process.kill()
        else:
            print(file=process.stdin, flush=True)
        wait_for(lambda left=left: len(daemon.pools()) == left)
        assert stays.step_with("random").actions[0] >= 0
    assert len(segments(daemon.bells)) == 3 and daemon.server.status()["clients"] == 1
    assert daemon.log.count("its client having gone") == 2


def test_a_paused_trainer_keeps_its_pools(serve, trainer):
    daemon = serve()
    paused, killed = trainer(OPEN + "hold(); print(len(pool.step_with('first')))"), trainer(OPEN + "hold()")
    assert paused.stdout.readline() == killed.stdout.readline() == "ready\n"
    paused.send_signal(signal.SIGSTOP)
    try:
        killed.kill()
        wait_for(lambda: len(daemon.pools()) == 1)
    finally:
        paused.send_signal(signal.SIGCONT)
    assert paused.communicate("\n", PATIENCE)[0] == "32\n"


def test_garbage_collection_frees_pools_and_a_pool_keeps_its_server(serve):
    daemon = serve()
    dropped, orphan = daemon.server.pool(1), wc.connect().pool(2)
    del dropped
    gc.collect()
    assert [report["num_envs"] for report in daemon.pools()] == [len(orphan.reset())] == [2]
    del orphan
    gc.collect()
    wait_for(lambda: len(segments(daemon.bells)) == 1 and daemon.server.status()["clients"] == 1)


@pytest.mark.parametrize("ending", ["server.close(); hold()", "", "os.kill(os.getpid(), 9)"])
def test_a_launched_daemon_ends_with_its_parent_even_if_a_forked_child_lives_on(trainer, ending):
    parent = trainer(
        "import json; server = wc.launch(1); pool = server.pool(4); pool.reset()\n"
        "reader, writer = os.pipe()\n"
        "if not os.fork(): os.close(writer); os.read(reader, 1); hold(); os._exit(0)\n"
        "print(json.dumps([server.status()['pid'], server.address]))\n"
        f"hold(); os.write(writer, b'x'); {ending}"
    )
    pid, address = json.loads(parent.stdout.readline())
    pids, bells = family(pid), bells_at(address)
    print(file=parent.stdin, flush=True)
    assert are_gone(pids, bells) and not Path(address).exists()


def test_a_forked_child_must_connect_for_itself_and_harms_nothing(serve, trainer):
    serve()
    parent = trainer(
        OPEN + "if not os.fork():\n"
        "    for call in (pool.reset, server.status):\n"
        "        try: call()\n"
        "        except wc.UsageError as error: print(error)\n"
        "    pool.close(); server.close()\n"
        "    print(len(wc.connect().pool(3).reset()))\n"
        "    sys.exit()\n"
        "print(os.wait()[1], len(pool.step_with('first')), len(server.status()['pools']))"
    )
    _, *refusals, own, after = parent.communicate(timeout=PATIENCE)[0].splitlines()
    assert len(refusals) == 2 and all("call connect() in the child" in line for line in refusals)
    assert (own, after, parent.returncode) == ("3", "0 32 1", 0)


def test_launch_takes_from_the_environment_what_its_arguments_leave_open(monkeypatch):
    monkeypatch.setenv("WEISS_WORKERS", "3")
    with wc.launch() as default, wc.launch(1) as given:
        assert [len(server.status()["workers"]) for server in (default, given)] == [3, 1]
