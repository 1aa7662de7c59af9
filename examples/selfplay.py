"""Trains a network by PPO, against itself and a league of its own past versions.

    python examples/selfplay.py --minutes 15
    weiss-server match selfplay/policy.safetensors heuristic

The workers play and the trainer only learns. Run it again with more minutes, and it goes on from its folder.
"""

import os
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from matplotlib.figure import Figure

import weiss_client as wc
from weiss_client.torch import PolicyNet

ENVS, STEPS, MINIBATCH = 1024, 32, 2048
LEARNING_RATE = 2e-3
LAMBDA, CLIP, ENTROPY = 0.95, 0.2, 0.01
DAMAGE_REWARD = 0.05
#: The share of episodes against past versions, how many of those are kept, and how many a run makes.
LEAGUE_SHARE, LEAGUE_SIZE, CHECKPOINTS = 0.2, 8, 15
#: Published names are shared by all of a daemon's tenants.
LEARNER = f"selfplay-{os.getpid()}"


def learn(net: PolicyNet, optimizer: torch.optim.Optimizer, trajectory: wc.Trajectory) -> None:
    """One pass, since new decisions cost less than a second would."""
    advantages = trajectory.advantages(lam=LAMBDA)
    targets = np.stack(
        [trajectory.logp, advantages / (advantages.std() + 1e-8), advantages + trajectory.values]
    )
    for indices in torch.randperm(advantages.size).view(-1, MINIBATCH):
        step, env = np.unravel_index(indices.numpy(), trajectory.shape)
        logp, entropy, values = net.evaluate(trajectory[step, env])
        old_logp, advantage, returns = torch.from_numpy(targets[:, step, env]).to(logp.device)
        ratio = (logp - old_logp).exp()
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        loss = ((values - returns) ** 2 - gain - ENTROPY * entropy).mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimizer.step()


def opponents(pool: wc.Pool, league: list[Path]) -> wc.Mix[Path | None]:
    """None is self-play. The better a past version does, the more it is played."""
    results = pool.results(clear=True)
    threats = {past: (1.05 - results.get(past, wc.Tally()).score) ** 2 for past in league}
    shares = {past: LEAGUE_SHARE * threat / sum(threats.values()) for past, threat in threats.items()}
    return wc.Mix([(None, 1 - LEAGUE_SHARE), *shares.items()])


def rate(server: wc.Server, decks: tuple[str, str], games: int, seed: int) -> tuple[float, float, float]:
    """The win rate with each deck in turn against `heuristic`, which training never meets; its interval."""
    results = (
        wc.match(
            [(LEARNER, own), ("heuristic", other)], games=2 * -(-games // 4), seed=seed + side, server=server
        )
        for side, (own, other) in enumerate([decks, decks[::-1]])
    )
    first, second = (result.pairings[0] for result in results)
    mean, margin = (
        (first.win_rate + second.win_rate) / 2,
        np.hypot(first.high - first.low, second.high - second.low) / 4,
    )
    return mean, mean - margin, mean + margin


def save(out: Path, net: PolicyNet, optimizer: torch.optim.Optimizer, curve: list[list[float]]) -> None:
    """Each point of the curve has its minutes, decisions and win rate."""
    net.save(out / f"version-{len(curve):03}.safetensors")
    net.save(out / "policy.safetensors")
    torch.save({"optimizer": optimizer.state_dict(), "curve": curve}, out / "trainer.partial")
    (out / "trainer.partial").replace(out / "trainer.pt")
    figure, (minutes, _, rates) = Figure(), np.array(curve).T
    figure.add_subplot(xlabel="minutes", ylabel="win rate against heuristic", ylim=(0, 1)).plot(
        minutes, rates, ".-"
    )
    figure.savefig(out / "curve.png")


def train(
    server: wc.Server, decks: tuple[str, str], minutes: float, width: int, device: str, seed: int, out: Path
) -> None:
    state = torch.load(out / "trainer.pt", "cpu") if (out / "trainer.pt").exists() else {"curve": []}
    curve, table = state["curve"], server.card_table()
    league = [out / f"version-{number + 1:03}.safetensors" for number in range(len(curve))]
    torch.manual_seed(seed := seed + 1000 * len(curve))
    net = (PolicyNet.load(league[-1], table) if league else PolicyNet(table, width)).to(device)
    optimizer = torch.optim.Adam(net.parameters(), LEARNING_RATE, fused=True)
    if curve:
        optimizer.load_state_dict(state["optimizer"])
    server.publish(LEARNER, net)

    options: dict[str, Any] = {"spec_version": 2, "legal": "ids", "reward": {"damage_reward": DAMAGE_REWARD}}
    pool = server.pool(ENVS, decks=[decks, decks[::-1]], seed=seed, **options)
    pool.set_opponent(opponents(pool, league[-LEAGUE_SIZE:]))
    pool.reset()
    elapsed, decisions, _ = curve[-1] if curve else (0, 0, 0)
    seconds, clock, due = Counter[str](), time.monotonic(), elapsed + minutes / CHECKPOINTS

    def spent(on: str) -> None:
        nonlocal clock, elapsed
        lap, clock = time.monotonic() - clock, time.monotonic()
        seconds[on] += lap  # type: ignore[assignment]
        elapsed += lap / 60

    # While the trainer learns from one trajectory, the workers fill the other.
    coming, spare = pool.collect_async(STEPS, LEARNER), None
    while elapsed < minutes:
        trajectory = coming.result()
        spent("waiting")
        coming = pool.collect_async(STEPS, LEARNER, out=spare)
        spent("publishing")
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * max(0, 1 - elapsed / minutes)
        learn(net, optimizer, spare := trajectory)
        spent("learning")
        server.publish(LEARNER, net)
        spent("publishing")
        decisions += trajectory.actions.size
        if elapsed >= min(due, minutes):
            curve.append([elapsed, decisions, won := rate(server, decks, 1000, seed + 1)[0]])
            print(f"{elapsed:5.1f} min {decisions:>12,} decisions: {won:.0%} against heuristic", flush=True)
            save(out, net, optimizer, curve)
            league.append(out / f"version-{len(curve):03}.safetensors")
            pool.set_opponent(opponents(pool, league[-LEAGUE_SIZE:]))
            due += minutes / CHECKPOINTS
            spent("rating and saving")
    coming.result()
    print(
        "Time:",
        ", ".join(f"{part / seconds.total():.0%} {on}" for on, part in seconds.most_common()) or "none left",
    )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--minutes", type=click.FloatRange(0, min_open=True), default=15.0, help="Time to train for, in all."
)
@click.option("--decks", nargs=2, default=("aggro", "control"), help="Built-in names or deck files.")
@click.option("--cards", help="A library file, for decks of real cards.")
@click.option("--width", type=int, default=128, help="That of a new network.")
@click.option("--device", default="cpu", help="Where PyTorch learns, such as cuda.")
@click.option("--threads", type=click.IntRange(1), default=1, help="PyTorch's threads.")
@click.option("--workers", type=click.IntRange(1), default=1, help="With a GPU, use more.")
@click.option("--games", type=click.IntRange(4), default=2000, help="Games for the final rating.")
@click.option("--seed", type=click.IntRange(0, 2**62), default=0)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="selfplay")
def main(cards: str | None, threads: int, workers: int, games: int, **options: Any) -> None:
    torch.set_num_threads(threads)
    try:
        torch.zeros(1, device=options["device"])
    except (RuntimeError, AssertionError) as error:
        raise click.BadParameter(str(error), param_hint="--device") from None
    try:
        with wc.launch(workers, cards) as server:
            train(server, **options)
            won, low, high = rate(server, options["decks"], games, options["seed"] + 3)
    except wc.WeissError as error:
        raise click.ClickException(str(error)) from None
    print(f"Against heuristic: won {won:.1%} of {games:,} games (95% interval {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
