"""A replay as one self-contained web page."""

import base64
import hashlib
from importlib import resources

import msgspec
from msgspec import structs

from .._replay_format.files import Source, as_replay
from .._replay_format.schema import Replay
from .._replay_format.secrecy import frames_seen_by
from .._shared.errors import UsageError
from .analysis import Analysis
from .words import card_lines, scenes


def _viewpoints(replay: Replay) -> list[tuple[Replay, list[int]]]:
    """Each way to see it, with where each of its frames stands in `replay`."""
    choices = [(replay, list(range(len(replay.frames))))]
    for seat in (0, 1) if replay.seat is None else ():
        places, frames = zip(*frames_seen_by(replay.frames, seat), strict=True)
        choices.append((structs.replace(replay, seat=seat, episode=None, frames=list(frames)), list(places)))
    return choices


def _scenes(seen: Replay, places: list[int], analysis: Analysis | None) -> list[dict[str, object]]:
    shown: list[dict[str, object]] = []
    own = []
    for scene in scenes(seen):
        facts = {
            key: getattr(scene.frame, key) for key in ("turn", "turn_player", "phase", "attack", "decision")
        }
        shown.append({"at": places[scene.at], "sides": scene.sides, "log": scene.log, **facts})
        if analysis and (decision := scene.frame.decision) and decision.seat == analysis.seat:
            own.append((shown[-1], decision.action))
    if analysis and seen.seat in (None, analysis.seat):
        if [action for _, action in own] != [moment.played.action for moment in analysis.moments]:
            raise UsageError("the analysis is of another replay")
        for (entry, _), moment in zip(own, analysis.moments, strict=True):
            entry["analysis"] = structs.asdict(moment) | {"is_mistake": moment.is_mistake, "decision": None}
    return shown


def to_html(replay: Source, analysis: Analysis | None = None) -> str:
    """The page holds all that the replay does, so make it from `seen_by` to keep the other seat's secrets."""
    replay = as_replay(replay)
    game = {
        "cards": {id: {"color": card.color, "lines": card_lines(card)} for id, card in replay.cards.items()},
        "viewpoints": [
            {"seat": seen.seat, "scenes": _scenes(seen, places, analysis)}
            for seen, places in _viewpoints(replay)
        ],
    }
    page, style, script = (
        resources.files(__package__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # With no "<" in it, no name can end the element that holds it.
    data = msgspec.json.encode(game).decode().replace("<", "\\u003c")
    for mark, content in (
        ("DIGEST", digest),
        ("/*STYLE*/", style),
        ("/*SCRIPT*/", script),
        ("/*GAME*/", data),
    ):
        page = page.replace(mark, content, 1)
    return page
