"""The migration of cards from a version 1 library, which held each card with its corrections written in.

Such a card is "inherited" until it is imported again. Its user's corrections are worked out from it.
"""

from msgspec.structs import asdict, replace

from . import faults
from .card import Card
from .compiler import read_text
from .corrections import FACTS, NO_CORRECTION, Correction, release_corrections

#: The faults that the corrections of version 1 wrote into cards.
_FAULTS = {
    "LL/W24-E111": "the climax has no text",
    **dict.fromkeys(
        ("FS/S34-TE08", "FS/S34-TE14", "SHS/W71-E054", "SHS/W71-E081", "SHS/W71-E082"),
        "the climax's triggers are not all listed",
    ),
    **dict.fromkeys(
        ("5HY/W90-E006", "FS/S34-E018", "OSK/S121-E032", "OSK/S121-E036"),
        "its text names a card by another translation",
    ),
}


def separate(card: Card, later: Correction | None) -> tuple[Card, Correction | None]:
    """The card with only its entry's faults, and its user's correction, if it shows one.

    `later` is the user's correction since then, which wins.
    """
    release = release_corrections().cards.get(card.number, NO_CORRECTION)
    has_zero = card.kind == "character" and not (card.power and card.soul)
    if release is NO_CORRECTION and not (card.fault or has_zero or card.number in _FAULTS):
        return card, later

    # A value that is neither the database's nor the release's was the user's. So was a 0 that is no fault.
    stated = {
        fact: value
        for fact, was in release.was.stated().items()
        if (value := getattr(card, fact)) not in (was, getattr(release, fact))
    }
    if has_zero:
        lacking = faults.found(faults.LACKS_STAT, card.fault)
        stated |= {stat: 0 for stat in ("power", "soul") if not getattr(card, stat) and stat not in lacking}
    written = faults.others(card.fault)
    own_faults = [reason for reason in written if reason != _FAULTS.get(card.number)]
    if own_faults or (card.number in _FAULTS and not written):
        stated["fault"] = "; ".join(own_faults)
    entry_faults = [reason for reason in card.fault.split("; ") if reason not in written]
    own = overlay(Correction(**stated), later or NO_CORRECTION) if stated else later
    return replace(card, fault="; ".join(entry_faults)), own


def overlay(earlier: Correction, later: Correction) -> Correction:
    given = {key: value for key, value in asdict(later).items() if value != getattr(NO_CORRECTION, key)}
    return replace(earlier, **given)


def difference(inherited: Card, fresh: Card) -> Correction:
    """The correction that makes the freshly imported card the inherited one."""
    # Stating a fact also lifts the entry's fault in it, even where the value is the same.
    lifted = set(_faulty_facts(fresh)) - set(_faulty_facts(inherited))
    facts = {
        fact: value
        for fact in FACTS
        if (value := getattr(inherited, fact)) != getattr(fresh, fact) or fact in lifted
    }
    if fresh.text and fresh.text != inherited.text:
        facts["reword"] = {fresh.text: inherited.text}
    return Correction(**facts)


def _faulty_facts(card: Card) -> list[str]:
    triggers = (
        faults.found(fault, card.fault) for fault in (faults.UNKNOWN_TRIGGER, faults.UNLISTED_TRIGGER)
    )
    return faults.found(faults.LACKS_STAT, card.fault) + ["triggers"] * any(triggers)


def was_corrected(inherited: Card, fresh: Card) -> bool:
    """A source seldom spoils a sound card, so one that is exact only in the library was mended there."""
    return bool(read_text(fresh).unread) and not read_text(inherited).unread
