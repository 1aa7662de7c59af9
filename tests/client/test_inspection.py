"""Views, boards, the spec and the card table."""

import doctest
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from client.batches import ENUMS, cells, fingerprints, position
from table import LEVEL_2, PLAIN, RED, side

import weiss_client as wc


def uncoloured(board):
    return re.sub(r"\x1b\[[0-9;]*m", "", board)


@pytest.mark.parametrize("decks", [("aggro", "control"), ("standby", "memory")])
def test_views_and_boards_agree_with_the_rows_of_a_whole_game(server, open_pool, decks):
    pool = open_pool(1, decks=decks, legal="ids", autoreset="disabled")
    numbers, meanings = server.card_table()["number"], server.spec()["actions"]
    batch = pool.reset()
    while (seat := batch.actor[0]) >= 0:
        view, other = pool.view(0), pool.view(0, 1 - seat)
        assert (
            view["seat"] == seat
            and view["decision"]["kind"] == ENUMS["decision_kind"][batch.decision_kind[0]]
        )
        assert [action["id"] for action in view["legal_actions"]] == batch.legal_ids.tolist()
        assert all(meanings[a["id"]].items() <= a.items() and a["label"] for a in view["legal_actions"])
        hand = cells(batch.obs[0], "hand.card")
        assert view["players"][seat]["hand"] == numbers[hand[hand > 0]].tolist()
        assert not (other["legal_actions"] or other["decision"])
        if batch.decision_id[0] % 5 == 0:
            board = uncoloured(pool.render(0))
            assert all(f"{action:>5} " in board for action in batch.legal_ids)
            assert max(map(len, board.splitlines())) <= 80
        batch = pool.step_with("heuristic")
    assert json.loads(json.dumps(view := pool.view(0))) == view
    assert f"Seat {batch.winner[0]} wins" in pool.render(0)


def test_looking_changes_nothing_and_hides_the_other_hand(open_pool):
    pool = open_pool(1)
    face_down = {"card": RED, "face_down": True}
    pool.reset(positions=[position(side(hand=[PLAIN]), side(hand=[LEVEL_2], memory=[face_down]))])
    before, name = fingerprints(pool), pool.view(0, 1)["names"][LEVEL_2]
    assert name in pool.render(0, 1) and name not in pool.render(0, 0)
    assert LEVEL_2 not in json.dumps(pool.view(0, 0)["players"])
    assert RED not in json.dumps(pool.view(0, 0)["players"])
    assert fingerprints(pool) == before


def test_a_board_is_coloured_unless_no_color_is_set(open_pool, monkeypatch):
    pool = open_pool(1)
    pool.reset()
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = pool.render(0)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" in coloured and pool.render(0) == uncoloured(coloured)


@pytest.mark.parametrize("name", ["[red]x[/b] :cat:", "A\x1b]0;title\x07\x1b[2J", "A\u202eB\x9b2J"])
def test_card_names_stay_text(open_pool, library_with, name):
    pool = open_pool(1, cards=library_with(name=name))
    pool.reset(positions=[position(side(hand=["TST/S01-001"], stage=["TST/S01-001"]), side())])
    board = uncoloured(pool.render(0))
    assert board.replace("\n", "").isprintable()
    assert board.count(name) >= 3 or not name.isprintable()


def test_the_spec_describes_every_cell_and_action(server, open_pool):
    pool = open_pool(1)
    spec, batch = server.spec(), pool.reset()
    covered = [
        cell
        for field in spec["fields"].values()
        for cell in range(field["offset"], field["offset"] + field["length"])
    ]
    assert sorted(covered) == list(range(spec["obs_length"])) == list(range(batch.obs.shape[1]))
    assert all(field["doc"] for field in spec["fields"].values())
    meanings = [json.dumps(action) for action in spec["actions"] if action]
    assert len(set(meanings)) == len(meanings) and spec["actions"][524:526] == [None, None]
    assert len(meanings) + 2 == spec["num_actions"] == batch.masks.shape[1]
    assert spec == pool.spec() and spec["version"] == 1 and spec["enums"]["decision_kind"][9] == "counter"
    spec["fields"].clear()
    assert server.spec()["fields"]


def test_the_card_table_is_indexed_by_the_ids_in_observations(server, open_pool):
    pool, table = open_pool(1), server.card_table()
    obs = pool.reset(positions=[position(side(hand=[LEVEL_2, PLAIN]), side())]).obs[0]
    card = cells(obs, "hand.card")[0]
    assert [table[name][card] for name in ("number", "level", "cost", "power")] == [LEVEL_2, 2, 2, 9000]
    assert (ENUMS["kind"][table["kind"][card]], ENUMS["color"][table["color"][card]]) == (
        "character",
        "green",
    )
    assert table["triggers"][card].tolist() == [icon == "soul" for icon in ENUMS["icon"]]
    assert table["trait_names"][table["traits"][card, 0]]
    assert table["present"].tolist() == [False] + [True] * server.status()["cards"]
    assert all(np.array_equal(column, pool.card_table()[name]) for name, column in table.items())


def test_real_cards_keep_the_built_in_ids(server, real_server):
    small, large = server.card_table(), real_server.card_table(abilities=False)
    assert large["number"][: len(small["number"])].tolist() == small["number"].tolist()
    assert large["present"].sum() == real_server.status()["cards"] > 1000


def test_the_example_in_the_package_docstring():
    result = doctest.testmod(wc)
    assert result.attempted and not result.failed


def test_the_client_imports_neither_the_server_nor_a_framework():
    code = "import sys, weiss_client; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60).split())
    assert "weiss_client" in loaded
    assert not loaded & {"weiss_server", "uvloop", "torch", "jax", "tensorflow", "gymnasium", "pettingzoo"}
