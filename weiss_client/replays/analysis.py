"""What else a seat could have played, by a search at each of its decisions."""

import math
import os
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from rich.console import Console
from rich.progress import track

from .._adapters.daemons import Source as ServerSource
from .._core import internals
from .._core.arguments import Array
from .._core.findings import Findings
from .._replay_format.files import Source
from .._replay_format.schema import Frame
from .._shared.errors import UsageError
from .._shared.inputs import integer, printable
from .._shared.players import SIMULATIONS, search_of
from .follow_ups import WORLDS, gains
from .resimulation import pool_for, restore, whole_replay

DEFAULT_POLICY = "search:4000"
#: How many decisions share a pool, and in how many calls they are searched.
_ENVS, _CALLS = 256, 8
_ALTERNATIVES = 4
_Z = 1.96


class Option(Struct, frozen=True):
    action: int
    label: str
    #: The seat's chance to win after it.
    chance: float


class Moment(Struct, frozen=True):
    """One of the seat's decisions."""

    #: The index of its frame in the replay.
    decision: int
    turn: int
    phase: str
    question: str
    played: Option
    #: What the search would have played, and then the best of the other actions.
    best: Option
    others: list[Option]
    #: The best action's chance less that of the one played, and half the width of its 95% interval.
    loss: float
    uncertainty: float

    @property
    def is_mistake(self) -> bool:
        return self.loss > self.uncertainty


class Analysis(Struct, frozen=True):
    seat: int
    policy: str
    #: In the order of the game.
    moments: list[Moment]

    @property
    def mistakes(self) -> list[Moment]:
        """The moments whose loss is beyond its uncertainty, the costliest first."""
        return sorted((one for one in self.moments if one.is_mistake), key=lambda one: -one.loss)

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"


def _moment(index: int, frame: Frame, view: dict[str, Any], best: int, found: Findings, row: int) -> Moment:
    assert frame.decision
    labels = {action["id"]: printable(action["label"]) for action in view["legal_actions"]}
    part = slice(*found.legal_offsets[row : row + 2])
    ids, played = found.legal_ids[part].tolist(), frame.decision.action
    options = {
        id: Option(id, labels[id], chance)
        for id, chance in zip(ids, found.values[part].tolist(), strict=True)
    }
    # An illegal action may have lost the game.
    options.setdefault(played, Option(played, printable(frame.decision.label), 0.0))
    errors = dict(zip(ids, found.errors[part].tolist(), strict=True))
    tried = (
        id for id, visits in zip(ids, found.visits[part], strict=True) if visits and id not in (best, played)
    )
    return Moment(
        index,
        frame.turn,
        printable(frame.phase),
        printable(frame.decision.question),
        options[played],
        options[best],
        sorted((options[id] for id in tried), key=lambda option: -option.chance)[:_ALTERNATIVES],
        options[best].chance - options[played].chance,
        _Z * math.hypot(errors[best], errors.get(played, 0)) * (best != played),
    )


def _followed_up(moment: Moment, gain: Array, variance: Array) -> Moment:
    """The arrays are for the action played and for the best."""
    played, best = (
        replace(option, chance=min(option.chance + float(more), 1.0))
        for option, more in zip((moment.played, moment.best), gain, strict=True)
    )
    uncertainty = math.hypot(moment.uncertainty, _Z * math.sqrt(variance.sum()))
    return replace(
        moment, played=played, best=best, loss=best.chance - played.chance, uncertainty=uncertainty
    )


def analyse(
    replay: Source,
    seat: int,
    *,
    policy: str = DEFAULT_POLICY,
    seed: int = 0,
    server: ServerSource = None,
    cards: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Analysis:
    """Searches each of the seat's unforced decisions, from what the seat knew then.

    One search picks the best action and another gives the figures, so that an action which was only lucky in
    the first does not make the one played look bad. What then seems a mistake is followed up.
    """
    whole, seat = whole_replay(replay), integer(seat, "seat", 0, 1)
    seed = integer(seed, "seed", 0, 2**62)
    if not (search := search_of(policy)) or search.simulations < SIMULATIONS:
        given = printable(repr(policy), 100)
        raise UsageError(f"an analysis needs a search of at least {SIMULATIONS} simulations, not {given}")
    own = [
        index
        for index, frame in enumerate(whole.frames)
        if frame.decision and frame.decision.seat == seat and not frame.decision.forced
    ]
    moments = []
    for start in range(0, len(own), _ENVS):
        indices = own[start : start + _ENVS]
        with pool_for([whole] * len(indices), server, {"cards": cards}) as pool:
            restore(pool, whole, indices)
            held = internals.hold(pool, policy)
            calls = [range(first, len(indices), _CALLS) for first in range(min(_CALLS, len(indices)))]
            for envs in track(calls, "Searching", console=Console(stderr=True), disable=not progress):
                found = []
                for again in (0, 1):
                    pool.fork(envs, envs, seeds=[2 * seed + again] * len(envs))
                    found.append(pool.search(held, envs))
                for row, env in enumerate(envs):
                    frame, best = whole.frames[indices[env]], int(found[0].actions[row])
                    moments.append(_moment(indices[env], frame, pool.view(env, seat), best, found[1], row))

    moments.sort(key=lambda moment: moment.decision)
    suspects = [at for at, moment in enumerate(moments) if moment.is_mistake]
    quick = f"search:{max(search.simulations // 5, SIMULATIONS)}" + f":{search.network}" * bool(
        search.network
    )
    for start in range(0, len(suspects), step := _ENVS // (2 * WORLDS)):
        some = suspects[start : start + step]
        indices = [moments[at].decision for at in some for _ in range(2 * WORLDS)]
        actions = [option.action for at in some for option in (moments[at].played, moments[at].best)]
        with pool_for([whole] * len(indices), server, {"cards": cards}) as pool:
            restore(pool, whole, indices)
            gain, variance = gains(pool, quick, seat, actions, seed)
        for at, *pair in zip(some, gain.reshape(-1, 2), variance.reshape(-1, 2), strict=True):
            moments[at] = _followed_up(moments[at], *pair)
    return Analysis(seat, policy, moments)
