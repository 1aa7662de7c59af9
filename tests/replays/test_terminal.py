"""`replay` and `play`, as a person meets them."""

import contextlib
import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from server.processes import COMMAND, PATIENCE

from weiss_client import replays


def run(server, *arguments, **options):
    variables = os.environ | {"WEISS_ADDRESS": server.address, "NO_COLOR": "1"}
    command = [*COMMAND, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | (options or {"input": ""})
    return subprocess.run(command, env=variables, text=True, timeout=PATIENCE, **options)


def run_at_terminal(server, keys, *arguments, streams=("stdin", "stdout", "stderr")):
    """Returns the finished process, and what the screen showed."""
    screen, terminal = pty.openpty()
    os.write(screen, keys)

    def read():
        shown = b""
        with contextlib.suppress(OSError), os.fdopen(screen, "rb", 0) as file:
            while part := file.read(4096):
                shown += part
        return shown.decode()

    with ThreadPoolExecutor() as threads, os.fdopen(terminal, "rb", 0) as file:
        shown = threads.submit(read)
        done = run(server, *arguments, **dict.fromkeys(streams, file))
    return done, shown.result()


def test_stepping_through_at_a_terminal(server, odd_game, odd_name):
    done, shown = run_at_terminal(server, b"\n\nb\nwhat\n9\nt\ne\n\n", "replay", odd_game()[0])
    places = [tuple(map(int, place)) for place in re.findall(r"(\d+)/(\d+) \[Enter", shown)]
    assert done.returncode == 0 and [at for at, _ in places[:6]] == [1, 2, 3, 2, 2, 9]
    assert 9 < places[6][0] < places[7][0] == places[7][1] and "wins: the other" in shown
    assert odd_name.replace("\x1b", "\ufffd") in shown and "\x1b" not in shown


def test_the_log_goes_into_a_pipe_without_waiting_for_a_key(server, odd_game):
    done, _ = run_at_terminal(server, b"", "replay", odd_game()[0], streams=["stdin"])
    assert done.returncode == 0 and "wins: the other" in done.stdout and "[Enter" not in done.stdout


def test_verifying_and_exporting(server, odd_game, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (loop := tmp_path / "loop").symlink_to("loop")
    (file, library), (_, stronger) = odd_game(), odd_game(power=2000)
    page, export = tmp_path / "page.html", tmp_path / "mine.replay"
    done = run(
        server,
        "replay",
        file,
        "--verify",
        "--cards",
        library,
        "--seat=0",
        "--html=~/page.html",
        "--export",
        export,
    )
    assert done.returncode == 0 and "decisions play out the same" in done.stdout
    assert (
        replays.load(export) == replays.seen_by(replays.load(file), 0)
        and '"seat":1,"scenes"' not in page.read_text()
    )
    assert run(server, "replay", file, "--verify", "--cards", stronger).returncode == 0
    (replay := replays.load(file)).frames[0].fingerprint ^= 1
    replays.save(replay, altered := tmp_path / "altered.replay")
    for arguments, cause in (
        ([altered, "--verify"], "Error: decision 0 (turn 3, main phase, seat 0 chose"),
        ([page], "is not a replay"),
        ([loop, "--html", page], "cannot read"),
        ([file, "--html", file], "overwrite the replay"),
        ([file, "--seat=0", "--html", page, "--export", page], "a file of their own"),
    ):
        done = run(server, "replay", *arguments)
        assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr


def test_a_person_plays_a_whole_game_against_a_policy(server, tmp_path):
    (tmp_path / "mine.py").write_text("def act(batch):\n    return batch.legal_ids[-1:]\n")
    keys = "?\nh\n? tamsin\n? maren\n99\n" + "1\n1\n2\n" + "1\n" * 2000
    flags = ["--seed=1", "--first=me", "--record", tmp_path / "games"]
    done = run(server, "play", f"{tmp_path}/mine.py:act", *flags, input=keys)
    (file,) = (tmp_path / "games").iterdir()
    replay = replays.load(file)
    assert done.returncode == 0 and f"{['Player', 'Opponent'][replay.outcome.winner]} wins" in done.stdout
    opening, *_ = done.stdout.partition("Turn 1: ")
    assert "Pick the cards to redraw\n  1 Keep the rest\n  2 Redraw " in opening and "【AUTO】" in opening
    assert "q: quit" in opening and opening.count("No such card has been seen") == 1
    assert "Where?\n  1 Play " in done.stdout and "Player, from hand to stage" in done.stdout
    unseen = set(replay.cards) - set(replays.seen_by(replay, 0).cards)
    assert not any(replay.cards[card].name in done.stdout for card in unseen)
    assert "Opponent takes from the deck: 5 cards" in opening


def test_play_fails_if_the_game_could_not_be_saved(server, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from pathlib import Path\n"
        "def act(batch):\n"
        "    if (folder := Path(__file__).with_name('games')).is_dir():\n"
        "        folder.rmdir(), folder.touch()\n"
        "    return batch.legal_ids[-1:]\n"
    )
    flags = ["--seed=1", "--record", tmp_path / "games"]
    done = run(server, "play", f"{tmp_path}/mine.py:act", *flags, input="1\n" * 2000)
    assert " wins" in done.stdout and done.returncode == 1
    assert "Error: 1 replay is lost: cannot write" in done.stderr and "Traceback" not in done.stderr


def test_hint_undo_save_and_resume(server, tmp_path):
    def play(keys, *flags):
        folder = tmp_path / f"games-{len(list(tmp_path.iterdir()))}"
        done = run(server, "play", "search:3", "--record", folder, *flags, input=keys)
        (file,) = folder.iterdir()
        assert f"--resume {file}" in done.stdout and "Traceback" not in done.stderr
        return done.stdout, replays.load(file).episode

    deal, saved = ["--seed=1", "--first=opponent"], tmp_path / "my game.replay"
    _, straight = play("1\n" * 6 + "q\n", *deal)
    keys = f"u\nhint\n2\nu\n1\n1\n1\nsave /dev/null/x\nsave {saved}\n1\n1\nu\n1\n1\n"
    shown, wandering = play(keys, *deal)
    assert wandering == straight and re.search(r"Try: .* \(\d+% to win\)", shown)
    assert all(words in shown for words in ("nothing to undo", "Took back: Redraw", "Not saved", "Saved."))
    assert play("u\n" + "1\n" * 4 + "q\n", "--resume", saved)[1] == straight
    assert "has its own --seed" in run(server, "play", "--resume", saved, "--seed=2").stderr
