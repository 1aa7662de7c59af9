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
#: Legal ids and a native policy; the same with the trainer's logits; or dense masks, and for us copies too.
Mode = Literal["ids", "logits", "masks"]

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
    def step(self) -> int:
        """Steps every env, restarts those that finish, and returns how many did."""

    def restart(self, envs: NDArray[np.int64]) -> None: ...


class Ours:
    def __init__(self, server: wc.Server, envs: int, decks: Decks, mode: Mode = "ids") -> None:
        self.pool = server.pool(
            envs,
            decks=decks,
            seed=0,
            legal="mask" if mode == "masks" else "ids",
            copy=mode == "masks",
            rules=RULES,
        )
        self.logits = (
            np.full((envs, self.pool.spec()["num_actions"]), 0.5, np.float32) if mode == "logits" else None
        )
        self.pool.reset()

    def step(self) -> int:
        batch = self.pool.step_with("random") if self.logits is None else self.pool.step_logits(self.logits)
        return len(batch.final_obs)

    def restart(self, envs: NDArray[np.int64]) -> None:
        self.pool.reset(envs)


class Peer:
    """In its lightest layout that has int16 observations, and legal ids or masks."""

    def __init__(self, threads: int, envs: int, decks: Decks, mode: Mode = "ids") -> None:
        ids = [[weiss_sim.cards.get(number).id for number in deck] for deck in decks]
        pool = weiss_sim.EnvPool.new_rl_train(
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

    def step(self) -> int:
        self._step(*self._logits, next(self.seeds), self.actions, self.out)
        done = self.out.terminated | self.out.truncated
        if finished := int(np.count_nonzero(done)):
            self._reset_done(done, self.out)
        return finished

    def restart(self, envs: NDArray[np.int64]) -> None:
        self._reset_indices(envs.tolist(), self.out)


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
