import itertools

import pytest

from weiss_client import Reward, Rules, native
from weiss_server.cards import BUILTIN_DECKS, Library, resolve_deck


@pytest.mark.timeout(600)  # It may have to build the example.
def test_a_step_allocates_nothing(run_example, tmp_path):
    library, shape = (
        Library.builtin(),
        native.Shape(24, lanes=1, wide=False, masks=True, views=False, records=False, max_decisions=2000),
    )
    sizes = {
        "ring": native.ring_layout(shape).size,
        "records": native.records_layout(shape).size,
        "bells": native.bell_size(),
        "pulse": 8,
    }
    for name, size in sizes.items():
        (tmp_path / name).write_bytes(bytes(size))
    decks = [[card.id for card in resolve_deck(library, name, name)] for name in BUILTIN_DECKS]
    pairs = list(itertools.combinations(decks, 2))
    command = {
        "config": {
            "shape": shape,
            "settings": {"rules": Rules(), "max_decisions": 2000},
            "seed": 0,
            "autoreset": "same_step",
            "skip_forced": True,
            "on_illegal": "raise",
            "visibility": "public",
            "reward": Reward(),
            "record_rate": 0,
        },
        "lane": 0,
        "workers": [0],
        "ring": str(tmp_path / "ring"),
        "records": str(tmp_path / "records"),
        "cards": [library.program(card) for card in library.cards],
        "decks": pairs,
        "staged": [],
        "pair_indices": list(range(len(pairs))),
    }
    counts = run_example("allocations", command, tmp_path / "bells", tmp_path / "pulse")
    assert counts["setting_up"] > 0
    assert counts["steps_with_an_ending"] > 100
    assert counts["stepping"] == 0
