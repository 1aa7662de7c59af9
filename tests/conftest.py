import fcntl
import gc
import json
import os
import signal
from pathlib import Path

import pytest

import weiss_client as wc
from weiss_client._core.connection import Connection
from weiss_client._core.private_daemon import PrivateDaemon
from weiss_server.cards import Library, import_cards


def pytest_collection_finish():
    """The tests and their modules last for the whole run, so no collection need look through them."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def state_home(tmp_path_factory):
    """Keeps the daemons' fault reports and caches out of the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def heeds_ctrl_c():
    """A shell's background job ignores SIGINT, and so would every process that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def test_data():
    """Gives a path in the folder that WEISS_TEST_DATA names, or skips the test if that is not there.

    `make cards` fetches cards/DB alone. The deck lists and the other sources of card text are optional.
    """
    # With this set, as in CI, a test of the real cards can never be skipped unnoticed.
    outcome = pytest.fail if os.environ.get("WEISS_REQUIRE_TEST_DATA") else pytest.skip
    if not (folder := os.environ.get("WEISS_TEST_DATA")):
        outcome("WEISS_TEST_DATA is not set. `make cards` fetches the real cards")
    if not Path(folder, "cards", "DB").is_dir():
        pytest.fail(f"WEISS_TEST_DATA is {folder}, which has no cards/DB")

    def find(name):
        if not (path := Path(folder, name)).exists():
            outcome(f"WEISS_TEST_DATA has no {name}")
        return path

    return find


@pytest.fixture(scope="session")
def real_library(test_data, tmp_path_factory):
    """Imported once for all the runners, so a test that changes it takes a copy."""
    own = tmp_path_factory.getbasetemp()
    path = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "real.lib"
    with path.with_name("importing").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            import_cards(test_data("cards/DB"), path)
    return path


@pytest.fixture(scope="session")
def real_cards(real_library):
    """That library, loaded. It remembers the cards that it has compiled."""
    return Library.load(real_library)


@pytest.fixture(scope="session")
def server():
    """A daemon with two workers and the built-in cards, for tests that leave it as they found it."""
    with wc.launch(workers=2) as server:
        yield server


@pytest.fixture(scope="session")
def real_server(real_library):
    with wc.launch(workers=2, cards=real_library) as server:
        yield server


@pytest.fixture(scope="session")
def reference_deck(test_data):
    return lambda name: test_data(f"decks/reference/{name}.txt")


@pytest.fixture(scope="session")
def launch_with():
    """`wc.launch`, with a planted `fault` or a limit on the workers' `vectors`."""

    def launch(workers=1, **testing):
        daemon = PrivateDaemon({"workers": workers, "testing": json.dumps(testing)})
        return wc.Server(Connection(daemon.address), daemon)

    return launch
