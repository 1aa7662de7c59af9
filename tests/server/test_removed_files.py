"""Logging out, or a cleaner of /tmp, removes a running daemon's files. Nobody loses a game."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from client.batches import differences
from server.processes import COMMAND, PATIENCE, family, is_running, is_stopped, run, segments, wait_for

import weiss_client as wc


def is_found(pid):
    try:
        with wc.connect() as server:
            return server.status()["pid"] == pid
    except wc.ServerLost:
        return False


@pytest.mark.parametrize("name", ["", "daemon.lock", "control.sock", "leases.sock"], ids=lambda n: n or "all")
def test_trainers_go_on_and_the_daemon_is_found_again(serve, address, trainer, name):
    daemon = serve()
    other = trainer("pool = wc.connect().pool(3); print(len(pool.reset())); hold()")
    assert other.stdout.readline() == "3\n"
    pool, twin = (daemon.server.pool(4, seed=1) for _ in range(2))
    pool.reset(), twin.reset()
    expected = twin.rollout(20, "random")
    for count in (1, 2):
        (address / name).rename(address.with_name(f"removed-{count}"))
        wait_for(lambda count=count: daemon.log.count("made again") == count)
        assert is_found(daemon.process.pid)
    assert not differences(pool.rollout(20, "random"), expected) and len(daemon.pools()) == 3
    other.kill()
    wait_for(lambda: len(daemon.pools()) == 2)
    assert "already running" in run("serve", "--workers=1").stderr
    assert run("stop").returncode == 0 and daemon.process.wait(PATIENCE) == 0
    assert not segments(daemon.bells) and "Traceback" not in daemon.log


def test_a_daemon_whose_address_is_taken_serves_on_and_takes_it_back(serve, address):
    first = serve()
    pool = first.server.pool(4)
    first.process.send_signal(signal.SIGSTOP)
    try:
        wait_for(lambda: is_stopped(first.process.pid))
        address.rename(address.with_name("removed"))
        second = serve()
    finally:
        first.process.send_signal(signal.SIGCONT)
    wait_for(lambda: "no new client can attach" in first.log)
    assert len(pool.reset()) == 4 and is_found(second.process.pid)
    assert run("stop").returncode == 0 and second.process.wait(PATIENCE) == 0
    wait_for(lambda: is_found(first.process.pid))
    assert len(pool.step_with("first")) == 4


def test_games_outlast_the_removal_of_all_shared_memory_and_new_pools_open(serve):
    """This is what systemd's RemoveIPC does when the user's last session ends."""
    daemon = serve()
    pool, twin = (daemon.server.pool(4, seed=1) for _ in range(2))
    for each in (pool, twin):
        each.reset(), each.rollout(10, "random")
    expected = twin.rollout(20, "random")
    for path in segments(daemon.bells):
        path.unlink()
    os.kill(daemon.server.status()["workers"][0]["pid"], signal.SIGKILL)
    assert not differences(pool.rollout(20, "random"), expected)
    assert daemon.pools()[0]["steps"] == 4 * 30
    with wc.connect() as newcomer:
        assert [len(server.pool(2).reset()) for server in (daemon.server, newcomer)] == [2, 2]
    pids = family(daemon.process.pid)
    assert run("stop").returncode == 0 and not segments(daemon.bells)
    wait_for(lambda: not any(map(is_running, pids)))
    assert daemon.log.endswith("stopped\n")


def test_the_default_address_owes_nothing_to_the_login_session(serve, tmp_path):
    daemon = serve(XDG_RUNTIME_DIR="/proc/no-such-session")
    for runtime in (tmp_path, ""):
        assert (
            json.loads(run("status", "--json", XDG_RUNTIME_DIR=runtime).stdout)["pid"] == daemon.process.pid
        )


def test_every_lock_is_one_that_nfs_grants(serve, spawn, tmp_path, monkeypatch):
    """NFS wants a file open for writing for an exclusive lock, and for reading for a shared one."""
    (tmp_path / "sitecustomize.py").write_text(
        "import fcntl, os\n"
        "def flock(file, kind, real=fcntl.flock):\n"
        "    mode = fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE\n"
        "    if mode == (os.O_RDONLY if kind & fcntl.LOCK_EX else os.O_WRONLY): raise OSError(9, 'NFS')\n"
        f"    open('{tmp_path}/locked', 'w').close()\n"
        "    real(file, kind)\n"
        "fcntl.flock = flock\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    serve()
    for command in (
        [sys.executable, "-c", "import weiss_client; weiss_client.connect().pool(1)"],
        [*COMMAND, "stop"],
    ):
        assert spawn(command).wait(PATIENCE) == 0
    assert "no daemon is running" in run("status").stderr and Path(tmp_path, "locked").exists()
