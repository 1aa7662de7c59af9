"""What an operator sees: status, metrics and logs."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import urllib.request
from datetime import UTC, datetime

import pytest
from prometheus_client.parser import text_string_to_metric_families
from server.processes import COMMAND, PATIENCE, run, wait_for

import weiss_client as wc


def test_status_tells_of_tenants_rates_and_memory(serve, monkeypatch):
    daemon = serve()
    monkeypatch.setattr(sys, "argv", ["/some/[red]train\x1b[2J.py"])
    with wc.connect() as server:
        pools = [server.pool(envs, max_decisions=10) for envs in (8, 24)]
        for pool in pools:
            pool.reset(), pool.rollout(20, "first")
        report, table = server.status(), run("status", COLUMNS="200").stdout
    (tenant,) = report["tenants"]
    assert (tenant["pools"], tenant["num_envs"], tenant["steps"], tenant["games"]) == (
        2,
        32,
        640,
        report["games"],
    )
    assert report["healthy"] and min(tenant["steps_per_second"], report["games_per_second"]) > 0
    assert report["memory_bytes"] > report["workers"][0]["memory_bytes"] > 1 << 20
    assert report["shared_bytes"] == tenant["shared_bytes"] > 0
    assert f"[red]train\ufffd[2J.py (pid {os.getpid()} on " in table and "\x1b" not in table
    later = wait_for(lambda: (report := daemon.server.status())["steps_per_second"] == 0 and report)
    assert (later["steps"], later["tenants"], later["shared_bytes"]) == (640, [], 0)


def test_watch_goes_on_until_ctrl_c(serve, spawn):
    daemon = serve()
    watcher = spawn([*COMMAND, "status", "--watch", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert json.loads(watcher.stdout.readline())["pools"] == []
    with daemon.server.pool(3):
        wait_for(lambda: json.loads(watcher.stdout.readline())["pools"])
    watcher.send_signal(signal.SIGINT)
    assert (watcher.wait(PATIENCE), watcher.stderr.read()) == (0, "")


def test_the_exit_status_is_fit_for_a_health_check(serve, config, tmp_path):
    assert run("status").returncode == 1
    # From when this file exists, no worker can start.
    (tmp_path / "sitecustomize.py").write_text(
        f"import os, sys\nif os.path.exists('{tmp_path}/broken'):\n"
        "    if 'weiss_server.worker' in sys.orig_argv: os._exit(1)"
    )
    daemon = serve(*config("hang_seconds = 0.5"), PYTHONPATH=str(tmp_path))
    pool = daemon.server.pool(2)
    assert run("status").returncode == 0
    (tmp_path / "broken").touch()
    os.kill(daemon.server.status()["workers"][0]["pid"], signal.SIGKILL)
    assert "NOT HEALTHY" in wait_for(lambda: (result := run("status")).returncode == 3 and result).stdout
    with pytest.raises(wc.ServerLost, match="lost"):
        pool.reset()
    (tmp_path / "broken").unlink()
    assert "died 8 times" in daemon.log and len(daemon.server.pool(2).reset()) == 2
    assert run("status").returncode == 0


def test_metrics_on_loopback_and_a_log_of_json(serve):
    daemon = serve("--workers=1", "--metrics-port=0", "--log-format=json")
    port = int(re.search(r"metrics are on 127.0.0.1, port (\d+)", daemon.log)[1])
    pool = daemon.server.pool(5)
    pool.reset(), pool.rollout(3, "first")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE) as reply:
        families = text_string_to_metric_families(reply.read().decode())
    values = {
        (sample.name, *sample.labels.values()): sample.value for kind in families for sample in kind.samples
    }
    assert values["weiss_steps_total",] == values["weiss_pool_steps_total", "1", "1"] == 15
    assert (values["weiss_healthy",], values["weiss_worker_restarts_total", "0"]) == (1, 0)
    entries = [json.loads(line) for line in daemon.log.splitlines()]
    assert {tuple(entry) for entry in entries} == {("time", "level", "message")}
    assert {entry["level"] for entry in entries} == {"info"}
    assert all(datetime.fromisoformat(entry["time"]).tzinfo == UTC for entry in entries)
    assert any("opened pool 1" in entry["message"] for entry in entries)


def test_a_metrics_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--workers=1", f"--metrics-port={taken.getsockname()[1]}")
    assert (
        result.returncode == 1
        and "cannot serve metrics" in result.stderr
        and "Traceback" not in result.stderr
    )
