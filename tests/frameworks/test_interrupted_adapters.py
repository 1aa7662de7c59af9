"""After Ctrl-C, an adapter's step can be repeated, and gives what it would have given."""

import functools
import itertools

import numpy as np
import pytest
from client.ctrl_c import interrupted
from gymnasium.utils.env_checker import data_equivalence

import weiss_client as wc
from weiss_client import gym, pettingzoo

#: Games end within a few steps.
BRIEF = {"max_decisions": 3, "opponent": "first"}


def repeated(call, moment):
    came, result = interrupted(call, moment)
    return came, call() if came else result


#: The opponent deals damage before the caller's first decision, and episodes are cut off.
EARLY = {
    "opponent": "heuristic",
    "rules": {"enable_mulligan": False},
    "reward": {"damage_reward": 1},
    "max_episode_steps": 2,
    "first_player": 1,
}


@pytest.mark.parametrize("options", [BRIEF, EARLY], ids=["brief", "early"])
@pytest.mark.parametrize("mode", ["same_step", "next_step"])
def test_a_vector_env(server, mode, options):
    endings = 0
    env, twin = (gym.VectorEnv(2, server=server, autoreset_mode=mode, **options) for _ in range(2))
    env.reset(seed=1), twin.reset(seed=1)
    # Each moment is tried in several steps, since only some of them restart a game.
    for moment in itertools.count():
        interruptions = 0
        for _ in range(4):
            actions = twin.action_masks().argmax(1)
            came, results = repeated(functools.partial(env.step, actions), moment)
            assert data_equivalence(results, twin.step(actions), exact=True), moment
            interruptions, endings = interruptions + came, endings + (came and results[3].any())
        if not interruptions:
            break
    assert endings > 20
    env.close(), twin.close()


def test_other_actions_are_refused_until_a_reset_and_the_game_is_saved(server, tmp_path):
    env = gym.Env(server=server, record=tmp_path, max_decisions=1, first_player=0)
    env.reset(seed=1)
    for moment in itertools.count():
        assert interrupted(lambda: env.step(0), moment)[0]
        if env.pool.view(0)["outcome"]:
            break
    with pytest.raises(wc.UsageError, match="repeat it with the same actions, or call reset"):
        env.step(1)
    for moment in itertools.count():
        assert interrupted(env.reset, moment)[0]
        with pytest.raises(wc.UsageError) as refusal:
            env.step(1)
        if "repeat it" not in str(refusal.value):
            break
    with pytest.raises(wc.UsageError, match="a reset did not finish"):
        env.step(0)
    env.reset()
    assert env.step(0)[3] and len(list(tmp_path.iterdir())) == 2
    env.close()


def test_pettingzoo(server):
    env, twin = (pettingzoo.raw_env(server=server, max_decisions=2) for _ in range(2))
    for moment in itertools.count():
        env.reset(seed=moment), twin.reset(seed=moment)
        for _ in range(2):
            before = env.agent_selection, env.truncations
            came, _ = interrupted(lambda: env.step(0), moment)
            if before == (env.agent_selection, env.truncations):
                env.step(0)
            twin.step(0)
            assert data_equivalence(env.last(), twin.last(), exact=True), moment
        assert all(env.truncations.values()) and np.any(env.last()[0]["observation"])
        if not came:
            break
    assert moment > 20
    env.close(), twin.close()
