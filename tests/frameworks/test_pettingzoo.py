import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import weiss_client as wc
from weiss_client import pettingzoo


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_api_test_passes(server):
    api_test(pettingzoo.env(server=server, render_mode="ansi"), num_cycles=500)


def test_render_test_passes(server, capsys):
    render_test(lambda **options: pettingzoo.env(server=server, **options))
    assert "mulligan phase" in capsys.readouterr().out


def test_seed_test_passes(server):
    seed_test(lambda: pettingzoo.env(server=server), num_cycles=500)


@pytest.mark.parametrize("max_decisions", [30, 2000])
def test_each_agent_gets_its_own_seats_views_and_rewards(server, max_decisions):
    options = {"reward": {"damage_reward": 0.25}, "max_decisions": max_decisions}
    env, pool = pettingzoo.env(server=server, **options), server.pool(1, autoreset="disabled", **options)
    env.reset(seed=2)
    batch = pool.reset(episode_seeds=[2])
    paid, earned = np.zeros(2), np.zeros(2)
    for agent in env.agent_iter():
        seat = env.possible_agents.index(agent)
        seen, reward, terminated, truncated, info = env.last()
        paid[seat] += reward
        assert (terminated, truncated) == (batch.terminated[0], batch.truncated[0])
        if terminated or truncated:
            assert np.array_equal(seen["observation"], batch.final_obs[0, seat])
            assert info["winner"] == batch.winner[0] and not seen["action_mask"].any()
            env.step(None)
            continue
        waiting = env.observe(env.possible_agents[1 - seat])
        assert seat == batch.actor[0] and np.array_equal(seen["action_mask"], batch.masks[0])
        assert np.array_equal(seen["observation"], batch.obs[0])
        assert np.array_equal(waiting["observation"], pool.observe(seat=1 - seat)[0])
        # Each side's pile sizes are public, so the waiting agent's must be the ones that the actor sees.
        assert np.array_equal(waiting["observation"][:11], batch.obs[0, 280:291])
        assert not waiting["action_mask"].any()
        batch = pool.step_with("heuristic")
        earned += batch.rewards[0]
        env.step(batch.actions[0])
    assert np.array_equal(paid, earned) and earned.any() and truncated == (max_decisions == 30)


def test_a_seed_fixes_later_episodes(server):
    env = pettingzoo.env(server=server)

    def deals():
        for seed in (3, None, None):
            env.reset(seed=seed)
            yield env.last()[0]["observation"].tobytes()

    first = list(deals())
    assert first == list(deals()) and len(set(first)) == 3


def test_mistakes_are_named_and_change_nothing(server):
    with pytest.raises(wc.UsageError, match="opponent=None"):
        pettingzoo.env(server=server, opponent="random")
    with pytest.raises(wc.UsageError, match="spec_version=1, not 2"):
        pettingzoo.env(server=server, spec_version=2)
    env = pettingzoo.env(server=server)
    env.reset(seed=0)
    before = env.pool.view(0)
    for action, message in [(None, "must act"), (524, "524"), (0.5, "integer")]:
        with pytest.raises(wc.UsageError, match=message):
            env.step(action)
    assert env.pool.view(0) == before
