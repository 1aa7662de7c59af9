"""Decisions a second against the number of envs, on the real decks, beside merely writing the rows."""

import tempfile
from pathlib import Path

import click
import numpy as np
from contenders import REAL, Contender, Engine, Ours, Peer, data_option, read_decks
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from rich.console import Console
from rich.table import Table

import weiss_client as wc
from weiss_server.cards import Library, import_cards

SIZES = [4**power for power in range(8)]
ROUNDS, SECONDS, CORES = 5, 0.5, 2
OURS, PEER, FLOOR = "weiss-server", "weiss-sim 1.2.0", "only writing our observations, on one core"


class Writer:
    """Plays no game. It copies one observation into each row of two batches by turns, as a pool has two."""

    def __init__(self, envs: int) -> None:
        self._row = np.ones(wc.get_spec(2)["obs_length"], np.uint8)
        self._batches = list(np.zeros((2, envs, len(self._row)), np.uint8))

    def step(self) -> tuple[int, int]:
        self._batches.reverse()
        np.copyto(self._batches[0], self._row)
        return len(self._batches[0]), 0

    def warm_up(self) -> None:
        pass


def measure(envs: int, engines: dict[str, Engine]) -> list[Contender]:
    contenders = [Contender(name, envs, CORES, engine) for name, engine in engines.items()]
    for contender in contenders:
        contender.engine.warm_up()
    for contender in contenders * ROUNDS:
        contender.measure(SECONDS)
    return contenders


def draw(lines: list[tuple[Contender, ...]], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for line in lines:
        style = "--" if line[0].name == FLOOR else "o-"
        axes.plot(SIZES, [one.decisions for one in line], style, label=line[0].name)
        lowest, highest = ([pick(one.decision_rates) for one in line] for pick in (min, max))
        axes.fill_between(SIZES, lowest, highest, alpha=0.2)
    axes.set(xscale="log", yscale="log", xlabel="envs in a batch", ylabel="decisions a second")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.set_xticks([], minor=True)
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=len(lines), frameon=False, fontsize="small")
    figure.savefig(path, dpi=110)


@click.command(help=__doc__)
@data_option
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="A picture to draw as well.")
def main(data: Path, plot: Path | None) -> None:
    table, results = Table("envs", OURS, PEER, FLOOR, title="decisions a second"), []
    with tempfile.TemporaryDirectory() as folder:
        import_cards(data / "cards" / "DB", path := Path(folder, "cards.lib"))
        decks = read_decks(data, Library.load(path), REAL)
        with wc.launch(CORES, path) as server:
            for envs in SIZES:
                ours = Ours(server, envs, decks)
                with ours.pool:
                    engines: dict[str, Engine] = {
                        OURS: ours,
                        PEER: Peer(CORES, envs, decks),
                        FLOOR: Writer(envs),
                    }
                    results.append(measure(envs, engines))
                table.add_row(f"{envs:,}", *(f"{one.decisions:,.0f}" for one in results[-1]))
    Console().print(table)
    if plot:
        draw(list(zip(*results, strict=True)), plot)


if __name__ == "__main__":
    main()
