"""Matches from Python and from the command line."""

import csv
import io
import json
import os
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from client.batches import cell, cells
from server.processes import COMMAND, PATIENCE

import weiss_client as wc
from weiss_client.matches.results import score
from weiss_server.cards.builtin import builtin_deck

#: It takes the last legal action. One that took the first would pass, and make its games very long.
POLICY = "def act(batch):\n    return batch.legal_ids[batch.legal_offsets[1:] - 1]\n"


def lowest(batch):
    return batch.masks.argmax(1)


def test_a_round_robin_adds_up_and_depends_on_its_arguments_alone(server):
    def play(on, seed=0):
        return wc.match(["heuristic", "random"], ["aggro", "control"], games=60, seed=seed, server=on)

    result = play(server)
    assert [row.name.split("@")[0] for row in result.standings] == ["heuristic"] * 2 + ["random"] * 2
    assert len(result.pairings) == 12 and result.first_player.games == 6 * 60
    rows = {(row.name, row.opponent): row for row in result.pairings}
    for (name, opponent), row in rows.items():
        other = rows[opponent, name]
        assert row.wins + row.losses + row.draws + row.truncated == 60 and row.low <= row.win_rate <= row.high
        assert (row.wins, row.first_player) == (other.losses, other.first_player)
        assert row.low == pytest.approx(1 - other.high)
    for standing in result.standings:
        assert standing.wins == sum(row.wins for row in result.pairings if row.name == standing.name)
    with wc.launch(workers=1) as other:
        assert play(other) == result != play(other, seed=1)


def test_the_outcomes_are_those_of_the_games(server):
    result = wc.match([("heuristic", "aggro"), ("heuristic", "memory")], games=600, seed=3, server=server)
    seeds, wins = np.random.SeedSequence(3).generate_state(300, np.uint64), []
    for first in (0, 1):
        with server.pool(
            300, decks=("aggro", "memory"), first_player=first, autoreset="disabled", legal="none"
        ) as pool:
            batch = pool.reset(episode_seeds=seeds)
            while (batch.actor >= 0).any():
                batch = pool.step_with("heuristic")
            wins.append([np.count_nonzero(batch.winner == seat) for seat in (0, 1)])
    aggro = result.pairings[0]
    assert (aggro.name, aggro.wins, aggro.losses) == ("aggro", *np.sum(wins, 0))
    assert result.first_player.wins == wins[0][0] + wins[1][1]


def test_a_function_gets_its_own_seats_decisions_and_the_same_deals_twice(server):
    seen = []

    def spy(batch):
        seen.append(batch)
        return lowest(batch)

    spied, plain = (wc.match(["random", policy], games=8, server=server) for policy in (spy, "first"))
    assert [row.wins for row in spied.pairings] == [row.wins for row in plain.pairings]
    for batch in seen:
        assert (batch.actor == 1).all() and (batch.actions == -1).all() and not len(batch.final_obs)
        assert np.array_equal(batch.legal_ids[batch.legal_offsets[:-1]], lowest(batch))
    openings = {}
    for batch in seen:
        for env, obs in zip(
            batch.env_ids[batch.decision_id == 0], batch.obs[batch.decision_id == 0], strict=True
        ):
            openings[env, int(cell(obs, "game.went_first"))] = cells(obs, "hand.card").tolist()
    assert len(openings) == 8 and all(openings[env, 0] == openings[env, 1] for env in range(4))


def test_truncations_are_counted_and_widen_the_interval(server):
    (row, _) = wc.match(["first", "first"], games=10, max_decisions=5, server=server).pairings
    assert (row.name, row.opponent, row.truncated) == ("first #1", "first #2", 10)
    assert (row.low, row.win_rate, row.high) == (0, 0.5, 1)


@pytest.mark.parametrize("rate", [0.5, 0.8, 0.98])
@pytest.mark.parametrize("shared", [0.0, 0.9], ids=["independent", "the deal decides"])
def test_intervals_cover_the_true_rate(rate, shared):
    draw, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        luck = draw.random((2, 100))
        luck[1] = np.where(draw.random(100) < shared, luck[0], luck[1])
        found = score((luck > rate).astype(np.int8))
        covered += found.low <= rate <= found.high
    assert covered >= 930 and (covered <= 980 or rate > 0.9)


def test_pairing_narrows_the_interval_when_the_first_turn_decides():
    split, alike = score(np.array([[0, 1] * 50, [1, 0] * 50])), score(np.array([[0, 1] * 50] * 2))
    assert 0 < split.high - split.low < (alike.high - alike.low) / 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"policies": ["random"]}, "two entrants"),
        ({"policies": "random"}, "policies must be a list"),
        (
            {"policies": ["random", "best"]},
            "policy must be one of 'first', 'random', 'heuristic', 'search', a published name.*not 'best'",
        ),
        ({"policies": ["random", "no_such_module:act"]}, "cannot load no_such_module: ModuleNotFoundError"),
        ({"policies": ["random", "json:nothing"]}, "json has no function called 'nothing'"),
        (
            {"policies": ["random", lambda batch: 1 / 0]},
            r"<lambda> failed with ZeroDivisionError.*test_match.py, line",
        ),
        (
            {"policies": ["random", lambda batch: [644] * len(batch)]},
            "<lambda> gave wrong actions: action 644",
        ),
        ({"policies": ["random", lambda batch: None]}, "<lambda> gave wrong actions"),
        ({"decks": ["aggro", "nothing"]}, "'nothing' is not a built-in deck"),
        ({"policies": ["random", np.zeros(3)]}, "a policy must be"),
        ({"server": 5}, "server must be a path"),
        ({"games": 3}, "games must be even"),
        ({"opponent": "random"}, "no option 'opponent'"),
    ],
)
def test_a_mistake_is_named(server, arguments, cause):
    with pytest.raises(wc.UsageError, match=cause):
        wc.match(**{"policies": ["random", "first"], "server": server} | arguments)


def test_the_command_keeps_names_as_text_in_every_form(server, tmp_path):
    name = "=1+1,<b>&[red]\x1b"
    (tmp_path / f"{name}.txt").write_bytes(builtin_deck("memory"))
    (tmp_path / "mine.py").write_text(POLICY)

    def run(*arguments):
        command = [*COMMAND, "match", "--games=4", f"--address={server.address}", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)

    shown, decks = name.replace("\x1b", "\ufffd"), ["--deck", f"{name}.txt", "--deck=aggro"]
    done = run("mine:act", *decks, "--csv=out/r.csv", "--heatmap=r.svg")
    assert (
        done.returncode == 0 and shown in done.stdout and "\x1b" not in done.stdout and "4/4" in done.stderr
    )
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out" / "r.csv").read_text())))
    assert [(row["name"], row["games"]) for row in rows] == [(f"'{shown}", "4"), ("aggro", "4")]
    texts = [element.text for element in ElementTree.parse(tmp_path / "r.svg").iter()]
    assert texts.count(shown) == 2 and f"{float(rows[0]['win_rate']):.1%}" in texts
    report = json.loads(run("mine.py:act", *decks, "--json").stdout)
    assert [row["wins"] for row in report["pairings"]] == [int(row["wins"]) for row in rows]
    refused = run("first@aggro", "random", "--csv=mine.py/r.csv")
    assert refused.returncode == 1 and refused.stderr.startswith("Error: cannot write")


def test_the_commands_results_survive_a_talkative_policy_and_a_closed_pipe(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (policy := tmp_path / "me@lab" / "mine.py").parent.mkdir()
    policy.write_text(f"print('loading')\n{POLICY}")

    def run(*arguments, stdout=subprocess.PIPE):
        command = [*COMMAND, "match", "--games=2", f"--address={server.address}", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=PATIENCE
        )

    done = run(f"{policy}:act@memory", "first", "--json")
    assert {row["name"] for row in json.loads(done.stdout)["standings"]} == {
        f"{policy}:act@memory",
        "first@aggro",
    }
    assert "loading" in done.stderr
    assert "heuristic is a policy" in run("--json", "heuristic", "random", "first").stderr
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        run("random", "first", "--json=~/kept.json", stdout=closed)
    assert json.loads((tmp_path / "kept.json").read_text())["first_player"]["games"] == 2


def test_named_entrants_and_every_games_result(server, tmp_path):
    result = wc.match({"old": "random", "new": ("heuristic", "memory")}, games=6, server=server)
    games = list(result.games)
    assert [row.name for row in result.standings] == ["new", "old"] and len(games) == 6
    assert {(game.name, game.opponent, game.result) for game in games} == {("old", "new", "loss")}
    assert [game.first_player for game in games] == [0, 1] * 3 and games[0].seed == games[1].seed != games[
        2
    ].seed

    (tmp_path / "lr=1.py").write_text(POLICY)
    entrants = ["deep=search:2@control", "lr=1.py:act", "mine=lr=1.py:act"]
    command = [
        *COMMAND,
        "match",
        *entrants,
        "--games=2",
        "--each-game=games.json",
        f"--address={server.address}",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=PATIENCE)
    pairs = {(game["name"], game["opponent"]) for game in json.loads((tmp_path / "games.json").read_text())}
    assert pairs == {("deep", "lr=1.py:act@aggro"), ("deep", "mine"), ("lr=1.py:act@aggro", "mine")}
