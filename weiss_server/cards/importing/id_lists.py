"""A library's ids without its cards: a file that can be published, to rebuild the library elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import read_limited

from ...files import decode
from ..card import FIRST_IMPORTED_ID, Card

_HEADER = "weiss-ids 1"
_MAX_BYTES = 4 << 20


def format_ids(cards: Sequence[Card]) -> str:
    return "\n".join([_HEADER, *(f"{card.id} {card.number}" for card in cards)])


def read_ids(path: Path) -> list[str]:
    """The card numbers, in the order of their ids."""
    try:
        lines = decode(read_limited(path, _MAX_BYTES)).splitlines()
    except UnicodeDecodeError:
        lines = []
    rows = [(at, line.split()) for at, line in enumerate(lines, 1) if line.strip()]
    if not rows or rows[0][1] != _HEADER.split():
        raise UsageError(f'{path} does not start with "{_HEADER}"; `weiss-server cards ids` makes an id list')
    numbers: dict[str, None] = {}
    for expected, (at, fields) in enumerate(rows[1:], FIRST_IMPORTED_ID):
        if len(fields) != 2 or fields[0] != str(expected) or fields[1] in numbers:
            raise UsageError(f"{path}, line {at}: expected the id {expected} and a new card number")
        numbers[fields[1]] = None
    return list(numbers)
