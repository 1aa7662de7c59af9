"""Many steps in one call: `rollout` with `out`, and `playout`. Also `observe`, which takes none."""

import dataclasses
import os
import signal

import numpy as np
import pytest
from client.batches import ROW_FIELDS, arrays, copied, differences, ended, fingerprints

import weiss_client as wc


def stacked(batches):
    """What a rollout gives for these steps."""
    fields = {name: np.stack([getattr(batch, name) for batch in batches]) for name in ROW_FIELDS}
    starts = np.cumsum([0] + [len(batch.legal_ids) for batch in batches[:-1]])
    games = np.concatenate([batch.final_games for batch in batches])
    steps = [step for step, batch in enumerate(batches) for _ in batch.final_games]
    games["row"] += np.array(steps, int) * len(batches[0])
    return wc.Batch(
        final_games=games,
        **fields,
        legal_ids=np.concatenate([batch.legal_ids for batch in batches]),
        legal_offsets=np.stack(
            [batch.legal_offsets + start for batch, start in zip(batches, starts, strict=True)]
        ),
        final_obs=np.concatenate([batch.final_obs for batch in batches]),
    )


@pytest.mark.parametrize(("envs", "steps"), [(1, 300), (3, 33), (47, 280), (1100, 17)])
def test_whole_games_in_a_rollout_equal_their_steps(open_pool, envs, steps):
    pool, twin = (open_pool(envs, legal="both") for _ in range(2))
    pool.reset(), twin.reset()
    assert not differences(
        pool.rollout(steps, "random"), stacked([twin.step_with("random") for _ in range(steps)])
    )


def test_decisions_with_hundreds_of_legal_actions_fit_a_rollout(open_pool):
    cards = [f"WSV/B01-{number:03}" for number in range(1, 51)]
    side = {"deck": cards[:5], "level": cards[5:8], "hand": cards[8:]}
    rules = wc.Rules(enforce_color_requirement=False, enforce_cost_requirement=False)
    pool, twin = (open_pool(2, legal="both", rules=rules) for _ in range(2))
    for each in (pool, twin):
        each.reset(positions=[{"turn": 3, "phase": "main", "players": [side, side]}] * 2)
    played = pool.rollout(16, "random")
    assert np.diff(played.legal_offsets)[:, 0].sum() > 700
    assert not differences(played, stacked([twin.step_with("random") for _ in range(16)]))


def test_a_rollout_leaves_steps_in_flight_and_the_last_views_alone(open_pool):
    pool, twin = (open_pool(40, copy=False) for _ in range(2))
    before = copied(last := pool.reset())
    twin.reset()
    pool.send([0, 0], [0, 39])
    assert not differences(pool.rollout(40, "random", range(1, 39)), twin.rollout(40, "random", range(1, 39)))
    assert not differences(last, before)
    assert not differences(pool.recv(), twin.step([0, 0], [0, 39]))


def test_out_is_filled_again(open_pool):
    pool, twin = (open_pool(20, legal="both", max_decisions=30) for _ in range(2))
    pool.reset(), twin.reset()
    out = pool.rollout(25, "random")
    twin.rollout(25, "random")
    obs = out.obs
    for _ in range(3):
        assert pool.rollout(25, "random", out=out) is out and out.obs is obs
        assert not differences(out, twin.rollout(25, "random"))


def read_only(array):
    array.setflags(write=False)
    return array


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda out: out.obs, "out must be the batch of an earlier rollout, not ndarray"),
        (lambda out: dataclasses.replace(out, obs=out.obs[1:]), r"out.obs must be .*\(3, 4, 1088\), not"),
        (
            lambda out: dataclasses.replace(out, logp=out.logp.astype(float)),
            "out.logp .* float32.* not float64",
        ),
        (lambda out: dataclasses.replace(out, actor=np.asfortranarray(out.actor)), "out.actor .* contiguous"),
        (lambda out: dataclasses.replace(out, winner=read_only(out.winner)), "out.winner must be writable"),
        (lambda out: dataclasses.replace(out, masks=np.zeros((3, 4, 645), bool)), "out has masks"),
        (lambda out: dataclasses.replace(out, rewards=None), "out.rewards .* not NoneType"),
    ],
)
def test_an_out_that_does_not_fit_is_refused_and_no_game_moves(open_pool, spoil, message):
    pool = open_pool(4, legal="ids")
    pool.reset()
    out = pool.rollout(3, "random")
    before = fingerprints(pool)
    with pytest.raises(wc.UsageError, match=message):
        pool.rollout(3, "random", out=spoil(out))
    assert fingerprints(pool) == before


def test_interrupted_rows_outlast_another_use_of_their_out(open_pool, monkeypatch):
    pool, twin = open_pool(4), open_pool(4)
    pool.reset(), twin.reset(), twin.rollout(5, "random", [0, 1])
    out = pool.rollout(5, "random", [0, 1])
    with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
        patch.setattr(pool._ring, "_ragged", lambda *_: os.kill(os.getpid(), signal.SIGINT))
        pool.rollout(5, "random", [0, 1], out=out)
    pool.rollout(5, "random", [2, 3], out=out)
    assert not differences(pool.recv(), twin.rollout(5, "random", [0, 1]))


@pytest.mark.parametrize("autoreset", ["same_step", "next_step", "disabled"])
@pytest.mark.parametrize(("policy", "options"), [("random", {}), ("heuristic", {"opponent": "random"})])
def test_a_playout_gives_the_row_of_its_last_step(open_pool, policy, options, autoreset):
    options |= {"autoreset": autoreset, "legal": "both", "reward": {"damage_reward": 0.125}}
    pool, twin = (open_pool(40, **options) for _ in range(2))
    pool.reset(), twin.reset()
    for env in (0, 39, 39):
        played, steps = pool.playout(policy, [env]), [twin.step_with(policy, [env])]
        while not ended(steps[-1]).all():
            steps.append(twin.step_with(policy, [env]))
        steps[-1].rewards = sum(step.rewards for step in steps)
        assert not differences(played, steps[-1])
    assert fingerprints(pool) == fingerprints(twin)
    everything = pool.playout(policy)
    assert ended(everything).all() and not everything.engine_status.any()


def test_a_playout_saves_its_replay(open_pool, tmp_path):
    pool = open_pool(3, record=tmp_path)
    pool.reset(), pool.playout("random")
    assert len(list(tmp_path.iterdir())) == 3


def test_observe_gives_either_seats_view_and_moves_nothing(open_pool):
    pool, full = open_pool(40, copy=False), open_pool(40, visibility="full")
    for each in (pool, full):
        each.reset(), each.rollout(30, "random")
    last, open_last = pool.step_with("random"), full.step_with("random")
    kept, games = copied(last), fingerprints(pool)
    assert np.array_equal(pool.observe(), last.obs)
    assert np.array_equal(pool.observe([7, 2], visibility="full"), open_last.obs[[7, 2]])
    assert np.array_equal(full.observe(visibility="public"), last.obs)
    for seat in (0, 1):
        assert np.array_equal((pool.observe(seat=seat) == last.obs).all(1), last.actor == seat)
    assert arrays(last) and not differences(last, kept) and fingerprints(pool) == games


def test_observe_refuses_what_it_cannot_answer(open_pool):
    pool = open_pool(3)
    pool.reset([0, 1]), pool.send([0], [1])
    for arguments, message in [
        ({"env_ids": [2]}, "no game yet"),
        ({"env_ids": [1]}, "in flight"),
        ({"env_ids": [0], "seat": 2}, "seat"),
        ({"env_ids": [0], "visibility": "all"}, "visibility"),
    ]:
        with pytest.raises(wc.UsageError, match=message):
            pool.observe(**arguments)
    assert pool.recv().env_ids.tolist() == [1]
