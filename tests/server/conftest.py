import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from server.processes import COMMAND, PATIENCE, Daemon, Trainer

from weiss_server.cli.serve import serve as serve_command


@pytest.fixture(autouse=True)
def address(tmp_path_factory, monkeypatch):
    """The default address, made this test's own, so that no test can reach a daemon that it did not start."""
    for option in serve_command.params:
        monkeypatch.delenv(f"WEISS_{option.name.upper()}", raising=False)
    temporary = tmp_path_factory.mktemp("run")
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return temporary / f"weiss-server-{os.getuid()}"


def _end(process):
    process.terminate()
    try:
        process.wait(PATIENCE)
    finally:
        process.kill()


@pytest.fixture
def spawn():
    """Starts a process that ends with the test."""
    with contextlib.ExitStack() as stack:

        def start(command, **options):
            process = stack.enter_context(
                subprocess.Popen(command, text=True, start_new_session=True, **options)
            )
            stack.callback(_end, process)
            return process

        yield start


@pytest.fixture
def trainer(spawn):
    """Runs code in a process of its own. `hold()` there waits for a line of input."""
    preamble = "import os, sys, weiss_client as wc\nhold = sys.stdin.readline\n"
    return lambda code: spawn(
        [sys.executable, "-uc", preamble + code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )


@pytest.fixture
def config(tmp_path):
    """The flags for a config file of these lines, with one worker."""

    def write(*lines):
        (path := tmp_path / "weiss.toml").write_text("\n".join(["workers = 1", *lines]))
        return "--config", path

    return write


@pytest.fixture
def workload(spawn, tmp_path_factory):
    def start(seed, envs, rounds=0):
        output = tmp_path_factory.mktemp("trainer") / "rounds"
        with output.open("w") as file:
            command = [
                sys.executable,
                Path(__file__).with_name("workload.py"),
                *map(str, (seed, envs, rounds)),
            ]
            return Trainer(spawn(command, stdin=subprocess.PIPE, stdout=file), output)

    return start


@pytest.fixture
def serve(spawn, address, tmp_path_factory):
    with contextlib.ExitStack() as stack:

        def start(*arguments, at=address, wrapper=(), **variables):
            log = tmp_path_factory.mktemp("log") / "daemon.log"
            with log.open("w") as output:
                command = [*wrapper, *COMMAND, "serve", *map(str, arguments or ["--workers=1"])]
                process = spawn(command, stdout=output, stderr=output, env=os.environ | variables)
            daemon = Daemon(process, at, log)
            stack.enter_context(daemon.server)
            return daemon

        yield start
