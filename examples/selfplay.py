"""Self-play PPO on a CPU: one small network plays both seats.

    python examples/selfplay.py --minutes 15

It writes selfplay.pt and selfplay.png. Afterwards `examples/selfplay.py:policy` plays that checkpoint.
"""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from rich.progress import Progress
from torch import Tensor, nn

import weiss_client as wc

SPEC = wc.get_spec()

ENVS = 1024  # Half of them are stepped while the network runs on the other half.
BATCHES = 48  # Between updates.
LEARNING_RATE = 2e-3
LAMBDA = 0.95
CLIP = 0.2
ENTROPY = 0.01
DAMAGE_REWARD = 0.1
CARD, ACTION, STATE = 16, 32, 128  # The widths of the network's vectors.
OPPONENTS = ("random", "heuristic")

Array = NDArray[Any]

# Features


def cells(*names: str) -> Array:
    """Where these fields lie in an observation."""
    fields = [SPEC["fields"][name] for name in names]
    return np.concatenate([field["offset"] + np.arange(field["length"]) for field in fields])


def both(name: str) -> Array:
    return cells(f"own.{name}", f"opponent.{name}")


ENUMS = SPEC["enums"]
BLANK = cells("game.reserved")[-1]  # `encode` keeps this cell at 0, to stand for "no card".
#: Cells that are read as quantities, each with a typical size.
QUANTITIES: list[tuple[Array, Array | int]] = [
    (both("pile_sizes"), np.tile([25, 5, 20, 3, 3, 4, 2, 5, 3, 1, 2], 2)),
    (both("waiting_room_climaxes"), 4),
    (both("stage_power"), 6000),
    (both("stage_soul"), 2),
    (both("stage_state"), 2),
    (cells("game.own_turn", "game.went_first"), 1),
    (cells("game.moves_left", "game.attacks_made", "choice.remaining", "choice.stock_cost"), 3),
]
#: Cells that are read as categories, each with how many there are.
CATEGORIES = [
    (both("pile_sizes").reshape(2, -1)[:, ENUMS["zone"].index("level")], 4),
    (both("pile_sizes").reshape(2, -1)[:, ENUMS["zone"].index("clock")], 7),
    (cells("game.attacker", "game.defender", "game.attack_type"), 4),
    (cells("choice.decision"), 1 + len(ENUMS["decision_kind"])),
    (cells("choice.prompt"), len(ENUMS["prompt"])),
    (cells("choice.purpose"), len(ENUMS["purpose"])),
]
QUANTITY_CELLS = np.concatenate([where for where, _ in QUANTITIES])
SCALES = np.concatenate([np.ones(len(where)) / size for where, size in QUANTITIES]).astype(np.float32)
CATEGORY_CELLS = np.concatenate([np.repeat(where, count) for where, count in CATEGORIES])
CATEGORY_VALUES = np.concatenate([np.tile(np.arange(count), len(where)) for where, count in CATEGORIES])
TABLE_CELLS = np.concatenate([both("stage_card"), both("climax"), cells("choice.source", "choice.subject")])
HAND_CELLS = cells("hand.card")[:12]
#: By slot (0 to 4 own, 5 to 9 opposing, 10 none): the cells of its character, and the slot that it faces.
NO_SLOT = 10
SLOT_CELLS = np.stack([np.append(both(f"stage_{x}"), BLANK) for x in ("card", "power", "soul", "level")], 1)
FACING = np.array([7, 6, 5, NO_SLOT, NO_SLOT, 2, 1, 0, NO_SLOT, NO_SLOT, NO_SLOT])


def describe(action: dict[str, Any]) -> tuple[int, int, int, int]:
    """The cells of the card that an action names and of an option's place and index, and the slot named."""
    card = place = index = BLANK
    if "hand_index" in action:
        card = cells("hand.card")[action["hand_index"]]
    elif "from_slot" in action:
        card = cells("own.stage_card")[action["from_slot"]]
    elif action["family"] in ("choice_select", "trigger_order", "level_up"):
        card, place, index = (
            cells(f"choice.option_{part}")[action["index"]] for part in ("card", "place", "index")
        )
    return card, place, index, action.get("slot", action.get("to_slot", NO_SLOT))


ACTIONS = [action or {"family": "none"} for action in SPEC["actions"]]
NAMED = np.array([describe(action) for action in ACTIONS])
#: Actions that differ only in the card that they name are of one kind.
KIND_NAMES, KINDS = np.unique(
    [str([value for key, value in a.items() if key not in ("hand_index", "index")]) for a in ACTIONS],
    return_inverse=True,
)


class Features(NamedTuple):
    numbers: Tensor  # These three have a row for each env...
    table: Tensor
    hand: Tensor
    legal: Tensor  # ...and so has this: the legal actions, padded with -1.
    row: Tensor  # The rest have a row for each legal action.
    kind: Tensor
    place: Tensor
    cards: Tensor
    stats: Tensor


def encode(batch: wc.Batch) -> Features:
    obs = batch.obs.copy()
    obs[:, BLANK] = 0
    action: Array
    if batch.masks is not None:
        row, action = np.nonzero(batch.masks)
    else:
        assert batch.legal_ids is not None and batch.legal_offsets is not None
        row, action = np.repeat(np.arange(len(obs)), np.diff(batch.legal_offsets)), batch.legal_ids
    counts = np.bincount(row, minlength=len(obs))
    legal = np.full((len(obs), counts.max(initial=1)), -1)
    legal[np.arange(legal.shape[1]) < counts[:, None]] = action

    start, named = row[:, None] * obs.shape[1], NAMED[action]
    card, place, index = obs.take(start + named[:, :3]).T
    on_stage = (place % 16 == ENUMS["place"].index("stage")) & (index > 0)
    slot = np.where(on_stage, place // 16 * 5 + index - 1, named[:, 3])
    here, facing = obs.take(start + SLOT_CELLS[slot]), obs.take(start + SLOT_CELLS[FACING[slot]])
    lead = here[:, 1].astype(np.float32) - facing[:, 1]
    stats = [here[:, 1] / 6000, facing[:, 1] / 6000, here[:, 2] / 2, facing[:, 3] / 2, np.sign(lead)]
    stats += [np.tanh(lead / 2000), FACING[slot] != NO_SLOT, np.minimum(index, 4) / 4 * (card == 0)]
    numbers = np.hstack([obs[:, QUANTITY_CELLS] * SCALES, obs[:, CATEGORY_CELLS] == CATEGORY_VALUES])
    cards = np.stack([card, here[:, 0], facing[:, 0]], 1)
    ids = obs[:, TABLE_CELLS], obs[:, HAND_CELLS], legal, row, KINDS[action], place, cards
    return Features(
        torch.from_numpy(np.ascontiguousarray(numbers, np.float32)),
        *(torch.from_numpy(np.ascontiguousarray(array, np.int64)) for array in ids),
        torch.from_numpy(np.stack(stats, 1, dtype=np.float32)),
    )  # type: ignore[call-arg]


def printed(table: dict[str, Any]) -> Tensor:
    """Each card id's printed numbers, which give its embedding a head start."""
    columns = [table["kind"] == kind for kind in range(3)] + [table["color"] == color for color in range(4)]
    columns += [table["level"] / 2, table["cost"] / 2, table["power"] / 5000, table["soul"] / 2]
    return torch.tensor(np.column_stack([*columns, table["triggers"]]), dtype=torch.float32)


# The network


class Net(nn.Module):
    """Sums up the table in one vector, and scores each legal action from that and the cards that it names."""

    printed: Tensor

    def __init__(self, printed: Tensor) -> None:
        super().__init__()
        self.register_buffer("printed", printed)
        self.embedding = nn.Parameter(0.2 * torch.randn(len(printed), CARD))
        self.from_print = nn.Linear(printed.shape[1], CARD, bias=False)
        inputs = len(QUANTITY_CELLS) + len(CATEGORY_CELLS) + (len(TABLE_CELLS) + 1) * CARD
        self.state = nn.Sequential(nn.Linear(inputs, STATE), nn.ReLU(), nn.Linear(STATE, STATE), nn.ReLU())
        self.value = nn.Linear(STATE, 1)
        self.context = nn.Linear(STATE, ACTION)
        self.kinds = nn.Parameter(0.3 * torch.randn(len(KIND_NAMES), ACTION))
        self.places = nn.Parameter(0.3 * torch.randn(32, CARD))
        self.action = nn.Linear(4 * CARD + 8, ACTION)
        self.score = nn.Linear(ACTION, 1)

    def forward(self, x: Features) -> tuple[Tensor, Tensor]:
        """The log-probabilities of `x.legal`, and the value to the seat that acts."""
        vectors = self.embedding + 2 * self.from_print(self.printed)
        vectors = torch.cat([torch.zeros(1, CARD), vectors[1:]])

        def embed(ids: Tensor) -> Tensor:
            return vectors.index_select(0, ids.flatten()).view(*ids.shape, CARD)

        state = self.state(torch.cat([x.numbers, embed(x.table).flatten(1), embed(x.hand).sum(1) / 3], 1))
        named = torch.cat([embed(x.cards).flatten(1), self.places.index_select(0, x.place), x.stats], 1)
        hidden = self.action(named) + self.kinds.index_select(0, x.kind)
        scores = self.score((hidden + self.context(state).index_select(0, x.row)).relu())
        logits = torch.full(x.legal.shape, -1e4).masked_scatter(x.legal >= 0, scores)
        return logits.log_softmax(1), self.value(state).squeeze(1)

    def best(self, batch: wc.Batch) -> Array:
        x = encode(batch)
        with torch.no_grad():
            actions: Array = x.legal.gather(1, self(x)[0].argmax(1, keepdim=True)).squeeze(1).numpy()
        return actions


@cache
def load(path: str) -> Net:
    weights = torch.load(path)
    net = Net(weights["printed"])
    net.load_state_dict(weights)
    return net


def policy(batch: wc.Batch) -> Array:
    """The best actions by the checkpoint at SELFPLAY_CHECKPOINT, or else selfplay.pt."""
    return load(os.environ.get("SELFPLAY_CHECKPOINT", "selfplay.pt")).best(batch)


# Training


class Stopwatch:
    seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start


class Step(NamedTuple):
    batch: wc.Batch
    x: Features
    picks: Tensor
    logp: Tensor
    values: Tensor


@torch.no_grad()
def act(net: Net, batch: wc.Batch) -> tuple[Step, Array]:
    x = encode(batch)
    logp, values = net(x)
    picks = torch.multinomial(logp.exp(), 1)
    actions = x.legal.gather(1, picks).squeeze(1).numpy()
    return Step(batch, x, picks, logp.gather(1, picks).squeeze(1), values), actions


def advantages(steps: list[Step]) -> list[Tensor]:
    """GAE along each env's rows, for the seat that acted. An env's last row only lends its value, and gets 0.

    The game is zero-sum, so returns are kept for seat 0, and change sign for seat 1.
    """
    returns = np.full(ENVS, np.nan, np.float32)
    found = []
    for step in reversed(steps):
        batch = step.batch
        sign = 1 - 2 * batch.actor
        value = sign * step.values.numpy()
        advantage = np.nan_to_num(returns[batch.env_ids] - value)
        found.append(torch.from_numpy(sign * advantage))
        # A row's reward and flags answer its env's previous action.
        goes_on = ~(batch.terminated | batch.truncated)
        returns[batch.env_ids] = batch.rewards[:, 0] + goes_on * (value + LAMBDA * advantage)
    return found[::-1]


def update(net: Net, optimizer: torch.optim.Optimizer, steps: list[Step]) -> None:
    """One epoch, since new rows cost less than a second pass. A batch's rows are a minibatch as they are."""
    gains = advantages(steps)
    spread = torch.cat(gains).std() + 1e-8
    for number in torch.randperm(len(steps)).tolist():
        step, gain = steps[number], gains[number]
        logp, values = net(step.x)
        ratio = (logp.gather(1, step.picks).squeeze(1) - step.logp).exp()
        surrogate = torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain) / spread
        entropy = -(logp.exp() * logp).sum(1)
        loss = ((values - step.values - gain) ** 2 - surrogate - ENTROPY * entropy).mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimizer.step()


def win_rate(pool: wc.Pool, play: Callable[[wc.Batch], Array], games: int, waiting: Stopwatch) -> float:
    """Every game is played to its end, so short ones count no more than long ones. A draw is not a win."""
    wins = 0
    with waiting.running():
        batch = pool.reset(np.arange(games))
    while (live := batch.actor >= 0).any():
        actions = play(batch)
        with waiting.running():
            batch = pool.step(actions[live], batch.env_ids[live])
        wins += int((batch.winner == 0).sum())
    return wins / games


def interval(rate: float, games: int) -> str:
    """Wilson's, at 95%."""
    z2 = 1.96**2 / games
    middle, half = rate + z2 / 2, math.sqrt(z2 * rate * (1 - rate) + z2**2 / 4)
    return f"{(middle - half) / (1 + z2):.1%} to {(middle + half) / (1 + z2):.1%}"


def save(net: Net, history: list[list[float]], out: Path) -> None:
    partial = out.with_suffix(".partial")
    torch.save(net.state_dict(), partial)
    partial.replace(out)
    figure = Figure()
    axes = figure.add_subplot(xlabel="minutes", ylabel="win rate", ylim=(0, 1.02))
    curves = np.array(history)
    axes.plot(curves[:, 0], curves[:, 1:], marker=".", label=[f"against {name}" for name in OPPONENTS])
    axes.legend()
    figure.savefig(out.with_suffix(".png"))


def train(
    server: wc.Server, decks: tuple[str, str], minutes: float, games: int, seed: int, out: Path
) -> None:
    torch.manual_seed(seed)
    options: dict[str, Any] = {"decks": [decks, decks[::-1]], "legal": "ids"}
    reward = {"damage_reward": DAMAGE_REWARD}
    pool = server.pool(ENVS, batch_size=ENVS // 2, seed=seed, reward=reward, **options)
    options |= {"seed": seed + 1, "autoreset": "disabled"}
    arenas = [server.pool(games, opponent=name, **options) for name in OPPONENTS]  # type: ignore[arg-type]
    net = Net(printed(pool.card_table()))
    optimizer = torch.optim.Adam(net.parameters(), LEARNING_RATE, fused=True)
    waiting, start, decisions = Stopwatch(), time.perf_counter(), 0
    history: list[list[float]] = []
    points = max(4, min(minutes, 50))  # On the plot.

    def elapsed() -> float:
        return (time.perf_counter() - start) / 60

    def evaluate(games: int) -> list[float]:
        rates = [win_rate(arena, net.best, games, waiting) for arena in arenas]
        history.append([elapsed(), *rates])
        save(net, history, out)
        return rates

    pool.send(act(net, pool.reset())[1])
    with Progress() as progress:
        task = progress.add_task("self-play", total=minutes)
        while (done := elapsed() / minutes) < 1:
            if done >= len(history) / points:
                rates = zip(evaluate(min(games, 400)), OPPONENTS, strict=True)
                wins = ", ".join(f"{rate:.0%} against {name}" for rate, name in rates)
                progress.console.print(f"{elapsed():4.1f} min {decisions:>11,} decisions: {wins}")
            steps = []
            for _ in range(BATCHES):
                with waiting.running():
                    batch = pool.recv()
                step, actions = act(net, batch)
                with waiting.running():
                    pool.send(actions)
                steps.append(step)
                decisions += len(batch)
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - done)
            update(net, optimizer, steps)
            progress.update(task, completed=elapsed())

    for rate, name in zip(evaluate(games), OPPONENTS, strict=True):
        print(f"Against {name}: won {rate:.1%} of {games:,} games (95% interval {interval(rate, games)})")
    print(f"Waiting for the server: {waiting.seconds / 60 / elapsed():.1%} of {elapsed():.1f} minutes")
    print(f"Trained on {decisions:,} decisions. Saved {out} and {out.with_suffix('.png')}")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--minutes", type=click.FloatRange(0, min_open=True), default=15.0, help="Time to train for.")
@click.option("--decks", nargs=2, default=("aggro", "control"), help="Built-in names or deck files.")
@click.option("--cards", help="A library file, for decks of real cards.")
@click.option("--games", type=click.IntRange(1), default=2000, help="Final games against each opponent.")
@click.option("--seed", type=click.IntRange(0, 2**63), default=0)
@click.option("--threads", type=click.IntRange(1), default=1, help="PyTorch's threads.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default="selfplay.pt")
def main(cards: str | None, threads: int, out: Path, **options: Any) -> None:
    if out.suffix != ".pt" or not out.parent.is_dir():
        raise click.BadParameter("it must name a .pt file in a folder that exists", param_hint="--out")
    torch.set_num_threads(threads)
    try:
        with wc.launch(workers=1, cards=cards) as server:
            train(server, out=out, **options)
    except wc.WeissError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
