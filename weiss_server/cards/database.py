"""Reading cards in the community database's form."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, cast

import msgspec

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable

from ..files import decode, parse_json
from . import faults
from .card import Card
from .compiler import MAX_TEXT_LENGTH
from .corrections import NO_CORRECTION, Correction, icon_word
from .grammar.tokens import plain
from .program import COLORS, ICONS, KINDS, STATS, Kind

MAX_SET_BYTES = 64 << 20
#: Far more than a full library has. It bounds the memory that parsing a file can take.
MAX_SET_VALUES = 3_000_000
MAX_NAME_LENGTH = 200
_NOTHING = ("", "-", "―", "—", "-・-")
_NO_TEXT = (*_NOTHING, "0", "(バニラ)")
_NUMBER = re.compile(r"[^\W_][\w/+.-]{0,63}", re.ASCII)
#: The database's key for each field, under the other names that people give it.
_KEYS = {
    spelling: key
    for key, *others in (
        ("code", "number"),
        ("name",),
        ("type", "kind"),
        ("color", "colour"),
        *((stat,) for stat in STATS),
        ("trigger", "triggers"),
        ("attributes", "attribute", "traits", "trait"),
        ("ability", "abilities", "text"),
        ("fault",),
        ("rarity",),
    )
    for spelling in (key, *others)
}
#: The keys of the database, and of `cards search --json`, that play no part in a game.
_IGNORED = (
    "expansion",
    "side",
    "flavor_text",
    "set",
    "release",
    "sid",
    "image",
    "price",
    "id",
    "exact",
)
_LISTS = ("trigger", "attributes", "ability")


class BadEntry(Exception):
    """An entry that cannot become a card."""


def parse_entries(data: bytes, label: str) -> list[Any]:
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_SET_VALUES:
        raise UsageError(f"{label} is over the limit of {MAX_SET_VALUES:,} JSON values")
    try:
        entries = parse_json(decode(data))
    except UnicodeDecodeError:
        raise UsageError(f"{label} is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    except ValueError as error:
        raise UsageError(f"{label} is not JSON: {error}") from None
    if isinstance(entries, dict) and "code" in (_KEYS.get(key.strip().lower()) for key in entries):
        return [entries]
    if not isinstance(entries, list):
        raise UsageError(f"{label} is not a JSON array of cards")
    return entries


def read_card(
    entry: object, correction_of: Callable[[str], Correction] = lambda number: NO_CORRECTION
) -> tuple[Card, list[str]]:
    """The entry as an uncorrected card with id 0 and its faults, and a note of each number that is not used.

    The card keeps numbers that its kind does not have, since a correction may change the kind. A correction
    serves here only to stand in for a value that no card could hold.
    """
    if not isinstance(entry, dict):
        raise BadEntry("it is not an object")
    # The community database's entries were copied from web pages, where an icon is an image.
    may_lack_icons = "sid" in entry
    entry = _fields(entry)
    number, name = _string(entry, "code"), _string(entry, "name")
    if not _NUMBER.fullmatch(number):
        raise BadEntry(f"its code {printable(number, 40)!r} is not a card number")
    if not name or len(name) > MAX_NAME_LENGTH:
        raise BadEntry(f"its name is empty or over {MAX_NAME_LENGTH} characters")

    correction = correction_of(number)
    kind = cast(Kind, _one_of(entry, "type", KINDS, correction.kind))
    facts: dict[str, Any] = {"kind": kind, "color": _one_of(entry, "color", COLORS, correction.color)}
    notes: list[str] = []
    reasons = [_string(entry, "fault")] if entry.get("fault") else []
    for stat in STATS:
        is_needed = stat in faults.PRINTED[correction.kind or kind] and getattr(correction, stat) is None
        value = _integer(entry, stat, strict=is_needed)
        if stat in faults.PRINTED[kind]:
            if value is None or (value == 0 and stat in ("power", "soul")):
                reasons.append(faults.lacks_stat(kind, stat))
        elif value and stat in ("cost", "power"):
            reasons.append(faults.stray_stat(kind, stat))
        elif value and not correction.kind:
            notes.append(f"the {kind}'s {stat} {value} read as 0")
        facts[stat] = value or 0

    lines = [line.strip() for line in _strings(entry, "ability") if plain(line) not in _NO_TEXT]
    text = "\n".join(" ".join(line.split()) for line in lines)
    triggers = _triggers(entry, reasons)
    if len(triggers) > 2 and correction.triggers is not None:
        triggers = correction.triggers
    if kind == "climax":
        reasons += faults.unlisted_triggers(text, triggers)

    if may_lack_icons and faults.BARE_COUNT.search(text):
        reasons.append(faults.LOST_ICON)

    facts |= {"id": 0, "number": number, "name": name, "triggers": triggers, "traits": _traits(entry)}
    facts |= {"text": text, "fault": "; ".join(reasons), "rarity": _rarity(entry)}
    try:
        card = msgspec.convert([facts[field] for field in Card.__struct_fields__], Card)
        msgspec.json.encode(card)
    except UnicodeEncodeError:
        raise BadEntry("it holds half of a surrogate pair") from None
    except msgspec.ValidationError as error:
        field = re.sub(r"`\$\[(\d+)\].*`", lambda match: Card.__struct_fields__[int(match[1])], str(error))
        raise BadEntry(f"a value is out of range: {field}") from None
    return card, notes


def _fields(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The entry's values under the database's keys. None that could matter to a game is passed over."""
    fields: dict[str, Any] = {}
    unknown = {}
    for written, value in entry.items():
        spelling = written.strip().lower()
        if (key := _KEYS.get(spelling)) is None:
            if value and spelling not in _IGNORED:
                unknown[spelling] = value
            continue
        if spelling == "text" and isinstance(value, str):
            value = value.split("\n")
        if fields.get(key) in (None, "", [], [""]):
            fields[key] = value
        elif value not in (fields[key], None, "", [], [""]):
            raise BadEntry(f'it gives its "{key}" twice, once as {printable(written, 40)!r}')
    for spelling, value in unknown.items():
        near = [_KEYS[known] for known in difflib.get_close_matches(spelling[:40], _KEYS, 1, 0.8)]
        for key in _LISTS:
            if (key in near and not fields.get(key)) or (
                key not in fields and isinstance(value, str | list | dict)
            ):
                advice = f'rename it to "{key}"' if key in near else f'rename it, or add "{key}": []'
                raise BadEntry(
                    f'it has no "{key}", and its key {printable(spelling, 40)!r} is not known; {advice}'
                )
    return fields


def _string(entry: Mapping[str, Any], key: str) -> str:
    if not isinstance(value := entry.get(key), str):
        raise BadEntry(f'its "{key}" is missing or not a string')
    return plain(_composed(value[:MAX_TEXT_LENGTH]))


def _strings(entry: Mapping[str, Any], key: str) -> list[str]:
    value = entry.get(key)
    values = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(item, str) for item in values):
        raise BadEntry(f'its "{key}" is not a list of strings')
    if len(values) + sum(map(len, values)) > MAX_TEXT_LENGTH:
        raise BadEntry(f'its "{key}" is over the limit of {MAX_TEXT_LENGTH:,} characters')
    return list(map(_composed, values))


def _composed(text: str) -> str:
    """Names are compared, so an accent must have one form, and padding none."""
    return unicodedata.normalize("NFC", text).replace("\0", "")


def _one_of(entry: Mapping[str, Any], key: str, allowed: tuple[str, ...], corrected: str | None) -> str:
    written = _string(entry, key) if isinstance(entry.get(key), str) or not corrected else ""
    if (value := unicodedata.normalize("NFKC", written).lower()) in allowed:
        return value
    if not corrected:
        raise BadEntry(f"its {key} {printable(value, 40)!r} is not one of {', '.join(allowed)}")
    return corrected


def _integer(entry: Mapping[str, Any], key: str, strict: bool) -> int | None:
    value = entry.get(key)
    text = "" if value is None else plain(str(value)[:MAX_TEXT_LENGTH])
    if match := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", text):
        return int(match[1])
    if strict and text not in _NOTHING:
        raise BadEntry(f"its {key} {printable(text, 40)!r} is not a whole number")
    return None


def _triggers(entry: Mapping[str, Any], reasons: list[str]) -> tuple[str, ...]:
    icons = []
    for word in (plain(word).upper() for word in _strings(entry, "trigger")):
        if icon_word(word) in ICONS:
            icons.append(icon_word(word))
        elif word not in _NOTHING:
            reasons.append(faults.unknown_trigger(printable(word, 40)))
    return tuple(icons)


def _rarity(entry: Mapping[str, Any]) -> str:
    """The letters that it starts with, since "RR/SP" and "RR+" are printings of an RR."""
    written = unicodedata.normalize("NFKC", str(entry.get("rarity") or "")[:20])
    return re.split(r"[^A-Z]", written.strip().upper())[0]


def _traits(entry: Mapping[str, Any]) -> tuple[str, ...]:
    traits = (part.strip() for word in _strings(entry, "attributes") for part in plain(word).split("・"))
    return tuple(dict.fromkeys(trait for trait in traits if trait not in _NOTHING))
