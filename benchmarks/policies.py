"""What a network's decision costs in the workers and from PyTorch, and what a league costs.

The trainer, the daemon and its one worker all share one core. docs/performance.md has the method.
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
import torch
from contenders import REAL, ROLLOUT_STEPS, RULES, Contender, Decks, data_option, read_decks, stagger
from rich.console import Console
from rich.progress import track
from rich.table import Table

import weiss_client as wc
from weiss_client.torch import PolicyNet
from weiss_server.cards import Library, import_cards

ENVS, LEAGUE = 1024, 16


class Player:
    """A pool, and a call that has the learner act in it and returns how many decisions that took."""

    def __init__(
        self, server: wc.Server, decks: Decks, call: Callable[["Player"], int], league: int = 0
    ) -> None:
        opponent = wc.Mix[str]({f"past-{number}": 1 for number in range(league)}) if league else None
        self.pool = server.pool(
            ENVS, decks=decks, seed=0, spec_version=2, legal="ids", copy=False, rules=RULES, opponent=opponent
        )
        self.batch, self._call = self.pool.reset(), call
        self.trajectory: wc.Trajectory | None = None

    def step_with(self) -> int:
        self.batch = self.pool.step_with("learner")
        return ENVS

    def collect(self) -> int:
        self.trajectory = self.pool.collect(4 * ROLLOUT_STEPS, "learner", out=self.trajectory)
        return self.trajectory.actions.size

    def act(self, net: PolicyNet) -> int:
        self.batch = self.pool.step(net.act(self.batch))
        return ENVS

    def step(self) -> tuple[int, int]:
        return self._call(self), 0

    def warm_up(self) -> None:
        call, self._call = self._call, Player.step_with
        stagger(self, ENVS, self.pool.reset)
        self._call = call
        self.step()


@click.command(help=__doc__)
@data_option
@click.option("--width", default=128, show_default=True)
@click.option("--rounds", type=click.IntRange(1), default=7, show_default=True)
def main(data: Path, width: int, rounds: int) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        import_cards(data / "cards" / "DB", path := Path(folder, "cards.lib"))
        with wc.launch(1, path) as server:
            decks, cards = read_decks(data, Library.load(path), REAL), server.card_table()
            server.publish("learner", net := PolicyNet(cards, width))
            for number in range(LEAGUE):
                server.publish(f"past-{number}", PolicyNet(cards, width))
            players = {
                "step_with": Player(server, decks, Player.step_with),
                "collect": Player(server, decks, Player.collect),
                "PolicyNet.act and step": Player(server, decks, lambda player: player.act(net)),
                "collect against 1": Player(server, decks, Player.collect, 1),
                f"collect against {LEAGUE}": Player(server, decks, Player.collect, LEAGUE),
                "step_with against 1": Player(server, decks, Player.step_with, 1),
                f"step_with against {LEAGUE}": Player(server, decks, Player.step_with, LEAGUE),
            }
            contenders = [Contender(name, ENVS, 1, player) for name, player in players.items()]
            for contender in contenders:
                contender.engine.warm_up()
            for contender in track(contenders * rounds, "networks", transient=True, auto_refresh=False):
                contender.measure(1.0)
    table = Table("the learner acts by", "its decisions/s", "spread", "us each", title=f"width {width}")
    for one in contenders:
        spread = (max(one.decision_rates) - min(one.decision_rates)) / one.decisions
        table.add_row(one.name, f"{one.decisions:,.0f}", f"{spread:.0%}", f"{1e6 / one.decisions:.2f}")
    Console().print(table)


if __name__ == "__main__":
    main()
