"""A Monte Carlo player that sees nothing hidden, against `heuristic`, on paired seeds.

At each decision it tries every legal action in a number of redeals. `heuristic` plays each copy on, for both
seats, for two turns, and a small model judges who will win. Every action meets the same redeals, so luck
cancels out, and the heuristic's own action stands unless another is clearly better.

    python examples/search.py --games 400
"""

import argparse

import numpy as np
from rich.progress import track

import weiss_client as wc

SPEC = wc.get_spec()
CLOCK_DECISION = SPEC["enums"]["decision_kind"].index("clock")
#: Env 0 holds the real game, and the others its copies.
ENVS = 2048
#: How many turns ahead a copy is judged, and by how many standard errors an action must be better.
TURNS, CAUTION = 2, 1.5


def field(obs: np.ndarray, name: str) -> np.ndarray:
    return obs[:, (start := SPEC["fields"][name]["offset"]) : start + SPEC["fields"][name]["length"]]


def features(obs: np.ndarray) -> np.ndarray:
    sides = []
    for side in ("own", "opponent"):
        piles = dict(zip(SPEC["enums"]["zone"], field(obs, f"{side}.pile_sizes").T, strict=True))
        damage, power = (
            (7 * piles["level"] + piles["clock"]) / 28,
            field(obs, f"{side}.stage_power").sum(1) / 5000,
        )
        spent = field(obs, f"{side}.waiting_room_climaxes")[:, 0]
        counts = [np.log1p(piles[zone]) for zone in ("hand", "stock", "deck")]
        sides.append([damage, damage**2, piles["level"], piles["stage"], power, spent, *counts])
    plain = np.stack([np.ones(len(obs)), *sides[0], *sides[1]], 1)
    return np.hstack([plain, plain * (sides[0][0] + sides[1][0])[:, None]])


def chances(obs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """That the seat to act wins, from the start of its turn."""
    return 1 / (1 + np.exp(-features(obs) @ weights))


def fit_judge(pool: wc.Pool) -> np.ndarray:
    """A logistic regression on the heuristic's games against itself."""
    batch, seen = pool.reset(), []
    while (batch.actor >= 0).any():
        at = batch.decision_kind == CLOCK_DECISION
        seen.append((batch.obs[at], batch.env_ids[at], batch.actor[at]))
        batch = pool.step_with("heuristic")
    obs, envs, seats = map(np.concatenate, zip(*seen, strict=True))
    inputs, won = features(obs), batch.winner[envs] == seats
    weights = np.zeros(inputs.shape[1])
    for _ in range(8):
        guess = chances(obs, weights)
        curvature = inputs.T * (guess * (1 - guess)) @ inputs + np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (won - guess) - weights)
    return weights


def choose(pool: wc.Pool, root: wc.Batch, judge: np.ndarray, seeds: np.ndarray) -> int:
    """For seat 0. `root` is env 0's row."""
    legal, horizon = np.array(root.legal_ids), field(root.obs, "game.turn")[0] + TURNS
    seeds = seeds[: (ENVS - 1) // len(legal)]
    pool.fork([0], [1])
    usual = np.searchsorted(legal, pool.step_with("heuristic", [1]).actions[0])

    copies, values = 1 + np.arange(len(legal) * len(seeds)), np.zeros(ENVS)
    pool.fork(np.zeros_like(copies), copies, redeal=True, seeds=np.tile(seeds, len(legal)))
    batch = pool.step(legal.repeat(len(seeds)), copies)
    while len(batch):
        values[batch.env_ids] = batch.winner == 0
        is_due = (batch.decision_kind == CLOCK_DECISION) & (field(batch.obs, "game.turn")[:, 0] >= horizon)
        if is_due.any():
            values[batch.env_ids[is_due]] = abs(batch.actor[is_due] - chances(batch.obs[is_due], judge))
        batch = pool.step_with("heuristic", batch.env_ids[(batch.actor >= 0) & ~is_due])
    gains = (gains := values[copies].reshape(len(legal), -1)) - gains[usual]
    surely = gains.mean(1) - CAUTION * gains.std(1) / len(seeds) ** 0.5
    return int(legal[surely.argmax() if surely.max() > 0 else usual])


def wins(pool: wc.Pool, seed: int, judge: np.ndarray, worlds: int) -> bool:
    batch, draw = pool.reset([0], episode_seeds=[seed]), np.random.default_rng(seed)
    while batch.actor[0] >= 0:
        if batch.actor[0] == 0:
            batch = pool.step([choose(pool, batch, judge, draw.integers(2**63, size=worlds))], [0])
        else:
            batch = pool.step_with("heuristic", [0])
    return bool(batch.winner[0] == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument(
        "--games", type=int, default=40, help="each seed is played twice, the first turn swapped"
    )
    parser.add_argument("--worlds", type=int, default=24, help="redeals for each action")
    parser.add_argument("--deck", default="aggro", help="for both seats")
    parser.add_argument("--seed", type=int, default=0, help="the first deal's")
    given = parser.parse_args()
    with wc.launch() as server:
        options = {
            "decks": [given.deck] * 2,
            "seed": 0,
            "legal": "ids",
            "autoreset": "disabled",
            "copy": False,
        }
        pools = [server.pool(ENVS, first_player=first, **options) for first in (0, 1)]
        judge = fit_judge(pools[0])
        seeds = track(range(given.seed, given.seed + max(given.games // 2, 2)), "Pairs of games")
        pairs = np.array(
            [np.mean([wins(pool, seed, judge, given.worlds) for pool in pools]) for seed in seeds]
        )
    margin = 1.96 * pairs.std(ddof=1) / len(pairs) ** 0.5
    print(f"The search won {pairs.mean():.1%} (±{margin:.1%}) of {2 * len(pairs)} games against heuristic.")


if __name__ == "__main__":
    main()
