"""Trajectories, and the other things that a model's builder needs."""

import dataclasses

import numpy as np
import pytest
from client.batches import FIELDS, differences, ended
from networks import forward

import weiss_client as wc

REWARD = {"terminal_win": 3, "terminal_loss": -1, "damage_reward": 0.25}
ALL = [field.name for field in dataclasses.fields(wc.Trajectory) if field.name != "_rows"]


def by_hand(rows, step, env, final_value):
    """What follows the action that was chosen from `rows[step]`, as one would work it out from steps."""
    seat, reward = rows[step].actor[env], 0
    for later, batch in enumerate(rows[step + 1 :], step + 1):
        reward += batch.rewards[env, seat]
        if ended(batch)[env]:
            value = final_value(batch[env], seat) if batch.truncated[env] else 0
            return reward, value, -1, batch.terminated[env], batch.truncated[env]
        if batch.actor[env] == seat:
            return reward, rows[later + 1].values[env], later, False, False
    raise AssertionError("too few rows")


@pytest.mark.parametrize("opponent", [None, "heuristic", wc.Mix({None: 1, "net": 1})], ids=str)
def test_each_entry_has_what_follows_for_its_own_seat(open_pool, publish, opponent):
    file, steps = publish("net"), 45
    pool, twin = (open_pool(20, opponent=opponent, reward=REWARD, max_decisions=180) for _ in range(2))
    for each in (pool, twin):
        each.reset()
        for env in range(20):
            each.rollout(1 + 11 * env, "heuristic", [env])
    pool.step_with("net")
    played = [pool.collect(steps, "net") for _ in range(3)]
    rows = [twin.step_with("net") for _ in range(3 * steps + 60)]

    def final_value(row, seat):
        view = dataclasses.replace(row, obs=row.final_obs[:, seat])
        return forward(file, view)[1][0]

    for start, trajectory in zip(range(0, 3 * steps, steps), played, strict=True):
        for step in range(steps):
            entries, before, after = trajectory[step], rows[start + step], rows[start + step + 1]
            assert not differences(
                entries, before, ["obs", "legal_ids", "legal_offsets", "legal_actions", "actor", "labels"]
            )
            assert not differences(entries, after, ["actions", "logp", "values"])
        sequels = [
            [by_hand(rows, start + step, env, final_value) for env in range(20)] for step in range(steps)
        ]
        rewards, values, following, terminated, truncated = np.array(sequels, float).transpose(2, 0, 1)
        assert np.array_equal(trajectory.rewards, rewards) and np.allclose(
            trajectory.next_values, values, atol=1e-4
        )
        is_here = (following >= 0) & (following < start + steps)
        assert np.array_equal(trajectory.next_step, np.where(is_here, following - start, -1))
        assert np.array_equal(trajectory.terminated, terminated) and np.array_equal(
            trajectory.truncated, truncated
        )
    assert any(trajectory.terminated.any() for trajectory in played)
    assert opponent or any(trajectory.truncated.any() for trajectory in played)


def test_advantages_are_returns_at_one_end_and_single_steps_at_the_other(open_pool, publish):
    publish("net")
    pool = open_pool(8, reward=REWARD)
    pool.reset()
    played = pool.collect(400, "net")
    assert np.allclose(played.advantages(0.9, 0), played.rewards + 0.9 * played.next_values - played.values)
    returns = played.advantages(1, 1) + played.values
    for seat in range(2):
        own = (played.episode == 0) & (played.actor == seat)
        assert (played.terminated & own).sum() == 8
        assert np.allclose(returns[own.argmax(0), range(8)], (played.rewards * own).sum(0), atol=1e-4)
    with pytest.raises(wc.UsageError, match="whole trajectory"):
        played[:10].advantages()


def test_a_collection_in_the_background_keeps_its_version_and_can_fill_an_earlier_one(open_pool, publish):
    publish("net", 1), publish("old", 1)
    pool, twin = open_pool(200, opponent="net"), open_pool(200, opponent="old")
    pool.reset(), twin.reset()
    earlier, _ = pool.collect(100, "net"), twin.collect(100, "old")
    address, coming = earlier.obs.ctypes.data, pool.collect_async(100, "net", out=earlier)
    publish("net", 2)
    assert coming.result(60) is earlier and earlier.obs.ctypes.data == address
    assert not differences(earlier, twin.collect(100, "old"), ALL)


def test_a_game_that_is_over_at_the_start_has_an_empty_entry(open_pool):
    finished, pool = open_pool(1, autoreset="disabled"), open_pool(2)
    finished.reset(), finished.playout("random"), pool.reset()
    pool.restore([1], finished.snapshot())
    assert pool.suggest("first").tolist() == [0, -1]
    played = pool.collect(3, "heuristic")
    assert played.actor[0, 1] == played.actions[0, 1] == -1 and (played.actor[1:] >= 0).all()
    assert played.advantages()[0, 1] == 0 and np.diff(played.legal_offsets)[0, 1] == 0


def test_mistakes_are_named_before_any_game_moves(open_pool, publish):
    publish("net")
    pool, full = open_pool(2), open_pool(2, visibility="full")
    for collect in (pool.collect, pool.collect_async):
        with pytest.raises(wc.UsageError, match="call reset"):
            collect(4, "net")
    pool.reset(), full.reset()
    earlier, before = pool.collect(2, "net"), pool.snapshot()
    for call, cause in [
        (lambda: pool.collect(0, "net"), "steps"),
        (lambda: pool.collect_async(2, "nobody"), "not 'nobody'"),
        (lambda: pool.collect(2, len), "policy must be one of"),
        (lambda: pool.collect(3, "net", out=earlier), "earlier collect of 3 steps and 2 envs"),
        (lambda: pool.collect(2, "net", out=earlier[:]), "whole trajectory"),
        (lambda: full.collect(2, "net"), "visibility='public'"),
        (lambda: open_pool(1, autoreset="disabled").collect(2, "net"), "same_step"),
    ]:
        with pytest.raises(wc.UsageError, match=cause):
            call()
    assert pool.snapshot() == before


def test_observe_gives_either_view_of_layout_2(open_pool):
    pool, full = open_pool(40), open_pool(40, visibility="full")
    pool.reset(), full.reset()
    batch, seen = pool.rollout(50, "random")[-1], full.rollout(50, "random")[-1]
    assert np.array_equal(pool.observe(visibility="full"), seen.obs)
    views = np.stack([full.observe(seat=seat, visibility="public") for seat in range(2)])
    assert np.array_equal(views[batch.actor, range(40)], batch.obs)
    assert not wc.obs_fields(views[1 - batch.actor, range(40)])["decision"].any()


@pytest.mark.parametrize("options", [{"legal": "both"}, {"legal": "mask", "spec_version": 1}], ids=str)
def test_selected_rows_are_those_of_a_call_that_named_them(open_pool, options):
    pool, twin = (open_pool(12, max_decisions=4, **options) for _ in range(2))
    for each in (pool, twin):
        each.reset(), each.step_with("random", range(0, 12, 2))
    rolled, envs = pool.rollout(9, "random"), [7, 0, 4, 3]
    expected = twin.rollout(9, "random", envs)
    assert not differences(rolled[:, envs], expected) and len(expected.final_obs) >= 8
    assert not differences(rolled[3][envs], expected[3])
    assert not differences(rolled[[3, 3, 2], [0, 0, -5]], expected[[3, 3, 2], [1, 1, 0]])
    over = rolled[ended(rolled)]
    assert np.array_equal(over.final_obs, rolled.final_obs) and len(over) == len(over.final_games)
    assert over.final_games["row"].tolist() == list(range(len(over)))
    assert len(rolled[0][5]) == 1 and len(rolled[0][[]]) == 0
    assert all(
        array.ctypes.data % 64 == 0
        for name in FIELDS
        if (array := getattr(over, name)) is not None and array.size
    )
