"""Ctrl-C, a close or a fork of the process, in the middle of another call."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import zmq

import weiss_client as wc


def interrupt(*_):
    raise KeyboardInterrupt


def test_ctrl_c_between_the_frames_of_a_request_leaves_the_connection_working(server, monkeypatch):
    monkeypatch.setattr("weiss_client._core.server.STATUS_PATIENCE", 10)
    with wc.connect(server.address) as own:
        kind = type(own._connection._socket)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(
                kind, "send_multipart", lambda self, parts: interrupt(self.send(parts[0], zmq.SNDMORE))
            )
            own.status()
        assert own.status()["healthy"]


def test_a_pool_whose_opening_was_interrupted_is_freed(server, monkeypatch):
    with wc.connect(server.address) as own:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(own._connection, "_receive", interrupt)
            own.pool(37)
        before, after = ([pool["num_envs"] for pool in own.status()["pools"]] for _ in range(2))
        assert 37 in before and 37 not in after


def test_a_call_that_waited_for_its_turn_while_the_pool_was_closed_says_so(open_pool):
    pool = open_pool(1)
    pool.reset()
    with ThreadPoolExecutor() as threads, pool._lock:
        call = threads.submit(pool.step_with, "first")
        time.sleep(0.1)
        pool.close()
    with pytest.raises(wc.UsageError, match="the pool has been closed"):
        call.result()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:os.fork:RuntimeWarning")
def test_a_forked_child_does_not_wait_for_a_thread_of_its_parents(open_pool):
    pool = open_pool(1)
    pool.reset()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(pool._lock.acquire).result()
        if not (child := os.fork()):
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(10)
                for call in (pool.reset, pool.snapshot, lambda: pool.fork([0], [0]), lambda: pool.view(0)):
                    with pytest.raises(wc.UsageError, match="a forked child"):
                        call()
                pool.close()
                os._exit(0)
            finally:
                os._exit(1)
        thread.submit(pool._lock.release).result()
    assert os.waitpid(child, 0)[1] == 0 and len(pool.step_with("first")) == 1


def test_a_timeout_too_large_for_a_float_is_no_limit(open_pool):
    pool = open_pool(1)
    pool.send(pool.reset().masks.argmax(1))
    assert len(pool.recv(10**400)) == 1
