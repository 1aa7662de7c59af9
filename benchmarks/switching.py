"""weiss-sim 1.2.0's loops, under weiss-sim and under `weiss_client.compat`, taking turns in one run."""

import itertools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
import weiss_sim
from contenders import Contender, data_option, stagger
from rich.console import Console
from rich.progress import track
from rich.table import Table

import weiss_client.compat
from weiss_server.cards import import_cards

DECKS = {"deck": "main_deck_5hy_yotsuba_v1", "opponent_deck": "aggro_deck_5hy_nino_v1"}
STEPS = 16


class Loop:
    """Each method is one turn of a program's loop, which restarts its finished games."""

    def __init__(self, package: Any, name: str, envs: int) -> None:
        self.package, self.envs = package, envs
        self.sim = package.make(
            mode="inspect" if name == "inspect" else "fast", num_envs=envs, seed=0, **DECKS
        )
        self.batch = self.sim.reset()
        layout = "i16_legal_ids_nometa" if name == "uniform" else "i16_legal_ids"
        self.buffers = package.EnvPoolBuffers(self.sim.pool, layout=layout)
        self.rows = package.BatchOutTrajectoryI16LegalIds(STEPS, envs) if name == "heuristic" else None
        self.logits = np.zeros((envs, package.ACTION_SPACE_SIZE), np.float32)
        self.seeds = itertools.cycle(
            np.random.default_rng(0).integers(2**63, size=(1009, envs), dtype=np.uint64)
        )
        self.step: Callable[[], tuple[int, int]] = getattr(self, name)
        self._restart = self._restart_batch if name in ("fast", "inspect") else self.buffers.reset_indices

    def _restart_batch(self, envs: Any) -> None:
        self.batch = self.sim.reset_indices(envs)

    def _finish(self, out: Any) -> tuple[int, int]:
        if games := int(np.count_nonzero(done := out.terminated | out.truncated)):
            self.buffers.reset_done(done)
        return self.envs, games

    def fast(self) -> tuple[int, int]:
        self.batch = self.sim.step(self.batch.legal.sample_uniform(seed=next(self.seeds)))
        if games := int(np.count_nonzero(done := self.batch.done)):
            self.batch = self.sim.reset_done(done)
        return self.envs, games

    inspect = fast

    def uniform(self) -> tuple[int, int]:
        return self._finish(self.buffers.step_random_legal(next(self.seeds))[0])

    def logp(self) -> tuple[int, int]:
        step = self.package.rl.step_rl_sample_from_logits_with_logp
        return self._finish(step(self.sim.pool, self.logits, next(self.seeds), out=self.buffers.out)[0])

    def heuristic(self) -> tuple[int, int]:
        self.sim.pool.rollout_heuristic_public_into_i16_legal_ids(STEPS, rows := self.rows)
        return STEPS * self.envs, int(np.count_nonzero(getattr(rows, "terminated", 0)))

    def warm_up(self) -> None:
        step, self.step = self.step, self.step if self.rows is None else self.uniform
        stagger(self, self.envs, self._restart)
        self.step = step


@click.command(help=__doc__)
@data_option
@click.option("--envs", "sizes", multiple=True, default=[1, 8, 32, 256, 1024], show_default=True)
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--seconds", type=click.FloatRange(0.05), default=0.4, show_default=True)
def main(data: Path, sizes: list[int], rounds: int, seconds: float) -> None:
    table = Table("loop", "envs", "compat", "weiss-sim", "decisions", "games", title="a second, and ratios")
    with tempfile.TemporaryDirectory() as folder:
        import_cards(data / "cards" / "DB", library := Path(folder, "cards.lib"))
        os.environ["WEISS_CARDS"] = str(library)
        cases = list(itertools.product(["fast", "inspect", "uniform", "logp", "heuristic"], sizes))
        for name, envs in track(cases, transient=True, auto_refresh=False):
            ours, peer = (
                Contender(name, envs, 0, Loop(one, name, envs)) for one in (weiss_client.compat, weiss_sim)
            )
            for contender in ours, peer:
                contender.engine.warm_up()
            for contender in [ours, peer] * rounds:
                contender.measure(seconds)
            rates = f"{ours.decisions:,.0f}", f"{peer.decisions:,.0f}"
            ratios = f"{ours.decisions / peer.decisions:.2f}", f"{ours.games / peer.games:.2f}"
            table.add_row(name, str(envs), *rates, *ratios, end_section=envs == sizes[-1])
    Console().print(table)


if __name__ == "__main__":
    main()
