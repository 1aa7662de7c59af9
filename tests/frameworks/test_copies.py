"""A deep copy or a pickle of an env is an independent env in the same state."""

import copy
import itertools
import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from client.ctrl_c import interrupted
from gymnasium.utils.env_checker import data_equivalence

import weiss_client as wc
from weiss_client import pettingzoo
from weiss_client.gym import Env, VectorEnv

ID = "WeissSchwarz-v0"
OPTIONS = {"max_decisions": 12, "reward": wc.Reward(damage_reward=0.5), "rules": {"enable_mulligan": False}}


@pytest.fixture(params=["deepcopy", "pickle"])
def clone(request):
    return copy.deepcopy if request.param == "deepcopy" else lambda env: pickle.loads(pickle.dumps(env))


def single(env):
    results = env.step(env.unwrapped.action_masks().nonzero()[0][-1])
    return results, env.reset() if results[2] or results[3] else None


def vector(env):
    return env.step((env.unwrapped.action_masks() * np.arange(1, 646)).argmax(axis=1))


def both_seats(env):
    if not env.agents:
        env.reset()
    seen, _, terminated, truncated, _ = last = env.last()
    env.step(None if terminated or truncated else seen["action_mask"].nonzero()[0][-1])
    return last, [env.observe(agent) for agent in env.possible_agents]


KINDS = {
    "single": (lambda **options: gymnasium.make(ID, opponent="heuristic", **options), single),
    "vector": (lambda **options: gymnasium.make_vec(ID, 3, max_episode_steps=9, **options), vector),
    "pettingzoo": (pettingzoo.env, both_seats),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_goes_on_as_the_original_does_from_any_moment(server, clone, kind):
    make, advance = KINDS[kind]
    env = make(server=server, **OPTIONS)
    undealt = clone(env)
    env.reset(), undealt.reset()
    assert data_equivalence(advance(env), advance(undealt), exact=True)
    twins, history = [], []
    for _ in range(30):
        twins.append(clone(env) if len(history) < 15 else None)
        history.append(advance(env))
    env.close()
    for moment, twin in enumerate(twins[:15]):
        assert data_equivalence([advance(twin) for _ in range(15)], history[moment:][:15], exact=True), moment
        twin.close()


def test_a_copy_of_an_interrupted_env_repeats_the_step(server):
    env, twin = (VectorEnv(2, server=server, max_decisions=3, seed=0) for _ in range(2))
    env.reset(), twin.reset()
    for moment in itertools.count(0, 5):
        actions = twin.action_masks().argmax(axis=1)
        if not interrupted(lambda env=env, actions=actions: env.step(actions), moment)[0]:
            break
        env = copy.deepcopy(env)
        assert data_equivalence(env.step(actions), twin.step(actions), exact=True), moment
    assert moment > 20


def test_a_copy_does_not_read_the_deck_file_again(server, clone, tmp_path):
    with server.pool(1, visibility="full") as pool:
        pool.reset()
        player = pool.view(0)["players"][0]
    (deck := tmp_path / "deck.txt").write_text("".join(f"1 {n}\n" for n in player["deck"] + player["hand"]))
    env = Env(server=server, decks=(deck, "memory"))
    deck.unlink()
    assert data_equivalence(clone(env).reset(), env.reset(), exact=True)


def test_a_pickle_outlives_its_process_and_its_private_daemon(server, tmp_path, monkeypatch):
    monkeypatch.delenv("WEISS_ADDRESS", raising=False)
    code = (
        "import pickle, sys, weiss_client.gym as gym; env = gym.Env(); env.reset(seed=3); env.step(1);"
        "sys.stdout.buffer.write(pickle.dumps(env))"
    )
    saved = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"WEISS_WORKERS": "1"})
    monkeypatch.setenv("WEISS_ADDRESS", server.address)
    env, twin = pickle.loads(saved), Env(server=server)
    twin.reset(seed=3), twin.step(1)
    assert data_equivalence([single(env) for _ in range(200)], [single(twin) for _ in range(200)], exact=True)


def test_a_server_pickles_as_its_address():
    with wc.launch(workers=1) as server:
        assert copy.copy(server) is copy.deepcopy(server) is server
        with pickle.loads(saved := pickle.dumps(server)) as other:
            assert other.address == server.address and len(other.pool(2).reset()) == 2
        assert server.status()["workers"]
    with pytest.raises(wc.ServerLost, match=server.address):
        pickle.loads(saved)
