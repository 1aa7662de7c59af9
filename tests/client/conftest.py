import contextlib
import json

import pytest

from weiss_server.cards import import_cards


@pytest.fixture
def open_pool(server):
    """Opens seeded pools, and closes them after the test."""
    with contextlib.ExitStack() as pools:
        yield lambda envs, **options: pools.enter_context(server.pool(envs, **{"seed": 1} | options))


@pytest.fixture
def library_with(tmp_path):
    """Makes a library file of the built-in cards and a character, TST/S01-001, with the facts given."""

    def make(**facts):
        card = {"code": "TST/S01-001", "name": "Extra", "type": "Character", "color": "RED", "ability": []}
        source, library = tmp_path / "cards.json", tmp_path / "cards.lib"
        source.write_text(json.dumps([card | {"level": 0, "cost": 0, "power": 1000, "soul": 1} | facts]))
        import_cards(source, library)
        return library

    return make
