import numpy as np
import pytest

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
    assert ours.seed(3) == theirs.seed(3)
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


def test_mistakes_are_named(make):
    with pytest.raises(wc.UsageError, match="autoreset='same_step'"):
        make(2, autoreset="disabled")
    env = make(2)
    env.reset()
    with pytest.raises(wc.IllegalAction):
        env.step(np.full(2, 524))
    with pytest.raises(wc.UsageError, match="name them all"):
        env.set_attr("note", 1, indices=0)
    with pytest.raises(AttributeError, match="no method 'reset'"):
        env.env_method("reset")
