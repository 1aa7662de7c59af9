"""fork, with and without a redeal."""

from collections import Counter

import numpy as np
import pytest
from client.batches import DECKS, ENUMS, differences, ended, fingerprints, named, position

import weiss_client as wc
from weiss_client._core import internals

#: What a copy's row shares with its source's.
DECISION = ["obs", "masks", "actor", "decision_kind", "decision_id"]
PAIRS = [(first, second) for first in DECKS for second in DECKS]


def halves_differ(batch, fields):
    half = len(batch) // 2
    return [name for name in fields if not np.array_equal(*np.split(getattr(batch, name), [half]))]


@pytest.mark.parametrize("envs", [2, 20, 300], ids=["one worker", "one round", "many rounds"])
@pytest.mark.parametrize("opponent", [None, "random"])
def test_a_fork_goes_on_exactly_as_its_source(open_pool, envs, opponent):
    pool = open_pool(
        2 * envs, decks=PAIRS, autoreset="disabled", opponent=opponent, reward={"damage_reward": 1}
    )
    sources, targets, draw = np.arange(envs), np.arange(envs, 2 * envs), np.random.default_rng(0)
    pool.reset(sources)
    before = pool.rollout(60, "random", sources)
    forked = pool.fork(sources, targets)
    assert all(np.array_equal(getattr(forked, name), getattr(before, name)[-1]) for name in DECISION)
    assert (
        forked.env_ids.tolist() == targets.tolist()
        and not forked.rewards.any()
        and (forked.actions == -1).all()
    )
    masks = forked.masks
    while masks.any():
        batch = pool.step(np.tile((draw.random(masks.shape) * masks).argmax(1), 2))
        assert not halves_differ(batch, [*DECISION, "rewards", "terminated", "winner"])
        masks = batch.masks[:envs]
    assert batch.terminated.all()
    assert all(
        facts["fingerprint"] == facts["replayed_fingerprint"]
        for facts in internals.inspect(pool, targets[:8], True)
    )


def test_a_fork_is_a_new_episode_of_its_env_which_keeps_its_own_decks(open_pool):
    pool, twin = (open_pool(40, decks=PAIRS) for _ in range(2))
    pool.reset(), twin.reset(), twin.reset()
    pool.rollout(30, "random")
    pool.fork([0] * 39, range(1, 40))
    assert len(set(fingerprints(pool))) == 1
    pool.rollout(10, "random")
    assert len(set(fingerprints(pool))) > 30
    assert not differences(pool.reset(range(1, 40)), twin.reset(range(1, 40)))


@pytest.mark.parametrize("redeal", [False, True])
def test_every_source_is_read_before_any_copy_is_written(open_pool, redeal):
    pool, twin = (open_pool(80, decks=PAIRS) for _ in range(2))
    sources, seeds = np.random.default_rng(0).integers(0, 40, 40), np.arange(40)
    for each in (pool, twin):
        each.reset(), each.rollout(50, "random")
    overlapping = pool.fork(sources, range(40), redeal=redeal, seeds=seeds)
    assert not differences(
        overlapping, twin.fork(sources, range(40, 80), redeal=redeal, seeds=seeds), DECISION
    )
    assert fingerprints(pool)[:40] == fingerprints(twin)[40:]


def check_redeals(pool, steps):
    """Redeals each decision of the first half's games, and returns the kinds and seats that were met."""
    half, met, varied = pool.num_envs // 2, set(), 0
    sources, targets = np.arange(half), np.arange(half, 2 * half)
    batch = pool.reset(sources)
    for step in range(steps):
        assert not differences(pool.fork(sources, targets, redeal=True), batch, DECISION)
        met |= {
            (ENUMS["decision_kind"][kind], seat)
            for kind, seat in zip(batch.decision_kind, batch.actor, strict=True)
        }
        if step % 10 == 0:
            prints = [facts["fingerprint"] for facts in internals.inspect(pool)]
            varied += np.count_nonzero(np.not_equal(prints[:half], prints[half:]))
        assert not pool.rollout(3, "random", targets).engine_status.any()
        batch = pool.step_with("random", sources)
    assert varied > 0.95 * half * len(range(0, steps, 10))
    return met


def test_a_redeal_leaves_the_actors_row_as_it_was_at_every_kind_of_decision(open_pool):
    met = check_redeals(open_pool(128, decks=PAIRS, skip_forced=False), 500)
    assert met == {(kind, seat) for kind in ENUMS["decision_kind"] for seat in (0, 1)}


def test_redeals_of_real_decks(real_server, reference_deck):
    decks = [reference_deck("quintuplets-yotsuba"), reference_deck("quintuplets-aggro")]
    with real_server.pool(128, decks=decks, seed=1) as pool:
        assert ("choice", 0) in check_redeals(pool, 400)


def chi_squared(counts, expected):
    return sum((counts[key] - share) ** 2 / share for key, share in expected.items())


def test_a_redeal_is_uniform_and_owes_nothing_to_the_real_layout(open_pool):
    cards, copies = [f"WSV/B01-00{number}" for number in (1, 2, 3, 4)], 960
    you = {"deck": cards[:2], "stock": cards[2:3], "hand": cards[:1]}

    def layouts(order):
        pool = open_pool(copies, visibility="full", skip_forced=False)
        opponent = {"deck": order[:2], "hand": order[2:3], "stock": order[3:]}
        pool.reset([0], positions=[position(you, opponent)])
        pool.fork([0] * copies, range(copies), redeal=True, seeds=np.arange(copies))
        players = (pool.view(env)["players"] for env in range(copies))
        return [[(*side["deck"], *side["stock"], *side["hand"]) for side in both] for both in players]

    drawn = layouts(cards)
    assert drawn == layouts(cards[::-1])
    own, opposing = (Counter(side) for side in zip(*drawn, strict=True))
    assert (len(own), len(opposing)) == (6, 24) and {layout[-1] for layout in own} == {cards[0]}
    # The critical values at p = 0.001, for 5 and 23 degrees of freedom.
    assert chi_squared(own, dict.fromkeys(own, copies / 6)) < 20.5
    assert chi_squared(opposing, dict.fromkeys(opposing, copies / 24)) < 49.7


def test_cards_known_to_be_in_a_deck_stay_there_in_any_order(open_pool):
    cards, copies = [f"WSV/B01-00{number}" for number in (1, 2, 3, 4, 5)], 300
    pool = open_pool(copies, visibility="full", skip_forced=False, rules={"enable_refresh_penalty": False})
    you = {"deck": cards[:1], "waiting_room": cards[1:4], "stock": cards[4:]}
    pool.reset([0], positions=[position(you, {"deck": cards}, "draw")])
    pool.fork([0] * copies, range(copies), redeal=True)
    decks = Counter(tuple(pool.view(env)["players"][0]["deck"]) for env in range(copies))
    assert len(decks) == 6 and {frozenset(deck) for deck in decks} == {frozenset(cards[1:4])}
    assert chi_squared(decks, dict.fromkeys(decks, copies / 6)) < 20.5


def test_a_game_redealt_at_every_decision_plays_to_its_end_and_replays(open_pool):
    pool = open_pool(4, autoreset="disabled")
    batch = pool.reset()
    while not ended(batch).all():
        pool.fork(range(4), range(4), redeal=True)
        batch = pool.step_with("heuristic")
    assert named("end_reason", batch.end_reason) == {"level"}
    assert all(
        facts["fingerprint"] == facts["replayed_fingerprint"]
        for facts in internals.inspect(pool, events=True)
    )
    again = pool.fork([0], [1], redeal=True)
    assert again.terminated[0] and again.winner[0] == batch.winner[0] and not len(again.final_obs)


def test_redeals_beyond_the_records_room_truncate_the_game(open_pool):
    pool = open_pool(1, max_decisions=5, autoreset="disabled")
    pool.reset()
    for _ in range(100):
        pool.fork([0], [0], redeal=True)
    assert named("engine_status", pool.step_with("first").engine_status) == {"overflow"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0, 0], [1, 1]), "repeated"),
        (([0], [1, 2]), r"src_ids must have shape \(2,\)"),
        (([4], [1]), "env id 4"),
        (([-1], [1]), "env id -1"),
        (([0], [9]), "env id 9"),
        (([0, 3], [1, 2]), "env 3 has no game yet"),
        (([0.0], [1]), "integer dtype"),
    ],
)
def test_a_wrong_fork_changes_nothing(open_pool, arguments, cause):
    pool = open_pool(4)
    pool.reset([0, 1, 2])
    before = internals.inspect(pool, [0, 1, 2])
    with pytest.raises(wc.UsageError, match=cause):
        pool.fork(*arguments)
    assert internals.inspect(pool, [0, 1, 2]) == before
