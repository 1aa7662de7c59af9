import importlib
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(folder, name, *arguments):
    command, variables = [sys.executable, EXAMPLES / name, *arguments], os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


@pytest.fixture
def selfplay(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module("selfplay")


def test_maskable_ppo_learns_and_saves(tmp_path):
    result = run(tmp_path, "maskable_ppo.py", "50000")
    assert (won := re.search(r"Won ([\d.]+)% of 512 games", result.stdout)), result.stderr
    assert float(won[1]) >= 85
    assert (tmp_path / "maskable_ppo.zip").exists()


def test_self_play_reports_and_its_checkpoint_is_a_policy(tmp_path, server, selfplay, monkeypatch):
    result = run(tmp_path, "selfplay.py", "--minutes=0.01", "--games=100")
    assert result.returncode == 0, result.stderr
    assert re.search(r"Against heuristic: won [\d.]+% of 100 games", result.stdout)
    assert (tmp_path / "selfplay.png").read_bytes().startswith(b"\x89PNG")
    monkeypatch.setenv("SELFPLAY_CHECKPOINT", str(tmp_path / "selfplay.pt"))
    rates = set()
    for legal in ("mask", "ids"):
        pool = server.pool(200, opponent="random", autoreset="disabled", legal=legal, copy=False, seed=0)
        rates.add(selfplay.win_rate(pool, selfplay.policy, 200, selfplay.Stopwatch()))
    assert len(rates) == 1


def test_self_play_learns_to_beat_random(server, selfplay):
    import torch

    torch.manual_seed(0)
    pool = server.pool(selfplay.ENVS, legal="ids", seed=0, reward={"damage_reward": selfplay.DAMAGE_REWARD})
    arena = server.pool(200, opponent="random", autoreset="disabled", seed=1)
    net = selfplay.Net(selfplay.printed(pool.card_table()))
    optimizer = torch.optim.Adam(net.parameters(), selfplay.LEARNING_RATE)
    before = selfplay.win_rate(arena, net.best, 200, selfplay.Stopwatch())
    batch = pool.reset()
    for _ in range(5):
        steps = []
        for _ in range(24):
            step, actions = selfplay.act(net, batch)
            steps.append(step)
            batch = pool.step(actions)
        selfplay.update(net, optimizer, steps)
    assert before < 0.9 <= selfplay.win_rate(arena, net.best, 200, selfplay.Stopwatch())


def test_a_win_credits_the_winners_moves_and_blames_the_losers(selfplay):
    """In env 5, seat 0 moves and then seat 1 wins. Env 2's rows come in between, and it goes on."""
    import torch

    def step(env, actor, value, rewards=(0, 0), over=False):
        row = {"env_ids": env, "actor": actor, "rewards": rewards, "terminated": over, "truncated": False}
        batch = SimpleNamespace(**{name: np.array([cell]) for name, cell in row.items()})
        return selfplay.Step(batch, None, None, None, torch.tensor([value]))

    steps = [
        step(5, 0, 0.0),
        step(2, 1, 0.25),
        step(5, 1, 0.0),
        step(2, 0, 0.5),
        step(5, 0, 0.7, (-1, 1), True),
    ]
    gains = [gain.item() for gain in selfplay.advantages(steps)]
    assert gains == pytest.approx([-selfplay.LAMBDA, -0.75, 1, 0, 0])


def test_the_interval_is_wilsons(selfplay):
    assert selfplay.interval(0.5, 100) == "40.4% to 59.6%"
    assert selfplay.interval(0, 10) == "0.0% to 27.8%"


def test_a_wrong_deck_gets_one_message(tmp_path):
    result = run(tmp_path, "selfplay.py", "--decks", "aggro", "nonesuch")
    assert result.returncode == 1 and "nonesuch" in result.stderr and "Traceback" not in result.stderr
