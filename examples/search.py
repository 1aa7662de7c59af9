"""A Monte Carlo player that sees nothing hidden, against `heuristic`, on paired seeds.

At each decision it tries every legal action in a number of redeals, has `heuristic` play each game out
for both seats, and takes the action that won most. Every action meets the same redeals, so luck cancels out.

    python examples/search.py --games 400
"""

import argparse

import numpy as np
from rich.progress import track

import weiss_client as wc

#: Env 0 holds the real game, and the others its copies.
ENVS = 4096


def win_rates(pool: wc.Pool, actions: np.ndarray, seat: int, seeds: np.ndarray) -> np.ndarray:
    """How often `seat` wins after each action, with a redeal for each seed."""
    copies = 1 + np.arange(len(actions) * len(seeds))
    pool.fork(np.zeros_like(copies), copies, redeal=True, seeds=np.tile(seeds, len(actions)))
    batch, won = pool.step(actions.repeat(len(seeds)), copies), np.zeros(ENVS)
    while len(batch):
        won[batch.env_ids] = batch.winner == seat
        batch = pool.step_with("heuristic", batch.env_ids[batch.actor >= 0])
    return won[copies].reshape(len(actions), -1).mean(1)


def choose(pool: wc.Pool, legal: np.ndarray, seat: int, worlds: int, draw: np.random.Generator) -> int:
    """Thins the candidates round by round. The heuristic's action stays in, to be clearly beaten."""
    pool.fork([0], [1])
    usual = pool.step_with("heuristic", [1]).actions[0]
    actions, totals, played = np.array([usual, *legal[legal != usual]]), np.zeros(len(legal)), 0
    while True:
        count = int(np.clip(worlds // len(actions), 2, ENVS // len(actions) - 1))
        totals += count * win_rates(pool, actions, seat, draw.integers(2**63, size=count))
        played += count
        if len(actions) == 2:
            return int(actions[1] if totals[1] - totals[0] > 0.5 * played**0.5 else usual)
        kept = [0, *(1 + np.argsort(-totals[1:])[: max(1, (len(actions) - 1) // 3)])]
        actions, totals = actions[kept], totals[kept]


def play(pool: wc.Pool, seed: int, worlds: int) -> bool:
    """Whether the search, in seat 0, wins this deal."""
    batch, draw = pool.reset([0], episode_seeds=[seed]), np.random.default_rng(seed)
    while batch.actor[0] >= 0:
        if batch.actor[0] == 0:
            batch = pool.step([choose(pool, batch.legal_ids.copy(), 0, worlds, draw)], [0])
        else:
            batch = pool.step_with("heuristic", [0])
    return batch.winner[0] == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument(
        "--games", type=int, default=40, help="each seed is played twice, with the first turn swapped"
    )
    parser.add_argument("--worlds", type=int, default=96, help="playouts in each round of a decision")
    parser.add_argument("--deck", default="aggro", help="for both seats")
    arguments = parser.parse_args()
    with wc.launch() as server:
        options = {"decks": [arguments.deck] * 2, "legal": "ids", "autoreset": "disabled", "copy": False}
        pools = [server.pool(ENVS, first_player=first, **options) for first in (0, 1)]
        seeds = track(range(max(arguments.games // 2, 2)), "Pairs of games")
        pairs = np.array([np.mean([play(pool, seed, arguments.worlds) for pool in pools]) for seed in seeds])
    margin = 1.96 * pairs.std(ddof=1) / len(pairs) ** 0.5
    print(f"The search won {pairs.mean():.1%} (±{margin:.1%}) of {2 * len(pairs)} games against heuristic.")


if __name__ == "__main__":
    main()
