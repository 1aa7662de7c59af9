"""How games end and restart, what they pay, and the options that shape them."""

import numpy as np
import pytest
from client.batches import (
    CONCEDE,
    CONFIRM,
    ENUMS,
    PASS,
    cell,
    cells,
    differences,
    ended,
    fingerprints,
    named,
    position,
)
from table import PLAIN, side

import weiss_client as wc
from weiss_client._core import internals

RESULT = ["rewards", "terminated", "truncated", "winner", "end_reason", "engine_status", "final_obs"]
QUESTION = ["obs", "masks", "actor", "decision_kind", "decision_id"]


def play_out(pool, policy="random"):
    """Steps a pool of one env to the end of its game."""
    pool.reset()
    while not ended(batch := pool.step_with(policy))[0]:
        pass
    return batch


def attack(pool, env=0):
    (action,) = (a["id"] for a in pool.view(env)["legal_actions"] if a.get("attack_type") == "direct")
    return pool.step([action], [env])


@pytest.mark.parametrize("max_decisions", [2000, 25])
def test_the_three_autoreset_modes(open_pool, max_decisions):
    same, following, disabled = (
        open_pool(1, autoreset=mode, max_decisions=max_decisions)
        for mode in ("same_step", "next_step", "disabled")
    )
    restarted, finished, kept = map(play_out, (same, following, disabled))
    assert differences(restarted, finished, RESULT) == differences(finished, kept) == []
    assert finished.terminated[0] == (max_decisions == 2000) != finished.truncated[0]
    assert (finished.actor[0], finished.decision_kind[0], finished.masks.any()) == (-1, -1, False)

    fresh = following.step([12345])
    assert differences(fresh, restarted, QUESTION) == []
    assert (fresh.actions[0], fresh.winner[0], fresh.decision_id[0]) == (-1, -1, 0)
    assert not (ended(fresh).any() or fresh.rewards.any() or fresh.final_obs.size)

    for again in (disabled.step([12345]), disabled.step_with("random")):
        assert differences(again, kept, [*QUESTION, "terminated", "truncated", "winner", "end_reason"]) == []
        assert again.actions[0] == -1 and not (again.rewards.any() or again.final_obs.size)
    assert differences(disabled.reset(), fresh) == []


def test_a_finished_row_shows_the_seat_that_moved_last(open_pool):
    pool = open_pool(32, autoreset="next_step")
    pool.reset()
    steps = pool.rollout(500, "random")
    times, envs = ended(steps).nonzero()
    movers = steps.actor[times - 1, envs]
    assert set(movers) == {0, 1}
    assert np.array_equal(steps.obs[times, envs], steps.final_obs[np.arange(len(movers)), movers])
    sizes = cells(steps.final_obs, "own.pile_sizes")
    assert np.array_equal(sizes[:, ::-1], cells(steps.final_obs, "opponent.pile_sizes"))
    assert (
        sizes[np.arange(len(movers)), 1 - steps.winner[times, envs], ENUMS["zone"].index("level")] == 4
    ).all()


@pytest.mark.parametrize(
    "reward", [{"terminal_win": 3, "terminal_loss": -0.5}, wc.Reward(terminal_win=3, terminal_loss=-0.5)]
)
def test_terminal_rewards_go_by_seat(open_pool, reward):
    pool = open_pool(16, reward=reward)
    pool.reset()
    steps = pool.rollout(500, "random")
    assert not steps.rewards[~steps.terminated].any()
    paid = zip(
        steps.winner[steps.terminated].tolist(),
        map(tuple, steps.rewards[steps.terminated].tolist()),
        strict=True,
    )
    assert set(paid) == {(0, (3, -0.5)), (1, (-0.5, 3))}


def test_a_draw_pays_both_seats(open_pool):
    pool = open_pool(1, reward={"terminal_draw": 0.25}, autoreset="disabled")
    batch = pool.reset(positions=[position(side(level=4), side(level=4))])
    assert (batch.terminated[0], batch.winner[0], batch.rewards.tolist()) == (True, -1, [[0.25, 0.25]])


@pytest.mark.parametrize(
    "options", [{}, {"opponent": "heuristic"}, {"skip_forced": False}, {"max_decisions": 120}]
)
def test_shaping_is_zero_sum_and_covers_all_uncanceled_damage(open_pool, options):
    reward = {"damage_reward": 0.5, "terminal_win": 0, "terminal_loss": 0}
    pool = open_pool(8, reward=reward, autoreset="disabled", **options)
    start = pool.reset().rewards
    rewards = pool.rollout(900, "heuristic").rewards
    assert rewards.any() and not rewards.sum(axis=2).any()
    for env in range(8):
        hits = [
            e
            for e in internals.inspect(pool, [env], events=True)[0]["events"]
            if e["event"] == "takes_damage" and not e["canceled"]
        ]
        lead = sum(hit["amount"] if hit["seat"] else -hit["amount"] for hit in hits)
        assert start[env, 0] + rewards[:, env, 0].sum() == 0.5 * lead


@pytest.mark.parametrize("skip_forced", [True, False])
def test_truncation_counts_unforced_decisions_and_pays_nothing(open_pool, skip_forced):
    pool = open_pool(
        8,
        max_decisions=60,
        rules={"enable_counters": False},
        skip_forced=skip_forced,
        reward={"terminal_draw": 5},
        autoreset="disabled",
    )
    first, steps = pool.reset(), pool.rollout(200, "random")
    assert steps.truncated[-1].all() and not (steps.terminated.any() or steps.rewards.any())
    assert (steps.winner == -1).all() and named("end_reason", steps.end_reason[-1]) == {"max_decisions"}
    assert not steps.engine_status.any()
    if skip_forced:
        assert ((steps.actions >= 0).sum(axis=0) == 60).all()
    else:
        assert ((first.masks.sum(axis=1) > 1) + (steps.masks.sum(axis=2) > 1).sum(axis=0) == 60).all()


def test_games_that_end_before_the_caller_moves_are_all_reported(open_pool):
    pool = open_pool(16, opponent="first", max_decisions=1)
    first, steps = pool.reset(), pool.rollout(20, "first")
    assert first.truncated.any() and steps.truncated.all() and len(steps.final_obs) == 20 * 16
    assert np.array_equal(steps.actor == -1, ~steps.masks.any(axis=2))


@pytest.mark.parametrize("policy", ["first", "random", "heuristic"])
def test_an_opponent_plays_as_the_caller_would_with_that_policy(open_pool, policy):
    against, both = open_pool(4, opponent=policy, autoreset="disabled"), open_pool(4, autoreset="disabled")
    against.reset(), both.reset()
    own, every = against.rollout(700, policy), both.rollout(700, policy)
    assert set(own.actor.flat) <= {0, -1}
    for env in range(4):
        seen, expected = (steps.obs[steps.actor[:, env] == 0, env] for steps in (own, every))
        shared = min(len(seen), len(expected))
        # The rollout leaves out the first row, which only one of the two pools may have given to seat 0.
        skipped = int(not np.array_equal(seen[0], expected[0]))
        assert shared > 20 and np.array_equal(seen[: shared - 1], expected[skipped:][: shared - 1])


def test_a_finished_row_against_an_opponent_shows_seat_0(open_pool):
    batch = play_out(open_pool(1, opponent="heuristic", autoreset="disabled"))
    assert batch.winner[0] == 1 and batch.rewards.tolist() == [[-1, 1]]
    assert np.array_equal(batch.obs[0], batch.final_obs[0, 0])


@pytest.mark.parametrize(("first_player", "seats"), [(0, {0}), (1, {1}), ("random", {0, 1})])
def test_first_player(open_pool, first_player, seats):
    batch = open_pool(64, first_player=first_player).reset()
    assert set(batch.actor) == seats and cell(batch.obs, "game.went_first").all()


def test_skip_forced_leaves_out_exactly_the_rows_with_one_action(open_pool):
    skipping, asking = (open_pool(1, skip_forced=skip, autoreset="disabled") for skip in (True, False))
    skipping.reset(), asking.reset()
    few, every = skipping.rollout(900, "random"), asking.rollout(900, "random")
    assert ended(every)[-1, 0] and (every.masks.sum(axis=2) == 1).any()
    assert np.array_equal(few.obs[few.actor >= 0], every.obs[every.masks.sum(axis=2) > 1])


@pytest.mark.parametrize("options", [{}, {"skip_forced": False}, {"opponent": "random"}])
def test_decision_id_counts_a_seats_rows_in_the_episode(open_pool, options):
    pool = open_pool(1, **options)
    batch, counts, games = pool.reset(), [0, 0], 0
    while games < 2:
        assert batch.decision_id[0] == counts[batch.actor[0]]
        counts[batch.actor[0]] += 1
        if ended(batch := pool.step_with("random"))[0]:
            counts, games = [0, 0], games + 1


@pytest.mark.parametrize("action", [PASS, CONCEDE, -1, 65536, 2**32, 2**63 - 1])
def test_an_illegal_action_can_lose_or_be_ignored(open_pool, action):
    losing, ignoring = (open_pool(2, on_illegal=mode, first_player=1) for mode in ("lose", "ignore"))
    losing.reset()
    batch = losing.step([action, CONFIRM])
    assert batch.winner.tolist() == [0, -1] and batch.rewards.tolist() == [[1, -1], [0, 0]]
    assert batch.terminated[0] and named("end_reason", batch.end_reason[0]) == {"illegal_action"}

    first, before = ignoring.reset(), fingerprints(ignoring)
    batch = ignoring.step([action, CONFIRM])
    assert np.array_equal(batch.obs[0], first.obs[0]) and batch.decision_id[0] == 0 and not ended(batch).any()
    assert batch.actions.tolist() == [-1, CONFIRM]
    assert [now == then for now, then in zip(fingerprints(ignoring), before, strict=True)] == [True, False]


@pytest.mark.parametrize("rules", [{"allow_concede": True}, wc.Rules(allow_concede=True)])
def test_concede_is_always_legal_when_enabled_and_changes_nothing_else(open_pool, rules):
    pool, twin = open_pool(8, rules=rules), open_pool(8)
    pool.reset(), twin.reset()
    steps, plain = pool.rollout(400, "random"), twin.rollout(400, "random")
    assert steps.masks[..., CONCEDE].all()
    steps.masks[..., CONCEDE] = False
    assert differences(steps, plain) == []
    batch = pool.step([CONCEDE] * 8)
    assert batch.terminated.all() and np.array_equal(batch.winner, 1 - steps.actor[-1])
    assert named("end_reason", batch.end_reason) == {"concede"}


def test_full_visibility_shows_more_of_the_same_game(open_pool):
    public, full = open_pool(4), open_pool(4, visibility="full")
    hidden, shown = public.reset(), full.reset()
    assert not cells(hidden.obs, "opponent.cards").any() and cells(shown.obs, "opponent.cards").all()
    assert set(public.view(0, 0)["players"][1]["hand"]) == {None}
    assert None not in full.view(0, 0)["players"][1]["hand"]
    assert differences(public.rollout(400, "heuristic"), full.rollout(400, "heuristic")) == [
        "obs",
        "final_obs",
    ]


def test_rewards_cover_forced_moves(open_pool):
    pool = open_pool(1, reward={"damage_reward": 1})
    pool.reset(positions=[position(side(stage=[PLAIN]), side(level=3, clock=6), "attack")])
    batch = attack(pool)
    assert batch.winner[0] == 0 and batch.rewards.tolist() == [[3, -3]]
