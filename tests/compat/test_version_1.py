"""What weiss-sim 1.2.0's calls give on this engine, where the real package can be no guide."""

import gzip
import json
import pickle

import numpy as np
import pytest

import weiss_client as wc
import weiss_client.compat as weiss_sim
from weiss_client.compat._specs import cells

RULES = {"rules_profile": "approx", "card_pool": "all"}
JOJO, BUILTIN = "control_deck_jj_s66_v1", ["aggro", "control"]


def played(steps, envs=8, layout="mask", **options):
    """Yields the buffers before each random step and after it, with finished games restarted."""
    _, buffers = weiss_sim.make_pool("eval", envs, deck_lists=BUILTIN, layout=layout, **options)
    buffers.reset()
    for step in range(steps):
        yield buffers
        buffers.step_random_legal(np.arange(envs) + envs * step)
        buffers.reset_done(buffers.terminated)


def shown(pool):
    """The card numbers of the deck of the seat to act."""
    obs = weiss_sim.reset_rl(pool).obs[0]
    numbers = {row["card_id"]: row["card_no"] for row in weiss_sim.export_card_table()["rows"]}
    return sorted(numbers[card] for card in [*obs[cells("own.cards")], *obs[cells("hand.card")]] if card)


def test_weiss_sims_ids_are_its_cards_in_every_call(with_real_cards, catalog):
    ids = weiss_sim.cards.resolve_deck(JOJO, **RULES)
    expected = sorted(weiss_sim.card_numbers(ids, catalog))
    assert expected.count("JJ/S66-E039") == 4
    for pool in (
        weiss_sim.fast(deck=np.array(ids)).pool,
        weiss_sim.make_pool("eval", 1, None, [ids, ids])[0],
        weiss_sim.EnvPool.new_rl_train(1, deck_lists=[ids, ids]),
        weiss_sim.EnvPool.new_debug(1, None, deck_lists=np.array([ids, ids])),
    ):
        assert shown(pool) == expected


def test_without_the_catalog_ids_are_refused_and_a_builders_still_serve(with_real_cards, monkeypatch):
    ids = weiss_sim.cards.resolve_deck(JOJO, **RULES)
    monkeypatch.setattr("weiss_client.compat._decks.catalog", dict)
    with pytest.raises(weiss_sim.CardLookupError, match=r"pip install.*WEISS_SIM_CATALOG"):
        weiss_sim.fast(deck=ids)
    with pytest.raises(ValueError, match="WEISS_SIM_CATALOG"):
        weiss_sim.make_pool("train", 1, deck_lists=[ids, ids])
    own = json.loads(json.dumps(weiss_sim.cards.builder(JOJO).build(**RULES)))
    monkeypatch.setattr("weiss_client.compat._decks._own_ids", {})
    assert shown(weiss_sim.fast(deck=own).pool) == shown(weiss_sim.fast(deck=f"preset:{JOJO}").pool)


@pytest.mark.parametrize(
    ("number", "words"),
    [("5HY/BCS2023-03", "id 1 is 5HY/BCS2023-03: unknown"), ("NK/W30-E106", "of that number")],
)
def test_an_id_whose_card_the_library_lacks_is_refused(with_real_cards, catalog, number, words):
    (card,) = (one for one in json.loads(gzip.decompress(catalog.read_bytes())) if one["card_no"] == number)
    with pytest.raises(weiss_sim.CardLookupError, match=words):
        weiss_sim.cards.get(card["id"])


def test_real_cards_come_from_a_library_or_the_error_says_how(real_library):
    with pytest.raises(
        weiss_sim.CardLookupError, match=r"weiss-server cards import https\S+ --out cards.lib"
    ):
        weiss_sim.fast()
    assert weiss_sim.fast(db_path=real_library).reset().obs[0, cells("hand.card")].max() > 255


@pytest.mark.parametrize("content", ["{", "[[1]]", '{"WSV/B01-002": -1}', '{"WSV/B01-002": 1.5}', "3", None])
def test_a_bad_deck_file_is_a_deck_error(tmp_path, content):
    if content:
        (tmp_path / "deck.json").write_text(content)
    with pytest.raises(weiss_sim.DeckSpecError):
        weiss_sim.fast(deck=tmp_path / "deck.json")


def test_meta_and_context_name_the_views_cards():
    table = {row["card_id"]: row for row in weiss_sim.export_card_table()["rows"]}
    families, seen = [family["name"] for family in weiss_sim.spec_bundle()["action"]["families"]], set()
    for buffers in played(250, 2, "i16_legal_ids"):
        context, offsets = buffers.legal_action_context_v1()
        view = weiss_sim.human_decision_view(buffers.pool)
        own = view["players"][buffers.actor[0]]
        assert view["legal_action_ids"] == buffers.legal_ids[: offsets[1]].tolist()
        assert not view["players"][1 - buffers.actor[0]]["zones"]["hand"]["cards"]
        for action, meta, row in zip(view["legal_actions"], buffers.legal_action_meta, context, strict=False):
            arguments = [
                None if value == weiss_sim.ACTION_META_UNUSED else value for value in meta[1:].tolist()
            ]
            assert weiss_sim.encode_factorized_action(families[meta[0]], *arguments) == action["action_id"]
            zone, index, card = row[6:9].tolist()
            places = {1: own["zones"]["hand"]["cards"], 2: own["stage"], 3: own["zones"]["clock"]["cards"]}
            if zone in places and action["family"] not in ("choice_select", "trigger_order"):
                assert places[zone][index].get("card", {"card_id": -1})["card_id"] == card
            if card > 0:
                assert row[11:].tolist() == [table[card][name] for name in ("level", "cost", "power", "soul")]
                seen.add(zone)
    assert seen >= {1, 2, 3, 9}


def test_the_bundles_names_find_the_cells_from_either_origin():
    blocks = weiss_sim.export_spec_bundle()["observation"]["player_blocks"]
    *_, buffers = played(90, 1)
    view, obs = weiss_sim.human_decision_view(buffers.pool), buffers.obs[0]
    for block, seat in zip(blocks, (buffers.actor[0], 1 - buffers.actor[0]), strict=True):
        named = {one["name"]: obs[block["base"] + one["start"] :][: one["len"]] for one in block["slices"]}
        counts = {
            key: count for key, count in view["players"][seat]["counts"].items() if key.endswith("_count")
        }
        assert {key: named[key].item() for key in counts} == counts
        hand = [card["card"]["card_id"] for card in view["players"][seat]["zones"]["hand"]["cards"]]
        assert [card for card in named.get("hand", []) if card] == hand


def test_the_rewards_parts_follow_the_board():
    weights = {"enable_shaping": True, "damage_reward": 0.125, "level_reward": 4, "board_reward": 2}
    pool = weiss_sim.EnvPool.new_debug(
        1, deck_lists=BUILTIN, reward_json=json.dumps(weights | {"no_progress_penalty": 1})
    )
    pool.reset_debug_into(out := weiss_sim.make_batch_out_debug(pool))

    def leads(seat):
        players = weiss_sim.human_decision_view(pool)["players"]
        scores = [
            [
                -4 * one["counts"]["level_count"],
                2 * sum(slot.get("status", "reverse") != "reverse" for slot in one["stage"]),
            ]
            for one in players
        ]
        return np.subtract(scores[seat], scores[1 - seat])

    totals = np.zeros(5)
    while (seat := int(out.actor[0])) >= 0:
        before, actions = leads(seat), pool.sample_legal_actions_uniform(out.decision_id)
        pool.step_debug_into(actions, out)
        (parts,), family = out.reward_components, weiss_sim.decode_action_id(actions[0])["family"]
        if out.terminated[0]:
            assert abs(parts).tolist() == [1, 0, 0, 0, 0]
        else:
            assert parts[2:].tolist() == [
                *(leads(seat) - before),
                -(family in ("main_move", "mulligan_select")),
            ]
        assert out.rewards[0] == parts.sum()
        totals += abs(parts)
    assert totals.all()


def test_the_heuristics_labels_belong_to_their_rows(server):
    pool, buffers = weiss_sim.make_pool("train", 4, deck_lists=BUILTIN, seed=3, rollout_steps=300)
    advice, before = np.zeros(3, np.uint16), pool.state_fingerprint_batch()
    pool.choose_heuristic_public_actions_into([2, 0, 2], advice)
    assert np.array_equal(pool.state_fingerprint_batch(), before)
    pool.rollout_heuristic_public_into_i16_legal_ids(300, buffers.out)
    assert np.array_equal(advice, buffers.actions[0, [2, 0, 2]])
    with server.pool(4, seed=3) as native:
        first, rows = native.reset(), native.rollout(300, "heuristic")
        seeds = [env["seed"] for env in wc._core.internals.inspect(native)]
    assert np.array_equal(buffers.obs, np.concatenate([first.obs[None], rows.obs[:-1]]))
    assert np.array_equal(buffers.actions, rows.actions)
    assert np.array_equal(buffers.terminated, rows.terminated) and rows.terminated.any()
    assert pool.episode_seed_batch().tolist() == seeds
    with pytest.warns(UserWarning, match="one heuristic"):
        pool.choose_heuristic_public_profile_actions_into([0, 1, 2], advice, "control")


def test_log_probabilities_are_those_of_the_actions_taken():
    random = np.random.default_rng(0)
    for buffers in played(40, layout="i16_legal_ids_nometa"):
        logits = random.normal(size=(8, weiss_sim.ACTION_SPACE_SIZE)).astype(np.float32)
        legal = weiss_sim.LegalActions(*buffers.legal_action_ids(), None)
        expected = logits - np.logaddexp.reduce(legal.mask_logits(logits), 1, keepdims=True)
        buffers.set_timing_enabled(True)
        _, actions, logp = weiss_sim.rl.step_rl_sample_from_logits_with_logp(buffers.pool, logits, range(8))
        assert logp == pytest.approx(expected[range(8), actions], abs=1e-5)
        assert np.array_equal(legal.sample_logits(logits, 1, temperature=1e-6), legal.argmax_logits(logits))
    assert buffers.timing_counters()["step_sample_from_logits_with_logp_into_i16_legal_ids_count"] == 40


def test_kept_batches_outlast_later_calls(with_real_cards):
    one, other = (weiss_sim.inspect(num_envs=2, seed=1, max_decisions=3) for _ in range(2))
    other.reset()
    for kept in one.rollout(7, policy="first", auto_reset=True):
        step, _, fresh = other.step_auto()
        assert (fresh is not None) == step.done.any()
        for name in ("obs", "legal_mask", "legal_ids", "truncated", "to_play_seat", "episode_key"):
            assert np.array_equal(getattr(kept, name), getattr(step, name))
    assert one.latest_batch.episode_index.tolist() == [4, 4]
    assert np.array_equal(one.reset(seed=5).obs, other.reset(seed=5).obs)


@pytest.mark.parametrize(
    "options",
    [
        {"curriculum_json": '{"max_no_progress_decisions": 3}'},
        {"curriculum_json": '{"enable_legacy_cost_order": true}'},
        {"end_condition_policy_json": '{"simultaneous_loss": "active_player_wins"}'},
        {"end_condition_policy_json": '{"allow_draw_on_simultaneous_loss": false}'},
        {"layout": "mask", "use_i16": True},
    ],
    ids=str,
)
def test_what_this_engine_cannot_do_is_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options)).removesuffix("_json")):
        weiss_sim.make_pool("train", 1, deck_lists=BUILTIN, **options)


def test_the_league_helpers_point_to_match():
    with pytest.raises(weiss_sim.WeissSimError, match=r"rank_agents.*weiss_client\.match"):
        weiss_sim.rank_agents({})


def test_every_function_and_class_can_be_pickled():
    members = [getattr(weiss_sim, name) for name in weiss_sim.__all__ if name not in ("cards", "DeckInput")]
    members += [method for name, method in vars(weiss_sim.EnvPool).items() if "_into" in name]
    assert pickle.loads(pickle.dumps(members)) == members
    assert "__version__" in weiss_sim.__all__ and weiss_sim.rl.PASS_ACTION_ID == 51
