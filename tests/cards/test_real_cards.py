"""Checks on the community database, which is read from outside the project."""

import msgspec
import pytest

from weiss_client._shared.errors import DeckError
from weiss_server.cards import CardProgram, resolve_deck


@pytest.mark.parametrize("folder", ["reference", "as-saved", "players"])
def test_every_deck_is_exact_in_full(real_cards, test_data, folder):
    paths = list(test_data(f"decks/{folder}").iterdir())
    assert len(paths) >= 5
    for path in paths:
        assert len(resolve_deck(real_cards, path.read_bytes(), path.name)) == 50


def test_most_of_a_sample_is_exact_and_well_typed(real_cards):
    sample = real_cards.imported[::10]
    exact = 0
    for card in sample:
        try:
            program = real_cards.program(card)
        except DeckError:
            continue
        assert msgspec.json.decode(msgspec.json.encode(program), type=CardProgram) == program
        exact += 1
    assert exact / len(sample) > 0.9
