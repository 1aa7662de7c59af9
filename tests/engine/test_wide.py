"""Observations are the same with and without AVX-512."""

import itertools
from pathlib import Path

import pytest
from client.batches import DECKS, differences

import weiss_client as wc


@pytest.mark.skipif(
    "avx512_vbmi2" not in Path("/proc/cpuinfo").read_text(), reason="this processor has one way"
)
def test_both_ways_give_the_same_rows(server, monkeypatch):
    cards = [f"WSV/B01-{number:03}" for number in range(1, 51)]
    down = [{"card": card, "face_down": True} for card in cards[:4]]
    hiding = {
        "deck": cards[9:],
        "level": [down[0], cards[4]],
        "memory": down[1:],
        "stage": [{"card": cards[0], "markers": cards[5:8]}],
    }
    positions = [
        {"players": [hiding, hiding]},
        {"players": [{"deck": cards[:2], "hand": cards[2:]}, {"waiting_room": cards}]},
    ]
    pairs = list(itertools.product(DECKS, DECKS))
    monkeypatch.setenv("WEISS_TEST_NARROW", "1")
    with wc.launch(workers=1) as narrow:
        full = {"obs_dtype": "int32", "visibility": "full", "opponent": "heuristic"}
        # The largest pool's rows go past the caches.
        for envs, steps, options in ((32, 400, {}), (32, 400, full), (1200, 20, {})):
            pools = [host.pool(envs, decks=pairs, seed=1, **options) for host in (server, narrow)]
            starts = positions * 4 + [None] * (envs - 8)
            assert not differences(*(pool.reset(positions=starts) for pool in pools))
            assert not differences(*(pool.rollout(steps, "random") for pool in pools))
            pools[0].close()
