import copy
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import weiss_client as wc
from weiss_client.gym import Env

pytestmark = pytest.mark.slow


@pytest.fixture
def make(server):
    from weiss_client.sb3 import VecEnv

    return lambda num_envs, **options: VecEnv(num_envs, server=server, **options)


def test_it_matches_a_dummy_vec_env_of_gymnasium_envs(make, server):
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.vec_env import DummyVecEnv

    options = {"opponent": "heuristic", "max_decisions": 120, "reward": {"damage_reward": 0.5}}
    ours, theirs = make(4, **options), DummyVecEnv([lambda: Env(server=server, **options)] * 4)
    ours.reset()
    theirs._seeds = ours.seed(3)
    assert np.array_equal(ours.reset(), theirs.reset())
    rng, cut_short = np.random.default_rng(0), set()
    for _ in range(300):
        masks = get_action_masks(ours)
        assert np.array_equal(masks, get_action_masks(theirs))
        actions = (rng.random(masks.shape) + masks).argmax(axis=1)
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, arrays, expected))
        for row in np.flatnonzero(arrays[2]):
            for key in ("terminal_observation", "TimeLimit.truncated", "winner", "end_reason"):
                assert np.array_equal(infos[row][key], expected_infos[row][key])
            cut_short.add(infos[row]["TimeLimit.truncated"])
    assert cut_short == {False, True}
    assert np.array_equal(ours.env_method("action_masks", indices=2), ours.action_masks()[[2]])


def test_maskable_ppo_takes_it_as_it_is_and_a_seed_fixes_the_run(make):
    from sb3_contrib import MaskablePPO

    def train():
        model = MaskablePPO("MlpPolicy", make(8), n_steps=128, batch_size=256, n_epochs=1, seed=1).learn(2048)
        assert len(model.ep_success_buffer) >= 8
        return model.policy.parameters_to_vector()

    assert np.array_equal(train(), train())


def test_neighbouring_seeds_share_no_deal(make):
    env, deals = make(64), set()
    for seed in (0, 1, 2, 0):
        deals |= set(env.seed(seed))
        env.reset()
    assert len(deals) == 3 * 64


def test_the_envs_name_is_enough(server, monkeypatch):
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import SubprocVecEnv

    monkeypatch.setenv("WEISS_ADDRESS", server.address)
    assert MaskablePPO("MlpPolicy", "WeissSchwarz-v0", n_steps=256).learn(256).ep_info_buffer
    envs = make_vec_env("WeissSchwarz-v0", 2, seed=0)
    first = envs.reset()
    assert envs.render().shape == (960, 640, 3)
    apart = make_vec_env(
        "weiss_client.gym:WeissSchwarz-v0", 2, 0, env_kwargs={"server": server}, vec_env_cls=SubprocVecEnv
    )
    try:
        assert np.array_equal(apart.reset(), first)
    finally:
        apart.close()


def test_it_draws_its_games(make):
    env = make(2, render_mode="rgb_array")
    env.reset()
    assert np.array_equal(env.render(), np.concatenate(env.get_images()))


def test_a_copy_goes_on_as_the_original_does(make):
    env = make(4, max_decisions=10)
    env.reset()
    env.step(env.action_masks().argmax(axis=1))
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    for _ in range(30):
        actions = env.action_masks().argmax(axis=1)
        expected = env.step(actions)
        assert all(data_equivalence(each.step(actions), expected, exact=True) for each in copies)


@pytest.mark.timeout(600)
def test_the_manuals_example_learns(server):
    page = (Path(__file__).parents[2] / "docs" / "frameworks.md").read_text()
    names = {"server": server}
    exec(re.search("## Stable-Baselines3.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert np.mean(names["model"].ep_success_buffer) >= 0.85


def test_scaled_features_leave_the_first_layer_unsaturated(make):
    import torch
    from sb3_contrib import MaskablePPO

    from weiss_client.sb3 import ScaledFeatures

    env = make(16, seed=0)
    env.reset()
    obs = torch.tensor(env.pool.rollout(50, "random").obs.reshape(-1, 1088))

    def saturated(**options):
        policy = MaskablePPO("MlpPolicy", env, seed=0, policy_kwargs=options).policy
        return (policy.mlp_extractor.policy_net[:2](policy.extract_features(obs)).abs() > 0.99).float().mean()

    assert saturated() > 0.9 and saturated(features_extractor_class=ScaledFeatures) < 0.01


def test_mistakes_are_named(make):
    with pytest.raises(wc.UsageError, match="autoreset='same_step'"):
        make(2, autoreset="disabled")
    with pytest.raises(wc.UsageError, match="spec_version=1, not 2"):
        make(2, spec_version=2)
    env = make(2)
    env.reset()
    with pytest.raises(wc.IllegalAction):
        env.step(np.full(2, 524))
    with pytest.raises(wc.UsageError, match="name them all"):
        env.set_attr("note", 1, indices=0)
    with pytest.raises(AttributeError, match="no method 'reset'"):
        env.env_method("reset")
