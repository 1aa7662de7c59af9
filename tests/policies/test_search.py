"""The built-in search, in every call that takes a policy."""

import os
import signal
import threading

import numpy as np
import pytest
from networks import network
from server.processes import wait_for
from table import CX, LEVEL_2, PLAIN, side

import weiss_client as wc


def midgame(open_pool, envs=24, **options):
    pool = open_pool(envs, decks=("standby", "memory"), **options)
    pool.reset()
    return pool, pool.rollout(70, "random")[-1]


def assert_same(one, other):
    for mine, theirs in zip(one, other, strict=True):
        np.testing.assert_array_equal(mine, theirs)


def test_findings_go_with_the_legal_actions_and_keep_to_the_budget(open_pool):
    pool, batch = midgame(open_pool, rules={"allow_concede": True})
    found = pool.search("search:150")
    assert_same((found.legal_ids, found.legal_offsets), (batch.legal_ids, batch.legal_offsets))
    visits = np.add.reduceat(found.visits, found.legal_offsets[:-1])
    assert visits.max() == 150 and visits.min() >= 20 and ((found.values >= 0) & (found.values <= 1)).all()
    conceding = found.legal_ids == pool.spec()["actions"].index({"family": "concede"})
    assert not found.visits[conceding].any() and not found.values[conceding].any()
    assert (found.actions != pool.suggest("heuristic")).any()
    assert_same([found.actions] * 2, (pool.suggest("search:150"), pool.step_with("search:150").actions))


def test_a_budget_of_one_takes_the_heuristics_action_and_values_no_other(open_pool):
    pool, _ = midgame(open_pool)
    found = pool.search("search:1")
    assert (found.actions == pool.suggest("heuristic")).all()
    assert found.visits.sum() == len(found.actions) and np.isnan(found.values).any()


def test_a_finished_game_has_no_findings(open_pool):
    pool = open_pool(2, autoreset="disabled")
    pool.reset(), pool.playout("random", [0])
    found = pool.search("search:5")
    assert found.actions[0] == -1 and found.legal_offsets[1] == 0 < found.legal_offsets[2]


@pytest.mark.parametrize("policy", ["search:60", "search:20:guide"])
def test_what_a_seat_cannot_know_changes_nothing(open_pool, publish, policy):
    publish("guide")
    pool, _ = midgame(open_pool, 48, visibility="full")
    real, twins = range(24), range(24, 48)
    for _ in range(6):
        pool.fork(real, twins, redeal=True)
        rows = pool.fork(range(48), range(48), seeds=[*real, *real])
        assert (rows.obs[:24] != rows.obs[24:]).any(1).all()
        assert_same(pool.search(policy, real), pool.search(policy, twins))
        pool.rollout(11, "random", real)


def test_it_finds_the_only_sure_win(open_pool):
    """The opponent has no climax left, and the attack is lethal only with the climax."""
    you = side(hand=[CX], clock=1, stage=[PLAIN], level=3)
    opponent = side(level=3, clock=4, stage={2: LEVEL_2})
    pool = open_pool(1, autoreset="disabled", opponent="heuristic")
    pool.reset(positions=[{"phase": "climax", "players": [you, opponent]}])
    found = pool.search()
    assert found.values[found.legal_ids == found.actions[0]] == 1 > found.values.min()
    assert pool.playout("search").winner[0] == 0 and pool.view(0)["turn"] == 3


def test_it_beats_the_heuristic(server):
    result = wc.match(["search:40", "heuristic"], ["control"], games=60, server=server)
    assert result.pairings[0].name == "search:40" and result.pairings[0].low > 0.5


def test_a_guide_gives_the_priors_and_the_values(open_pool, publish, tmp_path):
    (file := tmp_path / "guide.safetensors").write_bytes(publish("guide", greedy=True))
    publish("other", 1)
    pool, _ = midgame(open_pool)
    assert (pool.suggest("search:1:guide") == pool.suggest("guide")).mean() > 0.8
    found = pool.search("search:30:guide")
    assert_same(found, pool.search(f"search:30:{file}"))
    assert not np.array_equal(found.values, pool.search("search:30:other").values, equal_nan=True)


def played(server, table, disturb=lambda: None):
    server.publish("guide", network(table))
    opponent = wc.Mix({"search:6": 1, "search:3:guide": 1})
    with server.pool(48, seed=2, opponent=opponent, legal="ids") as pool:
        pool.reset()
        disturb()
        rows = [pool.rollout(12, "search:8").obs, pool.search("search:30").values]
        server.publish("guide", network(table, 1))
        return [*rows, pool.playout("search:2").obs, pool.step_with("search:4:guide").obs]


def test_results_owe_nothing_to_the_workers_or_their_deaths(table):
    with wc.launch(workers=1) as one, wc.launch(workers=3) as three:
        pid = three.status()["workers"][0]["pid"]
        killer = threading.Timer(0.02, os.kill, [pid, signal.SIGKILL])
        assert_same(played(one, table), played(three, table, killer.start))
        assert three.status()["workers"][0]["pid"] != pid


def test_a_snapshot_keeps_a_searching_opponent(open_pool):
    for opponents in (
        ["search:5"] * 2,
        [wc.Mix({"search:5": 1, "first": 1}), wc.Mix({"random": 1, "first": 1})],
    ):
        pool, other = (open_pool(6, opponent=opponent, autoreset="disabled") for opponent in opponents)
        pool.reset()
        other.restore(None, pool.snapshot())
        assert (other.rollout(20, "random").obs == pool.rollout(20, "random").obs).all()


def test_a_long_search_lets_other_pools_step(open_pool):
    slow, quick = open_pool(15, decks=("control", "control")), [open_pool(1), open_pool(1), open_pool(1)]
    slow.reset()
    thinker = threading.Thread(target=slow.search, args=["search:4000"])
    rounds = [pool.reset() for pool in quick][:0]
    thinker.start()
    wait_for(lambda: rounds.append([pool.step_with("random") for pool in quick]) or not thinker.is_alive())
    assert len(rounds) >= 4


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("search:0", "from 1 to 20000, not 0"),
        ("search:20001", "from 1 to 20000"),
        ("search:1,000", "a whole number"),
        ("search:10:nobody", "a published name"),
        ("search:10:missing.safetensors", "missing.safetensors"),
        ("heuristic", "policy must be search"),
    ],
)
def test_a_wrong_search_is_refused(open_pool, policy, cause):
    pool = open_pool(1)
    pool.reset()
    with pytest.raises(wc.UsageError, match=cause):
        pool.search(policy)
