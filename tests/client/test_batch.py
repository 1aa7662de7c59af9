"""A batch's arrays: their types, their memory, and which rows they hold."""

import gc
import threading

import numpy as np
import pytest
from client.batches import (
    ENUMS,
    FIELDS,
    LAYOUT_2_FIELDS,
    NUM_ACTIONS,
    OBS_LENGTH,
    ROW_FIELDS,
    arrays,
    cell,
    cells,
    copied,
    differences,
    ended,
    fingerprints,
    position,
)
from table import PLAIN, side

import weiss_client as wc
from weiss_client._core.dtypes import FINAL_GAME

ROW_FORMATS = {
    "masks": (np.bool_, (NUM_ACTIONS,)),
    "env_ids": (np.int32, ()),
    "actor": (np.int8, ()),
    "decision_kind": (np.int8, ()),
    "decision_id": (np.uint32, ()),
    "rewards": (np.float32, (2,)),
    "terminated": (np.bool_, ()),
    "truncated": (np.bool_, ()),
    "winner": (np.int8, ()),
    "end_reason": (np.uint8, ()),
    "engine_status": (np.uint8, ()),
    "actions": (np.int32, ()),
    "logp": (np.float32, ()),
    "values": (np.float32, ()),
    "labels": (np.int32, (4,)),
}
both_ways = pytest.mark.parametrize("copy", [True, False])


@both_ways
@pytest.mark.parametrize("obs_dtype", ["int16", "int32", np.int32])
@pytest.mark.parametrize("envs", [1, 37])
def test_dtypes_shapes_and_alignment(open_pool, envs, obs_dtype, copy):
    pool = open_pool(envs, legal="both", obs_dtype=obs_dtype, copy=copy, max_decisions=2)
    calls = [pool.reset, lambda: pool.step_with("first", [0]), *[lambda: pool.step_with("first")] * 2]
    finals = 0
    for call, rows in zip(calls, [envs, 1, envs, envs], strict=True):
        batch = call()
        expected = {name: (dtype, (rows, *row)) for name, (dtype, row) in ROW_FORMATS.items()} | {
            "obs": (obs_dtype, (rows, OBS_LENGTH)),
            "legal_ids": (np.uint16, (batch.masks.sum(),)),
            "legal_offsets": (np.uint32, (rows + 1,)),
            "final_obs": (obs_dtype, (ended(batch).sum(), 2, OBS_LENGTH)),
            "final_games": (FINAL_GAME, (ended(batch).sum(),)),
        }
        assert len(batch) == rows
        assert {name: (array.dtype, array.shape) for name, array in arrays(batch).items()} == expected
        for name, array in arrays(batch).items():
            assert array.ctypes.data % 64 == 0 or not array.size, name
            assert array.flags.c_contiguous and array.flags.writeable == copy, name
        finals += len(batch.final_obs)
    assert finals >= envs


def test_a_reset_reports_no_action_and_no_result(open_pool):
    batch = open_pool(5).reset()
    assert batch.env_ids.tolist() == [0, 1, 2, 3, 4]
    assert (batch.actions == -1).all() and (batch.winner == -1).all()
    for name in ("logp", "rewards", "terminated", "truncated", "end_reason", "engine_status", "decision_id"):
        assert not getattr(batch, name).any(), name


@both_ways
@pytest.mark.parametrize(
    ("legal", "absent"),
    [
        ("mask", {"legal_ids", "legal_offsets"}),
        ("ids", {"masks"}),
        ("none", {"masks", "legal_ids", "legal_offsets"}),
    ],
)
def test_legal_only_selects_fields(open_pool, legal, absent, copy):
    pool, full = open_pool(4, legal=legal, copy=copy), open_pool(4, legal="both")
    assert set(differences(pool.reset(), full.reset())) == absent
    assert set(differences(pool.rollout(9, "random"), full.rollout(9, "random"))) == absent
    batch = pool.step_with("random")
    assert set(differences(batch, full.step_with("random"))) == absent
    assert set(FIELDS) - set(arrays(batch)) == absent | LAYOUT_2_FIELDS


@both_ways
def test_masks_equal_ids(open_pool, copy):
    pool = open_pool(40, legal="both", copy=copy, autoreset="next_step")
    pool.reset()
    finished = 0
    for step in range(400):
        batch = pool.step_with("random", None if step % 3 else np.arange(39, 0, -2))
        counts = batch.masks.sum(axis=1)
        assert np.array_equal(batch.legal_ids, batch.masks.nonzero()[1])
        assert batch.legal_offsets.tolist() == [0, *counts.cumsum()]
        assert np.array_equal(counts == 0, ended(batch))
        assert np.array_equal(cell(batch.obs, "choice.decision"), batch.decision_kind + 1)
        assert not batch.masks[:, 524:527].any()
        finished += ended(batch).sum()
    assert finished


def test_owned_arrays_never_change_and_writing_to_them_changes_no_game(open_pool):
    pool, twin = open_pool(4, legal="both"), open_pool(4, legal="both")
    first, same = pool.reset(), twin.reset()
    for _ in range(5):
        batch = pool.step_with("random")
        assert differences(batch, twin.step_with("random")) == []
        for array in arrays(batch).values():
            array.fill(1)
    assert differences(first, same) == []


def test_views_last_until_the_second_later_call_that_returns_rows(open_pool):
    pool = open_pool(40, legal="both", copy=False, max_decisions=3)
    pool.reset()
    for later in (
        lambda: pool.step_with("random"),
        lambda: pool.rollout(5, "random"),
        lambda: pool.step_with("random", [33, 2]),
        pool.reset,
    ):
        for _ in range(3):
            batch = pool.step_with("random")
            kept = copied(batch)
            pool.view(0)
            with pytest.raises(ValueError, match="not legal"):
                pool.step([-1] * 40)
            later()
            assert differences(batch, kept) == []
    first, _, third = (pool.step_with("random") for _ in range(3))
    assert np.shares_memory(first.obs, third.obs)


def test_views_cannot_be_written(open_pool):
    batch = open_pool(2, copy=False).reset()
    with pytest.raises(ValueError, match="read-only"):
        batch.obs[0, 0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        batch.obs.flags.writeable = True


@both_ways
def test_arrays_outlive_their_pool(server, copy):
    with server.pool(40, legal="both", copy=copy) as pool:
        batch = pool.reset()
        kept = copied(batch)
    del pool
    gc.collect()
    with server.pool(40, legal="both", copy=copy) as successor:
        successor.reset()
        assert differences(batch, kept) == []


@both_ways
def test_a_subset_comes_in_the_order_named_and_no_other_env_moves(open_pool, copy):
    pool, twin = open_pool(40, copy=copy), open_pool(40)
    ids = [39, 0, 21, 3, 20]
    actions = pool.reset().masks.argmax(axis=1)
    twin.reset()
    before = fingerprints(pool)
    some, whole = pool.step(actions[ids], ids), twin.step(actions)
    assert [name for name in ROW_FIELDS if (getattr(some, name) != getattr(whole, name)[ids]).any()] == []
    assert [env for env, now in enumerate(fingerprints(pool)) if now != before[env]] == sorted(ids)


def test_final_obs_follows_row_order(open_pool):
    pool, twin = open_pool(40, max_decisions=1), open_pool(40, max_decisions=1)
    ids = [39, 0, 21, 3]
    pool.reset(), twin.reset()
    assert np.array_equal(pool.step_with("first", ids).final_obs, twin.step_with("first").final_obs[ids])


@both_ways
def test_an_empty_subset_returns_no_rows_and_moves_nothing(open_pool, copy):
    pool = open_pool(3, legal="both", copy=copy)
    pool.reset()
    before = fingerprints(pool)
    for batch in (
        pool.reset([]),
        pool.reset([], episode_seeds=[], decks=[], positions=[]),
        pool.step([], []),
        pool.step_with("random", np.array([], int)),
        pool.step_logits(np.zeros((0, NUM_ACTIONS)), []),
    ):
        assert batch.obs.shape == (0, OBS_LENGTH) and batch.final_obs.shape == (0, 2, OBS_LENGTH)
        assert batch.legal_offsets.tolist() == [0]
    assert pool.rollout(2, "random", []).obs.shape == (2, 0, OBS_LENGTH)
    assert fingerprints(pool) == before


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        *(lambda values, dtype=dtype: np.array(values, dtype) for dtype in ("i1", "u2", ">i4", "u8")),
        lambda values: np.repeat(values, 2)[::2],
        lambda values: np.frombuffer(b"\0" + np.array(values, np.int64).tobytes(), np.int64, offset=1),
    ],
)
def test_actions_and_ids_are_any_integer_array_or_list(open_pool, form):
    pool = open_pool(3)
    pool.reset()
    actions, ids = form([1, 0]), form([2, 1])
    batch = pool.step(actions, ids)
    assert batch.actions.tolist() == list(actions) == [1, 0]
    assert batch.env_ids.tolist() == list(ids) == [2, 1]
    assert not batch.logp.any()


def test_int32_holds_the_same_values(open_pool):
    narrow, wide = open_pool(8), open_pool(8, obs_dtype="int32")
    narrow.reset(), wide.reset()
    assert differences(narrow.rollout(400, "random"), wide.rollout(400, "random")) == []


@pytest.mark.parametrize(("obs_dtype", "power", "saturated"), [("int16", 32767, 1), ("int32", 35000, 0)])
def test_saturation_is_counted(server, open_pool, library_with, obs_dtype, power, saturated):
    cards = library_with(power=15000, ability=["【CONT】 All of your other characters get +10000 power."])
    pool = open_pool(1, cards=cards, obs_dtype=obs_dtype)
    batch = pool.reset(positions=[position(side(stage=["TST/S01-001"] * 3, hand=[PLAIN]), side())])
    assert cells(batch.obs, "own.stage_power").tolist() == [[power] * 3 + [0, 0]]
    (report,) = (report for report in server.status()["pools"] if report["id"] == pool._id)
    assert report["saturated"] == 3 * saturated


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("obs_dtype", ["int16", "int32"])
def test_a_pool_too_large_for_the_caches_has_a_small_ones_rows(open_pool, obs_dtype, copy):
    large, small = (open_pool(envs, seed=3, obs_dtype=obs_dtype, copy=copy) for envs in (1200, 8))
    assert np.array_equal(large.reset().obs[:8], small.reset().obs)
    for _ in range(300):
        many, few = large.step_with("random"), small.step_with("random")
        assert np.array_equal(many.obs[:8], few.obs)


@pytest.mark.parametrize(("in_hand", "on_stage"), [(6, 0), (9, 3), (10, 2), (30, 5)])
def test_a_decision_can_have_many_legal_actions(open_pool, in_hand, on_stage):
    """Up to 58 have a shorter way through the ring than more do."""
    table = open_pool(1).card_table()
    numbers = table["number"][table["kind"] == ENUMS["kind"].index("character")][:in_hand].tolist()
    rules = wc.Rules(enforce_color_requirement=False, enforce_cost_requirement=False)
    you = {"deck": numbers[:2], "hand": numbers, "level": [PLAIN] * 3, "stage": [PLAIN] * on_stage}
    start, pool = position(you, {"deck": numbers}), open_pool(1, legal="both", rules=rules)
    batch = pool.reset(positions=[start])
    assert len(batch.legal_ids) == 1 + 5 * in_hand + 4 * on_stage
    assert batch.legal_ids.tolist() == np.flatnonzero(batch.masks[0]).tolist()
    last = int(batch.legal_ids[-1])
    with pytest.raises(wc.IllegalAction):
        pool.step([last + 1])
    assert pool.step([last]).actions.tolist() == [last]
    pool.reset(positions=[start])
    assert pool.step_logits(np.arange(NUM_ACTIONS, dtype=float)[None], greedy=True).actions.tolist() == [last]


@pytest.mark.parametrize(
    ("printed", "bonus"), [(16383, 16383), (16384, 16383), (500, 16384), (20000, -16384)]
)
def test_great_powers_that_fit_are_exact(open_pool, library_with, printed, bonus):
    cards = library_with(
        power=printed, ability=[f"【CONT】 All of your other characters get {bonus:+} power."]
    )
    start = position(side(stage=["TST/S01-001"] * 2, hand=[PLAIN]), side())
    batch = open_pool(1, cards=cards).reset(positions=[start])
    assert cells(batch.obs, "own.stage_power").tolist() == [[printed + bonus] * 2 + [0] * 3]


def test_threads_can_share_a_pool(open_pool):
    pool, twin = open_pool(4), open_pool(4)
    pool.reset(), twin.reset()
    threads = [
        threading.Thread(target=lambda env=env: [pool.step_with("random", [env]) for _ in range(100)])
        for env in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    twin.rollout(100, "random")
    assert fingerprints(pool) == fingerprints(twin)
