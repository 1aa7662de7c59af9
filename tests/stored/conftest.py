import itertools
import json

import pytest
from stored.cards import OWL, SHEEP

from weiss_server.cards import import_cards


@pytest.fixture
def library(tmp_path):
    """Makes a new library of invented cards, which get their ids in the order given."""
    numbers = itertools.count()

    def make(*cards):
        path = tmp_path / f"{next(numbers)}.lib"
        for card in cards or (OWL, SHEEP):
            (source := tmp_path / "card.json").write_text(json.dumps(card))
            import_cards(source, path)
        return path

    return make
