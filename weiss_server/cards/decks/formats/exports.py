"""The text that deck-building sites and simulators write. Each is a plain list under a heading of its own."""

import re

from ...typography import tidy
from . import plain
from .listing import Known, Line, Listing

_WSDECKS_HEADING = re.compile(r"(?:level [0-3]|event|climax):", re.IGNORECASE)
_BLAKE_HEADER = re.compile(r"[A-Za-z ]+:")


def encore_text(lines: list[Line], known: Known) -> Listing | None:
    """The deck's name, and then number, count and name under Characters, Events and Climaxes."""
    texts = [tidy(line.text).lower() for line in lines]
    if texts[1:2] != ["characters"] or not {"events", "climaxes"} <= set(texts):
        return None
    return plain.read(lines[1:], known, "after")


def wsdecks(lines: list[Line], known: Known) -> Listing | None:
    """The deck's name in brackets, and then number, name and count under each level."""
    texts = [tidy(line.text) for line in lines[:2]]
    if len(texts) < 2 or not texts[0].startswith("[") or not _WSDECKS_HEADING.fullmatch(texts[1]):
        return None
    # The format has no comments, and names may hold their mark.
    return plain.read([Line(place, text.replace(" # ", " ")) for place, text in lines[1:]], known, "last")


def blake(lines: list[Line], known: Known) -> Listing | None:
    """Blake Thoennes' simulator: headers such as Name and Date, and a line for each copy under Cards."""
    if "cards:" not in (tidy(line.text).lower() for line in lines):
        return None
    return plain.read([line for line in lines if not _BLAKE_HEADER.match(tidy(line.text))], known)


def link(lines: list[Line], known: Known) -> Listing | None:
    """A link to a deck, or a Deck Log code, holds no cards."""
    if len(lines) != 1 or not re.fullmatch(r"https?://\S+|decklog\S+|[0-9A-Z]{4,6}", tidy(lines[0].text)):
        return None
    return Listing.refused("it holds a link or a Deck Log code, not the cards; save the site's list or JSON")
