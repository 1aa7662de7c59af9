"""Reading deck files. Each format has a reader, which gives None for a file that is not its own."""

from weiss_client.inputs import MAX_DECK_BYTES

from ..files import decode
from . import cockatrice, exports, json_decks, plain, table
from .listing import MAX_LINE_LENGTH, MAX_LINES, Entry, IsKnown, Listing, split_lines

__all__ = ["Entry", "Listing", "read_deck_file"]

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")


def read_deck_file(data: bytes, known: IsKnown) -> Listing:
    """`known` finds the card numbers that do not have the usual shape."""
    if len(data) > MAX_DECK_BYTES:
        return Listing.refused(f"the file is over the limit of {MAX_DECK_BYTES >> 20} MB")
    if data.startswith(_NOT_TEXT):
        return Listing.refused("it is a workbook, document, picture or archive; save it as CSV or plain text")
    try:
        text = decode(data)
    except UnicodeDecodeError:
        # Card numbers are ASCII, so another encoding can differ only in names and comments.
        text = data.decode("cp1252", "replace")
    text = text.rstrip("\0\x1a")
    if listing := cockatrice.read(text) or json_decks.read(text):
        return listing

    lines = split_lines(text)
    if len(lines) > MAX_LINES:
        return Listing.refused(f"it has over {MAX_LINES:,} lines, so it is not a deck list")
    if long := next((line for line in lines if len(line.text) > MAX_LINE_LENGTH), None):
        return Listing.refused(f"{long.place}it is over {MAX_LINE_LENGTH:,} characters")
    for reader in (table.read, exports.encore_text, exports.wsdecks, exports.blake, exports.link):
        if listing := reader(lines, known):
            return listing
    return plain.read(lines, known)
