"""Running out of descriptors or of address space is a `CapacityError`, and ends no process."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from server.processes import PATIENCE, wait_for

import weiss_client as wc

#: Each attempt prints what came of it. `limit` leaves the process that much room.
ATTEMPTS = """
import psutil, resource
def limit(kind, room):
    me = psutil.Process()
    used = me.num_fds() if kind == resource.RLIMIT_NOFILE else me.memory_info().vms
    resource.setrlimit(kind, (used + room, resource.getrlimit(kind)[1]))
def attempt(kind, room, call):
    limit(kind, room)
    try: call().close(); print('ok')
    except wc.CapacityError as error: print(error)
    resource.setrlimit(kind, [resource.getrlimit(kind)[1]] * 2)
server = wc.connect(); server.pool(1).close()
"""


def under(flags):
    return ["sh", "-c", f'ulimit {flags} && exec "$@"', "sh"]


def outcomes(trainer, code):
    process = trainer(ATTEMPTS + code)
    lines = process.communicate(timeout=PATIENCE)[0].splitlines()
    assert process.returncode == 0
    return lines


def test_a_crowd_beyond_the_daemons_descriptors_is_refused_and_tenants_go_on(serve):
    daemon = serve(wrapper=under("-n 100"))
    pool = daemon.server.pool(2)
    pool.reset()

    def connect(_):
        try:
            return wc.connect()
        except wc.CapacityError as error:
            assert "another client" in str(error) and "`ulimit -n` above 100" in str(error)

    with ThreadPoolExecutor(120) as threads:
        admitted = list(filter(None, threads.map(connect, range(120))))
    assert 10 < len(admitted) < 50
    pools = []
    with pytest.raises(wc.CapacityError, match="descriptors left for another pool"):
        while True:
            pools.append(daemon.server.pool(1))
    # There is still room to replace a worker.
    os.kill(daemon.server.status()["workers"][0]["pid"], signal.SIGKILL)
    assert pools and len(pool.step_with("first")) == 2
    for server in admitted:
        server.close()
    assert len(wait_for(lambda: connect(0)).pool(3).reset()) == 3 and "Traceback" not in daemon.log


def test_the_daemon_is_not_held_to_a_low_soft_limit(serve):
    soft, hard = psutil.Process(serve(wrapper=under("-S -n 100")).process.pid).rlimit(resource.RLIMIT_NOFILE)
    assert soft == hard > 100


@pytest.mark.parametrize(
    ("call", "rooms"),
    [
        ("wc.connect", "range(16)"),
        ("lambda: server.pool(2, copy=False)", "range(4)"),
        ("lambda: wc.launch(1)", "[0, 3, 9, 200]"),
    ],
    ids=["connect", "pool", "launch"],
)
def test_a_trainer_with_few_descriptors(serve, trainer, call, rooms):
    daemon = serve()
    lines = outcomes(trainer, f"for room in {rooms}: attempt(resource.RLIMIT_NOFILE, room, {call})")
    assert "ulimit -n" in lines[0] and lines[-1] == "ok"
    assert all(line == "ok" or "ulimit -n" in line for line in lines) and "Traceback" not in daemon.log


@pytest.mark.parametrize(
    ("call", "megabytes"),
    [
        ("wc.connect", "range(2, 200, 2)"),
        ("lambda: server.pool(256)", "range(1, 25)"),
        ("lambda: server.pool(256, copy=False, legal='both')", "range(1, 25)"),
    ],
    ids=["connect", "pool", "views"],
)
def test_a_trainer_with_little_address_space(serve, trainer, call, megabytes):
    serve()
    *lines, pools = outcomes(
        trainer,
        f"for room in {megabytes}: attempt(resource.RLIMIT_AS, room << 20, {call})\n"
        "print(server.status()['pools'])",
    )
    assert "ulimit -v" in lines[0] and lines[-1] == "ok" and pools == "[]"
    assert all(line == "ok" or "ulimit -v" in line for line in lines)


def test_a_worker_with_little_address_space(serve):
    daemon = serve()
    pool, worker = daemon.server.pool(2), psutil.Process(daemon.server.status()["workers"][0]["pid"])
    worker.rlimit(resource.RLIMIT_AS, [worker.memory_info().vms + (20 << 20)] * 2)
    with pytest.raises(wc.CapacityError, match=r"a worker has no room.*ulimit -v"):
        daemon.server.pool(8192)
    assert len(pool.reset()) == 2 and worker.is_running() and len(daemon.pools()) == 1
