"""Text that changes how many copies a deck may hold (5.1.2.4)."""

import pytest

from weiss_client import DeckError
from weiss_server.cards import resolve_deck

LIMIT = "【CONT】 You can put {} cards with the same card name as this card {}in your deck."
SWARM, SIX, TWIN, OTHER_TWIN, REPRINT = (f"TST/T01-00{number}" for number in range(5))


@pytest.fixture
def check(add_cards, entry):
    library, _ = add_cards(
        entry(SWARM, LIMIT.format("any number of", "")),
        entry(SIX, LIMIT.format("up to six", ""), name="Six"),
        entry(REPRINT, name="Six"),
        entry(TWIN, LIMIT.format("up to 4", 'and cards named "Castor" '), name="Pollux"),
        entry(OTHER_TWIN, name="Castor"),
    )
    return lambda counts: resolve_deck(library, counts | {SWARM: 50 - sum(counts.values())}, "deck")


@pytest.mark.parametrize("counts", [{}, {SIX: 6}, {SIX: 3, REPRINT: 3}, {TWIN: 1, OTHER_TWIN: 3}])
def test_within_the_printed_limit(check, counts):
    assert len(check(counts)) == 50


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({SIX: 4, REPRINT: 3}, '7 copies of "Six" .*; its text allows 6'),
        ({REPRINT: 5}, "at most 4 cards may share a name"),
        ({TWIN: 2, OTHER_TWIN: 3}, '5 copies of "Pollux" and "Castor" .*; its text allows 4'),
    ],
)
def test_past_it(check, counts, message):
    with pytest.raises(DeckError, match=message):
        check(counts)
