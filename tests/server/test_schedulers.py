"""What a scheduler does to every process of a job: it warns them with signals, and it freezes them."""

import json
import os
import signal
from pathlib import Path

import pytest
from server.processes import PATIENCE, bells_at, family, is_running, is_stopped, segments, wait_for

import weiss_client as wc

WARNINGS = [signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU, signal.SIGALRM]
ENDINGS = [signal.SIGTERM, signal.SIGINT, signal.SIGHUP]
LAUNCH = (
    "import json, signal; server = wc.launch(1); pool = server.pool(4); pool.reset()\n"
    "report = lambda: print(json.dumps(server.status()))\n"
)


def send(pids, *numbers):
    for number in numbers:
        for pid in pids:
            os.kill(pid, number)


def test_a_trainer_that_catches_the_warning_takes_its_snapshot(trainer, server, tmp_path):
    numbers = WARNINGS + ENDINGS
    job = trainer(
        f"{LAUNCH}for number in {list(map(int, numbers))}: signal.signal(number, lambda *_: None)\n"
        "report(); hold(); pool.step_with('first')\n"
        f"open('{tmp_path}/saved', 'wb').write(pool.snapshot()); report(); hold()"
    )
    status = json.loads(job.stdout.readline())
    pids, bells = family(status["pid"]), bells_at(status["address"])
    send([job.pid, *pids], *numbers)
    print(file=job.stdin, flush=True)
    assert json.loads(job.stdout.readline())["workers"][0]["restarts"] == 0
    assert len(pids) == 3 and all(map(is_running, pids))
    job.stdin.close()
    assert job.wait(PATIENCE) == 0 and not segments(bells) and not Path(status["address"]).exists()
    with server.pool(4) as pool:
        assert len(pool.restore(None, (tmp_path / "saved").read_bytes())) == 4


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1], ids=lambda number: number.name)
def test_a_trainer_that_dies_of_it_leaves_nothing(trainer, number):
    job = trainer(LAUNCH + "report(); hold()")
    status = json.loads(job.stdout.readline())
    pids, bells = family(status["pid"]), bells_at(status["address"])
    send([*pids, job.pid], number)
    assert job.wait(PATIENCE) == -number
    wait_for(lambda: not any(map(is_running, pids)))
    assert not segments(bells) and not Path(status["address"]).exists()


def test_a_private_daemon_is_safe_from_its_first_instruction(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif '--private' in sys.orig_argv:\n"
        f"    for number in {list(map(int, WARNINGS + ENDINGS))}: os.kill(os.getpid(), number)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with wc.launch(1) as server:
        assert len(server.pool(2).reset()) == 2
    assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_a_shared_daemon_ignores_warnings(serve):
    daemon = serve()
    pool, pids = daemon.server.pool(2), family(daemon.process.pid)
    send(pids, *WARNINGS)
    assert len(pool.reset()) == 2 and daemon.server.status()["workers"][0]["restarts"] == 0
    assert all(map(is_running, pids))


@pytest.fixture
def skip_ahead(tmp_path, monkeypatch):
    """Moves the clock of every Python process that the test starts, so that a short freeze is a long one."""
    (offset := tmp_path / "offset").write_text("0")
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, time\n"
        f"time.monotonic = lambda real=time.monotonic: real() + int(pathlib.Path('{offset}').read_text())"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return lambda seconds: offset.write_text(str(seconds))


def test_a_long_freeze_in_the_middle_of_a_request_loses_nothing(skip_ahead, serve, config, trainer):
    daemon = serve(*config("hang_seconds = 3600"))
    # The trainer says each time that it looks whether its daemon is alive, as it does while it waits.
    job = trainer(
        "server = wc.connect(); pool = server.pool(2); pool.reset(); print('ready'); hold()\n"
        "check = server._connection.check_alive\n"
        "server._connection.check_alive = lambda: (check(), print('waiting'))\n"
        "print(pool.view(0)['turn'])"
    )
    assert job.stdout.readline() == "ready\n"
    worker, waiters = daemon.server.status()["workers"][0]["pid"], [job.pid, daemon.process.pid]
    try:
        send([worker], signal.SIGSTOP)
        wait_for(lambda: is_stopped(worker))
        print(file=job.stdin, flush=True)
        assert job.stdout.readline() == "waiting\n"
        send(waiters, signal.SIGSTOP)
        wait_for(lambda: all(map(is_stopped, waiters)))
        skip_ahead(86_400)
        send(waiters, signal.SIGCONT)
        # The worker thaws last, once the daemon too has had a look at its clock.
        assert [job.stdout.readline() for _ in range(15)] == ["waiting\n"] * 15
    finally:
        send([worker, *waiters], signal.SIGCONT)
    assert job.stdout.read().split()[-1].isdigit() and job.wait(PATIENCE) == 0
    assert daemon.server.status()["workers"][0]["restarts"] == 0


def test_a_daemon_that_is_frozen_alone_is_given_up_on(serve, monkeypatch):
    daemon = serve()
    monkeypatch.setattr("weiss_client._core.server.STATUS_PATIENCE", 0.2)
    monkeypatch.setattr("weiss_client._core.connection.HELLO_PATIENCE", 0.2)
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        wait_for(lambda: is_stopped(daemon.process.pid))
        for call in (daemon.server.status, wc.connect):
            with pytest.raises(wc.ServerLost, match="running but does not answer"):
                call()
    finally:
        daemon.process.send_signal(signal.SIGCONT)
