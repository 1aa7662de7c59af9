"""A card's text beside its program.

Programs are written out from their structs' names and fields, so no kind of part can be left out. A field
that has its default is not shown.
"""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from functools import cache
from itertools import accumulate
from typing import Any

import msgspec

from weiss_client._shared.errors import DeckError

from ..card import Card
from ..grammar.tokens import normalise
from ..library import Library
from ..program import STATS, Ability

WIDTH = 110
_INDENT = "  "
_fields_of = cache(msgspec.structs.fields)


def describe_card(library: Library, card: Card) -> list[str]:
    unread = library.unread(card)
    lines = [
        f"{card.number} {card.name} (id {card.id}): {'unsupported' if unread else 'exact'}",
        ", ".join([f"{card.color} {card.kind}", *(f"{stat} {getattr(card, stat)}" for stat in STATS)]),
        f"triggers: {', '.join(card.triggers) or 'none'}; traits: {', '.join(card.traits) or 'none'}",
    ]
    lines += [f"! {reason}" for reason in unread if not reason.ability]
    printed = card.text.split("\n") if card.text else []
    try:
        program = library.blanking().program(card)
    except DeckError:
        return lines + [f"> {line}" for line in printed]
    for name, value in _fields(program):
        if name != "abilities" and getattr(card, name, None) != value:
            lines += outline(value, f"{name}: ")

    # Each ability goes under the printed line on which it ends.
    normalised = [normalise(line) for line in printed]
    source, starts = " ".join(normalised), list(accumulate(len(line) + 1 for line in normalised))
    under: dict[int, list[str]] = defaultdict(list)
    blocks = [(a.text, _outline_ability(a)) for a in program.abilities]
    reasons = [(reason.ability, [f"{_INDENT * 2}! {reason}"]) for reason in unread if reason.ability]
    for group in (blocks, reasons):
        end = 0
        for text, block in group:
            start = source.find(text, end)
            start = start if start >= 0 else source.find(text)
            end = start + len(text) if start >= 0 else len(source)
            under[bisect_right(starts, end - 1)] += block
    for at, line in enumerate(printed):
        lines += [f"> {line}", *under.pop(at, [])]
    return lines + [line for block in under.values() for line in block]


def _outline_ability(ability: Ability) -> list[str]:
    rest = [(name, value) for name, value in _fields(ability) if name not in ("body", "text")]
    return outline(ability.body, "", 2) + [
        line for name, item in rest for line in outline(item, f"{name}: ", 3)
    ]


def outline(value: Any, label: str = "", depth: int = 0) -> list[str]:
    """One line if it fits, and otherwise the value's name with a line or more for each field or item."""
    head = _INDENT * depth + label
    line = head + _inline(value)
    if len(line) <= WIDTH or not isinstance(value, msgspec.Struct | tuple):
        return [line]
    if isinstance(value, tuple):
        return [head.rstrip(), *(line for item in value for line in outline(item, "- ", depth + 1))]
    inner = depth + 1 + (label == "- ")
    fields = (line for name, item in _fields(value) for line in outline(item, f"{name}: ", inner))
    return [head + type(value).__name__, *fields]


def _fields(part: msgspec.Struct) -> list[tuple[str, Any]]:
    values = ((field, getattr(part, field.name)) for field in _fields_of(type(part)))
    return [(field.encode_name, value) for field, value in values if value != field.default]


def _inline(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, msgspec.Struct):
        lone = len(value.__struct_fields__) == 1
        fields = ", ".join(("" if lone else f"{name}: ") + _inline(item) for name, item in _fields(value))
        return type(value).__name__ + (f"({fields})" if fields else "")
    if isinstance(value, str) and re.fullmatch("[a-z_]+", value):
        return value
    return json.dumps(value, ensure_ascii=False)
