import subprocess
from pathlib import Path

import msgspec
import pytest

MANIFEST = Path(__file__).parents[2] / "engine" / "Cargo.toml"


@pytest.fixture(scope="session")
def run_example():
    """Runs one of the engine's example programs, with overflow checks on, from JSON to JSON."""

    def run(name, job, *arguments):
        command = ["cargo", "run", "--quiet", "--locked", "--profile=test", f"--manifest-path={MANIFEST}"]
        done = subprocess.run(
            [*command, f"--example={name}", *arguments], input=msgspec.json.encode(job), capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return msgspec.json.decode(done.stdout)

    return run
