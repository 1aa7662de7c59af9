"""Tables of facts that mend known faults in the card data, and their TOML files."""

import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable, read_limited

from ..files import decode
from .card import Power, Small, Triggers
from .grammar.tokens import plain
from .program import Color, Icon, Kind

MAX_CORRECTIONS_BYTES = 4 << 20
Rewording = Annotated[dict[Annotated[str, Meta(min_length=1)], str], Meta(max_length=100)]


class Facts(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Some of a card's facts. Each has the name of a field of `Card`."""

    kind: Kind | None = None
    color: Color | None = None
    level: Small | None = None
    cost: Small | None = None
    power: Power | None = None
    soul: Small | None = None
    triggers: Triggers | None = None
    traits: tuple[str, ...] | None = None

    def stated(self) -> dict[str, Any]:
        return {fact: value for fact in FACTS if (value := getattr(self, fact)) is not None}


FACTS = Facts.__struct_fields__


class Correction(Facts, frozen=True):
    """What is true of one card, whatever its entry says."""

    #: The icon that is missing from the card's text.
    lost_icon: Icon | None = None
    #: Misprinted words of the card's text, and what to read in their place.
    reword: Rewording = {}
    #: The same for the card's name.
    rename: Rewording = {}
    #: The entry has its whole text twice.
    doubled: bool = False
    #: Why the entry cannot be trusted, where the truth is not known. An empty one says that it can be.
    fault: str | None = None
    #: In the release's table, the wrong or doubted facts. A card that has another value is left with it.
    was: Facts = Facts()


NO_CORRECTION = Correction()


class Corrections(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    #: Misspelt trigger icons, as `icon_word` gives them, and the icon that each means.
    triggers: dict[str, Icon] = {}
    #: Misspelt traits, case-folded, and the traits that each means.
    traits: dict[str, tuple[str, ...]] = {}
    cards: dict[str, Correction] = {}

    def __or__(self, later: "Corrections") -> "Corrections":
        """A later entry replaces an earlier one whole."""
        return Corrections(
            self.triggers | later.triggers, self.traits | later.traits, self.cards | later.cards
        )


NO_CORRECTIONS = Corrections()


def icon_word(spelling: str) -> str:
    """One form for "COME BACK" and "comeback"."""
    return "".join(spelling.lower().split())


@cache
def release_corrections() -> Corrections:
    return _parse((Path(__file__).with_name("data") / "corrections.toml").read_text(encoding="utf-8"))


def read_corrections(path: Path) -> Corrections:
    """A user's table. Its card numbers are as the user wrote them."""
    try:
        table = _parse(decode(read_limited(path, MAX_CORRECTIONS_BYTES)))
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{path} is not a corrections table: {printable(str(error), 200)}") from None
    for number, correction in table.cards.items():
        if correction.was.stated():
            raise UsageError(
                f"{path}: {printable(number, 70)} has `was`, which only the release's table takes"
            )
    return table


def _parse(text: str) -> Corrections:
    tables = _keyed(tomllib.loads(text), str.lower)
    tidied = {
        "triggers": _keyed(tables.get("triggers", {}), icon_word, _each(icon_word)),
        "traits": _keyed(tables.get("traits", {}), lambda trait: _trait(trait).casefold(), _each(_trait)),
        "cards": _keyed(tables.get("cards", {}), str.strip),
    }
    if isinstance(cards := tidied["cards"], dict):
        tidied["cards"] = {number: _correction(number, fields) for number, fields in cards.items()}
    return msgspec.convert(tables | tidied, Corrections)


def _correction(number: str, fields: object) -> Correction:
    tidiers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("kind", "color", "triggers", "lost_icon"), _each(icon_word)),
        **dict.fromkeys(("reword", "rename"), lambda words: _keyed(words, _composed, _each(_composed))),
        "traits": _each(_trait),
    }
    try:
        if isinstance(fields := _keyed(fields, str.lower), dict):
            fields = {key: tidiers[key](value) if key in tidiers else value for key, value in fields.items()}
        return msgspec.convert(fields, Correction)
    except (ValueError, msgspec.ValidationError) as error:
        raise ValueError(f"{printable(number, 70)}: {error}") from None


def _keyed(table: Any, key: Callable[[str], str], value: Callable[[Any], Any] = lambda value: value) -> Any:
    """The table with each key and value in its one spelling. Another type is left for msgspec to refuse."""
    if not isinstance(table, dict):
        return table
    tidied = {}
    for written, item in table.items():
        if key(written) in tidied:
            raise ValueError(f"it has the key {written!r} twice")
        tidied[key(written)] = value(item)
    return tidied


def _each(tidy: Callable[[str], str]) -> Callable[[Any], Any]:
    """Tidies a string, or each string of a list."""

    def apply(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(apply, value))
        return tidy(value) if isinstance(value, str) else value

    return apply


def _composed(words: str) -> str:
    return unicodedata.normalize("NFC", words)


def _trait(spelling: str) -> str:
    return plain(_composed(spelling))
