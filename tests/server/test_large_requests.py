"""One tenant's large request holds up no other's, and takes little of the daemon's memory."""

import itertools
import os
import signal
import zlib
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from client.batches import GAME_FIELDS, differences
from server.processes import PATIENCE, peak_bytes, wait_for

import weiss_client as wc

DECKS = ("aggro", "control", "memory", "standby")


@pytest.fixture
def stalled(serve, tmp_path):
    """A daemon, and a file. While that exists, the opening of a pool of 5,000 envs does not end."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "def hold(frame, event, _):\n"
        "    if event == 'call' and b'\"num_envs\":5000' in frame.f_locals.get('command', b''):\n"
        f"        open('{tmp_path}/opening', 'w').close()\n"
        f"        while os.path.exists('{tmp_path}/stall'): time.sleep(0.01)\n"
        "if 'weiss_server.worker' in sys.orig_argv:\n"
        "    import threading; threading.setprofile(hold); sys.setprofile(hold)"
    )
    (stall := tmp_path / "stall").touch()
    return serve(PYTHONPATH=str(tmp_path)), stall


@pytest.mark.parametrize("kill", [False, True])
def test_other_tenants_are_answered_while_a_large_pool_opens(stalled, kill):
    daemon, stall = stalled
    small = daemon.server.pool(2)
    small.reset()
    with ThreadPoolExecutor() as threads, wc.connect() as other:
        opening = threads.submit(other.pool, 5000, decks=list(itertools.product(DECKS, DECKS)))
        try:
            wait_for(stall.with_name("opening").exists)
            answers = threads.submit(lambda: (small.view(0), small.snapshot(), daemon.server.pool(3).reset()))
            assert len(answers.result(PATIENCE)[-1]) == 3 and not opening.done()
            if kill:
                os.kill(daemon.server.status()["workers"][0]["pid"], signal.SIGKILL)
        finally:
            stall.unlink()
        assert len(opening.result(PATIENCE).reset()) == 5000 and len(small.step_with("first")) == 2


def test_a_large_snapshot_is_taken_and_restored_a_part_at_a_time(serve):
    """As Python objects, all its games at once would take 50 MB, and the event loop would wait for those."""
    daemon, decks = serve("--workers=2"), list(itertools.product(DECKS, DECKS))
    pool, copy = daemon.server.pool(2000, decks=sorted(decks * 125), seed=0), daemon.server.pool(2000)
    pool.reset(), pool.rollout(30, "random")
    before = peak_bytes(daemon.process.pid)
    copy.restore(None, pool.snapshot())
    assert peak_bytes(daemon.process.pid) - before < 35 << 20
    assert not differences(copy.rollout(5, "random"), pool.rollout(5, "random"), GAME_FIELDS)


def test_a_snapshot_that_unpacks_past_the_limit_takes_no_memory(serve):
    daemon = serve()
    pool, packer = daemon.server.pool(1), zlib.compressobj(1)
    pool.reset()
    # After a full flush, the same megabyte of zeros packs to the same block.
    first, block = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    before = psutil.Process(daemon.process.pid).memory_info().rss
    with pytest.raises(wc.UsageError, match="unpacks to over 1024 MB"):
        pool.restore(None, pool.snapshot()[:9] + first + block * 1100)
    assert peak_bytes(daemon.process.pid) - before < 50 << 20
