import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from weiss_client.gym import Env

ROOT = Path(__file__).parents[2]
FRAMEWORKS = {
    "gym": "gymnasium",
    "pettingzoo": "pettingzoo",
    "sb3": "stable_baselines3",
    "jax": "jax",
    "torch": "torch",
}


def test_the_client_loads_no_framework():
    code = "import sys, weiss_client, weiss_client.compat; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "weiss_client._core.pool" in loaded and not {*FRAMEWORKS.values()} & set(loaded)


@pytest.mark.parametrize(("extra", "framework"), FRAMEWORKS.items())
def test_a_missing_framework_names_its_extra(monkeypatch, extra, framework):
    assert extra in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for name in {framework, *(name for name in sys.modules if name.startswith(f"{framework}."))}:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, f"weiss_client.{extra}", raising=False)
    with pytest.raises(
        ModuleNotFoundError, match=rf"needs {framework}: pip install 'weiss-server\[{extra}\]'"
    ):
        __import__(f"weiss_client.{extra}")


def test_a_given_server_comes_first_then_the_variable_then_a_private_daemon(server, monkeypatch, tmp_path):
    monkeypatch.setenv("WEISS_ADDRESS", str(tmp_path))
    assert Env(server=server).pool._server is server
    assert Env(server=Path(server.address)).pool._server.address == server.address
    monkeypatch.setenv("WEISS_ADDRESS", server.address)
    assert Env().pool._server.address == server.address
    monkeypatch.delenv("WEISS_ADDRESS")
    with Env().pool._server as private:
        assert private.address != server.address and Env().pool._server is private
    assert Env().pool._server is not private
