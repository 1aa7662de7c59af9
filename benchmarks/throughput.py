"""Decisions and games a second beside weiss-sim 1.2.0. docs/performance.md has the method."""

import contextlib
import itertools
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import click
import numpy as np
import weiss_sim
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from rich.table import Table

import weiss_client as wc
from weiss_server.cards import Library, import_cards, resolve_deck

WORKLOADS = {"plain": ("plain", "plain"), "real": ("quintuplets-yotsuba", "quintuplets-aggro")}
ENVS = (256, 1024, 4096)
CORES = (1, 2)
#: About a game's length. Envs are restarted one after another over this many steps, so that games then end at
#: a steady rate and not in waves.
STAGGER = 220

Decks = list[list[str]]


class Engine(Protocol):
    def step(self) -> int:
        """Steps every env, restarts those that finish, and returns how many did."""

    def restart(self, envs: NDArray[np.int64]) -> None: ...


class Ours:
    def __init__(self, server: wc.Server, envs: int, decks: Decks) -> None:
        self.pool = server.pool(
            envs, decks=decks, seed=0, legal="ids", copy=False, rules={"max_moves_per_turn": 1}
        )
        self.pool.reset()

    def step(self) -> int:
        batch = self.pool.step_with("random")
        return len(batch.final_obs)

    def restart(self, envs: NDArray[np.int64]) -> None:
        self.pool.reset(envs)


class Peer:
    """In its lightest layout that has int16 observations and legal ids."""

    def __init__(self, threads: int, envs: int, decks: Decks) -> None:
        ids = [[weiss_sim.cards.get(number).id for number in deck] for deck in decks]
        self.pool = weiss_sim.EnvPool.new_rl_train(
            envs, deck_lists=ids, num_threads=threads, output_masks=False
        )
        self.pool.set_output_mask_bits_enabled(False)
        self.out = weiss_sim.BatchOutMinimalI16LegalIdsNoMeta(envs)
        self.actions = np.zeros(envs, np.uint32)
        self.seeds = itertools.cycle(
            np.random.default_rng(0).integers(2**64, size=(1009, envs), dtype=np.uint64)
        )
        self.pool.reset_into_i16_legal_ids_nometa(self.out)

    def step(self) -> int:
        self.pool.step_sample_legal_action_ids_uniform_into_i16_legal_ids_nometa(
            next(self.seeds), self.actions, self.out
        )
        done = self.out.terminated | self.out.truncated
        if finished := int(np.count_nonzero(done)):
            self.pool.reset_done_into_i16_legal_ids_nometa(done, self.out)
        return finished

    def restart(self, envs: NDArray[np.int64]) -> None:
        self.pool.reset_indices_into_i16_legal_ids_nometa(envs.tolist(), self.out)


@dataclass
class Contender:
    name: str
    envs: int
    cores: int
    engine: Engine
    decision_rates: list[float] = field(default_factory=list)
    game_rates: list[float] = field(default_factory=list)

    def warm_up(self) -> None:
        for step in range(STAGGER):
            self.engine.restart(np.arange(step, self.envs, STAGGER))
            self.engine.step()
        for _ in range(STAGGER):
            self.engine.step()

    def measure(self, seconds: float) -> None:
        steps = games = 0
        start = time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            games += self.engine.step()
            steps += 1
        self.decision_rates.append(steps * self.envs / elapsed)
        self.game_rates.append(games / elapsed)

    @property
    def decisions(self) -> float:
        return statistics.median(self.decision_rates)

    @property
    def games(self) -> float:
        return statistics.median(self.game_rates)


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
    ours, peer = contenders[0::2], contenders[1::2]
    decisions = max(one.decisions for one in ours) / max(one.decisions for one in peer)
    games = max(one.games for one in ours) / max(one.games for one in peer)
    click.echo(
        f"{workload}, best against best: {decisions:.1f} times the decisions, {games:.1f} times the games\n"
    )


@click.command()
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="WEISS_TEST_DATA",
    required=True,
    help="A folder with cards/DB and decks/reference. By default, WEISS_TEST_DATA.",
)
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True)
@click.option(
    "--seconds", type=click.FloatRange(0.1), default=1.0, show_default=True, help="For each measurement."
)
def main(data: Path, rounds: int, seconds: float) -> None:
    """Compare the two engines, alternating between them in one run."""
    with contextlib.ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "cards.lib"
        import_cards(data / "cards" / "DB", path)
        library = Library.load(path)
        servers = {cores: stack.enter_context(wc.launch(cores, path)) for cores in CORES}
        for workload, names in WORKLOADS.items():
            files = [data / "decks" / "reference" / f"{name}.txt" for name in names]
            decks = [
                [card.number for card in resolve_deck(library, file.read_bytes(), file.name)]
                for file in files
            ]
            contenders = []
            for envs, cores in itertools.product(ENVS, CORES):
                contenders.append(Contender("weiss-server", envs, cores, Ours(servers[cores], envs, decks)))
                contenders.append(Contender("weiss-sim", envs, cores, Peer(cores, envs, decks)))
            for contender in contenders:
                contender.warm_up()
            for contender in track(contenders * rounds, workload, transient=True, auto_refresh=False):
                contender.measure(seconds)
            report(workload, contenders)


if __name__ == "__main__":
    main()
