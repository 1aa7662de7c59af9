import json

import numpy as np
import pytest
from compat.wsdb_files import card, decks, write

import weiss_client as wc
import weiss_client.compat as weiss_sim
from weiss_client.compat._inspection import EVENTS
from weiss_client.compat._specs import cells

ACTIONS = weiss_sim.ACTION_SPACE_SIZE
LAYOUTS = [{}, {"profile": "fast"}, {"use_i16": True}, {"output_masks": False}]


def masks_of(out, step=...):
    if hasattr(out, "masks"):
        return out.masks[step].astype(bool)
    ids, offsets = (
        out.legal_action_ids()
        if hasattr(out, "legal_action_ids")
        else (out.legal_ids[step], out.legal_offsets[step])
    )
    masks = np.zeros((len(offsets) - 1, ACTIONS), bool)
    for env, mask in enumerate(masks):
        mask[ids[offsets[env] : offsets[env + 1]]] = True
    return masks


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_rows_are_the_native_pools(make, server, layout):
    """Through ignored actions and runs of partial resets, after which the caller spoils the arrays."""
    envs, random = 6, np.random.default_rng(0)
    buffers = make(
        envs, seed=3, error_policy="lenient_noop", reward_json='{"enable_shaping": true}', **layout
    )
    options = {"autoreset": "disabled", "on_illegal": "ignore", "reward": {"damage_reward": 0.1}}
    endings = shaped = 0
    with server.pool(envs, seed=3, **options) as native:
        batch = native.reset()
        for _ in range(700):
            rewards = np.zeros(envs)
            if random.random() < 0.2:
                chosen = np.flatnonzero(
                    (batch.actor < 0) & (random.random(envs) < 0.5) | (random.random(envs) < 0.002)
                )
                buffers.reset_indices(chosen)
                native.reset(chosen)
                batch = native.step([-1] * envs)
            else:
                senders = batch.actor
                actions = (batch.masks * random.random((envs, ACTIONS))).argmax(axis=1)
                actions[random.random(envs) < 0.05] = 524
                buffers.step(actions)
                batch = native.step(actions)
                ended = (senders >= 0) & batch.terminated
                final = np.where(batch.winner == senders, 1, -1)
                rewards = np.where(ended, final, batch.rewards[range(envs), senders])
                endings, shaped = endings + ended.sum(), shaped + np.count_nonzero(rewards[~ended])
            for name in ("obs", "actor", "terminated", "truncated"):
                assert np.array_equal(getattr(buffers, name), getattr(batch, name)), name
                getattr(buffers, name).fill(1)
            assert np.array_equal(masks_of(buffers), batch.masks)
            assert np.array_equal(buffers.rewards, rewards)
            assert np.array_equal(buffers.decision_kind, batch.decision_kind.clip(max=8))
    assert endings > 3 and shaped > 30


@pytest.mark.parametrize("layout", LAYOUTS[:3], ids=str)
def test_a_rollout_is_its_steps(make, layout):
    seeds = np.arange(40 * 4).reshape(40, 4)
    whole, single = make(rollout_steps=40, max_decisions=30, **layout), make(max_decisions=30)
    out = whole.rollout_random_legal(seeds)
    for step in range(40):
        single.step_random_legal(seeds[step])
        for name in ("obs", "actions", "truncated", "decision_id"):
            assert np.array_equal(getattr(out, name)[step], getattr(single, name))
        assert np.array_equal(masks_of(out, step), single.masks)
    assert out.truncated.argmax(axis=0).tolist() == [29] * 4


def test_an_episode_seed_deals_the_same_in_any_env(make):
    buffers = make()
    buffers.reset_indices_with_episode_seeds([3, 0, 1, 0], [2**64 - 1, 4, 5, 2**64 - 1])
    pool = buffers.pool
    assert pool.episode_seed_batch()[[0, 1, 3]].tolist() == [2**64 - 1, 5, 2**64 - 1]
    for prints in (
        pool.state_fingerprint_batch(),
        pool.obs_fingerprint_batch(),
        pool.events_fingerprint_batch(),
    ):
        assert prints[0] == prints[3] != prints[1]


def test_the_starting_player_mulligans_first(make):
    buffers = make(32)
    first = buffers.reset().actor.tolist()
    buffers.step_first_legal()
    assert buffers.pool.starting_player_batch().tolist() == first
    assert set(first) == {0, 1}


@pytest.mark.parametrize("action", [400, -1, 2**32, 2**63 - 1])
def test_a_strict_error_moves_no_env(action):
    pool = weiss_sim.EnvPool.new_rl_train(2, None, ["aggro", "control"], error_policy="STRICT")
    before = pool.state_fingerprint_batch()
    with pytest.raises(RuntimeError, match="env 1"):
        weiss_sim.step_rl(pool, [0, action])
    assert np.array_equal(pool.state_fingerprint_batch(), before)
    pool.set_error_policy("lenient")
    assert weiss_sim.step_rl(pool, [0, action]).rewards.tolist() == [0, -1]


def test_sampling_from_small_seeds_follows_the_softmax(make):
    buffers = make(2000)
    buffers.reset_indices_with_episode_seeds(range(2000), [1] * 2000)
    legal, seeds = np.flatnonzero(buffers.masks[0]), np.arange(2000)
    logits = np.full((2000, ACTIONS), np.nan)
    logits[:, legal] = -np.inf
    logits[:, legal[1:4]] = np.log([0.1, 0.6, 0.3]) + 500
    drawn = np.bincount(buffers.sample_actions_from_logits(logits, seeds), minlength=ACTIONS) / 2000
    assert drawn[legal[1:4]] == pytest.approx([0.1, 0.6, 0.3], abs=0.04)
    assert drawn[legal[1:4]].sum() == pytest.approx(1)
    assert set(buffers.select_actions_from_logits(logits)) == {legal[2]}
    uniform = np.bincount(buffers.pool.sample_legal_actions_uniform(seeds)) / 2000
    assert uniform[legal] == pytest.approx(1 / len(legal), abs=0.04)
    logits[7, legal[0]] = np.nan
    with pytest.raises(ValueError, match=r"env 7.*NaN"):
        buffers.step_select_from_logits(logits)


@pytest.mark.parametrize("finished", [[0], [3], [1, 2], [0, 1, 2, 3]])
def test_finished_envs_do_not_fail_a_sampled_step(make, finished):
    buffers, logits = make(), np.zeros((4, ACTIONS))
    done = np.isin(range(4), finished)
    buffers.step(done * 400)
    for step in (
        buffers.step_first_legal,
        lambda: buffers.step_random_legal(range(4)),
        lambda: buffers.step_select_from_logits(logits),
        lambda: buffers.step_sample_from_logits(logits, range(4)),
    ):
        out, actions = step()
        assert np.array_equal(out.terminated, done)
        assert (actions[done] == weiss_sim.PASS_ACTION_ID).all()


def test_a_faulted_row_is_truncated_until_it_is_reset(make, monkeypatch, launch_with):
    with launch_with(fault={"kind": "panic", "seed": 99, "steps": 2}) as trapped:
        monkeypatch.setenv("WEISS_ADDRESS", trapped.address)
        buffers = make(2)
        pool = buffers.pool
        buffers.reset_indices_with_episode_seeds([1], [99])
        for _ in range(5):
            buffers.step_first_legal()
        assert (buffers.engine_status.tolist(), buffers.truncated.tolist()) == ([0, 3], [False, True])
        assert pool.events_fingerprint_batch().all()
        assert pool.auto_reset_on_error_codes_into(buffers.engine_status, buffers.out) == 1
        assert (buffers.engine_status.tolist(), buffers.decision_id.tolist()) == ([0, 0], [5, 0])
        assert pool.auto_reset_on_error_codes_into(buffers.engine_status, buffers.out) == 0
        assert pool.engine_error_reset_count() == 1
        pool.reset_engine_error_reset_count()
        assert pool.engine_error_reset_count() == 0


def test_without_an_address_a_private_daemon_serves(make, server, monkeypatch):
    expected = make().reset().obs
    monkeypatch.delenv("WEISS_ADDRESS")
    pools = [make(num_threads=1) for _ in range(2)]
    (private,) = {buffers.pool._server for buffers in pools}
    assert np.array_equal(pools[0].reset().obs, expected)
    assert private.address != server.address and len(private.status()["workers"]) == 1
    private.close()


def test_int16_clamps_or_wraps_and_counts(make, tmp_path):
    path = write(tmp_path / "cards.wsdb", card(1, power=40_000))
    wide, narrow = make(16, path, decks(1)), make(16, path, decks(1), use_i16=True)
    for step in range(60):
        for buffers in (wide, narrow):
            buffers.step_random_legal(np.arange(16) + 16 * step)
    assert np.array_equal(narrow.obs, wide.obs.clip(max=32767))
    assert narrow.i16_overflow_count() == 0
    narrow.set_i16_overflow_counter_enabled(True)
    narrow.set_i16_clamp_enabled(False)
    assert np.array_equal(narrow.reset_indices([0]).obs, wide.reset_indices([0]).obs.astype(np.int16))
    assert narrow.i16_overflow_count() == (wide.obs > 32767).sum() > 0
    narrow.reset_i16_overflow_count()
    assert narrow.i16_overflow_count() == 0


def test_debug_outputs():
    pool = weiss_sim.EnvPool.new_debug(
        2, None, ["aggro", "standby"], debug_fingerprint_every_n=2, debug_event_ring_capacity=6
    )
    out, seen = weiss_sim.BatchOutDebug(2, 8), set()
    pool.reset_debug_into(out)
    assert not out.state_fingerprint.any()
    for step in range(81):
        pool.step_debug_into(pool.sample_legal_actions_uniform([step, step]), out)
        assert out.mask_fingerprint.all() == (step % 2 == 0)
        seen.update(EVENTS[code] for code in out.event_codes[:, :6].flat)
    assert np.array_equal(out.state_fingerprint, pool.state_fingerprint_batch())
    assert np.array_equal(out.events_fingerprint, pool.events_fingerprint_batch())
    assert out.event_counts.tolist() == [6, 6] and not out.event_codes[:, 6:].any()
    assert {"begins", "moves", "takes_damage"} <= seen and "" not in seen


def test_descriptions_agree_with_the_masks(make):
    buffers, zones = make(8), set()
    pool = buffers.pool
    for step in range(120):
        buffers.step_random_legal(np.arange(8) + 8 * step)
        bits = np.unpackbits(pool.action_mask_bits_batch().view(np.uint8), bitorder="little")
        assert np.array_equal(bits.reshape(8, -1)[:, :ACTIONS], buffers.masks)
        for info, kind in zip(pool.decision_info_batch(), buffers.decision_kind, strict=True):
            assert ("choice_reason" in info) == (kind == 8)
            zones.update(info.get("choice_option_zones", []))
    assert {"WaitingRoom", "Stage"} <= zones
    assert [[bool(entry) for entry in env] for env in pool.action_lookup_batch()] == buffers.masks.tolist()
    assert "Seat 1 (you)" in pool.render_ansi(0, 1)


def test_the_specs_cover_every_cell_and_action():
    bundle = weiss_sim.spec_bundle()
    observation = bundle["observation"]
    slices = [entry for block in observation["player_blocks"] for entry in block["slices"]]
    covered = [entry["index"] for entry in observation["header_fields"]]
    for entry in slices + observation["tail_slices"]:
        covered += range(entry["start"], entry["start"] + entry["len"])
    assert sorted(covered) == list(range(weiss_sim.OBS_LEN))
    names = [family["name"] for family in bundle["action"]["families"] for _ in range(family["count"])]
    assert names == [weiss_sim.decode_action_id(action)["family"] for action in range(ACTIONS)]


def test_the_curriculum_reaches_the_engine(make, server):
    given = {"allow_climax": False, "enable_trigger_bounce": False, "enable_continuous_modifiers": False}
    given |= {"enable_side_attacks": False, "enable_priority_windows": True, "allow_concede": True}
    rules = {"enable_climax_phase": False, "disabled_icons": ["return"], "enable_side_attacks": False}
    buffers = make(16, curriculum_json=json.dumps(given))
    with server.pool(
        16, seed=0, autoreset="disabled", rules=rules | {"enable_continuous_abilities": False}
    ) as native:
        native.reset()
        for _ in range(150):
            batch = native.step_with("random")
            buffers.step(batch.actions)
            assert np.array_equal(buffers.obs, batch.obs) and np.array_equal(buffers.masks, batch.masks)


def test_only_a_debug_pool_concedes_or_sees_all():
    options = {"curriculum_json": '{"allow_concede": true}', "observation_visibility": "Full"}
    step = weiss_sim.reset_rl(weiss_sim.EnvPool.new_debug(1, None, ["aggro", "control"], **options))
    assert step.masks[0, 526] and step.obs[0, cells("opponent.cards")].all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"curriculum_json": '{"enable_encor": false}'}, "did you mean 'enable_encore'"),
        ({"curriculum_json": '{"reduced_stage_mode": true}'}, "reduced_stage_mode"),
        ({"curriculum_json": '{"allowed_card_sets": ["A"]}'}, "allowed_card_sets"),
        ({"curriculum_json": "{"}, "curriculum_json"),
        ({"reward_json": {"terminal_win": 1}}, "reward_json"),
        ({"error_policy": "harsh"}, "error_policy"),
        ({"profile": "quick"}, "profile"),
        ({"profile": "fast", "output_masks": True}, "output_masks"),
        ({"unsafe_i16": True}, "use_i16"),
        ({"envs": 0}, "num_envs"),
        ({"seed": -1}, "seed"),
        ({"deck_ids": [1]}, "deck_ids"),
    ],
)
def test_bad_options_are_named(make, options, words):
    with pytest.raises(ValueError, match=words):
        make(**options)


def test_bad_arguments_move_no_env(make):
    buffers = make()
    pool, before = buffers.pool, buffers.pool.state_fingerprint_batch()
    for kind, call in [
        (ValueError, lambda: buffers.step([0] * 3)),
        (ValueError, lambda: buffers.step([0.0] * 4)),
        (ValueError, lambda: buffers.reset_indices([0, 4])),
        (ValueError, lambda: buffers.reset_indices_with_episode_seeds([0], [-1])),
        (ValueError, lambda: buffers.step_select_from_logits(np.zeros((4, 527)))),
        (ValueError, lambda: pool.reset_into(weiss_sim.BatchOutMinimal(5))),
        (ValueError, lambda: pool.rollout_first_legal_into(3, weiss_sim.BatchOutTrajectory(2, 4))),
        (TypeError, lambda: pool.step_into_i16([0] * 4, buffers.out)),
        (TypeError, lambda: pool.step_first_legal_into([0] * 4, buffers.out)),
    ]:
        with pytest.raises(kind):
            call()
        assert np.array_equal(pool.state_fingerprint_batch(), before)


def test_an_interrupted_step_asks_for_a_reset(make, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    buffers = make()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(wc.Pool, "step", interrupt)
        buffers.step_first_legal()
    with pytest.raises(RuntimeError, match="reset the whole pool"):
        buffers.step_first_legal()
    buffers.reset()
    assert buffers.step_first_legal()[0].decision_id.tolist() == [1] * 4
