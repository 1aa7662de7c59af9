"""Opponents that are Python functions."""

import numpy as np
import pytest
from client.batches import FIELDS, differences, position
from table import side

import weiss_client as wc


def first(batch):
    """As the built-in policy of that name."""
    assert (batch.actor == 1).all()
    return batch.legal_ids[batch.legal_offsets[:-1]]


def everything(pool):
    """Yields the batch of every kind of call."""
    yield pool.reset()
    for _ in range(12):
        yield pool.step_with("random")
    yield pool.step(pool.suggest("heuristic"))
    yield pool.step_logits(np.zeros((3, 645)), [30, 2, 3])
    yield pool.rollout(25, "random", range(5, 35))
    pool.send(pool.suggest("random"), range(40))
    yield pool.recv()
    yield pool.playout("heuristic", range(0, 40, 3))
    yield pool.fork([1, 2, 38], [39, 3, 4], redeal=True)
    yield pool.restore([5, 6], pool.snapshot([7, 36]))
    yield pool.reset([0], positions=[position(side(), side(hand=3, stage=["WSV/B01-001"]), turn_player=1)])
    yield pool.rollout(3, "random")


@pytest.mark.parametrize(
    "options",
    [
        {"max_decisions": 9, "copy": False},
        {"max_decisions": 1},
        {"autoreset": "next_step", "spec_version": 1, "legal": "both", "max_decisions": 60},
        {"autoreset": "disabled", "skip_forced": False, "visibility": "full"},
    ],
    ids=str,
)
def test_a_function_gives_the_rows_of_the_built_in_policy_that_it_imitates(open_pool, options):
    options |= {"reward": {"damage_reward": 0.25}}
    pool, twin = open_pool(40, opponent=first, **options), open_pool(40, opponent="first", **options)
    for batch, expected in zip(everything(pool), everything(twin), strict=True):
        assert not differences(batch, expected)
    assert pool.results()[first] == twin.results()["first"] != wc.Tally()


def test_collect_plays_against_it(open_pool, publish):
    publish("net")
    mixes = (wc.Mix({opponent: 1, None: 1, "net": 1}) for opponent in (first, "first"))
    pool, twin = (open_pool(40, opponent=mix, max_decisions=25) for mix in mixes)
    pool.reset(), twin.reset()
    fields = [
        "obs",
        "legal_actions",
        "legal_offsets",
        "actions",
        "rewards",
        "next_values",
        "next_step",
        "labels",
    ]
    assert not differences(pool.collect(40, "net"), twin.collect_async(40, "net").result(), fields)


def test_each_function_gets_its_own_rows_together_and_none_of_seat_0s_secrets(open_pool):
    calls = []

    def spy(number):
        return lambda batch: calls.append((number, batch)) or first(batch)

    options = {"reward": {"damage_reward": 1}, "max_decisions": 80, "first_player": 1}
    pool = open_pool(64, opponent=wc.Mix({spy(0): 1, spy(1): 1}), visibility="full", **options)
    labels = pool.reset().opponent
    for number, batch in calls[:2]:
        assert batch.env_ids.tolist() == np.flatnonzero(labels == number).tolist()
    public = open_pool(64, **options).reset()
    assert not differences(
        calls[0][1], public[labels == 0], ["obs", "legal_ids", "legal_actions", "decision_id"]
    )
    pool.rollout(100, "random")
    for number, batch in calls:
        assert (batch.opponent == number).all() and (batch.actions == -1).all() and (batch.decks == -1).all()
        assert not (batch.rewards.any() or batch.logp.any() or batch.truncated.any() or len(batch.final_obs))


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (
            lambda pool, batch: 1 / 0,
            wc.WeissError,
            r"the opponent moody failed with ZeroDivisionError.*test_functions",
        ),
        (lambda pool, batch: [0] * 99, wc.WeissError, "moody gave wrong actions"),
        (
            lambda pool, batch: np.full(len(batch), 600),
            wc.WeissError,
            "an opponent's action 600 is not legal",
        ),
        (lambda pool, batch: pool.observe(), wc.WeissError, "cannot use its pool"),
        (lambda pool, batch: (_ for _ in ()).throw(KeyboardInterrupt), KeyboardInterrupt, None),
    ],
)
def test_after_a_failure_the_next_call_asks_again_and_nothing_is_lost(open_pool, fault, kind, cause):
    faults = []

    def moody(batch):
        return faults.pop()(pool, batch) if faults else first(batch)

    pool, twin = (open_pool(8, opponent=opponent, first_player=0) for opponent in (moody, "first"))
    pool.reset(), twin.reset()
    faults += [fault, fault]
    for call in (lambda: pool.step_with("first"), pool.recv):
        with pytest.raises(kind, match=cause) as caught:
            call()
        assert not isinstance(caught.value, wc.UsageError)
    assert not differences(pool.recv(), twin.step_with("first"), FIELDS)


def test_a_pool_whose_function_fails_still_closes_and_saves_its_replays(server, tmp_path):
    def tiring(batch):
        return first(batch) if not batch.episode.any() else 1 / 0

    pool = server.pool(4, opponent=tiring, legal="ids", max_decisions=2, first_player=1, record=tmp_path)
    pool.reset()
    with pytest.raises(wc.WeissError, match="tiring failed"):
        pool.step_with("first")
    pool.close()
    assert len(list(tmp_path.iterdir())) == 4


def test_a_step_in_flight_does_not_show_the_functions_hand(open_pool):
    pool = open_pool(1, opponent=first, first_player=0)
    pool.reset(), pool.send([0])
    assert pool.view(0)["seat"] == 0
