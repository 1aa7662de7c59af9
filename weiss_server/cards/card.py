"""A printed card: its facts and its text."""

from typing import Annotated

from msgspec import Meta, Struct

from weiss_client._shared.inputs import printable

from .program import Color, Icon, Kind

FIRST_IMPORTED_ID = 256
LAST_ID = 32_767

Small = Annotated[int, Meta(ge=0, le=99)]
Power = Annotated[int, Meta(ge=0, le=999_999)]
Triggers = Annotated[tuple[Icon, ...], Meta(max_length=2)]


class Card(Struct, frozen=True, array_like=True, gc=False):
    """The order of the fields is that of the library file."""

    id: int
    number: str
    name: str
    kind: Kind
    color: Color
    level: Small
    cost: Small
    power: Power
    soul: Small
    triggers: Triggers
    traits: tuple[str, ...]
    #: The printed lines, joined by line feeds.
    text: str
    #: Why the data is known to be wrong, which makes the card unsupported. Empty for most.
    fault: str = ""
    #: Such as RR, where the source gives it. It plays no part in a game.
    rarity: str = ""

    @property
    def title(self) -> str:
        """The part of the number before the slash."""
        return self.number.partition("/")[0]

    @property
    def set(self) -> str:
        """The part of the number before the dash, such as SAO/S47."""
        title, slash, rest = self.number.rpartition("/")
        return title + slash + "-".join(rest.split("-")[: 1 + rest.startswith("EN-")])

    @property
    def label(self) -> str:
        """The number and name, for a message."""
        return printable(f"{self.number} ({self.name})")
