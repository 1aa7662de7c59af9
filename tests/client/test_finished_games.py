"""No row and no replay of a finished game is dropped, whatever interrupts the call or ends the pool."""

import gc
import itertools
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from client.batches import NUM_ACTIONS, arrays, differences, ended
from client.ctrl_c import interrupted
from server.processes import PATIENCE, is_stopped, wait_for

import weiss_client as wc
from weiss_client import replays
from weiss_client._core import backlog

#: Every step ends a game, and action 0 is always legal, as the first decision is the mulligan.
BRIEF = {"max_decisions": 1, "legal": "both"}


def files(folder):
    """The content of each, by its name without the part that differs between pools."""
    return {path.name.partition("-env")[2]: path.read_bytes() for path in folder.iterdir()}


def received(pool):
    try:
        return pool.recv()
    except wc.UsageError as error:
        assert "no step is in flight" in str(error)
        return None


CALLS = {
    "step": lambda pool: pool.step([0, 0]),
    "step_with": lambda pool: pool.step_with("random", [1]),
    "step_logits": lambda pool: pool.step_logits(np.zeros((2, NUM_ACTIONS), np.float32)),
    "rollout": lambda pool: pool.rollout(1, "first", [0]),
    "playout": lambda pool: pool.playout("first", [1]),
    "reset": lambda pool: pool.reset([1], decks=[None]),
    "fork": lambda pool: pool.fork([0, 1], [1, 0]),
}


@pytest.mark.parametrize(("name", "copy"), [*((name, True) for name in CALLS), ("step", False)])
def test_ctrl_c_at_any_moment_either_moves_no_game_or_leaves_the_rows(open_pool, name, copy):
    pool, twin = (open_pool(2, copy=copy, **BRIEF) for _ in range(2))
    pool.reset(), twin.reset()
    rescued = 0
    for moment in itertools.count():
        came, batch = interrupted(lambda: CALLS[name](pool), moment)
        if came:
            rescued += (batch := received(pool)) is not None
        assert not differences(CALLS[name](pool) if batch is None else batch, CALLS[name](twin)), moment
        assert received(pool) is None
        if not came:
            break
    assert 3 < rescued < moment


def test_ctrl_c_at_any_moment_of_recv_leaves_the_rows(open_pool):
    pool, twin = open_pool(2, **BRIEF), open_pool(2, **BRIEF)
    pool.reset(), twin.reset()
    for first in itertools.count():
        pool.send([0, 0])
        came, batch = interrupted(pool.recv, first)
        if came:
            with pytest.raises(wc.UsageError, match=r"call recv\(\) first"):
                pool.step([0], [1])
            # Ctrl-C again, ever later, in the call that is to make up for it.
            batch = next(rows for later in itertools.count() if (rows := interrupted(pool.recv, later)[1]))
        assert not differences(batch, twin.step([0, 0]))
        if not came:
            break
    assert first > 10


@pytest.mark.parametrize("then", ["step", "close"])
def test_ctrl_c_at_any_moment_leaves_each_replay_written_once(open_pool, tmp_path, then):
    def play(name, moment):
        pool = open_pool(2, record={"directory": tmp_path / name, "compress": False}, **BRIEF)
        pool.reset()
        return pool, interrupted(lambda: pool.step([0, 0]), moment)[0]

    twin, _ = play("twin", -1)
    one = files(tmp_path / "twin")
    twin.step([0, 0])
    untaken, taken = (one, files(tmp_path / "twin")) if then == "step" else ({}, one)
    found = []
    for moment in itertools.count():
        pool, came = play(str(moment), moment)
        pool.step([0, 0]) if then == "step" else pool.close()
        found.append(files(tmp_path / str(moment)))
        pool.close()
        if not came:
            break
    # Until the step is posted no game ends, and from then on every one is saved.
    posted = found.index(taken)
    assert found == [untaken] * posted + [taken] * (len(found) - posted) and posted < len(found) / 2


def test_ctrl_c_at_any_moment_of_close_leaves_it_to_be_called_again(server, open_pool, tmp_path):
    for moment in itertools.count():
        pool = open_pool(2, record=tmp_path / str(moment), **BRIEF)
        pool.reset()
        pool.send([0, 0])
        came, _ = interrupted(pool.close, moment)
        pool.close()
        assert len(files(tmp_path / str(moment))) == 2, moment
        assert pool._id not in [entry["id"] for entry in server.status()["pools"]], moment
        if not came:
            break
    assert moment > 30


def test_ctrl_c_while_a_worker_is_stopped(tmp_path):
    with wc.launch(workers=2) as server:
        pool, twin = server.pool(64, seed=1, record=tmp_path, **BRIEF), server.pool(64, seed=1, **BRIEF)
        pool.reset(), twin.reset()
        pid = server.status()["workers"][0]["pid"]

        def interrupt(call):
            os.kill(pid, signal.SIGSTOP)
            try:
                wait_for(lambda: is_stopped(pid))
                with pytest.raises(KeyboardInterrupt), pytest.MonkeyPatch.context() as patch:
                    # The client looks at its daemon once it has posted the tasks and waited in vain.
                    patch.setattr(pool._ring, "_check_alive", lambda: os.kill(os.getpid(), signal.SIGINT))
                    call()
                with pytest.raises(TimeoutError):
                    pool.recv(0)
            finally:
                os.kill(pid, signal.SIGCONT)
            return pool.recv()

        assert not differences(interrupt(lambda: pool.step([0] * 64)), twin.step([0] * 64))
        assert len(files(tmp_path)) == 64
        # A rollout stops after the round of 16 steps that was under way.
        assert not differences(interrupt(lambda: pool.rollout(50, "first")), twin.rollout(16, "first"))
        assert len(files(tmp_path)) == 64 * 17
        assert not differences(interrupt(lambda: pool.playout("first")), twin.playout("first"))
        sources, targets = [0] * 63, range(1, 64)
        assert not differences(interrupt(lambda: pool.fork(sources, targets)), twin.fork(sources, targets))


def test_a_long_rollout_that_is_interrupted_gives_the_steps_that_it_took(open_pool, monkeypatch):
    options = {"max_decisions": 30, "legal": "ids"}
    pool, twin = open_pool(1, **options), open_pool(1, **options)
    pool.reset(), twin.reset()
    with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
        patch.setattr(pool._ring, "_check_alive", lambda: os.kill(os.getpid(), signal.SIGINT))
        pool.rollout(500_000, "random")
    steps = pool.recv()
    assert len(steps) < 500_000 and not differences(steps, twin.rollout(len(steps), "random"))
    assert not differences(pool.step_with("random"), twin.step_with("random"))


def interrupt_once_taken(pool, call):
    """Ctrl-C comes as the call's native part is done, before its batch is made."""
    with pytest.raises(KeyboardInterrupt), pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool._ring, "_ragged", lambda *_: signal.raise_signal(signal.SIGINT))
        call()


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("steps", [None, 5])
def test_an_env_that_moves_on_drops_only_its_own_row(open_pool, steps, copy):
    def play(pool, envs):
        return pool.rollout(steps, "random", envs) if steps else pool.step_with("random", envs)

    options = {"max_decisions": 2 if steps else 1, "legal": "both", "copy": copy}
    pool, twin = open_pool(4, **options), open_pool(4, **options)
    pool.reset(), twin.reset()
    interrupt_once_taken(pool, lambda: play(pool, [3, 1, 2, 0]))
    with pytest.raises(wc.UsageError, match=r"env 1 has a row from an interrupted call: call recv\(\) first"):
        pool.send([0], [1])
    with pytest.raises(wc.IllegalAction):
        pool.step([400], [3])
    pool.reset([1]), pool.step_with("first", [0]), pool.step_with("first", [0])
    batch = pool.recv()
    assert ended(batch).any() and not differences(batch, play(twin, [3, 2]))
    assert all(array.ctypes.data % 64 == 0 for array in arrays(batch).values())


@pytest.mark.parametrize("replace", ["reset", "restore", "fork"])
def test_a_game_ended_by_a_step_in_flight_is_saved_when_its_env_is_replaced(open_pool, tmp_path, replace):
    pool = open_pool(3, record=tmp_path, **BRIEF)
    pool.reset()
    arguments = {"reset": [[0]], "restore": [[0], pool.snapshot([2])], "fork": [[2], [0]]}
    pool.send([0, 0], [0, 1])
    getattr(pool, replace)(*arguments[replace])
    assert list(files(tmp_path)) == ["0000-episode000000.replay"]
    assert pool.recv().env_ids.tolist() == [1] and len(files(tmp_path)) == 2


ENDINGS = {
    "pool closed": "pool.close()",
    "server closed": "server.close()",
    "pool collected": "del pool",
    "collected in a request": "pool.me = pool; del pool\n"
    "receive = server._connection._receive\n"
    "server._connection._receive = lambda *given: (gc.collect(), receive(*given))[1]\n"
    "server.status()",
    "both collected": "server.pool_ = pool; del pool, server; gc.collect()",
    "exit": "sys.exit()",
    "uncaught Ctrl-C": "os.kill(os.getpid(), signal.SIGINT); signal.pause()",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_games_of_steps_in_flight_are_saved_however_the_pool_ends(server, tmp_path, ending):
    opening = "wc.launch(1)" if ending == "exit" else f"wc.connect({server.address!r})"
    program = (
        "import gc, os, signal, sys, weiss_client as wc\n"
        f"gc.disable(); server = {opening}\n"
        f"pool = server.pool(8, max_decisions=1, record={str(tmp_path)!r})\n"
        f"pool.reset(); pool.send([0] * 8)\n{ENDINGS[ending]}\nos._exit(0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == (-signal.SIGINT if "Ctrl-C" in ending else 0), done.stderr
    assert [replays.load(path).outcome is not None for path in tmp_path.iterdir()] == [True] * 8


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "replays"


def block(folder):
    """Puts a file in the folder's place, which stops even root."""
    folder.rmdir(), folder.touch()


@pytest.mark.parametrize("then", [lambda pool: pool.view(0), lambda pool: pool.reset([]), wc.Pool.close])
def test_a_replay_that_cannot_be_written_is_tried_again(open_pool, folder, then):
    pool = open_pool(2, record={"directory": folder, "seats": [0, 1]}, **BRIEF)
    pool.reset()
    start = pool.snapshot()
    block(folder)
    with pytest.warns(UserWarning, match="kept to be tried again: cannot write") as warned:
        for _ in range(3):
            pool.restore(None, start)
            assert ended(pool.step([0, 0])).all()
    assert [warning.filename for warning in warned] == [__file__]
    folder.unlink()
    then(pool)
    assert len(files(folder)) == 2 * 2 * 3


@pytest.mark.filterwarnings("ignore:a replay is kept")
def test_a_pool_with_too_many_replays_waiting_moves_no_game(open_pool, folder, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_WAITING", 4)
    pool, twin = open_pool(2, record=folder, **BRIEF), open_pool(2, **BRIEF)
    pool.reset(), twin.reset(), twin.rollout(2, "first")
    block(folder)
    pool.rollout(2, "first")
    for call in (pool.step, pool.send):
        with pytest.raises(wc.CapacityError, match=r"4 replays are waiting.*cannot write"):
            call([0, 0])
    folder.unlink()
    assert not differences(pool.step([0, 0]), twin.step([0, 0])) and len(files(folder)) == 6


@pytest.mark.filterwarnings("ignore:a replay is kept")
def test_close_raises_for_lost_replays_once_everything_is_closed(server, folder, tmp_path):
    own = wc.connect(server.address)
    pools = [own.pool(2, record=place, **BRIEF) for place in (folder, folder, folder, tmp_path / "good")]
    block(folder)
    for pool in pools:
        pool.reset(), pool.step([0, 0]), pool.send([0], [1])
    with pytest.raises(wc.ReplaysLost, match=r"3 replays are lost: cannot write .*replays/"):
        pools[0].close()
    pools[0].close()
    with pytest.warns(UserWarning, match="3 replays are lost"):
        del pools[1]
        gc.collect()
    with pytest.raises(wc.ReplaysLost, match="3 replays are lost"):
        own.close()
    assert len(files(tmp_path / "good")) == 3
    with pytest.raises(wc.UsageError, match="closed"):
        own.status()


def test_close_raises_for_the_replays_that_a_dead_daemon_took_with_it(tmp_path):
    with wc.launch(workers=1) as server:
        pool, idle = (server.pool(2, record=tmp_path, **BRIEF) for _ in range(2))
        pool.reset(), idle.reset(), pool.send([0, 0]), pool.view(0)
        os.kill(server.status()["pid"], signal.SIGKILL)
        idle.close()
        with pytest.raises(wc.ReplaysLost, match=r"2 replays are lost: the daemon .* has stopped"):
            pool.close()


@pytest.mark.filterwarnings("ignore:a replay is kept")
def test_a_game_that_the_daemon_refuses_holds_up_no_other(open_pool, tmp_path, monkeypatch):
    pool = open_pool(2, record=tmp_path, **BRIEF)
    make_replay, refusals = pool._backlog._make_replay, []

    def refuse_env_0(env, episode):
        if env == 0:
            refusals.append(env)
            return make_replay(env, "not an episode")
        return make_replay(env, episode)

    pool.reset()
    with monkeypatch.context() as patch:
        patch.setattr(pool._backlog, "_make_replay", refuse_env_0)
        pool.step([0, 0])
        for count in range(2, 10):
            pool.step([0], [1])
            assert len(files(tmp_path)) == count
    assert len(refusals) == 3
    pool.close()
    assert len(files(tmp_path)) == 10
