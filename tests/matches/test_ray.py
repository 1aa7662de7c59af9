"""Ray clusters, in a network namespace that has loopback alone."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("script", ["two_nodes", "changing_nodes"])
def test_matches_and_the_example_on_a_cluster(tmp_path, script):
    # With processes of its own too, nothing that Ray starts can outlive the test.
    apart = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    apart += ["--map-root-user"] * (os.geteuid() != 0)
    (marks := tmp_path / "marks").mkdir()
    paths = f"{HERE}:{HERE.parent}"
    variables = os.environ | {"RAY_USAGE_STATS_ENABLED": "0", "PYTHONPATH": paths, "MARKS": str(marks)}
    command = [*apart, sys.executable, HERE / f"{script}.py"]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.endswith("all is well\n"), done.stdout + done.stderr
