"""A view, drawn as a board for a terminal."""

import io
import os
from collections import Counter
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .inputs import printable

WIDTH = 80
_STATES = {"stand": "", "rest": "dim", "reverse": "reverse"}
_COLORS = {"purple": "magenta"}

View = dict[str, Any]


def render(view: View) -> str:
    output = io.StringIO()
    # Left to itself, Rich would keep bold and dim under NO_COLOR, which litter a log as much as colours do.
    console = Console(
        file=output,
        width=WIDTH,
        force_terminal=True,
        force_jupyter=False,
        color_system=None if os.environ.get("NO_COLOR") else "standard",
    )
    seat = view["seat"]
    parts = [
        Text(heading(view), "bold"),
        _piles(view, 1 - seat),
        _stage(view),
        _piles(view, seat),
        *_question(view),
    ]
    for part in parts:
        console.print(part)
    return output.getvalue()


def heading(view: View) -> str:
    line = f"Turn {view['turn']}, seat {view['turn_player']}'s {view['phase']} phase"
    if attack := view["attack"]:
        line += f": {attack['type']} attack, {attack['step']} step"
    if outcome := view["outcome"]:
        result = "No winner" if outcome["winner"] is None else f"Seat {outcome['winner']} wins"
        line += f". {result} ({outcome['reason'].replace('_', ' ')})"
    return printable(line)


def _names(view: View, pile: list[Any]) -> str:
    numbers = Counter(entry["card"] if isinstance(entry, dict) else entry for entry in pile)
    names = ((view["names"].get(number, "hidden"), count) for number, count in numbers.items())
    return printable(" | ".join(name if count == 1 else f"{count}x {name}" for name, count in names))


def _piles(view: View, seat: int) -> Text:
    player = view["players"][seat]
    text = Text(f"Seat {seat}{' (you)' * (seat == view['seat'] and not view.get('onlooker'))} ", "bold")
    text.append(f"level {len(player['level'])} clock {len(player['clock'])}", "red")
    sizes = (
        f"{pile.replace('_', ' ')} {len(player[pile])}"
        for pile in ("hand", "stock", "deck", "waiting_room", "memory")
    )
    text.append("  " + " ".join(sizes), "not bold")
    for pile in ("climax", "resolution", "hand"):
        if any(player[pile]):
            text.append(f"\n{pile}: ", "cyan").append(_names(view, player[pile]), "not bold")
    return text


def _character(character: dict[str, Any] | None) -> Text:
    if character is None:
        return Text("·\n", "dim")
    text = Text(style=_STATES[character["state"]], no_wrap=True, overflow="ellipsis")
    text.append(printable(character["name"]), _COLORS.get(character["color"], character["color"]))
    text.append(f"\nL{character['level']} {character['power']}/{character['soul']} {character['state']}")
    if character["markers"]:
        text.append(f" +{len(character['markers'])}")
    return text


def _stage(view: View) -> RenderableType:
    """The opponent's rows are mirrored, so that characters that face each other share a column."""
    own, other = (
        list(map(_character, view["players"][seat]["stage"])) for seat in (view["seat"], 1 - view["seat"])
    )
    table = Table(box=box.ROUNDED, show_header=False, expand=True, border_style="dim")
    for _ in range(3):
        table.add_column(justify="center", ratio=1)
    table.add_row(other[4], "", other[3])
    table.add_row(other[2], other[1], other[0], end_section=True)
    table.add_row(own[0], own[1], own[2])
    table.add_row(own[3], "", own[4])
    return table


def _question(view: View) -> list[Text]:
    if not view["decision"]:
        return []
    actions = (
        Text.assemble((f"{a['id']:>5} ", "cyan"), printable(a["label"])) for a in view["legal_actions"]
    )
    return [Text(printable(view["decision"]["text"]), "bold"), *actions]
