"""Tables of facts that mend known faults in the card data."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from weiss_client.errors import UsageError
from weiss_client.inputs import printable, read_limited

from .card import Power, Small, Triggers
from .files import decode
from .program import Color, Icon, Kind

BUILTIN_CORRECTIONS = Path(__file__).with_name("data") / "corrections.toml"
MAX_CORRECTIONS_BYTES = 4 << 20


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What is true of one card, whatever its entry says."""

    kind: Kind | None = None
    color: Color | None = None
    level: Small | None = None
    cost: Small | None = None
    power: Power | None = None
    soul: Small | None = None
    triggers: Triggers | None = None
    traits: tuple[str, ...] | None = None
    #: The icon that is missing from the card's text.
    lost_icon: Icon | None = None
    #: Misprinted words of the card's text, and what to read in their place.
    reword: dict[str, str] = {}
    #: Why the entry cannot be trusted, where the truth is not known.
    fault: str = ""


class Corrections(msgspec.Struct, forbid_unknown_fields=True):
    #: Misspelt trigger icons, and the icon that each means.
    triggers: dict[str, Icon] = {}
    #: Misspelt traits, and the traits that each means.
    traits: dict[str, tuple[str, ...]] = {}
    cards: dict[str, Correction] = {}


def load_corrections(paths: Sequence[Path]) -> Corrections:
    """The package's own table, and then each file's. A later entry replaces an earlier one whole."""
    merged = Corrections()
    for path in (BUILTIN_CORRECTIONS, *paths):
        try:
            text = decode(read_limited(path, MAX_CORRECTIONS_BYTES))
            table = msgspec.convert(tomllib.loads(text), Corrections)
        except (
            UnicodeDecodeError,
            tomllib.TOMLDecodeError,
            msgspec.ValidationError,
            RecursionError,
        ) as error:
            raise UsageError(f"{path} is not a corrections table: {printable(str(error), 200)}") from None
        merged.triggers |= {word.upper(): icon for word, icon in table.triggers.items()}
        merged.traits |= table.traits
        merged.cards |= table.cards
    return merged
