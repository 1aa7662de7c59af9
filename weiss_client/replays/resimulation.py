"""Playing replays again, in a pool: to check them, to go on from them, and to get their observations."""

import contextlib
import itertools
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from .._adapters.daemons import Source as ServerSource
from .._adapters.daemons import find_server
from .._core import internals
from .._core.arguments import Array, entries, integers
from .._core.batch import Batch
from .._core.pool import Pool
from .._replay_format.files import Source, as_replay
from .._replay_format.schema import Frame, Replay
from .._shared import protocol
from .._shared.episodes import Card, Episode
from .._shared.errors import ChangedGameWarning, UsageError
from .._shared.inputs import integer, printable

#: Stands for an illegal action that lost the game.
_FORFEIT = 0xFFFF
_ENVS = 256
_COLUMNS = ("obs", "masks", "actor", "decision_kind")
_SETTINGS = {"rules", "first_player", "max_decisions", "allow_unsupported", "spec_version"}


class Difference(NamedTuple):
    #: The index of the frame, which counts forced decisions too.
    decision: int
    description: str


def whole_replay(source: Source) -> Replay:
    replay = as_replay(source)
    if replay.episode is None:
        raise UsageError(f"a replay of what seat {replay.seat} saw has no seed, so it cannot be played again")
    if unknown := set(replay.settings) - _SETTINGS:
        raise UsageError(f"the replay has a setting that this release lacks: {printable(min(unknown), 70)}")
    return replay


@contextlib.contextmanager
def pool_for(replays: Sequence[Replay], server: ServerSource, options: dict[str, Any]) -> Iterator[Pool]:
    """An env for each of the replays, which share their settings."""
    fixed: dict[str, Any] = {"autoreset": "disabled", "skip_forced": False, "on_illegal": "lose"}
    with find_server(server).pool(len(replays), **replays[0].settings | options | fixed) as pool:
        yield pool


def _episode(replay: Replay) -> Episode:
    assert replay.episode
    return replay.episode


def _resimulate(pool: Pool, replays: Sequence[Replay], stage: bool) -> list[protocol.Resimulated]:
    """Has each played again with its own cards. With `stage`, its opening is readied in its env too."""
    groups: dict[bytes, tuple[dict[int, Card], list[int]]] = {}
    for env, replay in enumerate(replays):
        groups.setdefault(msgspec.json.encode(replay.cards), (replay.cards, []))[1].append(env)
    envs = [env for _, alike in groups.values() for env in alike]
    episodes = [(cards, [_episode(replays[env]) for env in alike]) for cards, alike in groups.values()]
    results = internals.resimulate(pool, episodes, envs if stage else None)
    by_env = dict(zip(envs, results, strict=True))
    return [by_env[env] for env in range(len(replays))]


def _how_it_differs(frame: Frame, mark: protocol.Mark) -> str | None:
    if frame.fingerprint != mark.fingerprint:
        return "the cards, their numbers or the legal actions are not the same"
    if frame.observation not in (None, mark.observation):
        return "the player to act does not observe the same"
    if (frame.decision and frame.decision.action) != mark.action:
        return "that is not legal" if mark.action is None else "the episode's record has another action"
    return None


def _first_difference(replay: Replay, resimulated: protocol.Resimulated) -> Difference | None:
    hows = [
        _how_it_differs(frame, mark) for frame, mark in zip(replay.frames, resimulated.marks, strict=False)
    ]
    if len(replay.frames) != len(resimulated.marks):
        hows[-1] = hows[-1] or "the game does not end there"
    elif (replay.outcome and replay.outcome.winner) != (resimulated.outcome or {}).get("winner"):
        hows[-1] = hows[-1] or "the winner is not the same"
    for step, (frame, how) in enumerate(zip(replay.frames, hows, strict=False)):
        if how:
            decision = frame.decision
            what = f"seat {decision.seat} chose {decision.label!r}" if decision else "the end"
            where = f"decision {step} (turn {frame.turn}, {frame.phase} phase, {what})"
            return Difference(step, printable(f"{where} differs: {how}"))
    return None


def verify(
    replay: Source, *, server: ServerSource = None, cards: str | os.PathLike[str] | None = None
) -> Difference | None:
    """Plays it again with its own cards under today's rules, and returns the first difference, if any.

    The default server is the daemon at WEISS_ADDRESS, if that is set, or else a private one. Only a replay of
    format version 1 has a use for `cards`: the library helps to read the names in its cards' text.
    """
    whole = whole_replay(replay)
    with pool_for([whole], server, {"cards": cards}) as pool:
        return _first_difference(whole, *_resimulate(pool, [whole], stage=False))


def _up_to(replay: Replay, decision: int) -> Episode:
    episode = _episode(replay)
    if decision == len(replay.frames) - 1:
        return episode
    taken = (frame.decision for frame in replay.frames[:decision])
    actions = [one.action for one in taken if one and not one.forced]
    redeals = [(step, seed) for step, seed in episode.redeals if step <= decision]
    return Episode(episode.seed, episode.opening, decision, actions, redeals)


def restore(
    pool: Pool, replay: Source, decision: int | Sequence[int] = -1, env_ids: ArrayLike | None = None
) -> Batch:
    """Puts the replay's game in the envs, as it stood at a decision, and returns their rows.

    `decision` is an index into the replay's `frames`, or a list with one for each env. The game goes on with
    the cards that it was played with, and the pool must have its rules.
    """
    whole = whole_replay(replay)
    envs = list(range(pool.num_envs)) if env_ids is None else integers(env_ids, "env_ids").tolist()
    given = [decision] * len(envs) if np.ndim(decision) == 0 else entries(decision, "decision", len(envs))
    count = len(whole.frames)
    indices = [integer(one, "decision", -count, count - 1) % count for one in given]
    difference = _first_difference(whole, *_resimulate(pool, [whole], stage=False))
    if difference and difference.decision <= max(indices, default=-1):
        raise UsageError(
            "the replay does not play the same in this pool, which must have the `rules` and "
            f"`first_player` of its settings: {difference.description}"
        )
    internals.resimulate(
        pool, [(whole.cards, [_up_to(whole, index) for index in indices])], envs, at_end=True
    )
    return internals.restore_staged(pool, envs)


def to_arrays(
    replays: Iterable[Source] | Source,
    *,
    server: ServerSource = None,
    cards: str | os.PathLike[str] | None = None,
    obs_dtype: str = "int16",
    forced: bool = False,
) -> dict[str, Array]:
    """A row for each decision, in order. Those with one legal action are left out, unless `forced`.

    The keys are `obs`, `masks`, `actor`, `decision_kind`, `actions`, `replay` (its index) and `winner`.
    Observations show the ids that the library gives to the cards' numbers. A replay that a corrected rule has
    touched gives its rows up to where it differs, and a `ChangedGameWarning` names it.
    """
    sources = replays if isinstance(replays, Iterable) and not isinstance(replays, str) else [replays]
    parts: list[dict[str, Array]] = []
    changed: dict[int, str] = {}
    start = 0
    for _, alike in itertools.groupby(
        map(whole_replay, sources), lambda replay: msgspec.json.encode(replay.settings)
    ):
        while some := list(itertools.islice(alike, _ENVS)):
            with pool_for(some, server, {"cards": cards, "obs_dtype": obs_dtype}) as pool:
                ends, changes = _playable(some, _resimulate(pool, some, stage=True))
                rows = _rows(pool, some, ends, forced)
            parts.append(rows | {"replay": rows["replay"] + start})
            changed |= {start + env: change for env, change in changes.items()}
            start += len(some)
    if not parts:
        raise UsageError("no replay was given")
    if changed:
        warnings.warn(ChangedGameWarning("replay", changed), stacklevel=2)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _playable(
    replays: list[Replay], resimulations: list[protocol.Resimulated]
) -> tuple[Array, dict[int, str]]:
    """How many decisions of each are as they were, and what is to be said of those that have changed."""
    ends, changes = [], {}
    for env, (replay, resimulated) in enumerate(zip(replays, resimulations, strict=True)):
        difference = _first_difference(replay, resimulated)
        ends.append(difference.decision if difference else len(replay.frames) - 1)
        if difference:
            changes[env] = f"its rows stop early, since {difference.description}"
        elif resimulated.doubtful:
            numbers = printable(", ".join(resimulated.doubtful), 200)
            changes[env] = f"it plays the same, but its rows may show the effects of {numbers} otherwise"
    return np.array(ends), changes


def _rows(pool: Pool, replays: list[Replay], ends: Array, forced: bool) -> dict[str, Array]:
    """The pool has their openings staged. Each is played up to the decision that `ends` gives."""
    batch, steps = internals.restore_staged(pool), []
    for step in range(ends.max() + 1):
        envs = batch.env_ids
        for env in envs:
            for seed in (seed for at, seed in _episode(replays[env]).redeals if at == step):
                pool.fork([env], [env], redeal=True, seeds=[seed])
                batch = pool.fork(envs, envs)
        goes_on = step < ends[envs]
        decisions = [replays[env].frames[step].decision for env in envs]
        actions = np.array([decision.action if decision else -1 for decision in decisions], np.int32)
        is_wanted = np.array([forced or not (decision and decision.forced) for decision in decisions])
        kept = goes_on & is_wanted & (actions != _FORFEIT)
        columns = {name: getattr(batch, name) for name in _COLUMNS} | {"actions": actions, "replay": envs}
        steps.append({name: column[kept] for name, column in columns.items()})
        if goes_on.any():
            batch = pool.step(actions[goes_on], envs[goes_on])
    order = np.argsort(np.concatenate([rows["replay"] for rows in steps]), kind="stable")
    rows = {name: np.concatenate([rows[name] for rows in steps])[order] for name in steps[0]}
    winners = (replay.outcome and replay.outcome.winner for replay in replays)
    return rows | {
        "winner": np.array([-1 if won is None else won for won in winners], np.int8)[rows["replay"]]
    }
