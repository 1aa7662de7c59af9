"""The two engines, each stepped as a trainer would, and their measurement."""

import itertools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

import click
import numpy as np
import weiss_sim
from numpy.typing import NDArray

import weiss_client as wc
from weiss_server.cards import Library, resolve_deck

PLAIN, REAL = ("plain", "plain"), ("quintuplets-yotsuba", "quintuplets-aggro")
RULES = wc.Rules(max_moves_per_turn=1)
#: About a game's length. Envs are restarted one after another over this many steps, so that games then end at
#: a steady rate and not in waves.
STAGGER = 220

Decks = list[list[str]]
#: Legal ids and a native policy; the same with the trainer's logits; dense masks, and for us copies too; many
#: steps in a call, with all their rows; or games played to their end, with no rows between.
Mode = Literal["ids", "logits", "masks", "rollout", "playout"]
ROLLOUT_STEPS = 32

data_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="WEISS_TEST_DATA",
    required=True,
    help="A folder with cards/DB and decks/reference. By default, WEISS_TEST_DATA.",
)


def read_decks(data: Path, library: Library, names: tuple[str, str]) -> Decks:
    files = [data / "decks" / "reference" / f"{name}.txt" for name in names]
    return [[card.number for card in resolve_deck(library, file.read_bytes(), file.name)] for file in files]


class Engine(Protocol):
    def step(self) -> tuple[int, int]:
        """Makes one call, restarts finished games, and returns the counts of decisions and games."""

    def warm_up(self) -> None: ...


def stagger(engine: Engine, envs: int, restart: Callable[[NDArray[np.int64]], object]) -> None:
    for step in range(2 * STAGGER):
        if step < STAGGER:
            restart(np.arange(step, envs, STAGGER))
        engine.step()


class Ours:
    def __init__(
        self, server: wc.Server, envs: int, decks: Decks, mode: Mode = "ids", layout: int = 2
    ) -> None:
        self.mode = mode
        self.out: wc.Batch | None = None
        self.pool = server.pool(
            envs,
            decks=decks,
            seed=0,
            spec_version=layout,
            legal="mask" if mode == "masks" else "ids",
            copy=mode == "masks",
            rules=RULES,
        )
        self.logits = (
            np.full((envs, self.pool.spec()["num_actions"]), 0.5, np.float32) if mode == "logits" else None
        )
        self.pool.reset()

    def step(self) -> tuple[int, int]:
        if self.mode == "rollout":
            batch = self.out = self.pool.rollout(ROLLOUT_STEPS, "random", out=self.out)
        elif self.mode == "playout":
            batch = self.pool.playout("random")
        elif self.logits is None:
            batch = self.pool.step_with("random")
        else:
            batch = self.pool.step_logits(self.logits)
        return batch.actor.size, len(batch.final_obs)

    def warm_up(self) -> None:
        mode, self.mode = self.mode, "ids"
        stagger(self, self.pool.num_envs, self.pool.reset)
        self.mode = mode
        self.step()


class Peer:
    """A call a step, in its lightest layout that has int16 observations, and legal ids or masks."""

    def __init__(self, threads: int, envs: int, decks: Decks, mode: Mode = "ids") -> None:
        ids = [[weiss_sim.cards.get(number).id for number in deck] for deck in decks]
        pool = self.pool = weiss_sim.EnvPool.new_rl_train(
            envs, deck_lists=ids, num_threads=threads, output_masks=mode == "masks"
        )
        pool.set_output_mask_bits_enabled(False)
        self.out = (
            weiss_sim.BatchOutMinimalI16 if mode == "masks" else weiss_sim.BatchOutMinimalI16LegalIdsNoMeta
        )(envs)
        layout = "into_i16" if mode == "masks" else "into_i16_legal_ids_nometa"
        way = "sample_from_logits" if mode == "logits" else "sample_legal_action_ids_uniform"
        self._step: Callable[..., None] = getattr(pool, f"step_{way}_{layout}")
        self._reset_done = getattr(pool, f"reset_done_{layout}")
        self._reset_indices = getattr(pool, f"reset_indices_{layout}")
        self._logits = [np.full((envs, pool.action_space), 0.5, np.float32)] if mode == "logits" else []
        self.actions = np.zeros(envs, np.uint32)
        self.seeds = itertools.cycle(
            np.random.default_rng(0).integers(2**64, size=(1009, envs), dtype=np.uint64)
        )
        getattr(pool, f"reset_{layout}")(self.out)

    def step(self) -> tuple[int, int]:
        self._step(*self._logits, next(self.seeds), self.actions, self.out)
        done = self.out.terminated | self.out.truncated
        if finished := int(np.count_nonzero(done)):
            self._reset_done(done, self.out)
        return len(done), finished

    def warm_up(self) -> None:
        stagger(self, len(self.actions), lambda envs: self._reset_indices(envs.tolist(), self.out))


@dataclass
class Contender:
    name: str
    envs: int
    cores: int
    engine: Engine
    decision_rates: list[float] = field(default_factory=list)
    game_rates: list[float] = field(default_factory=list)

    def measure(self, seconds: float) -> None:
        decisions = games = 0
        start = time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            more_decisions, more_games = self.engine.step()
            decisions, games = decisions + more_decisions, games + more_games
        self.decision_rates.append(decisions / elapsed)
        self.game_rates.append(games / elapsed)

    @property
    def decisions(self) -> float:
        return statistics.median(self.decision_rates)

    @property
    def games(self) -> float:
        return statistics.median(self.game_rates)
