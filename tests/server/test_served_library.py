"""A daemon whose library is imported again, removed or damaged while it runs."""

import json

import pytest
from server.processes import run

import weiss_client as wc
from weiss_server.cards import import_cards

OWL, JAY = "TST/T01-001", "TST/T01-002"


@pytest.fixture
def library(tmp_path):
    return tmp_path / "cards.lib"


@pytest.fixture
def import_powers(tmp_path, library):
    def write(powers):
        facts = {"type": "Character", "color": "RED", "level": 0, "cost": 0, "soul": 1, "ability": []}
        cards = [{"code": code, "name": code, "power": power, **facts} for code, power in powers.items()]
        (source := tmp_path / "set.json").write_text(json.dumps(cards))
        import_cards(source, library)

    write({OWL: 1000})
    return write


def power_in_play(pool, number):
    side = {"deck": [number] * 20, "stage": [number]}
    pool.reset(positions=[{"players": [side, side]}])
    return pool.view(0)["players"][0]["stage"][0]["power"]


def test_new_pools_get_the_new_cards_and_open_ones_keep_theirs(serve, library, import_powers):
    server = serve("--workers=1", "--cards", library).server
    old, count = server.pool(1), server.status()["cards"]

    import_powers({OWL: 2000})
    assert power_in_play(server.pool(1), OWL) == 2000
    import_powers({OWL: 3000})
    assert server.card_table()["power"][-1] == 3000
    import_powers({OWL: 3000, JAY: 500})
    assert server.status()["cards"] == count + 1

    assert power_in_play(old, OWL) == old.card_table()["power"][-1] == 1000
    with pytest.raises(wc.DeckError, match="unknown card"):
        power_in_play(old, JAY)


def test_a_removed_library_serves_on_and_a_damaged_one_is_refused(serve, library, import_powers):
    server = serve("--workers=1", "--cards", library).server
    old, whole = server.pool(1), library.read_bytes()

    library.unlink()
    assert power_in_play(server.pool(1), OWL) == 1000

    library.write_bytes(whole[:-10])
    for call in (lambda: server.pool(1), server.card_table):
        with pytest.raises(wc.UsageError, match=r"cards\.lib is a damaged card library"):
            call()
    assert "damaged" in server.status()["cards_error"] and "New pools are refused" in run("status").stdout
    assert power_in_play(old, OWL) == 1000

    library.unlink()
    import_powers({OWL: 2000})
    assert server.status()["cards_error"] is None and power_in_play(server.pool(1), OWL) == 2000
