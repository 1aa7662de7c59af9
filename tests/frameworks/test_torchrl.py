import gymnasium
import pytest

import weiss_client.gym  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", ["same_step", "disabled"])
def test_torchrl_plays_the_vector_env_through_several_episodes(server, mode):
    import torch
    from torchrl.envs import GymWrapper

    envs = gymnasium.make_vec(
        "WeissSchwarz-v0", 4, server=server, autoreset_mode=mode, max_episode_steps=10, on_illegal="lose"
    )
    env = GymWrapper(envs, categorical_action_encoding=True)
    env.set_seed(0)

    def policy(tensordict):
        return tensordict.set("action", torch.from_numpy(envs.action_masks().argmax(axis=1)))

    steps = env.rollout(35, policy, break_when_any_done=False, trust_policy=True)
    assert steps["observation"].shape == (4, 35, 1088)
    assert steps["next", "truncated"].sum() == 4 * 3
