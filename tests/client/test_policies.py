"""Actions that the library picks: from logits, and by the built-in policies."""

import signal

import numpy as np
import pytest
from client.batches import DECKS, NUM_ACTIONS, ROW_FIELDS, differences, ended, fingerprints

import weiss_client as wc


def noise(rows, dtype=np.float32):
    return np.random.default_rng(0).normal(size=(rows, NUM_ACTIONS)).astype(dtype)


def log_softmax(logits, masks):
    masked = np.where(masks, logits.astype(np.float64), -np.inf)
    return masked - np.logaddexp.reduce(masked, axis=1, keepdims=True)


@pytest.fixture
def pool(open_pool):
    """Eight games that are well under way, with their latest masks as `masks`."""
    pool = open_pool(8)
    pool.reset()
    pool.masks = pool.rollout(30, "random").masks[-1]
    return pool


def test_samples_follow_the_softmax_of_the_legal_logits(open_pool):
    pool, logits = open_pool(1000), np.tile(noise(1), (1000, 1))
    counts, expected = np.zeros(NUM_ACTIONS), np.zeros(NUM_ACTIONS)
    for _ in range(10):
        expected += np.exp(log_softmax(logits, pool.reset().masks)).sum(axis=0)
        counts += np.bincount(pool.step_logits(logits).actions, minlength=NUM_ACTIONS)
    assert (expected > 100).sum() == 6
    assert (abs(counts - expected) <= 4 * np.sqrt(expected)).all()


@pytest.mark.parametrize("greedy", [False, True])
@pytest.mark.parametrize(
    "logits",
    [
        *(noise(8, dtype) for dtype in (np.float16, np.float32, np.float64, np.longdouble, ">f4")),
        np.asfortranarray(noise(8)),
        noise(16)[::-2],
        np.broadcast_to(noise(1), (8, NUM_ACTIONS)),
        noise(8) * 1e4,
        noise(8, np.float64) + 1e9,
        noise(8).tolist(),
    ],
)
def test_logp_is_that_of_the_action_taken(pool, logits, greedy):
    expected = log_softmax(np.array(logits), pool.masks)
    batch = pool.step_logits(logits, greedy=greedy)
    assert batch.logp == pytest.approx(expected[range(8), batch.actions], abs=1e-5)
    assert np.array_equal(batch.actions, expected.argmax(axis=1)) or not greedy


def test_illegal_logits_are_never_read_and_the_array_is_left_alone(pool):
    logits = np.where(pool.masks, noise(8), np.nan)
    given = logits.copy()
    assert pool.masks[range(8), pool.step_logits(logits).actions].all()
    assert np.array_equal(logits, given, equal_nan=True)


@pytest.mark.parametrize(("chosen", "others"), [(np.inf, 1e30), (0.0, -np.inf)])
def test_infinite_logits_are_certain(pool, chosen, others):
    last = NUM_ACTIONS - 1 - pool.masks[:, ::-1].argmax(axis=1)
    logits = np.full((8, NUM_ACTIONS), others)
    logits[range(8), last] = chosen
    batch = pool.step_logits(logits)
    assert np.array_equal(batch.actions, last) and not batch.logp.any()


@pytest.mark.parametrize("greedy", [False, True])
@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (-np.inf, "-inf")])
def test_logits_with_no_distribution_move_no_env(pool, value, cause, greedy):
    logits, before = noise(2), fingerprints(pool)
    logits[1] = value
    with pytest.raises(wc.UsageError, match=rf"row 1 \(env 5\).*{cause}"):
        pool.step_logits(logits, [7, 5], greedy=greedy)
    assert fingerprints(pool) == before


def test_a_finished_rows_logits_are_ignored(open_pool):
    pool = open_pool(1, max_decisions=1, autoreset="next_step")
    pool.reset()
    assert pool.step_with("first").truncated[0]
    batch = pool.step_logits(np.full((1, NUM_ACTIONS), np.nan))
    assert batch.actions[0] == -1 and batch.actor[0] >= 0


def test_sampling_does_not_disturb_the_games_own_randomness(open_pool):
    sampled, replayed = open_pool(8, legal="none"), open_pool(8, legal="none")
    sampled.reset(), replayed.reset()
    for _ in range(400):
        batch = sampled.step_logits(noise(8))
        assert differences(batch, replayed.step(batch.actions)) == ["logp"]


def test_first_and_random_report_their_choice(pool):
    batch = pool.step_with("first")
    assert np.array_equal(batch.actions, pool.masks.argmax(axis=1)) and not batch.logp.any()
    assert pool.step_with("random").logp == pytest.approx(-np.log(batch.masks.sum(axis=1)))


@pytest.mark.parametrize("ids", [None, [35, 1, 20]])
@pytest.mark.parametrize(
    ("policy", "options"),
    [
        ("random", {}),
        ("heuristic", {"copy": False, "autoreset": "next_step"}),
        ("first", {"autoreset": "disabled"}),
    ],
)
def test_a_rollout_equals_its_steps(open_pool, policy, options, ids):
    pool, twin = (open_pool(40, legal="both", max_decisions=20, **options) for _ in range(2))
    pool.reset(), twin.reset()
    steps, finals = pool.rollout(50, policy, ids), []
    for time in range(50):
        batch = twin.step_with(policy, ids)
        assert [
            name
            for name in ROW_FIELDS
            if not np.array_equal(getattr(steps, name)[time], getattr(batch, name))
        ] == []
        offsets = steps.legal_offsets[time]
        assert np.array_equal(offsets - offsets[0], batch.legal_offsets)
        assert np.array_equal(steps.legal_ids[offsets[0] : offsets[-1]], batch.legal_ids)
        finals.append(batch.final_obs)
    assert len(steps.final_obs) and np.array_equal(steps.final_obs, np.concatenate(finals))
    assert steps.obs.flags.writeable and steps.obs.ctypes.data % 64 == 0


def test_a_pool_carries_on_after_an_interrupted_call(open_pool):
    pool = open_pool(64, legal="ids", copy=False)
    pool.reset()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(5):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.005)
                while True:
                    pool.rollout(20, "random")
            batch = pool.step_with("random")
            actions = batch.legal_ids[batch.legal_offsets[:-1]]
            assert np.array_equal(pool.step(actions).actions, actions)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def heuristic_win_rate(server, deck, seat, games=1000):
    caller, opponent = ("heuristic", "random") if seat == 0 else ("random", "heuristic")
    options = {"opponent": opponent, "autoreset": "disabled", "legal": "none", "copy": False}
    with server.pool(games, decks=(deck, deck), seed=2, **options) as pool:
        batch = pool.reset()
        while not ended(batch).all():
            batch = pool.step_with(caller)
        assert not batch.engine_status.any()
        rate = (batch.winner == seat).mean()
    print(f"{deck} in seat {seat}: {rate:.1%}")
    return rate


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("deck", DECKS)
def test_heuristic_beats_random(server, deck, seat):
    assert heuristic_win_rate(server, deck, seat) >= 0.95


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("deck", ["plain", "quintuplets-yotsuba", "quintuplets-aggro"])
def test_heuristic_beats_random_with_real_cards(real_server, reference_deck, deck, seat):
    assert heuristic_win_rate(real_server, reference_deck(deck), seat) >= 0.95
