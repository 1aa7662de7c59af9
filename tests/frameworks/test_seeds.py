"""What a seed and a list of decks mean, however the envs are put together."""

import gymnasium
import numpy as np
import pytest

import weiss_client as wc
from weiss_client import pettingzoo
from weiss_client.gym import Env, VectorEnv

ID = "WeissSchwarz-v0"
PAIRS = [("aggro", "control"), ("memory", "standby")]


def test_neighbouring_seeds_share_no_deal(server):
    """With full visibility, an observation shows the order of both decks."""
    env, deals = VectorEnv(64, server=server, visibility="full"), set()
    for seed in range(3):
        for obs, _ in (env.reset(seed=seed), env.reset(), env.reset()):
            deals |= {row.tobytes() for row in obs}
    assert len(deals) == 3 * 3 * 64


def test_a_run_does_not_depend_on_its_size_and_a_list_is_taken_env_by_env(server):
    one, few, many = Env(server=server), VectorEnv(2, server=server), VectorEnv(5, server=server)
    assert np.array_equal(few.reset(seed=7)[0], many.reset(seed=7)[0][:2])
    assert np.array_equal(few.reset(seed=np.int64(7))[0][0], one.reset(seed=7)[0])
    seeds = [8, 2**100]
    assert np.array_equal(few.reset(seed=seeds)[0], [one.reset(seed=seed)[0] for seed in seeds])


@pytest.mark.parametrize("mode", [None, "sync"])
def test_np_random_seed_repeats_a_run_whose_seed_was_drawn(server, mode):
    env = gymnasium.make_vec(ID, 3, mode, server=server)
    first, second = env.reset()[0], env.reset()[0]
    assert np.array_equal(env.reset(seed=env.np_random_seed)[0], first)
    assert np.array_equal(env.reset()[0], second)


def test_a_seed_that_gymnasium_draws_is_taken(server):
    seed, env = gymnasium.Env().np_random_seed, Env(server=server, visibility="full")
    first = env.reset(seed=seed)[0]
    assert env.np_random_seed == seed and np.array_equal(env.reset(seed=seed)[0], first)
    assert not np.array_equal(env.reset(seed=seed + 2**64)[0], first)


@pytest.mark.parametrize(
    ("mode", "how"), [("sync", {}), ("async", {"context": "fork"}), ("async", {"context": "spawn"})]
)
def test_make_vec_shares_out_the_seed_and_the_decks_in_every_mode(server, mode, how):
    options = {"server": server, "seed": 5, "decks": PAIRS}
    envs = gymnasium.make_vec(ID, 3, mode, how, **options)
    try:
        obs = envs.reset()[0]
    finally:
        envs.close()
    assert np.array_equal(obs, gymnasium.make_vec(ID, 3, **options).reset()[0])
    assert len({row.tobytes() for row in obs}) == 3


def test_envs_that_the_caller_makes_keep_their_own_seeds(server):
    envs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make(ID, server=server, seed=5)] * 2)
    assert np.array_equal(envs.reset()[0], [Env(server=server).reset(seed=5)[0]] * 2)


@pytest.mark.parametrize(
    "make",
    [
        Env,
        pettingzoo.env,
        lambda **options: gymnasium.make_vec(ID, 1, "sync", **options),
        lambda **options: gymnasium.make_vec(ID, 1, "async", **options),
    ],
)
def test_a_pair_of_decks_that_would_never_be_played_is_refused(server, make):
    with pytest.raises(wc.DeckError, match="2 pairs"):
        make(server=server, decks=PAIRS)
