"""Opponents and decks that each episode draws."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from client.batches import GAME_FIELDS, differences

import weiss_client as wc
from weiss_client.gym import Env, VectorEnv
from weiss_server.cards import Library, resolve_deck

OPPONENTS = wc.Mix({"first": 1, "random": 3, "heuristic": 4, None: 2})
DECKS = (wc.Mix({"aggro": 1, "memory": 3}), wc.Mix({"control": 1, "standby": 1, "aggro": 0}))


def test_draws_follow_the_weights_and_are_independent(open_pool):
    pool = open_pool(4000, opponent=OPPONENTS, decks=DECKS)
    batch = pool.reset()
    assert pool.opponents == ["first", "random", "heuristic", None]
    assert pool.decks == ["aggro", "memory", "control", "standby"]
    counts = Counter(zip(batch.opponent.tolist(), *batch.decks.T.tolist(), strict=True))
    assert len(counts) == 16
    for (opponent, own, _), count in counts.items():
        expected = 4000 * OPPONENTS.items()[opponent][1] * (0.25, 0.75)[own] / 2
        assert abs(count - expected) < 4 * expected**0.5


def test_an_episode_is_that_of_a_pool_with_what_its_rows_name(open_pool):
    pool = open_pool(40, opponent=OPPONENTS, decks=DECKS, autoreset="disabled")
    first, last = pool.reset(episode_seeds=range(40)), pool.playout("random")
    assert np.array_equal(first.labels, last.labels)
    for env in range(0, 40, 3):
        decks = [pool.decks[index] for index in first.decks[env]]
        plain = open_pool(1, opponent=pool.opponents[first.opponent[env]], decks=decks, autoreset="disabled")
        plain.reset(episode_seeds=[env])
        assert np.array_equal(plain.playout("random").final_obs, last[env].final_obs)


@pytest.mark.parametrize("autoreset", ["same_step", "next_step", "disabled"])
def test_results_count_each_finished_game_once_for_its_own_opponent(open_pool, autoreset):
    pool = open_pool(40, opponent=OPPONENTS, max_decisions=200, autoreset=autoreset)
    first, rows = pool.reset(), pool.rollout(300, "random")
    games, results = rows.final_games, pool.results(clear=True)
    before = np.concatenate([first.labels[None], rows.labels]).reshape(-1, 4)[games["row"]]
    assert np.array_equal(before, np.column_stack([games["episode"], games["opponent"], games["decks"]]))
    winners, truncated = rows.winner.ravel()[games["row"]], rows.truncated.ravel()[games["row"]]
    for index, opponent in enumerate(pool.opponents):
        own = games["opponent"] == index
        assert results[opponent] == (
            (winners[own] == 0).sum(),
            (winners[own] == 1).sum(),
            0,
            truncated[own].sum(),
        )
    assert sum(tally.games for tally in results.values()) == len(games) >= 40
    assert results["heuristic"].score < 0.5 < results["first"].score
    assert set(pool.results().values()) == {wc.Tally()} and wc.Tally().score == 0.5
    assert (rows.episode[-1] > 0).all() == (autoreset != "disabled")


def test_changes_reach_later_episodes_and_no_running_one(open_pool):
    pool, twin = (open_pool(40, opponent="random", autoreset="disabled") for _ in range(2))
    for each in (pool, twin):
        each.reset(decks=[("memory", "aggro")] * 40)
        each.send(each.suggest("first"))
    pool.set_opponent(wc.Mix({"heuristic": 1})), pool.set_decks((wc.Mix({"standby": 1}), "aggro"))
    assert not differences(received := pool.recv(), twin.recv())
    assert (received.decks == [-1, 0]).all()
    assert not differences(pool.playout("random"), twin.playout("random"))
    fresh = open_pool(40, opponent="heuristic", decks=("standby", "aggro"))
    batch = pool.reset(episode_seeds=range(40))
    assert not differences(batch, fresh.reset(episode_seeds=range(40)), GAME_FIELDS)
    assert (batch.labels[:, 1:] == [1, 2, 0]).all() and pool.decks == ["aggro", "control", "standby"]
    pool.set_opponent(None)
    assert set(pool.reset().opponent) == {-1} and 1 in pool.step_with("first").actor


def test_a_snapshot_and_a_fork_keep_the_opponent_and_the_draws(open_pool):
    options = {"opponent": OPPONENTS, "decks": DECKS, "max_decisions": 30}
    pool, later = open_pool(40, **options), open_pool(40, **options)
    pool.reset()
    last = pool.rollout(40, "random")[-1]
    assert np.array_equal(pool.fork(range(10), range(30, 40)).labels[:, 1:], last.labels[:10, 1:])
    later.restore(None, pool.snapshot())
    assert not differences(later.rollout(100, "random"), pool.rollout(100, "random"))
    plain = open_pool(40, opponent="random", max_decisions=30)
    plain.restore(None, pool.snapshot())
    assert np.array_equal(plain.playout("first").final_obs, pool.playout("first").final_obs)


def test_decks_that_cannot_be_keys_are_given_as_pairs(open_pool):
    cards = [card.number for card in resolve_deck(Library.builtin(), "memory", "memory")]
    pool = open_pool(64, decks=(wc.Mix([(Counter(cards), 1), ("aggro", 1)]), "aggro"))
    assert set(pool.reset().decks[:, 0]) == {0, 1} and pool.decks == [Counter(cards), "aggro"]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        *(({"a": weight}, "weight of 'a'") for weight in (-1, np.nan, np.inf, "1", None, 10**400)),
        *((weights, "above 0") for weights in ({}, {"a": 0})),
        *((weights, "dict of choice to weight") for weights in (["random"], 3, None)),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_wrong_weights(weights, cause):
    with pytest.raises(wc.UsageError, match=cause):
        wc.Mix(weights)


def test_a_refused_change_changes_nothing(open_pool):
    pool, twin = (open_pool(8, opponent="random", max_decisions=10) for _ in range(2))
    for call, cause in [
        (lambda: pool.set_opponent(wc.Mix({"first": 1, "nobody": 0})), "not 'nobody'"),
        (lambda: pool.set_opponent(wc.Mix({OPPONENTS: 1})), "opponent must be"),
        (
            lambda: pool.set_decks((wc.Mix([("memory", 1), (["WSV/B01-001"], 1)]), "aggro")),
            "choice 1 for seat 0",
        ),
        (lambda: pool.set_decks(DECKS[0]), "a pair of decks"),
        (lambda: pool.reset([0], decks=[DECKS]), "give a Mix to set_decks"),
    ]:
        with pytest.raises(wc.UsageError, match=cause):
            call()
    assert (pool.opponents, pool.decks) == (["random"], ["aggro", "control"])
    pool.reset(), twin.reset()
    assert not differences(pool.rollout(30, "random"), twin.rollout(30, "random"))


def last_legal(batch):
    return batch.masks.shape[1] - 1 - batch.masks[:, ::-1].argmax(1)


def test_gymnasium_takes_the_same_and_its_copies_keep_any_change(server, publish):
    publish("net")
    options = {"server": server, "decks": DECKS, "max_decisions": 12}
    envs = VectorEnv(32, opponent=wc.Mix({"net": 1, last_legal: 1}), autoreset_mode="same_step", **options)
    envs.reset(seed=0)
    envs.pool.set_opponent(wc.Mix({"net": 1, last_legal: 1, "first": 1}))
    copies, met = [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))], Counter()
    for _ in range(30):
        actions = envs.action_masks().argmax(1)
        obs, *_, info = envs.step(actions)
        assert all(np.array_equal(twin.step(actions)[0], obs) for twin in copies)
        if final := info.get("final_info"):
            met.update(envs.pool.opponents[index] for index in final["opponent"][final["_opponent"]])
    assert len(met) == 3 and met == {opponent: tally.games for opponent, tally in envs.pool.results().items()}
    for each in (envs, *copies):
        each.close()
    with pytest.raises(wc.UsageError, match="needs an opponent"):
        Env(server=server, opponent=OPPONENTS)
