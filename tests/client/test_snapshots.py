"""snapshot and restore."""

import json
import random
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest
from client.batches import DECKS, differences, fingerprints, position

import weiss_client as wc
from weiss_server import snapshots

DATA = Path(__file__).parent / "data"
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
        assert not differences(other.rollout(400, "random"), pool.rollout(400, "random"))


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


def test_other_cards_are_refused_with_the_reason(open_pool, library_with):
    side = {"deck": [PLAIN] * 9, "stage": ["TST/S01-001"]}
    pool = open_pool(1, cards=library_with())
    pool.reset(positions=[position(side, side)])
    snapshot = pool.snapshot()
    with pytest.raises(wc.UsageError, match="other card ids: 256 is TST/S01-001 there, and no card here"):
        open_pool(1).restore([0], snapshot)
    with pytest.raises(wc.UsageError, match="does not replay: it leads to another position"):
        open_pool(1, cards=library_with(power=2000)).restore([0], snapshot)


def repacked(snapshot, change):
    content = msgspec.msgpack.decode(zlib.decompress(snapshot[len(snapshots.MAGIC) + 1 :]))
    change(content)
    return snapshots.MAGIC + b"\1" + zlib.compress(msgspec.msgpack.encode(content))


def test_a_damaged_snapshot_gets_a_clear_error_and_changes_nothing(open_pool):
    pool = open_pool(40)
    play_a_bit_of_everything(pool)
    good, before = pool.snapshot(), fingerprints(pool)

    def episode(**changes):
        return repacked(good, lambda content: content["games"][-1]["episode"].update(changes))

    for snapshot, cause in (
        (b"", "not a snapshot"),
        ("text", "must be the bytes"),
        (good[:-1], "cut off"),
        (good[:100], "cut off"),
        (good + b"x", "1 bytes follow its end"),
        (good[:300] + bytes([good[300] ^ 1]) + good[301:], "corrupt"),
        (good[:8] + b"\2" + good[9:], "format version 2"),
        (pool.snapshot([0]), "holds 1 games, and 40 envs are named"),
        (episode(steps=-1), "corrupt.*steps"),
        (episode(steps=10**6), "env 39 does not replay"),
        (episode(actions=[600]), "action 600 is not legal at decision 0"),
        (episode(redeals=[[10**6, 1]]), "goes on after its last decision"),
    ):
        with pytest.raises(wc.UsageError, match=cause):
            pool.restore(None, snapshot)
    assert fingerprints(pool) == before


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

    for _ in range(300):
        try:
            pool.restore([0, 1], repacked(good, lambda content: change(content["games"])))
        except wc.UsageError:
            refused += 1
        pool.rollout(3, "random")
    assert 100 < refused < 300 and not any(worker["restarts"] for worker in server.status()["workers"])


def test_version_1_restores_and_goes_on_as_it_did(open_pool):
    """The sample was taken from `play_a_bit_of_everything`, in a pool of 5 with seed 1."""
    pool, expected = open_pool(5), json.loads((DATA / "version-1.snapshot.json").read_text())
    pool.restore(None, (DATA / "version-1.snapshot").read_bytes())
    assert fingerprints(pool) == expected["restored"]
    pool.rollout(300, "random")
    assert fingerprints(pool) == expected["300 steps later"]
