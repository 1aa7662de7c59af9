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
    """Gives the environment of a process that imports a real release of weiss-sim."""

    def environment(version):
        if not (PEERS / version).exists():
            outcome = pytest.fail if os.environ.get("WEISS_REQUIRE_PEERS") else pytest.skip
            outcome(f"`make peers` installs weiss-sim {version}")
        return os.environ | {"PYTHONPATH": str(PEERS / version)}

    return environment


@pytest.fixture(scope="session")
def catalog(peer):
    return Path(peer("1.2.0")["PYTHONPATH"], "weiss_sim", "data", "card_catalog.json.gz")


@pytest.fixture
def with_real_cards(real_server, catalog, monkeypatch):
    """Has compat use the real cards and weiss-sim's catalog."""
    monkeypatch.setenv("WEISS_ADDRESS", real_server.address)
    monkeypatch.setenv("WEISS_SIM_CATALOG", str(catalog))


@pytest.fixture
def make():
    """Makes buffers, whose `pool` has the built-in decks unless told otherwise."""

    def make(envs=4, db_path=None, decks=("aggro", "control"), **options):
        return weiss_sim.make_eval_pool(envs, db_path, decks, **options)[1]

    return make
