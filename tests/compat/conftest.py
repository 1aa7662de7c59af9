import os
from pathlib import Path

import pytest

import weiss_client.compat as weiss_sim

PEERS = Path(__file__).parents[2] / ".peers"


@pytest.fixture(autouse=True)
def _shared_daemon(server, monkeypatch):
    monkeypatch.setenv("WEISS_ADDRESS", server.address)


@pytest.fixture(scope="session")
def peer():
    """The environment of a process that imports the real weiss-sim 0.2.0."""
    if not (PEERS / "weiss_sim").exists():
        outcome = pytest.fail if os.environ.get("WEISS_REQUIRE_PEERS") else pytest.skip
        outcome("`make peers` installs weiss-sim 0.2.0")
    return os.environ | {"PYTHONPATH": str(PEERS)}


@pytest.fixture
def make():
    """Makes buffers, whose `pool` has the built-in decks unless told otherwise."""

    def make(envs=4, db_path=None, decks=("aggro", "control"), **options):
        return weiss_sim.make_eval_pool(envs, db_path, decks, **options)[1]

    return make
