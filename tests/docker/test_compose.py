"""The compose file, really run. The bases come from docker/make-bases.sh, so that nothing is pulled."""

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
def compose(project):
    if not works("docker", "info"):
        pytest.skip("no Docker engine is running")
    if not works("docker", "image", "inspect", *BASES.values()):
        if os.geteuid() != 0 or not shutil.which("debootstrap"):
            pytest.skip("making the base images takes root and debootstrap")
        output("docker/make-bases.sh", PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    tool = ["docker", "compose"] if works("docker", "compose", "version") else ["docker-compose"]

    def run(*arguments):
        return output(
            *tool, "-f", "docker/compose.yaml", "-p", project, *arguments, WEISS_IMAGE=project, **BASES
        )

    run("build")
    yield run
    run("down", "--volumes")
    output("docker", "image", "rm", project)


def test_up_kill_and_down(compose, project):
    def status():
        return json.loads(compose("exec", "-T", "server", "weiss-server", "status", "--json"))

    def stepping():
        return sum(tenant["steps_per_second"] > 0 for tenant in status()["tenants"])

    def segments():
        return compose("exec", "-T", "server", "ls", "/dev/shm").split()

    compose("up", "--detach")
    wait_for(lambda: stepping() == 2)
    assert len(segments()) == 5
    compose("kill", "trainer-1")
    (pool,) = wait_for(lambda: len(pools := status()["pools"]) == 1 and pools)
    wait_for(lambda: status()["pools"][0]["steps"] > pool["steps"])
    assert len(segments()) == 3 and "its client having gone" in compose("logs", "server")
    wait_for(lambda: "steps a second" in compose("logs", "trainer-2"))

    # A library in the volume is used from the server's next start, after which the trainer comes back.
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
    before = status()["cards"]
    compose("exec", "-T", "server", "sh", "-c", script)
    compose("restart", "server")
    wait_for(lambda: compose("logs", "server").count("serving at") == 2 and stepping() == 1)
    assert status()["cards"] == before + 1

    compose("down", "--volumes")
    label = f"--filter=label=com.docker.compose.project={project}"
    for listing in (["ps", "--all"], ["volume", "ls"], ["network", "ls"]):
        assert output("docker", *listing, "--quiet", label) == ""


def test_the_image(compose, project):
    def inside(script, *flags):
        return output("docker", "run", "--rm", "--network=none", *flags, project, "sh", "-c", script)

    assert inside("id -u; command -v cc gcc rustc cargo; true") == "1000"
    workers = "python -c \"import weiss_client as wc; print(len(wc.launch().status()['workers']))\""
    assert inside(workers, "--cpus=0.9") == "1"
    assert "shm_size" in inside("python -c 'import weiss_client as wc; wc.launch(1).pool(8192)' 2>&1; true")
