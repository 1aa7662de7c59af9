"""How often `search` beats `heuristic` at each budget, with each deck against itself, and at what cost."""

import tempfile
from pathlib import Path

import click
import numpy as np
import psutil
from contenders import data_option
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from rich.console import Console
from rich.progress import track
from rich.table import Table

import weiss_client as wc
from weiss_client._shared.players import SIMULATIONS
from weiss_server.cards import BUILTIN_DECKS, import_cards


def workers_seconds(server: wc.Server) -> float:
    return sum(sum(psutil.Process(worker["pid"]).cpu_times()[:2]) for worker in server.status()["workers"])


def plot(
    budgets: list[int], rates: np.ndarray, margins: list[float], seconds: list[float], path: Path
) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="simulations a decision, and CPU time a game")
    axes.plot(budgets, rates, ".", color="0.7")[0].set_label("each deck")
    axes.errorbar(budgets, rates.mean(1), margins, marker="o", capsize=3, label="mean, with its 95% interval")
    axes.set_xticks(
        budgets, [f"{budget:,}\n{time:.2f} s" for budget, time in zip(budgets, seconds, strict=True)]
    )
    axes.set(ylabel="win rate against heuristic", ylim=(0.4, 1.01))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.minorticks_off()
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=100)


@click.command(help=__doc__)
@data_option
@click.option(
    "--budget", "budgets", multiple=True, default=[6, 25, 100, SIMULATIONS, 1600], show_default=True
)
@click.option(
    "--games",
    default=100,
    show_default=True,
    help="For each deck. Above the default budget, a fifth as many.",
)
@click.option("--plot", "picture", type=click.Path(path_type=Path))
def main(data: Path, budgets: list[int], games: int, picture: Path | None) -> None:
    files = (
        file
        for folder in ("reference", "players")
        for file in sorted((data / "decks" / folder).glob("*.txt"))
    )
    decks: list[str | Path] = [*BUILTIN_DECKS, *files]
    rates, margins, seconds = np.zeros((len(budgets), len(decks))), [], []
    with tempfile.TemporaryDirectory() as folder:
        import_cards(data / "cards" / "DB", library := Path(folder, "cards.lib"))
        with wc.launch(cards=library) as server:
            for row, budget in enumerate(budgets):
                count, start, variance = (
                    games if budget <= SIMULATIONS else games // 10 * 2,
                    workers_seconds(server),
                    0.0,
                )
                for column, deck in enumerate(track(decks, f"search:{budget}", transient=True)):
                    result = wc.match(
                        [f"search:{budget}", "heuristic"], [deck], games=count, seed=column, server=server
                    )
                    pairs = np.reshape([game.result == "win" for game in result.games], (-1, 2)).mean(1)
                    rates[row, column], variance = pairs.mean(), variance + pairs.var(ddof=1) / len(pairs)
                margins.append(1.96 * variance**0.5 / len(decks))
                seconds.append((workers_seconds(server) - start) / count / len(decks))
    table = Table("deck", *(f"search:{budget}" for budget in budgets))
    for deck, won in zip(decks, rates.T, strict=True):
        table.add_row(Path(deck).stem, *(f"{rate:.0%}" for rate in won), end_section=deck is decks[-1])
    table.add_row(
        "mean", *(f"{won.mean():.1%} ±{margin:.1%}" for won, margin in zip(rates, margins, strict=True))
    )
    table.add_row("CPU s a game", *(f"{time:.2f}" for time in seconds))
    Console().print(table)
    if picture:
        plot(list(budgets), rates, margins, seconds, picture)


if __name__ == "__main__":
    main()
