"""Going on from a replay or a view, and analysing a game."""

import json

import msgspec
import numpy as np
import pytest
from replays.test_terminal import run
from table import CX, LEVEL_1, LEVEL_2, PLAIN, side

import weiss_client as wc
from weiss_client import replays

QUICK = "search:400"


def test_a_replay_loads_at_any_decision(server, record):
    replay = replays.load(record(policy="random", decks=("standby", "memory"))[0])
    data = replays.to_arrays(replay, server=server, forced=True)
    count, options = len(data["actions"]), {"skip_forced": False, "autoreset": "disabled"}
    with server.pool(count, reward={"damage_reward": 0.125}, **options) as pool:
        assert (replays.restore(pool, replay, range(count)).obs == data["obs"]).all()
        batch = pool.step(data["actions"])
        assert (batch.obs[:-1] == data["obs"][1:]).all() and batch.winner[-1] == replay.outcome.winner
        assert 0 < np.count_nonzero(batch.rewards) < count / 3
        assert replays.restore(pool, replay, env_ids=[3]).actor[0] == -1
        with pytest.raises(wc.UsageError, match="decision must be"):
            replays.restore(pool, replay, count + 1)
        with pytest.raises(wc.UsageError, match="has no seed"):
            replays.restore(pool, replays.seen_by(replay, 0))
    with server.pool(1, rules={"enable_clock_phase": False}) as pool:
        before = pool.reset().obs
        with pytest.raises(wc.UsageError, match="does not play the same"):
            replays.restore(pool, replay, 40)
        assert (pool.observe() == before).all()


def test_a_players_own_view_is_a_position_once_the_lists_are_given(server):
    decks, checked = ("control", "memory"), 0
    with server.pool(16, decks=decks, seed=0) as pool, server.pool(2, visibility="full") as other:
        pool.reset(), pool.rollout(60, "heuristic")
        for view in map(pool.view, range(16)):
            if view["decision"]["kind"] != "main":
                continue
            other.reset(positions=[view] * 2, decks=[decks] * 2, episode_seeds=[1, 2])
            worlds = [other.view(env)["players"] for env in (0, 1)]
            assert worlds[0][0]["deck"] != worlds[1][0]["deck"]
            for seen, world in zip(view["players"], worlds[0], strict=True):
                for zone in ("deck", "hand", "stock", "clock", "level", "waiting_room"):
                    assert all(
                        card in (None, real) for card, real in zip(seen[zone], world[zone], strict=True)
                    )
                for known in seen["known"]:
                    pile = world.get(known["zone"], [known["card"]])[:: 1 if known["zone"] == "deck" else -1]
                    assert known["card"] in (pile[known["depth"] - 1 :][:1] if known["depth"] else pile)
                    checked += 1
            last = view
        assert checked
        with pytest.raises(wc.UsageError, match="give both deck lists"):
            other.reset(positions=[last] * 2)
        with pytest.raises(wc.UsageError, match="than its deck list has"):
            other.reset(positions=[last] * 2, decks=[decks[::-1]] * 2)


@pytest.fixture
def missed_lethal(server, tmp_path):
    """Seat 0 has the win on its stage, and ends its turn. It takes the opponent's two hidden piles."""

    def play(hand, deck):
        you = side(stage=[LEVEL_2], level=3, clock=6, hand=[PLAIN])
        opponent = side(level=3, clock=5, hand=hand, deck=deck, stage=[LEVEL_1], waiting_room=[CX] * 8)
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        with server.pool(1, record=folder, autoreset="disabled", opponent="heuristic") as pool:
            batch = pool.reset(positions=[{"players": [you, opponent]}])
            while batch.actor[0] == 0:
                batch = pool.step([pool.view(0)["legal_actions"][0]["id"]])
        return next(folder.iterdir())

    return play


def test_a_missed_lethal_attack_is_the_costliest_mistake(server, missed_lethal):
    analysis = replays.analyse(missed_lethal([PLAIN], [PLAIN] * 15), 0, policy=QUICK, server=server)
    worst = analysis.mistakes[0]
    assert (worst.turn, worst.phase, worst.best.chance) == (3, "attack", 1) and "ttack" in worst.best.label
    assert worst.loss > 0.9 and worst.uncertainty < 0.1 and len(analysis.mistakes) < len(analysis.moments)


def test_hidden_cards_change_no_figure(server, missed_lethal):
    games = missed_lethal([CX], [PLAIN] * 14 + [LEVEL_1]), missed_lethal([LEVEL_1], [CX] + [PLAIN] * 14)
    one, other = (replays.analyse(game, 0, policy=QUICK, server=server).moments[:2] for game in games)
    assert one == other and 0 < one[1].best.chance < 1


def test_the_command(server, missed_lethal, tmp_path):
    file, page = missed_lethal([PLAIN], [PLAIN] * 15), tmp_path / "page.html"
    done = run(server, "analyse", file, "--seat=0", "--policy", QUICK, "--html", page)
    assert "Turn 3, attack phase" in done.stdout and "100.0%  better: " in done.stdout, done.stderr
    assert '"is_mistake":true' in page.read_text() and '"seat":null' not in page.read_text()
    done = run(server, "analyse", file, "--seat=1", "--policy", QUICK, "--json")
    assert json.loads(done.stdout) == msgspec.to_builtins(
        replays.analyse(file, 1, policy=QUICK, server=server)
    )
    for arguments, cause in (
        (["--policy=heuristic"], "needs a search"),
        (["--policy=search:9"], "at least 400"),
        (["--html", file], "a file of their own"),
    ):
        done = run(server, "analyse", file, "--seat=0", *arguments)
        assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr


def test_an_overlooked_play_is_charged_only_to_the_action_that_gives_it_up(server, tmp_path):
    """The heuristic sees no use in making room for a character as strong, which here is the only win."""
    you = side(hand=[LEVEL_2], level=3, clock=[LEVEL_1] * 6, stock=2)
    you["stage"] = [{"card": LEVEL_2, "state": "rest"}] * 3
    opponent = side(level=3, clock=5, waiting_room=[CX] * 8)
    with server.pool(1, record=tmp_path, autoreset="disabled", opponent="heuristic") as pool:
        pool.reset(positions=[{"players": [you, opponent]}])
        pool.step([next(one["id"] for one in pool.view(0)["legal_actions"] if one.get("to_slot") == 1)])
        pool.playout("first")
    analysis = replays.analyse(next(tmp_path.iterdir()), 0, policy=QUICK, server=server)
    move, passing = analysis.moments[:2]
    assert passing.loss > 0.5 and move.best != move.played and not move.is_mistake
