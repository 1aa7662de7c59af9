"""Decisions and games a second beside weiss-sim 1.2.0. docs/performance.md has the method."""

import contextlib
import itertools
import tempfile
from pathlib import Path

import click
from contenders import PLAIN, REAL, Contender, Engine, Mode, Ours, Peer, data_option, read_decks
from rich.console import Console
from rich.progress import track
from rich.table import Table

import weiss_client as wc
from weiss_server.cards import Library, import_cards

#: Each has its decks, its way of stepping and our layout.
WORKLOADS: dict[str, tuple[tuple[str, str], Mode, int]] = {
    "real": (REAL, "ids", 2),
    "plain": (PLAIN, "ids", 2),
    "logits": (REAL, "logits", 2),
    "rollout": (REAL, "rollout", 2),
    "playout": (REAL, "playout", 2),
    "layout-1": (REAL, "ids", 1),
    "defaults": (REAL, "masks", 1),
}
OURS = "weiss-server"
ENVS = (256, 1024, 4096)
CORES = (1, 2)


def report(workload: str, contenders: list[Contender]) -> None:
    table = Table("engine", "envs", "cores", "decisions/s", "spread", "games/s", "a game", title=workload)
    for one in sorted(contenders, key=lambda one: one.name):
        spread = (max(one.decision_rates) - min(one.decision_rates)) / one.decisions
        length = sum(one.decision_rates) / sum(one.game_rates)
        table.add_row(
            one.name,
            str(one.envs),
            str(one.cores),
            f"{one.decisions:,.0f}",
            f"{spread:.0%}",
            f"{one.games:,.0f}",
            f"{length:.0f}",
        )
    Console().print(table)
    ours, peer = ([one for one in contenders if (one.name == OURS) == is_ours] for is_ours in (True, False))
    decisions = max(one.decisions for one in ours) / max(one.decisions for one in peer)
    games = max(one.games for one in ours) / max(one.games for one in peer)
    # A playout returns no rows for its decisions, so only its games count.
    rows = "" if workload == "playout" else f"{decisions:.1f} times the decisions, "
    click.echo(f"{workload}, best against best: {rows}{games:.1f} times the games\n")


@click.command()
@click.argument("workloads", nargs=-1, type=click.Choice(list(WORKLOADS)))
@data_option
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True)
@click.option(
    "--seconds", type=click.FloatRange(0.1), default=1.0, show_default=True, help="For each measurement."
)
def main(workloads: tuple[str, ...], data: Path, rounds: int, seconds: float) -> None:
    """Compare the two engines, alternating between them in one run."""
    with contextlib.ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "cards.lib"
        import_cards(data / "cards" / "DB", path)
        library = Library.load(path)
        servers = {cores: stack.enter_context(wc.launch(cores, path)) for cores in CORES}
        for workload in workloads or WORKLOADS:
            names, mode, layout = WORKLOADS[workload]
            decks = read_decks(data, library, names)
            contenders = []
            for envs, cores in itertools.product(ENVS, CORES):
                engines: dict[str, Engine] = {
                    OURS: Ours(servers[cores], envs, decks, mode, layout),
                    "weiss-sim": Peer(cores, envs, decks, mode),
                }
                contenders += [Contender(name, envs, cores, engine) for name, engine in engines.items()]
            for contender in contenders:
                contender.engine.warm_up()
            for contender in track(contenders * rounds, workload, transient=True, auto_refresh=False):
                contender.measure(seconds)
            report(workload, contenders)


if __name__ == "__main__":
    main()
