"""The compose file, really run. The bases come from docker/make-bases.sh, so that nothing is pulled."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from server.processes import wait_for

ROOT = Path(__file__).parents[2]
BASES = {"BUILD_IMAGE": "weiss-base-build", "RUNTIME_IMAGE": "weiss-base-runtime"}
pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]


def works(*command):
    return bool(shutil.which(command[0])) and not subprocess.run(command, capture_output=True).returncode


def output(*command, **variables):
    done = subprocess.run(command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout.strip()


@pytest.fixture(scope="module")
def project():
    return f"weiss-test-{secrets.token_hex(4)}"


@pytest.fixture(scope="module")
def tool():
    assert works("docker", "info"), "no Docker engine is running"
    program = ["docker", "compose"] if works("docker", "compose", "version") else ["docker-compose"]
    command = [*program, "-f", ROOT / "docker" / "compose.yaml"]
    assert works(*command, "config"), "Compose 2 or later is not installed, or it refuses the file"
    return command


@pytest.fixture(scope="module")
def compose(tool, project):
    if not works("docker", "image", "inspect", *BASES.values()):
        assert os.geteuid() == 0 and shutil.which("debootstrap"), (
            "making the bases takes root and debootstrap"
        )
        output("docker/make-bases.sh", PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")

    def run(*arguments):
        return output(*tool, "-p", project, *arguments, WEISS_IMAGE=project, **BASES)

    run("build")
    yield run
    output("docker", "image", "rm", project)


class Stack:
    """The services, running."""

    def __init__(self, compose):
        self.compose, self._starts = compose, 0

    def inside(self, *command):
        return self.compose("exec", "-T", "server", *command)

    def status(self):
        return json.loads(self.inside("weiss-server", "status", "--json"))

    def segments(self):
        return self.inside("ls", "/dev/shm").split()

    def restarts(self, service):
        container = self.compose("ps", "--all", "--quiet", service)
        return int(output("docker", "inspect", "--format={{.RestartCount}}", container))

    def wait_for_start(self):
        """Until the server has started once more, and both trainers step."""
        self._starts += 1
        wait_for(lambda: self.compose("logs", "server").count("serving at") == self._starts)
        wait_for(lambda: sum(each["steps_per_second"] > 0 for each in self.status()["tenants"]) == 2, 180)
        assert len(self.segments()) == 5


@pytest.fixture
def stack(compose, project):
    try:
        compose("up", "--detach")
        (stack := Stack(compose)).wait_for_start()
        yield stack
    finally:
        compose("down", "--volumes")
    label = f"--filter=label=com.docker.compose.project={project}"
    for listing in (["ps", "--all"], ["volume", "ls"], ["network", "ls"]):
        assert output("docker", *listing, "--quiet", label) == ""


def test_the_project_is_not_named_after_its_folder(tool):
    assert json.loads(output(*tool, "config", "--format=json"))["name"] == "weiss-server"


def test_a_killed_trainer_frees_its_pool_and_the_other_goes_on(stack, compose):
    compose("kill", "trainer-1")
    (pool,) = wait_for(lambda: len(pools := stack.status()["pools"]) == 1 and pools)
    wait_for(lambda: stack.status()["pools"][0]["steps"] > pool["steps"])
    assert len(stack.segments()) == 3 and "its client having gone" in compose("logs", "server")
    wait_for(lambda: "steps a second" in compose("logs", "trainer-2"))


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_trainers_come_back_after_the_server_has_been_down(stack, compose, ending):
    compose(ending, "server")
    wait_for(lambda: stack.restarts("trainer-1") > 1 and stack.restarts("trainer-2") > 1)
    compose("start", "server")
    stack.wait_for_start()


def test_all_come_back_after_the_daemon_crashes(stack):
    # The container ends under this command, so it may not be seen to succeed.
    with contextlib.suppress(AssertionError):
        stack.inside("sh", "-c", f"kill -KILL {stack.status()['pid']}")
    stack.wait_for_start()


def test_a_library_in_the_volume_is_used_after_a_restart(stack, compose):
    card = {
        "code": "TST/S01-001",
        "name": "Extra",
        "type": "Event",
        "color": "RED",
        "level": 0,
        "cost": 0,
        "ability": [],
    }
    script = f"echo '{json.dumps([card])}' > set.json && weiss-server cards import set.json --out cards.lib"
    before = stack.status()["cards"]
    stack.inside("sh", "-c", script)
    compose("restart", "server")
    stack.wait_for_start()
    assert stack.status()["cards"] == before + 1


def test_the_image(compose, project):
    def inside(script, *flags):
        return output("docker", "run", "--rm", "--network=none", *flags, project, "sh", "-c", script)

    assert inside("id -u; command -v cc gcc rustc cargo; true") == "1000"
    workers = "python -c \"import weiss_client as wc; print(len(wc.launch().status()['workers']))\""
    assert inside(workers, "--cpus=0.9") == "1"
    assert "shm_size" in inside("python -c 'import weiss_client as wc; wc.launch(1).pool(8192)' 2>&1; true")
