"""`weiss-server demo`: a private daemon, two trainer processes, and a game to watch."""

import math
import multiprocessing
import signal
import time
from collections.abc import Sequence
from multiprocessing.process import BaseProcess
from multiprocessing.synchronize import Event
from typing import Any

import click
from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

import weiss_client as wc
from weiss_client._shared.patience import Patience
from weiss_client._shared.render import render

#: Each trainer's envs, decks and policy. The sizes differ, which tells their pools apart.
TRAINERS: list[tuple[int, tuple[str, str], str]] = [
    (1024, ("aggro", "control"), "random"),
    (512, ("standby", "memory"), "heuristic"),
]
_FRAME_SECONDS = 0.2
_PATIENCE = 60.0


def _train(address: str, envs: int, decks: tuple[str, str], policy: str, finished: Event) -> None:
    try:
        with wc.connect(address) as server:
            pool = server.pool(envs, decks=decks, legal="ids", copy=False)
            pool.reset()
            while not finished.is_set():
                pool.step_with(policy)
    except wc.ServerLost:
        raise SystemExit(1) from None


def _start(trainers: Sequence[BaseProcess]) -> None:
    """They inherit a blocked SIGINT, so Ctrl-C stops the demo alone even while they are importing."""
    held = []
    # Another thread may still get the signal, and it must not come between a start and the note of its pid.
    handler = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        for trainer in trainers:
            trainer.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if held:
        raise KeyboardInterrupt


def _pools(server: wc.Server) -> dict[int, dict[str, Any]]:
    return {pool["num_envs"]: pool for pool in server.status()["pools"]}


def _throughput(first: dict[int, dict[str, Any]], latest: dict[int, dict[str, Any]]) -> Table:
    table = Table("trainer", "decks", "policy", "envs", "decisions/s", "games/s")
    for number, (envs, decks, policy) in enumerate(TRAINERS, 1):
        gained = {key: latest[envs][key] - first[envs][key] for key in ("steps", "games", "seconds")}
        rates = (f"{gained[key] / gained['seconds']:,.0f}" for key in ("steps", "games"))
        table.add_row(str(number), " v ".join(decks), policy, f"{envs:,}", *rates)
    return table


def _run(seconds: float) -> None:
    context = multiprocessing.get_context("spawn")
    finished = context.Event()
    with wc.launch() as server:
        trainers = [
            context.Process(target=_train, args=(server.address, *spec, finished), daemon=True)
            for spec in TRAINERS
        ]

        def pools_once_trainers_run() -> dict[int, dict[str, Any]]:
            patience = Patience(_PATIENCE)
            while all(trainer.is_alive() for trainer in trainers) and not patience.is_spent():
                pools = _pools(server)
                if all(pools.get(envs, {}).get("steps") for envs, _, _ in TRAINERS):
                    return pools
                time.sleep(0.05)
            raise wc.WeissError("a trainer of the demo has failed")

        try:
            _start(trainers)
            game = server.pool(1, seed=7)
            game.reset()
            game.rollout(40, "heuristic")
            first, deadline = pools_once_trainers_run(), time.monotonic() + seconds
            with Live(console=Console(), auto_refresh=False) as live:
                while time.monotonic() < deadline:
                    time.sleep(_FRAME_SECONDS)
                    game.step_with("heuristic")
                    board = Text.from_ansi(render(game.view(0, seat=0) | {"decision": None}))
                    live.update(Group(_throughput(first, pools_once_trainers_run()), board), refresh=True)
        finally:
            finished.set()
            for trainer in filter(lambda trainer: trainer.pid, trainers):
                trainer.join(_PATIENCE)


@click.command()
@click.option(
    "--seconds", type=click.FloatRange(0.5, 3600), default=4, show_default=True, help="How long it runs."
)
def demo(seconds: float) -> None:
    """Start a daemon and two trainers, and show a board and their throughput."""
    if math.isnan(seconds):
        raise click.BadParameter("nan is not a number.", param_hint="'--seconds'")
    _run(seconds)
