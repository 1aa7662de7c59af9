"""A match's results as tables, CSV and a heat map."""

import csv
import io
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

if TYPE_CHECKING:
    from .results import MatchResult, Score

_COUNTS = ("games", "wins", "losses", "draws", "truncated")
_RATES = ("win_rate", "low", "high")
#: The colours of a rate of 0, a half and 1, which colour-blind readers can tell apart.
_LOSING, _EVEN, _WINNING = (214, 96, 77), (247, 247, 247), (67, 147, 195)
_CELL_WIDTH, _CELL_HEIGHT, _LETTER_WIDTH, _MARGIN = 96, 56, 8, 16


def _interval(score: "Score") -> str:
    return f"{100 * score.low:.1f}-{score.high:.1%}"


def _table(names: list[str], numbers: list[str]) -> Table:
    columns = [Column(name, overflow="fold") for name in names]
    columns += [Column(name, justify="right", no_wrap=True) for name in numbers]
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def tables(result: "MatchResult") -> RenderableType:
    ranks = {standing.name: rank for rank, standing in enumerate(result.standings)}
    pairings = _table(["entrant", "against"], ["win rate", "95%", "first wins"])
    for pairing in sorted(
        result.pairings, key=lambda pairing: (ranks[pairing.name], ranks[pairing.opponent])
    ):
        if ranks[pairing.name] < ranks[pairing.opponent]:
            pairings.add_row(
                Text(pairing.name),
                Text(pairing.opponent),
                f"{pairing.win_rate:.1%}",
                _interval(pairing),
                f"{pairing.first_player.win_rate:.1%}",
            )
    standings = _table(["entrant"], ["win rate", "95%", *_COUNTS[1:]])
    for row in result.standings:
        counts = (f"{getattr(row, key):,}" for key in _COUNTS[1:])
        standings.add_row(Text(row.name), f"{row.win_rate:.1%}", _interval(row), *counts)
    first = result.first_player
    edge = Text(f"The first player won {first.win_rate:.1%} ({_interval(first)}) of {first.games:,} games.")
    rules = Text(f"Rules version {result.rules_version}, seed {result.seed}.")
    return Group(*[pairings] * (len(ranks) > 2), standings, edge, rules)


def as_text(result: "MatchResult") -> str:
    console = Console(file=(output := io.StringIO()), width=120, color_system=None, force_jupyter=False)
    console.print(tables(result))
    return output.getvalue()


def _inert(name: str) -> str:
    """A spreadsheet would take it for a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def as_csv(result: "MatchResult") -> str:
    writer = csv.writer(output := io.StringIO())
    first_rates = (f"first_player_{key}" for key in _RATES)
    writer.writerow(["name", "opponent", *_COUNTS, *_RATES, *first_rates, "rules_version"])
    for pairing in result.pairings:
        rates = (f"{getattr(score, key):.6f}" for score in (pairing, pairing.first_player) for key in _RATES)
        counts = (getattr(pairing, key) for key in _COUNTS)
        writer.writerow(
            [_inert(pairing.name), _inert(pairing.opponent), *counts, *rates, result.rules_version]
        )
    return output.getvalue()


def _colour(rate: float) -> str:
    far, share = _WINNING if rate > 0.5 else _LOSING, abs(2 * rate - 1)
    return "#" + "".join(
        f"{round(even + share * (end - even)):02x}" for even, end in zip(_EVEN, far, strict=True)
    )


def heat_map(result: "MatchResult") -> str:
    names = [standing.name for standing in result.standings]
    longest = _LETTER_WIDTH * max(map(cell_len, names))
    left, top = 2 * _MARGIN + longest, 4 * _MARGIN + longest // 2
    width = max(left + _CELL_WIDTH * len(names) + longest, 480) + _MARGIN
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")

    def add(
        tag: str, text: str | None = None, parent: ElementTree.Element = svg, **given: object
    ) -> ElementTree.Element:
        attributes = {key.replace("_", "-"): str(value) for key, value in given.items()}
        element = ElementTree.SubElement(parent, tag, attributes)
        element.text = text
        return element

    svg.attrib |= {"width": str(width), "height": str(top + _CELL_HEIGHT * len(names) + _MARGIN)}
    svg.attrib |= {"font-family": "sans-serif", "font-size": "13"}
    add("rect", width="100%", height="100%", fill="white")
    add("text", "Each row's win rate against each column, with 95% intervals", x=_MARGIN, y=1.5 * _MARGIN)
    for index, name in enumerate(names):
        x, y = left + _CELL_WIDTH * (index + 0.5), top + _CELL_HEIGHT * (index + 0.5)
        add("text", name, x=left - _MARGIN // 2, y=y + 4, text_anchor="end")
        add("text", name, transform=f"translate({x - 10} {top - 8}) rotate(-30)")
    for pairing in result.pairings:
        x = left + _CELL_WIDTH * names.index(pairing.opponent)
        y = top + _CELL_HEIGHT * names.index(pairing.name)
        cell = add("g", transform=f"translate({x} {y})", text_anchor="middle")
        add("title", f"{pairing.name} against {pairing.opponent}: {pairing.games:,} games", cell)
        add(
            "rect", None, cell, width=_CELL_WIDTH - 2, height=_CELL_HEIGHT - 2, fill=_colour(pairing.win_rate)
        )
        add(
            "text", f"{pairing.win_rate:.1%}", cell, x=_CELL_WIDTH / 2, y=25, font_size=16, font_weight="bold"
        )
        add("text", _interval(pairing), cell, x=_CELL_WIDTH / 2, y=43, font_size=11)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
