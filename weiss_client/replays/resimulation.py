"""Playing replays again, in a pool: to check them, and to get their observations."""

import contextlib
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from .. import protocol
from ..arguments import Array
from ..batch import Batch
from ..errors import UsageError
from ..inputs import printable
from .files import Source, as_replay
from .schema import Replay

if TYPE_CHECKING:
    from ..adapters import Source as ServerSource
    from ..pool import Pool

#: Stands for an illegal action that lost the game.
_FORFEIT = 0xFFFF
_ENVS = 256
_COLUMNS = ("obs", "masks", "actor", "decision_kind")
_SETTINGS = {"rules", "first_player", "max_decisions", "allow_unsupported", "spec_version"}


class Difference(NamedTuple):
    #: The index of the frame, which counts forced decisions too.
    decision: int
    description: str


class _Diverged(Exception):
    def __init__(self, env: int, replay: Replay, step: int, how: str) -> None:
        frame = replay.frames[step]
        what = f"seat {frame.decision.seat} chose {frame.decision.label!r}" if frame.decision else "the end"
        where = f"decision {step} (turn {frame.turn}, {frame.phase} phase, {what})"
        self.env, self.difference = env, Difference(step, printable(f"{where} differs: {how}"))


def _whole(source: Source) -> Replay:
    replay = as_replay(source)
    if replay.episode is None:
        raise UsageError(f"a replay of what seat {replay.seat} saw has no seed, so it cannot be played again")
    if unknown := set(replay.settings) - _SETTINGS:
        raise UsageError(f"the replay has a setting that this release lacks: {printable(min(unknown), 70)}")
    return replay


@contextlib.contextmanager
def _pool(replays: Sequence[Replay], server: "ServerSource", options: dict[str, Any]) -> Iterator["Pool"]:
    """They share their settings. Each env has its replay's cards staged."""
    from ..adapters import find_server  # The pool imports this package.

    fixed: dict[str, Any] = {"autoreset": "disabled", "skip_forced": False, "on_illegal": "lose"}
    with find_server(server).pool(len(replays), **replays[0].settings | options | fixed) as pool:
        numbers = [{id: card.number for id, card in replay.cards.items()} for replay in replays]
        openings = [replay.episode.opening for replay in replays if replay.episode]
        pool._ask(protocol.Begin(pool._id, openings, numbers))
        yield pool


def _play(pool: "Pool", replays: Sequence[Replay], every_frame: bool) -> Iterator[tuple[int, Batch, Array]]:
    """Gives each step's number, its rows, and their actions, with -1 at an end. Raises `_Diverged`."""
    episodes = [replay.episode for replay in replays if replay.episode]
    batch = pool._reset_as_staged([episode.seed for episode in episodes])
    for step in itertools.count():
        envs = batch.env_ids
        for env in envs:
            for seed in (seed for at, seed in episodes[env].redeals if at == step):
                pool.fork([env], [env], redeal=True, seeds=[seed])
                batch = pool.fork(envs, envs)
        decisions = [replays[env].frames[step].decision for env in envs]
        actions = np.array([decision.action if decision else -1 for decision in decisions])
        is_last = (actions < 0) | [step + 1 == len(replays[env].frames) for env in envs]
        checked = envs if every_frame else envs[is_last]
        for env, facts in zip(checked, pool._inspect(checked) if len(checked) else (), strict=True):
            if facts["fingerprint"] != replays[env].frames[step].fingerprint:
                raise _Diverged(
                    env, replays[env], step, "the cards, their numbers or the legal actions are not the same"
                )
        assert batch.masks is not None
        for row in np.flatnonzero((actions >= 0) & (actions != _FORFEIT)):
            if not (actions[row] < batch.masks.shape[1] and batch.masks[row, actions[row]]):
                raise _Diverged(envs[row], replays[envs[row]], step, "that is not legal")
        for row in np.flatnonzero(is_last):
            outcome = replays[envs[row]].outcome
            if batch.winner[row] != (-1 if outcome is None or outcome.winner is None else outcome.winner):
                raise _Diverged(envs[row], replays[envs[row]], step, "the winner is not the same")
        yield step, batch, np.where(is_last, -1, actions)
        if is_last.all():
            return
        batch = pool.step(actions[~is_last], envs[~is_last])


def verify(
    replay: Source, *, server: "ServerSource" = None, cards: str | os.PathLike[str] | None = None
) -> Difference | None:
    """Plays it again under today's rules, and returns the first decision that differs, if any does.

    `cards` is a library with the same card ids. The default server is the daemon at WEISS_ADDRESS, if that is
    set, or else a private one.
    """
    replays = [_whole(replay)]
    with _pool(replays, server, {"cards": cards}) as pool:
        try:
            for _ in _play(pool, replays, every_frame=True):
                pass
        except _Diverged as error:
            return error.difference
    return None


def to_arrays(
    replays: Iterable[Source] | Source,
    *,
    server: "ServerSource" = None,
    cards: str | os.PathLike[str] | None = None,
    obs_dtype: str = "int16",
    forced: bool = False,
) -> dict[str, Array]:
    """A row for each decision, in order. Those with one legal action are left out, unless `forced`.

    The keys are `obs`, `masks`, `actor`, `decision_kind`, `actions`, `replay` (its index) and `winner`.
    """
    sources = replays if isinstance(replays, Iterable) and not isinstance(replays, str) else [replays]
    parts: list[dict[str, Array]] = []
    start = 0
    for _, alike in itertools.groupby(
        map(_whole, sources), lambda replay: msgspec.json.encode(replay.settings)
    ):
        while some := list(itertools.islice(alike, _ENVS)):
            with _pool(some, server, {"cards": cards, "obs_dtype": obs_dtype}) as pool:
                parts.append(_rows(pool, some, start, forced))
            start += len(some)
    if not parts:
        raise UsageError("no replay was given")
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _rows(pool: "Pool", replays: list[Replay], start: int, forced: bool) -> dict[str, Array]:
    steps, winners = [], np.zeros(len(replays), np.int8)
    try:
        for step, batch, actions in _play(pool, replays, every_frame=False):
            winners[batch.env_ids] = batch.winner
            decisions = (replays[env].frames[step].decision for env in batch.env_ids)
            is_wanted = np.array([forced or not (decision and decision.forced) for decision in decisions])
            kept = is_wanted & (actions >= 0) & (actions != _FORFEIT)
            columns = {name: getattr(batch, name) for name in _COLUMNS}
            columns |= {"actions": actions.astype(np.int32), "replay": batch.env_ids}
            steps.append({name: column[kept] for name, column in columns.items()})
    except _Diverged as error:
        raise UsageError(
            f"replay {start + error.env} no longer plays the same: {error.difference.description}"
        ) from None
    order = np.argsort(np.concatenate([rows["replay"] for rows in steps]), kind="stable")
    rows = {name: np.concatenate([rows[name] for rows in steps])[order] for name in steps[0]}
    return rows | {"winner": winners[rows["replay"]], "replay": rows["replay"] + start}
