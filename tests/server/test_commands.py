"""The command line, as a user meets it."""

import json
import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest
from server.processes import COMMAND, PATIENCE, family, is_running, run, wait_for

import weiss_client as wc


def test_flags_beat_the_environment_which_beats_the_file(serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("config")
    file = folder / "weiss.toml"
    file.write_text('address = "file"\nworkers = 3\n[limits]\nenvs_per_pool = 8\nenvs = 12')
    variables = {"WEISS_CONFIG": str(file), "WEISS_ADDRESS": str(folder / "variable"), "WEISS_WORKERS": "2"}
    daemons = [
        serve("--config", file, at=folder / "file"),
        serve("--log-level=DEBUG", at=folder / "variable", **variables),
        serve("--workers=1", "--address", folder / "flag", at=folder / "flag", **variables),
    ]
    assert [len(daemon.server.status()["workers"]) for daemon in daemons] == [3, 2, 1]
    assert ["attached" in daemon.log for daemon in daemons] == [False, True, False]
    assert json.loads(run("status", "--json", "--config", file).stdout)["pid"] == daemons[0].process.pid

    server = daemons[2].server
    with pytest.raises(wc.CapacityError, match="envs_per_pool is 8"):
        server.pool(9)
    with server.pool(8), pytest.raises(wc.CapacityError, match=r"8 are in use.*envs is 12"):
        server.pool(5)
    assert len(server.pool(5).reset()) == 5


def test_status_and_the_log_tell_of_pools(serve):
    daemon = serve("--workers=2")
    assert "No pools are open" in run("status").stdout
    with daemon.server.pool(40, max_decisions=10, rules={"enable_counters": False}) as pool:
        pool.reset()
        pool.rollout(30, "first")
        report, table = json.loads(run("status", "--json").stdout), run("status").stdout
    assert [(pool["num_envs"], pool["steps"], pool["games"], pool["faults"]) for pool in report["pools"]] == [
        (40, 1200, 120, 0)
    ]
    assert [worker["envs"] for worker in report["workers"]] == [20, 20]
    for worker in report["workers"]:
        assert worker["pid"] in family(daemon.process.pid) and str(worker["pid"]) in table
    assert re.search(r"40\W+1,200\W+120\W+0", table)

    with pytest.raises(wc.DeckError):
        daemon.server.pool(1, decks=(["X\x1b[2J"], "aggro"))
    for line in (
        f"serving at {daemon.address} with 2 workers",
        "client 1 opened pool 1: 40 envs, decks 'aggro, control'",
        "pool 1 of client 1 was closed after 1200 steps, 120 games",
        "refused a request: seat 0's deck",
    ):
        assert line in daemon.log
    assert "\x1b" not in daemon.log and "\ufffd  " not in daemon.log


def test_a_second_daemon_refuses_and_the_first_carries_on(serve, address):
    daemon = serve()
    second = run("serve", "--workers=1")
    assert second.returncode == 1 and f"already running at {address}" in second.stderr
    with wc.connect() as server:
        assert server.status()["pid"] == daemon.process.pid


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["status"], {}, "no daemon is running.*weiss-server serve"),
        (["stop"], {}, "no daemon is running"),
        (["status", "--address", "~no-such-user-of-weiss"], {}, "unknown home"),
        (["serve", "--workers=0"], {}, "workers.*>= 1"),
        (["serve"], {"WEISS_WORKERS": "many"}, "WEISS_WORKERS.*many"),
        (["serve", "--log-level=loud"], {}, "log.level.*debug"),
        (["serve", "--config=missing.toml"], {}, "missing.toml: No such file"),
        (["serve", "--cards", __file__], {}, "test_commands.py.*library"),
        (["serve", "--cards", "~no-such-user-of-weiss"], {}, "unknown home"),
        (["serve", "--address", __file__], {}, "test_commands.py"),
        (["serve", "--address", "x" * 120], {}, "shorter address"),
        (["demo", "--seconds=nan"], {}, "--seconds"),
        (["sreve"], {}, "No such command"),
    ],
    ids=str,
)
def test_a_mistake_gets_one_message(arguments, variables, cause):
    result = run(*arguments, **variables)
    assert result.returncode in (1, 2) and not result.stdout
    assert re.search(f"Error: .*{cause}", result.stderr) and "Traceback" not in result.stderr


def test_the_demo_shows_a_board_and_two_trainers_throughput():
    result = run("demo", "--seconds=1")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Seat 0 (you)" in result.stdout and "decisions/s" in result.stdout
    assert len(re.findall(r"(random|heuristic)\W+[\d,]+\W+[\d,]+\W+[\d,]+", result.stdout)) == 2


def test_ctrl_c_ends_the_demo_quietly_at_any_time(spawn):
    demo = spawn([*COMMAND, "demo", "--seconds=600"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    # Itself, a resource tracker, the daemon and two trainers, which are still starting.
    pids = wait_for(lambda: len(pids := family(demo.pid)) == 5 and pids)
    os.killpg(demo.pid, signal.SIGINT)
    assert "Traceback" not in demo.communicate(timeout=PATIENCE)[1]
    wait_for(lambda: not any(map(is_running, pids)))


def test_the_version_is_the_installed_packages():
    assert wc.__version__ == version("weiss-server")
    assert run("--version").stdout.split()[-1] == wc.__version__


def test_a_command_loads_only_what_it_needs_and_help_lists_them_all():
    program = "import sys, weiss_server.cli as c; c.main.get_command(None, sys.argv[1]); print(*sys.modules)"

    def loaded(command):
        return set(subprocess.check_output([sys.executable, "-c", program, command], text=True).split())

    assert not loaded("serve") & {"chardet", "numpy", "prometheus_client", "rich", "weiss_client.matches"}
    assert not loaded("status") & {"weiss_server.cards", "weiss_server.daemon.lifecycle"}
    listed = re.findall(r"^  (\w+)  ", run("--help").stdout.partition("Commands:")[2], re.MULTILINE)
    assert len(listed) == 11 and {"serve", "cards"} < set(listed)
    assert {"match", "compare", "launch"} < set(dir(wc)) and not hasattr(wc, "mtach")
