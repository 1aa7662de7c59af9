"""A stored game goes on with the cards that it was played with, whatever has become of the library."""

import os
import signal

import numpy as np
import pytest
from client.batches import GAME_FIELDS, differences, ended, fingerprints, repacked
from stored.cards import DECK, OWL, SHEEP, STRANGER, ids_of, with_ids

import weiss_client as wc
from weiss_client import replays

pytestmark = pytest.mark.filterwarnings("error::weiss_client.ChangedGameWarning")
OPTIONS = {"decks": (DECK, DECK), "seed": 1, "autoreset": "disabled"}
WEAK_OWL, MUTE_SHEEP = OWL | {"power": 1000}, SHEEP | {"ability": SHEEP["ability"][:1]}
#: Other ids in another order, another power, and other text.
CHANGED = (STRANGER, MUTE_SHEEP, WEAK_OWL)


def started(server, cards, envs=12, **options):
    pool = server.pool(envs, cards=cards, **OPTIONS | options)
    pool.reset(), pool.rollout(40, "random")
    return pool


@pytest.mark.parametrize("policy", ["random", "heuristic"])
def test_a_game_goes_on_unchanged_and_later_episodes_use_todays_cards(server, library, policy):
    with started(server, library()) as pool, server.pool(12, cards=library(*CHANGED), **OPTIONS) as later:
        later.restore(None, pool.snapshot())
        table, ids = later.card_table(abilities=False), ids_of(pool.card_table(abilities=False))
        expected, played = pool.rollout(800, policy), later.rollout(800, policy)
        assert ended(played)[-1].all() and not np.array_equal(played.obs, expected.obs)
        played.obs, played.final_obs = (with_ids(obs, table, ids) for obs in (played.obs, played.final_obs))
        assert not differences(played, expected, GAME_FIELDS)

        with server.pool(12, cards=library(*CHANGED), **OPTIONS) as fresh:
            fresh.reset()
            assert not differences(later.reset(), fresh.reset(), GAME_FIELDS)
            assert not differences(later.rollout(60, policy), fresh.rollout(60, policy), GAME_FIELDS)


def test_games_with_two_versions_of_a_card_are_stored_and_forked_side_by_side(server, library):
    with (
        started(server, library()) as pool,
        started(server, library(OWL | {"power": 9000}, SHEEP), 40) as later,
    ):
        later.restore([0], pool.snapshot([3]))
        later.fork([0], [39])
        again = later.snapshot([39, 1])
        with server.pool(2, cards=library(), **OPTIONS) as last:
            last.restore(None, again)
            assert fingerprints(last) == [fingerprints(pool)[3], fingerprints(later)[1]]


def test_a_card_that_the_library_lacks_is_named_and_nothing_changes(server, library):
    with (
        started(server, library()) as pool,
        server.pool(12, cards=library(OWL), autoreset="disabled") as later,
    ):
        later.reset()
        before = fingerprints(later)
        with pytest.raises(wc.DeckError, match="has the card TST/S01-002, and this library has none"):
            later.restore(None, pool.snapshot())
        assert fingerprints(later) == before


def test_a_game_goes_on_with_a_card_that_is_now_unsupported(server, library):
    garbled = library(OWL, SHEEP | {"ability": ["【AUTO】 Bleat."]})
    with started(server, library()) as pool, server.pool(12, cards=garbled, autoreset="disabled") as later:
        with pytest.warns(
            wc.ChangedGameWarning, match="env 0: its later episodes keep the env's decks, since TST"
        ):
            later.restore(None, pool.snapshot())
        assert not differences(later.rollout(200, "random"), pool.rollout(200, "random"), GAME_FIELDS)
        assert later.reset().masks.any(1).all()


def test_a_pool_that_was_given_no_seed_takes_over_the_snapshots(server):
    with server.pool(40, max_decisions=30) as pool, server.pool(40, max_decisions=30) as later:
        pool.reset(), pool.rollout(10, "random")
        later.restore(None, snapshot := pool.snapshot())
        assert later.seed == pool.seed
        expected = pool.rollout(100, "random")
        assert not differences(later.rollout(100, "random"), expected)
    with server.pool(40, max_decisions=30, seed=7) as seeded:
        seeded.restore(None, snapshot)
        played = seeded.rollout(100, "random")
        assert seeded.seed == 7 and np.array_equal(played.obs[:15], expected.obs[:15])
        assert not np.array_equal(played.obs[-1], expected.obs[-1])


def under_other_rules(snapshot):
    """Its records lead elsewhere, as they do once a rule has been mended."""

    def change(content):
        for game in content["games"]:
            game["episode"]["seed"] ^= 1

    return repacked(snapshot, change)


def test_a_game_goes_on_from_its_state_when_its_record_no_longer_leads_there(tmp_path):
    decks = [("aggro", "control"), ("standby", "memory")]
    options = {"decks": decks, "seed": 1, "autoreset": "disabled", "reward": {"damage_reward": 0.1}}
    with wc.launch(workers=2) as server:
        pool, later = server.pool(64, **options), server.pool(64, record=tmp_path, **options)
        pool.reset()
        last = pool.rollout(90, "random")
        assert (last.decision_kind[-1] == pool.spec()["enums"]["decision_kind"].index("choice")).sum() > 3
        restored = later.restore(None, under_other_rules(pool.snapshot()))
        assert np.array_equal(restored.obs, last.obs[-1])
        for each in (pool, later):
            each.rollout(5, "random"), each.fork([0, 1], [62, 63], redeal=True)
        for worker in server.status()["workers"]:
            os.kill(worker["pid"], signal.SIGKILL)
        later.restore([2], later.snapshot([2]))
        played = later.rollout(500, "heuristic")
        assert not differences(played, pool.rollout(500, "heuristic"))

        (file,) = tmp_path.glob("*-env0005-*")
        assert replays.load(file).frames[0].turn > 3 and replays.verify(file, server=server) is None
        rows = replays.to_arrays(file, server=server)["obs"]
        assert np.array_equal(rows[0], restored.obs[5]) and np.array_equal(
            rows[6:], played.obs[: len(rows) - 6, 5]
        )


def test_replays_give_the_rows_that_were_played_after_cards_have_changed(server, library, tmp_path):
    with started(server, before := library(), record=tmp_path / "games") as pool:
        pool.rollout(800, "random")
        ids = ids_of(pool.card_table(abilities=False))
    files, after = sorted((tmp_path / "games").iterdir()), library(*CHANGED)
    expected, found = (replays.to_arrays(files, server=server, cards=cards) for cards in (before, after))
    with server.pool(1, cards=after) as pool:
        assert not np.array_equal(found["obs"], expected["obs"])
        found["obs"] = with_ids(found["obs"], pool.card_table(abilities=False), ids)
    assert len(files) == 12 and all(np.array_equal(found[name], expected[name]) for name in expected)
    assert [replays.verify(files[0], server=server, cards=cards) for cards in (after, None)] == [None, None]
    with pytest.raises(wc.DeckError, match="has the card TST/S01-001"):
        replays.to_arrays(files, server=server)


def test_a_replay_that_no_longer_plays_gives_its_first_rows_and_the_others_are_whole(server, tmp_path):
    with server.pool(3, seed=1, autoreset="disabled", record=tmp_path) as pool:
        pool.reset(), pool.rollout(400, "heuristic")
    games = [replays.load(file) for file in sorted(tmp_path.iterdir())]
    whole = replays.to_arrays(games, server=server, forced=True)
    games[1].frames[50].observation ^= 1
    with pytest.warns(
        wc.ChangedGameWarning, match="replay 1: its rows stop early, since decision 50 "
    ) as caught:
        found = replays.to_arrays(games, server=server, forced=True)
    assert list(caught[0].message.games) == [1]
    kept = np.ones(len(whole["replay"]), bool)
    kept[np.flatnonzero(whole["replay"] == 1)[50:]] = False
    assert all(np.array_equal(found[name], whole[name][kept]) for name in whole)
