import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import weiss_client as wc

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(folder, name, *arguments):
    command, variables = [sys.executable, EXAMPLES / name, *arguments], os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def test_maskable_ppo_learns_and_saves(tmp_path):
    result = run(tmp_path, "maskable_ppo.py", "50000")
    assert (won := re.search(r"Won ([\d.]+)% of 512 games", result.stdout)), result.stderr
    assert float(won[1]) >= 85
    assert (tmp_path / "maskable_ppo.zip").exists()


def test_self_play_learns_resumes_and_leaves_a_policy(tmp_path, server):
    folder = tmp_path / "selfplay"
    first = run(tmp_path, "selfplay.py", "--minutes=0.02", "--games=100")
    assert re.search(r"Against heuristic: won [\d.]+% of 100 games", first.stdout), first.stderr
    earlier = {path: path.read_bytes() for path in folder.glob("version-*")}
    second = run(tmp_path, "selfplay.py", "--minutes=0.6", "--games=100", "--device=cpu")
    assert second.returncode == 0, second.stderr
    counts = [
        int(count.replace(",", ""))
        for count in re.findall(r"([\d,]+) decisions", first.stdout + second.stdout)
    ]
    assert (
        counts == sorted(set(counts))
        and len(counts) == len(list(folder.glob("version-*"))) > len(earlier) > 0
    )
    assert all(path.read_bytes() == content for path, content in earlier.items())
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert wc.match([folder / "policy.safetensors", "random"], server=server).pairings[0].win_rate > 0.9


def test_a_wrong_device_gets_one_message(tmp_path):
    result = run(tmp_path, "selfplay.py", "--device=abacus")
    assert result.returncode == 2 and "--device" in result.stderr and "Traceback" not in result.stderr


def test_a_wrong_deck_gets_one_message(tmp_path):
    result = run(tmp_path, "selfplay.py", "--decks", "aggro", "nonesuch")
    assert result.returncode == 1 and "nonesuch" in result.stderr and "Traceback" not in result.stderr
