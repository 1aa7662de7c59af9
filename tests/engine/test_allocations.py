import itertools

import pytest
from in_process import job

from weiss_client import Rules
from weiss_server.cards import BUILTIN_DECKS, Library, resolve_deck


@pytest.mark.timeout(600)  # It may have to build the example.
def test_a_step_allocates_nothing(run_example, tmp_path):
    library = Library.builtin()
    pairs = list(itertools.combinations([resolve_deck(library, name, name) for name in BUILTIN_DECKS], 2))
    counts = run_example("allocations", job(tmp_path, library, pairs, 24, True, Rules()))
    assert counts["setting_up"] > 0
    assert counts["steps_with_an_ending"] > 100
    assert counts["stepping"] == 0
