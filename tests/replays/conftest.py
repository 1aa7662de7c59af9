import json

import pytest

from weiss_server.cards import import_cards

#: Markup for a page, for Rich and for a terminal.
NAME = '</script><img src=x onerror="document.title=1">[red]/*GAME*/\x1b[2J'


@pytest.fixture
def record(server, tmp_path):
    """Plays each env's first game to its end, and returns the files in order of env."""

    def play(envs=1, policy="heuristic", start=None, **options):
        folder = tmp_path / f"run-{len(list(tmp_path.iterdir()))}"
        with server.pool(envs, **{"seed": 1, "autoreset": "disabled", "record": folder} | options) as pool:
            batch = pool.reset(**start or {})
            while (batch.actor >= 0).any():
                batch = pool.step_with(policy)
        return sorted(folder.iterdir())

    return play


@pytest.fixture
def odd_name():
    return NAME


@pytest.fixture
def odd_game(record, tmp_path):
    """Makes the replay of a game with a card of that name on the stage, and gives its library too."""

    def make(power=1000):
        card = {
            "code": "TST/S01-001",
            "name": NAME,
            "type": "Character",
            "color": "RED",
            "level": 0,
            "cost": 0,
        }
        source, library = tmp_path / "set.json", tmp_path / f"{power}.lib"
        source.write_text(
            json.dumps(
                [card | {"power": power, "soul": 1, "ability": ["【CONT】 This card cannot side attack."]}]
            )
        )
        import_cards(source, library)
        side = {"deck": ["WSV/B01-001"] * 30, "hand": ["WSV/B01-002"], "stock": ["WSV/B01-003"]}
        position = {"players": [side | {"stage": ["TST/S01-001"]}, side | {"hand": ["WSV/B01-011"] * 2}]}
        return record(cards=library, start={"positions": [position]})[0], library

    return make
