"""Observations are the same whichever vector instructions write them."""

import itertools
from pathlib import Path

import pytest
from client.batches import DECKS, differences


@pytest.mark.parametrize(("vectors", "flag"), [("avx2", "avx2"), ("avx512", "avx512_vbmi2")])
def test_vectors_give_the_rows_that_plain_code_does(launch_with, vectors, flag):
    if flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor lacks {flag}")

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
        {"players": [{"deck": cards[:1], "stock": cards[1:]}, {"deck": cards[:9], "memory": cards[9:]}]},
        {"players": [{"hand": cards[1:], "deck": cards[:1]}, {"deck": cards[:20], "clock": cards[20:]}]},
    ]
    pairs = list(itertools.product(DECKS, DECKS))
    with launch_with(vectors=vectors) as wide, launch_with(vectors="none") as narrow:
        full = {"obs_dtype": "int32", "visibility": "full", "opponent": "heuristic"}
        # With AVX-512, the steps of the largest pools send their rows past the caches.
        for envs, steps, options in (
            (32, 400, {}),
            (32, 400, full),
            (1200, 20, {}),
            (1200, 20, {"spec_version": 2}),
            (32, 400, {"spec_version": 2, "legal": "ids"}),
        ):
            pools = [host.pool(envs, decks=pairs, seed=1, **options) for host in (wide, narrow)]
            starts = positions * 4 + [None] * (envs - 16)
            assert not differences(*(pool.reset(positions=starts) for pool in pools))
            assert not differences(*(pool.rollout(steps, "random") for pool in pools))
            for _ in range(3):
                assert not differences(*(pool.step_with("random") for pool in pools))
