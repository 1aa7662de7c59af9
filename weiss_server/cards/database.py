"""Reading cards in the community database's form, and mending what can be mended."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import msgspec

from weiss_client.errors import UsageError
from weiss_client.inputs import printable

from .card import Card
from .compiler import MAX_TEXT_LENGTH
from .corrections import Correction, Corrections
from .files import decode, parse_json
from .grammar.reminders import reminded_icons
from .grammar.tokens import normalise, plain
from .program import COLORS, ICONS, KINDS

MAX_SET_BYTES = 64 << 20
#: Far more than a full library has. It bounds the memory that parsing a file can take.
MAX_SET_VALUES = 3_000_000
MAX_NAME_LENGTH = 200
_NOTHING = ("", "-", "―", "—", "-・-")
_NO_TEXT = (*_NOTHING, "0", "(バニラ)")
_NUMBER = re.compile(r"[^\W_][\w/+.-]{0,63}", re.ASCII)
_LOST_ICON = re.compile(r"\b(with|has|gets?|perform the)(?= +(?:in (?:its|their|the) trigger icon|effect\b))")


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
    if isinstance(entries, dict) and "code" in map(str.lower, entries):
        return [entries]
    if not isinstance(entries, list):
        raise UsageError(f"{label} is not a JSON array of cards")
    return entries


def read_card(entry: object, corrections: Corrections) -> tuple[Card, list[str]]:
    """The entry as a card with id 0, and a note of each thing mended."""
    if not isinstance(entry, dict):
        raise BadEntry("it is not an object")
    entry = {key.strip().lower(): value for key, value in entry.items()}
    number, name = _string(entry, "code"), _string(entry, "name")
    if not _NUMBER.fullmatch(number):
        raise BadEntry(f"its code {printable(number, 40)!r} is not a card number")
    if not name or len(name) > MAX_NAME_LENGTH:
        raise BadEntry(f"its name is empty or over {MAX_NAME_LENGTH} characters")

    correction = corrections.cards.get(number, Correction())
    corrected = msgspec.to_builtins(correction)
    notes = [f"{key} corrected to {value}" for key, value in corrected.items() if key != "fault"]
    faults = [correction.fault] if correction.fault else []
    kind = correction.kind or _one_of(entry, "type", KINDS)
    facts: dict[str, Any] = {"kind": kind, "color": correction.color or _one_of(entry, "color", COLORS)}

    printed = {"character": ("level", "cost", "power", "soul"), "event": ("level", "cost"), "climax": ()}[
        kind
    ]
    for stat in ("level", "cost", "power", "soul"):
        value = corrected[stat] if stat in corrected else _integer(entry, stat, strict=stat in printed)
        if (
            stat in printed
            and stat not in corrected
            and (value is None or (value == 0 and stat in printed[2:]))
        ):
            faults.append(f"the {kind} has no {stat}")
        elif value and stat not in printed:
            if stat in ("level", "soul"):
                notes.append(f"the {kind}'s {stat} {value} read as 0")
            else:
                faults.append(f"the {kind} has a {stat}, so its type may be wrong")
        facts[stat] = value if value and stat in printed else 0

    lines = [line.strip() for line in _strings(entry, "ability") if plain(line) not in _NO_TEXT]
    text = "\n".join(" ".join(line.split()) for line in lines)
    if correction.lost_icon:
        text = _LOST_ICON.sub(rf"\1 【{correction.lost_icon.upper()}】", text)
    for misprint, words in correction.reword.items():
        text = text.replace(misprint, words) if misprint else text

    triggers = correction.triggers
    if triggers is None:
        triggers = _triggers(entry, corrections, notes, faults)
        if kind == "climax":
            missing = [icon for icon in reminded_icons(normalise(text)) if icon not in triggers]
            faults += [f"its reminder text shows a {icon} trigger that is not listed" for icon in missing]
    traits = _traits(entry, corrections, notes) if correction.traits is None else correction.traits

    facts |= {"id": 0, "number": number, "name": name, "triggers": triggers, "traits": traits}
    facts |= {"text": text, "fault": "; ".join(faults)}
    try:
        card = msgspec.convert([facts[field] for field in Card.__struct_fields__], Card)
        msgspec.json.encode(card)
    except UnicodeEncodeError:
        raise BadEntry("it holds half of a surrogate pair") from None
    except msgspec.ValidationError as error:
        field = re.sub(r"`\$\[(\d+)\].*`", lambda match: Card.__struct_fields__[int(match[1])], str(error))
        raise BadEntry(f"a value is out of range: {field}") from None
    return card, notes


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


def _one_of(entry: Mapping[str, Any], key: str, allowed: tuple[str, ...]) -> str:
    if (value := unicodedata.normalize("NFKC", _string(entry, key)).lower()) not in allowed:
        raise BadEntry(f"its {key} {printable(value, 40)!r} is not one of {', '.join(allowed)}")
    return value


def _integer(entry: Mapping[str, Any], key: str, strict: bool) -> int | None:
    value = entry.get(key)
    text = "" if value is None else plain(str(value)[:MAX_TEXT_LENGTH])
    if match := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", text):
        return int(match[1])
    if strict and text not in _NOTHING:
        raise BadEntry(f"its {key} {printable(text, 40)!r} is not a whole number")
    return None


def _triggers(entry: Mapping[str, Any], corrections: Corrections, notes: list[str], faults: list[str]) -> Any:
    icons: list[str] = []
    for word in (plain(word).upper() for word in _strings(entry, "trigger")):
        if word in corrections.triggers:
            icons.append(corrections.triggers[word])
            notes.append(f"trigger {printable(word)} read as {icons[-1]}")
        elif (icon := word.lower().replace(" ", "")) in ICONS:
            icons.append(icon)
        elif word not in _NOTHING:
            faults.append(f"the trigger {printable(word, 40)} is not known")
    return tuple(icons)


def _traits(entry: Mapping[str, Any], corrections: Corrections, notes: list[str]) -> tuple[str, ...]:
    traits: list[str] = []
    for trait in (part.strip() for word in _strings(entry, "attributes") for part in plain(word).split("・")):
        if trait in corrections.traits:
            traits += corrections.traits[trait]
            notes.append(f"trait {printable(trait)} read as {', '.join(corrections.traits[trait])}")
        elif trait not in _NOTHING:
            traits.append(trait)
    return tuple(dict.fromkeys(traits))
