"""Applying corrections to a card as it was imported."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from . import faults
from .card import Card
from .compiler import MAX_TEXT_LENGTH
from .corrections import NO_CORRECTION, Correction, Corrections, icon_word
from .program import STATS, Icon

_GAP = re.compile(
    r"\b((?:with(?: a)?|has|gets?|number of|each)(?= +in (?:its|their|the) trigger icon)"
    r"|with(?= +trigger icon)|trigger icon is(?= *,)|perform the(?= +effect\b))"
)


class Mended(NamedTuple):
    card: Card
    #: A note of each thing that changed.
    notes: list[str]
    #: A note of each part of the user's correction that had nothing to work on.
    idle: list[str]


class Mender:
    """Applies a user's corrections and a release's. Where both state a fact, the user's wins."""

    def __init__(self, own: Corrections, release: Corrections) -> None:
        self._own, self._release = own, release
        self._triggers, self._traits = release.triggers | own.triggers, release.traits | own.traits

    def card(self, card: Card) -> Card:
        """The card as it is played. It is quick for the many that need nothing."""
        is_sound = not (
            card.fault
            or card.number in self._own.cards
            or card.number in self._release.cards
            or (card.kind != "character" and (card.power or card.soul or card.level or card.cost))
            or not self._traits.keys().isdisjoint(map(str.casefold, card.traits))
            or not self._triggers.keys().isdisjoint(card.triggers)
        )
        return card if is_sound else self.mend(card).card

    def mend(self, card: Card) -> Mended:
        own = self._own.cards.get(card.number, NO_CORRECTION)
        release = self._release.cards.get(card.number, NO_CORRECTION)
        changed_since = {fact for fact, was in release.was.stated().items() if getattr(card, fact) != was}
        stated = {fact: value for fact, value in release.stated().items() if fact not in changed_since}
        stated |= own.stated()
        kind = stated.get("kind", card.kind)
        notes = [
            f"{fact} corrected to {_shown(value)}"
            for fact, value in stated.items()
            if value != getattr(card, fact) or fact in faults.found(faults.LACKS_STAT, card.fault)
        ]
        idle = [
            f"the {kind} has no {stat} to correct"
            for stat in STATS
            if getattr(own, stat) and stat not in faults.PRINTED[kind]
        ]

        name = _reworded(card.name, own.rename, release.rename, "name", idle)
        text = _halved(card.text) if own.doubled or release.doubled else card.text
        idle += ["its text is not there twice"] * (own.doubled and text == card.text)
        text = _reworded(_with_icon(text, own.lost_icon, idle), own.reword, release.reword, "text", idle)
        text = _with_icon(text, release.lost_icon, [])
        notes += ["name corrected"] * (name != card.name) + ["text corrected"] * (text != card.text)

        reasons = faults.others(card.fault) + _doubts(own, release, changed_since)
        if faults.LOST_ICON in card.fault and own.fault is None and faults.BARE_COUNT.search(text):
            reasons.append(faults.LOST_ICON)
        mended = replace(card, **stated | {"name": name, "text": text})
        mended = replace(
            mended,
            **_stats(card, mended, stated, reasons),
            triggers=mended.triggers if "triggers" in stated else self._icons(card, mended, notes, reasons),
            traits=mended.traits if "traits" in stated else self._spelt(card.traits, notes),
        )
        return Mended(replace(mended, fault="; ".join(reasons)), notes, idle)

    def _icons(self, card: Card, mended: Card, notes: list[str], reasons: list[str]) -> tuple[Icon, ...]:
        icons: list[Icon] = []
        for word in faults.found(faults.UNKNOWN_TRIGGER, card.fault):
            if icon := self._triggers.get(icon_word(word)):
                icons.append(icon)
                notes.append(f"trigger {word} read as {icon}")
            else:
                reasons.append(faults.unknown_trigger(word))
        for listed in card.triggers:
            icons.append(self._triggers.get(listed, listed))
            notes += [f"trigger {listed.upper()} read as {icons[-1]}"] * (icons[-1] != listed)
        reasons += ["it has over two trigger icons"] * (len(icons) > 2)
        if mended.kind == "climax" and (
            card.kind != "climax" or faults.found(faults.UNLISTED_TRIGGER, card.fault)
        ):
            reasons += faults.unlisted_triggers(mended.text, icons)
        return tuple(icons[:2])

    def _spelt(self, written: Iterable[str], notes: list[str]) -> tuple[str, ...]:
        traits: list[str] = []
        for trait in written:
            meant = self._traits.get(trait.casefold(), (trait,))
            traits += meant
            notes += [f"trait {trait} read as {_shown(meant)}"] * (meant != (trait,))
        return tuple(dict.fromkeys(traits))


def _shown(value: Any) -> str:
    return (", ".join(value) or "none") if isinstance(value, tuple) else str(value)


def _stats(card: Card, mended: Card, stated: dict[str, Any], reasons: list[str]) -> dict[str, int]:
    """A number that only the corrected kind has was not checked in the import, so a 0 there is a gap."""
    stats: dict[str, int] = {}
    for stat in STATS:
        is_printed = stat in faults.PRINTED[mended.kind]
        value = getattr(mended, stat)
        stats[stat] = value if is_printed else 0
        if stat in stated:
            continue
        if is_printed:
            unchecked = stat not in faults.PRINTED[card.kind] and not value
            if unchecked or stat in faults.found(faults.LACKS_STAT, card.fault):
                reasons.append(faults.lacks_stat(mended.kind, stat))
        elif stat in ("cost", "power") and (value or stat in faults.found(faults.STRAY_STAT, card.fault)):
            reasons.append(faults.stray_stat(mended.kind, stat))
    return stats


def _doubts(own: Correction, release: Correction, changed_since: set[str]) -> list[str]:
    """The release's doubt ends when the doubted facts are settled or, if it names none, the text is."""
    if own.fault is not None:
        return [own.fault] if own.fault else []
    doubted = release.was.stated().keys() - release.stated().keys()
    is_settled = doubted <= changed_since | own.stated().keys() if doubted else bool(own.reword)
    return [release.fault] if release.fault and not is_settled else []


def _halved(text: str) -> str:
    half = text[: len(text) // 2].strip()
    return half if text.removeprefix(half).strip() == half else text


def _with_icon(text: str, icon: Icon | None, idle: list[str]) -> str:
    if not icon:
        return text
    filled = text
    for gap in (_GAP, faults.BARE_COUNT):
        filled = gap.sub(rf"\1 【{icon.upper()}】", filled)
    idle += ["its text has no gap for a lost icon"] * (filled == text)
    return filled


def _reworded(text: str, own: dict[str, str], release: dict[str, str], what: str, idle: list[str]) -> str:
    """A user may quote the database's words or the corrected ones, so the user's get a turn on both."""
    text, unused = _replaced(text, own)
    text, _ = _replaced(text, release)
    text, unused = _replaced(text, unused)
    idle += [f'rewording "{misprint}" changes nothing in its {what}' for misprint in unused]
    return text


def _replaced(text: str, rewording: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The new text, and the part of the rewording that did not change it."""
    unused = {}
    for misprint, words in rewording.items():
        count = text.count(misprint)
        # Words that only add to the misprint must not be added again once the source has them.
        is_mended = misprint in words and words in text
        if count and not is_mended and len(text) + count * (len(words) - len(misprint)) <= MAX_TEXT_LENGTH:
            text = text.replace(misprint, words)
        else:
            unused[misprint] = words
    return text, unused
