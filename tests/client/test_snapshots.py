"""snapshot and restore."""

import random

import numpy as np
import pytest
from client.batches import DECKS, GAME_FIELDS, differences, fingerprints, position, repacked

import weiss_client as wc

PLAIN = "WSV/B01-001"


def play_a_bit_of_everything(pool):
    """Leaves deals, a position, new decks, forks and redeals, some games being over."""
    pool.reset()
    side = {"deck": [PLAIN] * 40, "stage": [{"card": PLAIN, "markers": [PLAIN]}], "hand": [PLAIN] * 3}
    pool.rollout(100, "random")
    pool.reset([1, 2], positions=[position(side, side), None], decks=[None, DECKS[2:]])
    pool.rollout(10, "random")
    pool.fork([1, 2], [3, 4], redeal=True)
    return pool.rollout(15, "random")


@pytest.mark.parametrize(
    "options",
    [{}, {"opponent": "random", "autoreset": "next_step"}, {"skip_forced": False, "autoreset": "disabled"}],
)
def test_a_run_goes_on_exactly_in_another_daemon_with_other_workers(open_pool, options):
    options = {"seed": 1, "max_decisions": 150, "legal": "both", "reward": {"damage_reward": 0.1}} | options
    pool = open_pool(48, **options)
    last = play_a_bit_of_everything(pool)
    snapshot = pool.snapshot()
    with wc.launch(workers=3) as server:
        other = server.pool(48, decks=("memory", "memory"), **options)
        restored = other.restore(None, snapshot)
        assert np.array_equal(restored.obs, last.obs[-1]) and np.array_equal(restored.masks, last.masks[-1])
        assert not restored.rewards.any() and not len(restored.final_obs)
        assert other.snapshot(range(48)) == snapshot
        assert not differences(
            other.rollout(400, "random"), pool.rollout(400, "random"), [*GAME_FIELDS, "episode"]
        )


def test_games_go_to_the_envs_named_in_order(open_pool):
    pool, other = open_pool(40), open_pool(4, seed=2, obs_dtype="int32", legal="ids")
    play_a_bit_of_everything(pool), other.reset()
    before, kept = fingerprints(pool), fingerprints(other)[1]
    other.send([0], [3])
    assert other.restore([3, 0, 2], bytearray(pool.snapshot([39, 1, 4]))).env_ids.tolist() == [3, 0, 2]
    assert fingerprints(other) == [before[1], kept, before[4], before[39]]
    assert len(other.step_with("first")) == 4


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"rules": {"enable_encore": False}}, "rules.enable_encore is True there and False here"),
        ({"max_decisions": 9}, "max_decisions is 2000 there and 9 here"),
        ({"opponent": "first"}, "opponent is None there and 'first' here"),
        ({"reward": {"terminal_win": 2}}, "reward.terminal_win is 1.0 there and 2.0 here"),
    ],
)
def test_other_settings_are_refused_with_the_reason(open_pool, options, reason):
    pool = open_pool(1)
    pool.reset()
    with pytest.raises(wc.UsageError, match=f"other settings: {reason}$"):
        open_pool(1, **options).restore([0], pool.snapshot())


def test_a_damaged_snapshot_gets_a_clear_error_and_changes_nothing(open_pool):
    pool = open_pool(40)
    play_a_bit_of_everything(pool)
    good, before = pool.snapshot(), fingerprints(pool)

    def changed(part, **changes):
        return repacked(good, lambda content: content["games"][-1][part].update(changes))

    def without_state(**changes):
        return repacked(changed("episode", **changes), lambda content: content["games"][-1].pop("state"))

    for snapshot, cause in (
        (b"", "not a snapshot"),
        ("text", "must be the bytes"),
        (good[:-1], "cut off"),
        (good[:100], "cut off"),
        (good + b"x", "1 bytes follow its end"),
        (good[:300] + bytes([good[300] ^ 1]) + good[301:], "corrupt"),
        (good[:8] + b"\3" + good[9:], "format version 3"),
        (pool.snapshot([0]), "holds 1 games, and 40 envs are named"),
        (changed("episode", steps=-1), "corrupt.*steps"),
        (without_state(steps=10**6), "game 39 cannot be played"),
        (without_state(actions=[600]), "action 600 is not legal at decision 0"),
        (without_state(redeals=[[10**6, 1]]), "goes on after its last decision"),
        (changed("state", stage=[], piles=[{}, {}]), "game 39 .* each card is in exactly one"),
        (changed("state", decision=None), "game 39 .* a live game has a legal action"),
        (repacked(good, lambda content: content["cards"].pop(1)), "what card 1 is"),
    ):
        with pytest.raises(wc.UsageError, match=cause):
            pool.restore(None, snapshot)
    assert fingerprints(pool) == before


@pytest.mark.filterwarnings("ignore::weiss_client.ChangedGameWarning")
def test_no_change_to_a_snapshot_harms_a_worker(server, open_pool):
    pool, draw = open_pool(5), random.Random(0)
    play_a_bit_of_everything(pool)
    good, refused = pool.snapshot([3, 4]), 0

    def change(node):
        key = draw.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and draw.random() < 0.9:
            change(node[key])
        else:
            node[key] = draw.choice(
                [0, 1, 4, 51, 255, 65535, 2**32 - 1, 2**64 - 1, "markers", "stage", None, []]
            )

    for part in ["games"] * 250 + ["cards"] * 50:
        try:
            pool.restore([0, 1], repacked(good, lambda content, part=part: change(content[part])))
        except wc.UsageError:
            refused += 1
        pool.rollout(3, "random")
    assert 100 < refused < 300 and not any(worker["restarts"] for worker in server.status()["workers"])
