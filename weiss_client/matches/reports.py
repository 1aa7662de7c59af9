"""The results of matches and comparisons as tables, JSON, CSV and a heat map."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import msgspec
from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

if TYPE_CHECKING:
    from .differences import Comparison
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


def comparison_table(result: "Comparison") -> RenderableType:
    first, second = result.names
    table = _table(["against"], ["weight", "A wins", "B wins", "B - A", "95%", "games each"])
    for row in [*result.opponents, *[result.field] * (len(result.opponents) > 1)]:
        gap = row.difference
        rates = (f"{score.win_rate:.1%}" for score in (row.first, row.second))
        points = f"{100 * gap.estimate:+.1f}", f"{100 * gap.low:+.1f} to {100 * gap.high:+.1f}"
        table.add_row(Text(row.opponent), f"{row.weight:.0%}", *rates, *points, f"{row.first.games:,}")
    size = f"{100 * abs(result.difference.estimate):.1f} points"
    verdict = {
        "first": f"{first} is better, by about {size}.",
        "second": f"{second} is better, by about {size}.",
        "even": "The two are even: any difference is below the margin.",
        "unsettled": "These games do not settle it. More would narrow the interval.",
    }[result.verdict]
    lines = [verdict, f"Played by {result.pilot}. Rules version {result.rules_version}, seed {result.seed}."]
    if cut := result.field.first.truncated + result.field.second.truncated:
        lines.append(f"{cut:,} games were truncated, and count as half a win.")
    return Group(Text(f"A is {first}, and B is {second}."), table, *map(Text, lines))


def as_text(report: RenderableType) -> str:
    console = Console(file=(output := io.StringIO()), width=120, color_system=None, force_jupyter=False)
    console.print(report)
    return output.getvalue()


def as_json(result: "MatchResult | Comparison") -> str:
    fields = {name: value for name, value in msgspec.structs.asdict(result).items() if name != "games"}
    return msgspec.json.format(msgspec.json.encode(fields)).decode() + "\n"


def _cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula is quoted."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return f"{value:.6f}" if isinstance(value, float) else value


def csv_of(heading: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    csv.writer(output := io.StringIO()).writerows([heading, *(map(_cell, row) for row in rows)])
    return output.getvalue()


def as_csv(result: "MatchResult") -> str:
    keys = ("name", "opponent", *_COUNTS, *_RATES)
    rows = (
        [
            *(getattr(row, key) for key in keys),
            *(getattr(row.first_player, key) for key in _RATES),
            result.rules_version,
        ]
        for row in result.pairings
    )
    return csv_of([*keys, *(f"first_player_{key}" for key in _RATES), "rules_version"], rows)


def comparison_csv(result: "Comparison") -> str:
    rates = [(deck, key) for deck in ("first", "second") for key in _RATES]
    rows = (
        [
            *(*result.names, row.opponent, row.weight, row.first.games),
            *(getattr(getattr(row, deck), key) for deck, key in rates),
            *msgspec.structs.astuple(row.difference),
        ]
        for row in [*result.opponents, result.field]
    )
    heading = [
        "first",
        "second",
        "opponent",
        "weight",
        "games",
        *map("_".join, rates),
        "difference",
        "low",
        "high",
    ]
    return csv_of(heading, rows)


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
