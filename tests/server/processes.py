"""Watching processes, and the commands and daemons that a test starts."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import weiss_client as wc

PATIENCE = 60
COMMAND = [sys.executable, "-m", "weiss_server"]


def wait_for(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def peak_bytes(pid):
    return 1024 * int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def is_stopped(pid):
    """Whether every thread has heeded a SIGSTOP."""
    return all(
        path.read_text().rpartition(") ")[2][0] == "T" for path in Path(f"/proc/{pid}/task").glob("*/stat")
    )


def family(pid):
    """A daemon and its children: the workers and Python's resource tracker."""
    listing = (entry for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return [pid, *(int(entry.name) for entry in listing if _parent(entry) == pid)]


def _parent(entry):
    try:
        return int((entry / "stat").read_text().rpartition(") ")[2].split()[1])
    except (FileNotFoundError, ProcessLookupError):
        return None


def bells_at(address):
    return Path(address, "daemon.lock").read_text()


def segments(bells):
    """The shared memory of the daemon whose first segment is called `bells`."""
    return list(Path("/dev/shm").glob(bells.removesuffix("bells") + "*"))


def run(*arguments, **variables):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


class Daemon:
    """A `serve` process that is ready, and a client of it."""

    def __init__(self, process, address, log):
        self.process, self.address, self._log = process, address, log
        wait_for(lambda: "serving at" in self.log or process.poll() is not None)
        self.server = wc.connect(address)
        self.bells = bells_at(address)

    @property
    def log(self):
        return self._log.read_text()

    def pools(self):
        return self.server.status()["pools"]

    def ring_of(self, pool):
        return Path("/dev/shm", self.bells.replace("bells", f"{pool._id}-ring"))


class Trainer:
    """A process that runs workload.py."""

    def __init__(self, process, output):
        self.process, self._output = process, output

    def rounds(self):
        """The digest and the time of each round so far."""
        lines = self._output.read_text().split("\n")[:-1]
        return [(digest, float(end)) for digest, end in map(str.split, lines)]

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(10 * PATIENCE) == 0
        return self.rounds()
