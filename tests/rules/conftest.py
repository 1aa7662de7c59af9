import contextlib
import functools
import json

import pytest
from table import INVENTED, Table, side

from weiss_server.cards import import_cards


def _with_invented_cards(library):
    """Test modules invent their cards as they are collected, so all are known by now."""
    if INVENTED:
        source = library.with_suffix(".json")
        source.write_text(json.dumps(list(INVENTED.values())))
        report = import_cards(source, library)
        assert report.faulty + report.left_out == []
    return library if library.exists() else None


@pytest.fixture(scope="session")
def invented_library(tmp_path_factory):
    return _with_invented_cards(tmp_path_factory.mktemp("invented") / "cards.lib")


@contextlib.contextmanager
def _tables(server, cards):
    with contextlib.ExitStack() as pools:

        @functools.cache
        def pool(visibility, **rules):
            options = {"autoreset": "disabled", "skip_forced": False, "first_player": 0, "seed": 0}
            opened = server.pool(1, cards=cards, visibility=visibility, rules=rules, **options)
            return pools.enter_context(opened)

        def start(phase, *, opponent=None, turn=3, turn_player=0, rules=None, visibility="full", **yours):
            """A game at the start of `phase`, or a fresh deal for None. Other keywords are your `side`."""
            patient, seed = yours.pop("patient", False), yours.pop("seed", 1)
            players = yours.get("players") or [side(**yours), opponent or side()]
            position = phase and {
                "turn": turn,
                "turn_player": turn_player,
                "phase": phase,
                "players": players,
            }
            return Table(pool(visibility, **rules or {}), position, patient, seed)

        yield start


@pytest.fixture(scope="session")
def game(server, invented_library):
    """Starts a game with built-in and invented cards. It replaces the game that it last started."""
    with _tables(server, invented_library) as start:
        yield start


@pytest.fixture(scope="session")
def real_game(real_server, real_library, tmp_path_factory):
    """As `game`, with the real cards too."""
    library = tmp_path_factory.mktemp("real") / "cards.lib"
    library.write_bytes(real_library.read_bytes())
    with _tables(real_server, _with_invented_cards(library)) as start:
        yield start
