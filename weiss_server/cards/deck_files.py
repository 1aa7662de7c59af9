"""Reading deck lists."""

import re
import unicodedata
from typing import NamedTuple

from weiss_client.inputs import MAX_DECK_BYTES, printable

from .files import decode

_COUNT = re.compile(r"[x×]?([0-9]{1,9})(?:\.0)?[x×]?", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s,;|"'\u200b\ufeff]+""")
_COLUMN_NAMES = {"count", "quantity", "qty", "copies", "number", "code", "card"}


class Entry(NamedTuple):
    number: str
    copies: int
    #: Such as "line 3: ", for the start of a message.
    place: str = ""
    #: The line gives no count.
    bare: bool = False


def read_deck_file(data: bytes) -> tuple[list[Entry], list[str]]:
    """The file's entries, and a problem for each line that is not one."""
    if len(data) > MAX_DECK_BYTES:
        return [], [f"the file is over the limit of {MAX_DECK_BYTES >> 20} MB"]
    try:
        text = decode(data)
    except UnicodeDecodeError:
        # Card numbers are ASCII, so another encoding can differ only in comments.
        text = data.decode("latin-1")
    text = unicodedata.normalize("NFKC", text)
    entries, problems = [], []
    for line_number, line in enumerate(re.split(r"\r\n|\r|\n", text.rstrip("\0\x1a")), 1):
        fields = [
            field for field in _SEPARATORS.split(line.partition("#")[0]) if field not in ("", "x", "X", "×")
        ]
        if all(field.lower() in _COLUMN_NAMES for field in fields):
            continue
        place = f"line {line_number}: "
        counts = [int(match[1]) for field in fields if (match := _COUNT.fullmatch(field))]
        numbers = [field for field in fields if not _COUNT.fullmatch(field)]
        if len(numbers) == 1 and re.search("[0-9]", numbers[0]) and len(counts) <= 1:
            entries.append(Entry(numbers[0], counts[0] if counts else 1, place, bare=not counts))
        else:
            problems.append(
                f"{place}expected a count and a card number, found {printable(line.strip(), 60)!r}"
            )
    return entries, problems
