"""Comparing two decks against a field."""

import csv
import json
import os
import subprocess
from collections import Counter

import numpy as np
import pytest
from server.processes import COMMAND, PATIENCE
from table import LEVEL_2

import weiss_client as wc
from weiss_client._core.decks import LinedUp
from weiss_client.matches.differences import Looks, Versus
from weiss_server.cards import Library, resolve_deck

AGGRO = Counter(card.number for card in resolve_deck(Library.builtin(), "aggro", "aggro"))
FOURS = [
    number
    for number, count in AGGRO.items()
    if count == 4 and Library.builtin().find(number).kind != "climax"
]
OTHERS = [
    card.number for card in Library.builtin().cards if card.number not in AGGRO and card.kind == "character"
]


def changed(out, into):
    return dict(AGGRO - Counter(out) + Counter(into))


@pytest.mark.parametrize(
    ("out", "into"),
    [
        ({FOURS[0]: 3}, {OTHERS[-1]: 3}),
        ({FOURS[0]: 1, FOURS[-1]: 2}, {OTHERS[9]: 3}),
        ({FOURS[0]: 4, FOURS[1]: 1, FOURS[2]: 1}, {OTHERS[0]: 2, OTHERS[-1]: 3, OTHERS[9]: 1}),
    ],
)
def test_one_seed_deals_both_lists_alike_but_for_the_changed_cards(server, out, into):
    lists = dict(AGGRO), changed(out, into)
    pairs = [(LinedUp(*lists), "control"), (LinedUp(*lists[::-1]), "control")]
    with server.pool(2, decks=pairs, visibility="full") as pool:
        pool.reset(episode_seeds=[5, 5])
        (first, theirs), (second, also_theirs) = (pool.view(env)["players"] for env in (0, 1))
    swaps = [
        pair
        for pair in zip(*(own["hand"] + own["deck"] for own in (first, second)), strict=False)
        if len(set(pair)) > 1
    ]
    assert [Counter(cards) for cards in zip(*swaps, strict=False)] == [out, into] and theirs[
        "deck"
    ] == also_theirs["deck"]


def test_it_stops_once_the_better_deck_is_clear(server):
    weak = changed(dict.fromkeys(FOURS[:3], 4), dict.fromkeys(
        [number for number in OTHERS if Library.builtin().find(number).level == 3][:3], 4
    ))  # fmt: skip
    field = wc.Mix({"control": 3, "memory": 1, "standby": 0})
    result = wc.compare(weak, "aggro", field, pilot="heuristic", games=40_000, server=server)
    assert (result.verdict, result.names) == (
        "second",
        ("deck 1", "aggro"),
    ) and result.field.first.games < 20_000
    control, memory = result.opponents
    assert control.first.games == pytest.approx(3 * memory.first.games, rel=0.02)
    assert result.difference.estimate == pytest.approx(
        0.75 * control.difference.estimate + 0.25 * memory.difference.estimate
    )
    wins = Counter((game.name, game.opponent) for game in result.games if game.result == "win")
    assert (wins["deck 1", "control"], wins["aggro", "memory"]) == (control.first.wins, memory.second.wins)
    assert "aggro is better" in str(result) and len(result.games) == 2 * result.field.first.games


def test_a_deck_is_even_with_itself(server):
    result = wc.compare(
        "aggro", dict(AGGRO), ["control"], pilot="search:2", games=4000, margin=0.05, server=server
    )
    assert result.verdict == "even" and result.difference.estimate == 0 and result.field.first.games < 1000


def test_lining_up_makes_the_outcomes_agree(server):
    other = changed({FOURS[0]: 2}, {LEVEL_2 if LEVEL_2 in OTHERS else OTHERS[-1]: 2})
    result = wc.compare("aggro", other, ["control"], pilot="heuristic", games=1000, margin=0, server=server)
    won = [[game.result == "win" for game in result.games if game.name == name] for name in result.names]
    assert np.corrcoef(won)[0, 1] > 0.3


@pytest.mark.parametrize(
    ("weights", "seeds", "agreement"), [([1], 1000, 0), ([5, 1, 1], 400, 0.9), ([1] * 6, 20, 0)]
)
def test_intervals_cover_the_truth_wherever_it_stops(weights, seeds, agreement):
    """Two decks that are as good, whose games agree only in part."""
    draw, looks, misses = np.random.default_rng(0), Looks(weights, seeds), 0
    for _ in range(400):
        outcomes = [draw.random((2, 2, count)) < 0.3 + 0.05 * at for at, count in enumerate(looks.budget)]
        for both in outcomes:
            both[1] = np.where(draw.random(both[1].shape) < agreement, *both)
        for counts, z in looks:
            seen = [both[..., :count].astype(np.int8) for both, count in zip(outcomes, counts, strict=True)]
            difference = Versus.of("", looks.weights, seen, z).difference
            if not difference.low <= 0 <= difference.high:
                misses += 1
                break
    assert 0 < misses <= 20


def test_the_command(server, tmp_path):
    def run(*arguments):
        command = [*COMMAND, "compare", "--pilot=heuristic", "--games=40", *arguments]
        variables = os.environ | {"WEISS_ADDRESS": server.address}
        return subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=PATIENCE
        )

    for name, deck in (("=v1.txt", AGGRO), ("v2.txt", changed({FOURS[0]: 1}, {OTHERS[0]: 1}))):
        (tmp_path / name).write_text("".join(f"{count} {number}\n" for number, count in deck.items()))
    done = run(
        "=v1.txt",
        "v2.txt",
        "--field=control=3",
        "--field",
        "=v1.txt",
        "--json",
        "--each-game=games.csv",
        "--csv=sums.csv",
    )
    result = json.loads(done.stdout)
    assert result["names"] == ["=v1", "v2"] and [row["weight"] for row in result["opponents"]] == [0.75, 0.25]
    games, sums = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines())) for name in ("games.csv", "sums.csv")
    )
    assert len(games) == 2 * result["field"]["first"]["games"] == 80 and games[0]["name"] == "'=v1"
    assert float(sums[-1]["difference"]) == pytest.approx(result["field"]["difference"]["estimate"], abs=1e-6)
    for arguments, cause in (
        (["--field=control=lots"], "neither a file nor DECK=WEIGHT"),
        (["--field=control=-1"], "weight"),
        (["--field=nowhere.txt"], "nowhere.txt"),
        (["--field=control", "--csv=v2.txt"], "would be overwritten"),
        (["--field=control", "--each-game=games.txt"], ".json or .csv"),
        (["--field=control", "--games=2"], "games must be"),
    ):
        done = run("aggro", "v2.txt", *arguments)
        assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr, done.stderr
