"""A daemon that belongs to this process."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from .._shared.address import Address
from .._shared.errors import ServerLost, UsageError
from .._shared.patience import Patience
from .._shared.signals import ENDINGS, WARNINGS
from . import connection, resources

START_PATIENCE = 60.0
STOP_PATIENCE = 15.0


class PrivateDaemon:
    """It stops when its standard input closes, so it ends with this process however that ends."""

    def __init__(self, flags: Mapping[str, object]) -> None:
        """`flags` are those of `serve`, with None for one that is not given."""
        resources.check_descriptors(connection.DESCRIPTORS + 1, "start a daemon")
        # A long TMPDIR would leave no room for the socket's name.
        directory = tempfile.mkdtemp(prefix="weiss-", dir=None if len(tempfile.gettempdir()) < 60 else "/tmp")
        self.address = Address(directory)
        self._owner = os.getpid()
        command = [sys.executable, "-P", "-m", "weiss_server", "serve", "--private", f"--address={directory}"]
        command += [f"--{name}={value}" for name, value in flags.items() if value is not None]
        log = Path(directory) / "daemon.log"
        with log.open("w+b") as output:
            # Its own session keeps the terminal's Ctrl-C from it: the trainer decides what that means.
            with _signals_held():
                self.process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True
                )
            try:
                if not self._wait_until_ready():
                    output.seek(0)
                    reason = output.read().decode(errors="replace").strip().removeprefix("Error: ")
                    raise UsageError(f"the daemon could not start: {reason}")
            except BaseException:
                self.stop()
                raise

    def _wait_until_ready(self) -> bool:
        patience = Patience(START_PATIENCE)
        while not self.address.leases.exists():
            if self.process.poll() is not None:
                return False
            if patience.is_spent():
                raise ServerLost(f"the daemon did not start within {START_PATIENCE:.0f} seconds")
            time.sleep(0.01)
        return True

    def stop(self) -> None:
        if os.getpid() != self._owner:
            return
        assert self.process.stdin
        self.process.stdin.close()
        patience = Patience(STOP_PATIENCE)
        while self.process.poll() is None:
            if patience.is_spent():
                self.process.kill()
            time.sleep(0.01)
        shutil.rmtree(self.address.directory, ignore_errors=True)


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    """A child inherits this, and so is safe from them until it has got as far as ignoring them."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS + WARNINGS)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
