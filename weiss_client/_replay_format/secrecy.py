"""A replay as one seat saw the game. What is not known here to be open is left out."""

from collections.abc import Iterator

from msgspec import structs

from .._shared.errors import UsageError
from .._shared.inputs import integer
from .files import Source, as_replay
from .schema import PILES, Event, Frame, Replay, Side, cards_in, tables

#: Every card in these is face up. The level zone, memory and markers may hold face-down ones.
_OPEN_ZONES = ("waiting_room", "stage", "clock", "climax", "resolution")
_OPEN_EVENTS = (
    "begins",
    "changes_slot",
    "changes_state",
    "shuffles",
    "refreshes",
    "attacks",
    "takes_damage",
    "resolves",
)
#: A player is asked these whatever they hold. That they were asked anything else could tell what they hold.
_OPEN_DECISIONS = ("clock", "main", "climax", "attack")


def _side(side: Side, is_own: bool) -> Side:
    def hide(pile: list[int], name: str) -> list[int]:
        if name in ("deck", "stock") or (name == "hand" and not is_own):
            return [0] * len(pile)
        return pile if is_own and name != "markers" else [max(card, 0) for card in pile]

    stage = [one and structs.replace(one, markers=hide(one.markers, "markers")) for one in side.stage or ()]
    return Side(**{name: hide(getattr(side, name), name) for name in PILES}, stage=stage)


def _events(events: list[Event], seat: int) -> Iterator[Event]:
    for event in events:
        if event.event == "moves":
            open_zones = (*_OPEN_ZONES, *["hand"] * (event.seat == seat))
            is_seen = event.source in open_zones or event.target in open_zones
            yield event if is_seen else structs.replace(event, card=0)
        elif event.event in _OPEN_EVENTS or (event.event == "sees" and event.seat == seat):
            yield event


def _changes(now: Side, before: Side) -> Side:
    return Side(**{name: pile for name, pile in structs.asdict(now).items() if pile != getattr(before, name)})


def frames_seen_by(frames: list[Frame], seat: int) -> Iterator[tuple[int, Frame]]:
    """Each with the index of the frame that it stands for."""
    events: list[Event] = []
    before = Side(), Side()
    for index, (frame, table) in enumerate(zip(frames, tables(frames), strict=True)):
        events += _events(frame.events, seat)
        decision = frame.decision
        if decision and decision.seat != seat:
            if decision.kind not in _OPEN_DECISIONS:
                continue
            decision = None
        now = _side(table[0], seat == 0), _side(table[1], seat == 1)
        sides = _changes(now[0], before[0]), _changes(now[1], before[1])
        seen = structs.replace(frame, events=events, sides=sides, decision=decision)
        yield index, structs.replace(seen, fingerprint=None, observation=None)
        events, before = [], now


def seen_by(replay: Source, seat: int) -> Replay:
    """It has no seed, no deck list, and no card or decision that was hidden from the seat."""
    replay = as_replay(replay)
    if integer(seat, "seat", 0, 1) == replay.seat:
        return replay
    if replay.seat is not None:
        raise UsageError(f"this replay holds only what seat {replay.seat} saw")
    frames = [frame for _, frame in frames_seen_by(replay.frames, seat)]
    cards = {card: structs.replace(replay.cards[card], program=None) for card in sorted(cards_in(frames))}
    return structs.replace(replay, seat=int(seat), episode=None, cards=cards, frames=frames)
