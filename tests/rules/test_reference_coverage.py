"""Every ability of the reference decks has a test, which its name registers.

`test_w90_e004_2_...` is a test of the second ability of 5HY/W90-E004.
"""

import re
from pathlib import Path

import pytest

from weiss_server.cards import resolve_deck


def registered():
    source = "".join(path.read_text() for path in Path(__file__).parent.glob("test_reference_*.py"))
    names = re.findall(r"^def test_(we?\d+)_(p?e\d+)_(\d)_", source, re.MULTILINE)
    return {(f"5HY/{release}-{card}".upper(), int(ability)) for release, card, ability in names}


@pytest.mark.parametrize("deck", ["quintuplets-yotsuba", "quintuplets-aggro"])
def test_every_ability_has_a_test(deck, real_cards, reference_deck):
    abilities = set()
    for card in set(resolve_deck(real_cards, reference_deck(deck).read_bytes(), deck)):
        printed = [line for line in card.text.splitlines() if line.startswith("【")]
        assert len(printed) == len(real_cards.program(card).abilities), card.number
        abilities |= {(card.number, ability) for ability in range(1, len(printed) + 1)}
    assert sorted(abilities - registered()) == []
