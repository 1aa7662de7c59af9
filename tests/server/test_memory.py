"""What an env costs."""

import re
from pathlib import Path

import pytest
from server.processes import family, segments

ENVS = 4096


def private_bytes(pid):
    """The proportional set size without shared memory, whose segments are counted whole instead."""
    sizes = dict(re.findall(r"(\w+): +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text()))
    return 1024 * (int(sizes["Pss"]) - int(sizes["Pss_Shmem"]))


@pytest.mark.parametrize("copy", [True, False])
def test_an_env_takes_at_most_32_kb(serve, trainer, copy):
    daemon = serve("--workers=2")
    process = trainer(
        "server = wc.connect(); print('ready'); hold()\n"
        f"pool = server.pool({ENVS}, legal='ids', copy={copy}); batch = pool.reset()\n"
        "for _ in range(400): batch = pool.step_with('random')\n"
        "print('played'); hold()"
    )

    def total():
        pids = [process.pid, *family(daemon.process.pid)]
        return sum(map(private_bytes, pids)) + sum(path.stat().st_size for path in segments(daemon.bells))

    assert process.stdout.readline() == "ready\n"
    before = total()
    print(file=process.stdin, flush=True)
    assert process.stdout.readline() == "played\n"
    each, (pool,) = (total() - before) / ENVS, daemon.pools()
    print(f"{each:,.0f} bytes an env, of which {pool['shared_bytes'] / ENVS:,.0f} are shared memory")
    assert pool["games"] >= ENVS
    assert pool["shared_bytes"] / ENVS < each <= 32_000
