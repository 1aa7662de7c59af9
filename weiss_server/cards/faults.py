"""The faults that an entry shows by itself, and their wording. Library files hold these words."""

import re
from collections.abc import Sequence

from .grammar.reminders import reminded_icons
from .grammar.tokens import normalise
from .program import Kind, Stat

#: The numbers that each kind of card has. Its others are 0.
PRINTED: dict[Kind, tuple[Stat, ...]] = {
    "character": ("level", "cost", "power", "soul"),
    "event": ("level", "cost"),
    "climax": (),
}
LACKS_STAT = re.compile(r"the \w+ has no (level|cost|power|soul)")
STRAY_STAT = re.compile(r"the \w+ has a (cost|power), so its type may be wrong")
UNKNOWN_TRIGGER = re.compile(r"the trigger (.*) is not known")
UNLISTED_TRIGGER = re.compile(r"its reminder text shows a (\w+) trigger that is not listed")
#: A count of trigger icons reads well without its icon, but every printed one names an icon.
BARE_COUNT = re.compile(r"\b(number of|[Ff]or each)(?= (?:icons in the )?trigger icon)")
LOST_ICON = "its text counts trigger icons and has lost the icon"


def lacks_stat(kind: Kind, stat: Stat) -> str:
    return f"the {kind} has no {stat}"


def stray_stat(kind: Kind, stat: Stat) -> str:
    return f"the {kind} has a {stat}, so its type may be wrong"


def unknown_trigger(word: str) -> str:
    return f"the trigger {word.replace(';', ',')} is not known"


def unlisted_triggers(text: str, triggers: Sequence[str]) -> list[str]:
    """The faults of a climax whose reminder text describes other triggers than these."""
    missing = (icon for icon in reminded_icons(normalise(text)) if icon not in triggers)
    return [f"its reminder text shows a {icon} trigger that is not listed" for icon in missing]


def found(pattern: re.Pattern[str], fault: str) -> list[str]:
    """The stat, word or icon of each of a card's faults that has this wording."""
    return [match[1] for reason in fault.split("; ") if (match := pattern.fullmatch(reason))]


def others(fault: str) -> list[str]:
    """The faults of a card that have none of these wordings."""
    patterns = (LACKS_STAT, STRAY_STAT, UNKNOWN_TRIGGER, UNLISTED_TRIGGER, re.compile(LOST_ICON))
    reasons = filter(None, fault.split("; "))
    return [reason for reason in reasons if not any(pattern.fullmatch(reason) for pattern in patterns)]
