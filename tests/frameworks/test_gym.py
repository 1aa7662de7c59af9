import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

import weiss_client as wc
from weiss_client.gym import Env, VectorEnv

ID = "WeissSchwarz-v0"
PASS, NEVER_LEGAL = 51, 524


def pick(masks, rng):
    return (rng.random(masks.shape) + masks).argmax(axis=-1)


def play(env, seed, steps):
    """The observations of seeded random play through several episodes."""
    rng = np.random.default_rng(0)
    seen = [env.reset(seed=seed)[0]]
    for _ in range(steps):
        obs, _, terminated, truncated, _ = env.step(pick(env.action_masks(), rng))
        if isinstance(env, Env) and (terminated or truncated):
            obs, _ = env.reset()
        seen.append(obs)
    return np.array(seen)


@pytest.mark.parametrize("obs_dtype", ["int16", "int32"])
def test_check_env_passes(server, obs_dtype):
    with gymnasium.make(ID, server=server, obs_dtype=obs_dtype) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "an illegal action")
        check_env(env.unwrapped)
        assert env.reset()[0].dtype == obs_dtype


def test_a_spec_remakes_the_env_on_the_same_server(server):
    with gymnasium.make(ID, server=server, decks=("memory", "standby")) as env:
        spec = gymnasium.envs.registration.EnvSpec.from_json(env.spec.to_json())
        with gymnasium.make(spec) as again:
            assert again.unwrapped.pool._server.address == server.address
            assert data_equivalence(env.reset(seed=1), again.reset(seed=1))


def test_an_episode_is_the_pools_episode_of_that_seed(server):
    options = {"opponent": "heuristic", "reward": {"damage_reward": 0.25}}
    with Env(server=server, **options) as env, server.pool(1, autoreset="disabled", **options) as pool:
        (obs, info), batch = env.reset(seed=5), pool.reset(episode_seeds=[5])
        rng = np.random.default_rng(0)
        while not batch.terminated[0]:
            assert np.array_equal(obs, batch.obs[0]) and np.array_equal(info["action_mask"], batch.masks[0])
            action = pick(env.action_masks(), rng)
            (obs, reward, terminated, truncated, info), batch = env.step(action), pool.step([action])
            assert (reward, terminated, truncated) == (batch.rewards[0, 0], batch.terminated[0], False)
        assert np.array_equal(obs, batch.final_obs[0, 0])
        assert (info["winner"], info["end_reason"]) == (1, 1)
        assert env.action_space.sample(info["action_mask"]) == PASS


@pytest.mark.parametrize("kind", [Env, lambda **options: VectorEnv(3, **options)], ids=["single", "vector"])
def test_a_seed_fixes_later_episodes_whatever_came_before(server, kind):
    used, fresh = (kind(server=server, max_decisions=20) for _ in range(2))
    other = play(used, 1, 37)
    expected = play(fresh, 100, 80)
    assert np.array_equal(play(used, 100, 80), expected)
    assert not np.array_equal(other, expected[:38])
    assert np.array_equal(play(kind(server=server, max_decisions=20, seed=100), None, 80), expected)
    assert not np.array_equal(used.reset()[0], used.reset()[0])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_max_episode_steps_is_gymnasiums_time_limit(server, mode):
    """Some games end before the limit, some at it, and the rest are cut off."""
    options = {"server": server, "max_episode_steps": 7, "max_decisions": 14, "on_illegal": "raise"}
    native = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **options)
    reference = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **options)
    assert native.autoreset_mode is reference.autoreset_mode
    rng, endings, ended = np.random.default_rng(0), set(), np.zeros(4, bool)
    native.reset(seed=[1, 2, 3, 4]), reference.reset(seed=[1, 2, 3, 4])
    for _ in range(150):
        actions = pick(native.action_masks(), rng)
        if mode is AutoresetMode.NEXT_STEP:
            actions[ended] = NEVER_LEGAL
        *_, terminated, truncated, info = results = native.step(actions)
        assert data_equivalence(results, reference.step(actions), exact=True)
        ended = terminated | truncated
        endings.update(info.get("final_info", info).get("_end_reason", np.zeros(4, bool))[ended])
        if mode is AutoresetMode.DISABLED and ended.any():
            native.reset(options={"reset_mask": ended}), reference.reset(options={"reset_mask": ended})
    assert endings == {False, True}


@pytest.mark.parametrize("max_decisions", [2, 2000])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_reward_from_before_the_first_decision_is_paid(server, mode, max_decisions):
    rules = {"enable_mulligan": False}
    options = {"opponent": "heuristic", "rules": rules, "reward": {"damage_reward": 1}, "first_player": 1}
    options["max_decisions"] = max_decisions + 6
    env = VectorEnv(16, server=server, autoreset_mode=mode, **options)
    pool = server.pool(16, autoreset="disabled", **options)
    env.reset(seed=list(range(16)))
    early = pool.reset(episode_seeds=range(16)).rewards[:, 0]
    assert early.any()
    expected, paid, playing = early.copy(), np.zeros(16), np.ones(16, bool)
    while playing.any():
        actions = env.action_masks().argmax(axis=1)
        _, rewards, terminated, truncated, _ = env.step(actions)
        expected += pool.step(actions).rewards[:, 0]
        paid += rewards * playing
        playing &= ~(terminated | truncated)
    assert np.array_equal(paid, expected)


@pytest.mark.parametrize("on_illegal", [{}, {"on_illegal": "lose"}, {"on_illegal": "ignore"}])
@pytest.mark.parametrize("action", [-1, 645, 2**32])
def test_an_action_outside_the_space_raises(server, on_illegal, action):
    env, envs = Env(server=server, **on_illegal), VectorEnv(2, server=server, **on_illegal)
    env.reset(seed=0), envs.reset(seed=0)
    before = env.pool.view(0), envs.pool.view(0)
    with pytest.raises(wc.IllegalAction, match=f"{action}, which is outside the action space"):
        env.step(action)
    with pytest.raises(wc.IllegalAction, match="env 1's action"):
        envs.step([0, action])
    assert (env.pool.view(0), envs.pool.view(0)) == before


def test_the_board_is_printed_and_drawn(server, capsys):
    human, drawn = (gymnasium.make(ID, server=server, render_mode=mode) for mode in ("human", "rgb_array"))
    _, info = human.reset(seed=0)
    assert capsys.readouterr().out == human.unwrapped.pool.render(0) + "\n"
    human.step(0)
    assert capsys.readouterr().out == human.unwrapped.pool.render(0) + "\n"
    _, info = drawn.reset(seed=0)
    drawn.action_space.seed(0)
    frames, over = {}, False
    while not over:
        *_, over, _, info = drawn.step(drawn.action_space.sample(info["action_mask"]))
        frame, view = drawn.render(), drawn.unwrapped.pool.view(0)
        assert (frame.shape, frame.dtype) == ((480, 640, 3), np.uint8)
        frames[view["turn"]] = frame.tobytes()
        # The corner of the viewer's first slot has the colour of an empty one just when it is empty.
        assert (tuple(frame[210, 14]) == (40, 46, 58)) == (view["players"][0]["stage"][0] is None)
    assert len(set(frames.values())) == len(frames) > 5


@pytest.mark.parametrize("max_decisions", [1, 120])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_env_matches_gymnasiums_own(server, mode, max_decisions):
    """With one decision allowed, some games are over before the caller's first."""
    options = {"opponent": "heuristic", "max_decisions": max_decisions, "reward": {"damage_reward": 0.5}}
    native = gymnasium.make_vec(ID, 4, server=server, autoreset_mode=mode, **options)
    reference = SyncVectorEnv([lambda: Env(server=server, **options)] * 4, autoreset_mode=mode)
    assert isinstance(native, VectorEnv) and native.metadata["autoreset_mode"] is mode

    def both(call):
        ours, theirs = call(native), call(reference)
        assert data_equivalence(ours, theirs, exact=True)
        return ours

    rng, reasons = np.random.default_rng(0), set()
    both(lambda env: env.reset(seed=[3, 4, 5, 6]))
    for _ in range(300):
        actions = pick(native.action_masks(), rng)
        _, _, terminated, truncated, info = both(lambda env, actions=actions: env.step(actions))
        if (ended := terminated | truncated).any():
            reasons.update(info.get("final_info", info)["end_reason"][ended])
            if mode is AutoresetMode.DISABLED:
                ours, theirs = (env.reset(options={"reset_mask": ended}) for env in (native, reference))
                assert np.array_equal(ours[0], theirs[0])
                assert np.array_equal(ours[1]["action_mask"], np.stack(reference.call("action_masks")))
    assert reasons == ({5} if max_decisions == 1 else {1, 5})
    both(lambda env: env.reset(seed=[9, None, 2**40, None]))


def test_a_partial_reset_leaves_the_other_envs_and_the_callers_arrays(server):
    env = VectorEnv(3, server=server)
    first, _ = env.reset(seed=[0, 1, 2])
    kept, options = first.copy(), {"reset_mask": np.array([False, True, False])}
    obs, _ = env.reset(seed=[7, 2, 7], options=options)
    assert np.array_equal(obs, first[[0, 2, 2]]) and np.array_equal(first, kept) and "reset_mask" in options


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_vector_wrappers_work(server, mode):
    env = wrappers.RecordEpisodeStatistics(
        VectorEnv(8, server=server, autoreset_mode=mode, opponent="heuristic")
    )
    if mode is AutoresetMode.NEXT_STEP:
        env = wrappers.NormalizeObservation(wrappers.DtypeObservation(env, np.float32))
    env = wrappers.DictInfoToList(wrappers.ClipReward(wrappers.NormalizeReward(env), -5, 5))
    _, infos = env.reset(seed=0)
    returns = []
    env.unwrapped.single_action_space.seed(0)
    for _ in range(200):
        actions = [env.unwrapped.single_action_space.sample(info["action_mask"]) for info in infos]
        obs, *_, infos = env.step(actions)
        for info in infos:
            if "episode" in info:
                returns.append(info["episode"]["r"])
                assert returns[-1] == 1 - 2 * info.get("final_info", info)["winner"]
    assert len(returns) >= 8 and np.isfinite(obs).all()


def test_envs_in_subprocesses_share_the_daemon(server, monkeypatch):
    monkeypatch.setenv("WEISS_ADDRESS", server.address)
    forked = gymnasium.make_vec(ID, 2, vectorization_mode="async")
    try:
        assert np.array_equal(forked.reset(seed=[4, 5])[0], VectorEnv(2).reset(seed=[4, 5])[0])
    finally:
        forked.close()


def test_forked_envs_can_be_given_the_parents_server(server):
    forked = gymnasium.make_vec(ID, 2, "async", {"context": "fork"}, server=server)
    try:
        assert np.array_equal(forked.reset(seed=[4, 5])[0], VectorEnv(2, server=server).reset(seed=[4, 5])[0])
    finally:
        forked.close()


def test_an_illegal_action_loses_with_a_warning_unless_told_otherwise(server):
    env, quiet, strict = (
        Env(server=server),
        *(Env(server=server, on_illegal=how) for how in ("lose", "raise")),
    )
    for each in (env, quiet, strict):
        each.reset(seed=0)
    with pytest.warns(UserWarning, match="illegal action"):
        assert env.step(NEVER_LEGAL)[1:3] == (-1, True)
    with warnings.catch_warnings(action="error"):
        assert quiet.step(NEVER_LEGAL)[4]["end_reason"] == 4
    with pytest.raises(wc.IllegalAction):
        strict.step(NEVER_LEGAL)


def test_rendering_and_closing(server):
    env = VectorEnv(2, server=server, render_mode="ansi")
    env.reset(seed=0)
    assert env.render() == (env.pool.render(0), env.pool.render(1))
    env.close()
    with pytest.raises(wc.UsageError, match="closed"):
        env.reset()
    assert server.status()["workers"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": None}, "needs an opponent"),
        ({"legal": "ids"}, "legal='mask', not 'ids'"),
        ({"copy": False}, "copy=True"),
        ({"spec_version": 2}, "spec_version=1, not 2"),
        ({"batch_size": 1}, "batch_size=2"),
        ({"autoreset": "same_step"}, "autoreset_mode"),
        ({"autoreset_mode": "never"}, "not 'never'"),
        ({"render_mode": "film"}, "not 'film'"),
        ({"max_episode_steps": 0}, "max_episode_steps must be"),
        ({"decks": [("aggro", "control")] * 3}, "3 pairs"),
        ({"decks": ("aggro", "nonesuch")}, "nonesuch"),
    ],
)
def test_a_wrong_option_is_named(server, options, message):
    with pytest.raises(wc.UsageError, match=message):
        VectorEnv(2, server=server, **options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": -1}, "seed must be"),
        ({"seed": 0.5}, "seed must be"),
        ({"seed": [1]}, "each of the 2 envs"),
        ({"seed": 8, "options": {"reset_mask": [0, 1]}}, "2 bools"),
        ({"seed": 8, "options": {"deck": 1}}, "no option 'deck'"),
        ({"seed": 8, "options": {"reset_mask": [False, True]}}, r"call reset\(\) first"),
    ],
)
def test_a_refused_reset_changes_nothing(server, arguments, message):
    env = VectorEnv(2, server=server, seed=0)
    with pytest.raises(wc.UsageError, match=message):
        env.reset(**arguments)
    assert np.array_equal(env.reset()[0], env.reset(seed=0)[0])
