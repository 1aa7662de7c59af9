"""What the daemon's transport, a lone env, several trainers and a huge pool cost, on the real decks."""

import json
import multiprocessing
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

import click
import msgspec
from contenders import REAL, RULES, Contender, Decks, Engine, Ours, Peer, data_option, read_decks
from in_process import job

import weiss_client as wc
from weiss_server.cards import Library, import_cards, resolve_deck

ROUNDS, SECONDS, ENVS, TRAINERS = 5, 1.0, 1024, 4
MANIFEST = Path(__file__).parents[1] / "engine" / "Cargo.toml"

#: Measures decisions a second, once.
Gauge = Callable[[], float]


def gauge(engine: Engine, envs: int) -> Gauge:
    contender = Contender("", envs, 0, engine)
    engine.warm_up()

    def measure() -> float:
        contender.measure(SECONDS)
        return contender.decision_rates[-1]

    return measure


def in_process(library: Library, decks: Decks) -> float:
    """The shard's own part alone, in the example program of that name."""
    pair = [resolve_deck(library, dict(Counter(deck)), "") for deck in decks]
    command = [
        "cargo",
        "run",
        "--quiet",
        "--release",
        f"--manifest-path={MANIFEST}",
        "--example=in_process",
        "step",
        "1000",
    ]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        given = msgspec.json.encode(job(Path(folder), library, [pair], ENVS, False, RULES, 2))
        reply = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
    return 1e9 / float(json.loads(reply)["worker"])


def _train(address: str, envs: int, decks: Decks, start: Barrier, rates: Any) -> None:
    with wc.connect(address) as server:
        measure = gauge(Ours(server, envs, decks), envs)
        for _ in range(ROUNDS):
            start.wait(600)
            rates.put(measure())


def report(name: str, first: Gauge, second: Gauge) -> None:
    """The two take turns."""
    one, other = map(statistics.median, zip(*((first(), second()) for _ in range(ROUNDS)), strict=True))
    click.echo(f"{name}: {one:,.0f} against {other:,.0f} decisions a second, a ratio of {one / other:.2f}")


def report_trainers(server: wc.Server, decks: Decks, envs: int) -> None:
    context = multiprocessing.get_context("spawn")
    start, rates, shares = context.Barrier(TRAINERS + 1), context.Queue(), []
    for _ in range(TRAINERS):
        context.Process(target=_train, args=(server.address, envs, decks, start, rates), daemon=True).start()

    def together() -> float:
        start.wait(600)
        each = [float(rates.get(timeout=60)) for _ in range(TRAINERS)]
        shares.append(min(each) / max(each))
        return sum(each)

    report(
        f"{TRAINERS} trainers of {envs:,} envs, and one of {ENVS:,}",
        together,
        gauge(Ours(server, ENVS, decks), ENVS),
    )
    click.echo(f"  the slowest of them got {statistics.median(shares):.0%} of what the fastest did")


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        import_cards(data / "cards" / "DB", path := Path(folder, "cards.lib"))
        library = Library.load(path)
        decks = read_decks(data, library, REAL)
        with wc.launch(1, path) as server:
            through = gauge(Ours(server, ENVS, decks), ENVS)
            report("one worker, and its shard in process", through, lambda: in_process(library, decks))
            report("one env, and the peer's", gauge(Ours(server, 1, decks), 1), gauge(Peer(1, 1, decks), 1))
        with wc.launch(2, path) as server:
            for envs in (ENVS, ENVS // TRAINERS):
                report_trainers(server, decks, envs)
            report(
                "65,536 envs, and 4,096", *(gauge(Ours(server, envs, decks), envs) for envs in (65_536, 4096))
            )


if __name__ == "__main__":
    main()
