"""Each import contract of pyproject.toml catches the import that it is there to catch."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
#: For each contract in turn, a file and an import that breaks it.
WRONG_IMPORTS = [
    ("weiss_client/gym.py", "import weiss_server.worker"),
    ("weiss_client/jax.py", "def hidden():\n    import weiss_client.sb3"),
    ("weiss_client/sb3.py", "from weiss_client import Pool"),
    ("weiss_server/cli/stop.py", "if TYPE_CHECKING:\n    import weiss_server.__main__"),
    ("weiss_server/daemon/logs.py", "import weiss_client._core.pool"),
    ("weiss_server/worker.py", "import weiss_client._shared.errors"),
    ("weiss_server/cards/card.py", "import weiss_server.cards.library"),
    ("weiss_server/cards/grammar/tokens.py", "import weiss_server.cards.grammar.phrases.nouns"),
]


def test_every_contract_can_fail(tmp_path):
    for package in ("weiss_client", "weiss_server"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.so", "*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, statement in WRONG_IMPORTS:
        with (tmp_path / name).open("a") as file:
            file.write(f"{statement}\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    assert result.returncode == 1 and f"0 kept, {len(contracts)} broken" in result.stdout, result.stdout
