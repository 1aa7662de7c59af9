"""What every reader of deck files gives, and the pieces that they share."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from weiss_client._shared.inputs import printable

_COUNT = re.compile(r"[x×*]?([0-9]{1,9})(?:[.,]0+)?[x×*]?", re.IGNORECASE)
#: Only separators, or a comment. A # that is a whole cell heads a column.
_EMPTY = re.compile(r'[\s,;|"]*+\Z|\s*+#(?![,;|\t])')


class Known(NamedTuple):
    """Tests of whether the library has a card."""

    number: Callable[[str], bool]
    name: Callable[[str], bool]


class Entry(NamedTuple):
    #: The card's number or image file or, with `by_name`, its name.
    number: str
    copies: int
    #: Such as "line 3: ", for the start of a message.
    place: str = ""
    #: The line gives no count.
    bare: bool = False
    #: Text that may hold the card's name.
    caption: str = ""
    #: The format writes an English card under its Japanese number.
    japanese: bool = False
    by_name: bool = False


class Listing(Struct):
    entries: list[Entry] = []
    problems: list[str] = []
    #: Lines that were taken for titles or remarks. They are shown if the deck comes up short.
    skipped: list[str] = []

    @classmethod
    def refused(cls, problem: str) -> "Listing":
        return cls(problems=[problem])

    def add(self, place: str, number: object, count: object, caption: str = "", **flags: bool) -> None:
        """Adds an entry from fields that are not yet checked, or else a problem. The flags are `Entry`'s."""
        if not isinstance(number, str) or not number.strip():
            self.problems.append(f"{place}it has no card number")
        elif (copies := count_of(str(count)) if isinstance(count, str | int | float) else None) is None:
            found = "missing" if count in (None, "") else f"{printable(str(count), 20)!r}, not a whole number"
            self.problems.append(f"{place}the count of {printable(number, 70)} is {found}")
        else:
            self.entries.append(Entry(number.strip(), copies, place, False, caption, **flags))


class Line(NamedTuple):
    place: str
    text: str


def count_of(word: str) -> int | None:
    match = _COUNT.fullmatch(word.replace(" ", ""))
    return int(match[1]) if match else None


def split_lines(text: str) -> list[Line]:
    """The lines that hold more than separators or a comment."""
    numbered = enumerate(re.split(r"[\n\u2028\u2029]", text), 1)
    return [Line(f"line {at}: ", line.rstrip()) for at, line in numbered if line and not _EMPTY.match(line)]
