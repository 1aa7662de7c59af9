"""What an env costs, and an idle daemon."""

import re
import time
from pathlib import Path

import pytest
from server.processes import family, segments

from weiss_server.cards import Library


def private_bytes(pid):
    """Its share of anonymous memory. Its share of libraries' code swings as other processes come and go."""
    sizes = dict(re.findall(r"(\w+): +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text()))
    return 1024 * int(sizes["Pss_Anon"])


def bytes_an_env(daemon, trainer, envs, copy, spec_version=1, own_decks=False):
    """With `own_decks`, every env has two lists of its own, with about 33 different cards in each."""
    cards = [card.number for card in Library.builtin().cards if card.kind != "climax"]
    process = trainer(
        "import random; server = wc.connect(); server.pool(1).close(); draw = random.Random(0)\n"
        f"cards = {2 * cards if own_decks else None}\n"
        f"decks = cards and [[draw.sample(cards, 50) for _ in 'ab'] for _ in range({envs})]\n"
        "print('ready'); hold()\n"
        f"pool = server.pool({envs}, legal='ids', copy={copy}, spec_version={spec_version})\n"
        "batch = pool.reset(decks=decks)\n"
        "for _ in range(400): batch = pool.step_with('random')\n"
        "print('played'); hold()"
    )

    def total():
        pids = [process.pid, *family(daemon.process.pid)]
        shared = sum(path.stat().st_blocks * 512 for path in segments(daemon.bells))
        return sum(map(private_bytes, pids)) + shared

    assert process.stdout.readline() == "ready\n"
    before = total()
    print(file=process.stdin, flush=True)
    assert process.stdout.readline() == "played\n"
    each, (pool,) = (total() - before) / envs, daemon.pools()
    print(f"{each:,.0f} bytes an env, of which {pool['shared_bytes'] / envs:,.0f} are shared memory")
    assert pool["games"] >= envs
    assert pool["shared_bytes"] / envs < each
    return each


@pytest.mark.parametrize("copy", [True, False])
def test_an_env_takes_at_most_32_kb(serve, trainer, copy):
    assert bytes_an_env(serve("--workers=2"), trainer, 4096, copy) <= 32_000


@pytest.mark.parametrize(
    ("copy", "own_decks", "most"), [(True, False, 16), (False, False, 16), (True, True, 32)]
)
def test_an_env_of_layout_2_takes_less(serve, trainer, copy, own_decks, most):
    assert bytes_an_env(serve("--workers=2"), trainer, 4096, copy, 2, own_decks) <= 1000 * most


def test_a_worker_gives_back_the_memory_of_closed_pools(serve):
    server = serve().server
    before, small = server.status()["workers"][0]["memory_bytes"], []
    for _ in range(3):
        large = [server.pool(1024) for _ in range(3)]
        small.append(server.pool(1))
        for pool in large:
            pool.close()
    assert server.status()["workers"][0]["memory_bytes"] < before + (4 << 20)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("copy", [True, False])
def test_an_env_of_a_huge_pool_takes_no_more(serve, trainer, copy):
    sizes = []
    for envs in (4096, 65_536):
        daemon = serve("--workers=2")
        sizes.append(bytes_an_env(daemon, trainer, envs, copy))
        daemon.process.terminate(), daemon.process.wait()
    assert sizes[1] <= sizes[0]


@pytest.mark.slow
def test_an_idle_daemon_with_idle_trainers_takes_under_a_hundredth_of_a_core(serve, trainer):
    daemon = serve("--workers=2")
    trainers = [trainer("pool = wc.connect().pool(1024); pool.reset(); print(); hold()") for _ in range(4)]
    assert all(process.stdout.readline() for process in trainers)

    def seconds():
        threads = (path for pid in family(daemon.process.pid) for path in Path(f"/proc/{pid}/task").iterdir())
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9

    before = seconds()
    time.sleep(20)
    share = (seconds() - before) / 20
    print(f"\nThe daemon and its workers took {share:.2%} of a core")
    assert 0 < share < 0.01
