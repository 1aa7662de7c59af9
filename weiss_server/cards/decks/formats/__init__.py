"""Reading deck files. Each format has a reader, which gives None for a file that is not its own."""

from weiss_client._shared.inputs import MAX_DECK_BYTES

from ....files import decode
from . import cockatrice, exports, json_decks, plain, table
from .listing import Entry, Known, Listing, split_lines

__all__ = ["Entry", "Known", "Listing", "read_deck_file", "read_deck_text"]

#: A list is a few thousand characters. This bounds the time that any other file takes.
MAX_LISTED = 50_000
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")


def read_deck_file(data: bytes, known: Known) -> Listing:
    """`known` finds the card numbers that do not have the usual shape, and the names that stand alone."""
    if len(data) > MAX_DECK_BYTES:
        return Listing.refused(f"the file is over the limit of {MAX_DECK_BYTES >> 20} MB")
    if data.startswith(_NOT_TEXT):
        return Listing.refused("it is a workbook, document, picture or archive; save it as CSV or plain text")
    try:
        text = decode(data).rstrip("\0\x1a")
    except UnicodeDecodeError:
        return Listing.refused("it is not text in UTF-8, UTF-16, cp1252 or cp932; save it as UTF-8")
    return read_deck_text(text, known)


def read_deck_text(text: str, known: Known) -> Listing:
    if listing := cockatrice.read(text) or json_decks.read(text):
        return listing

    lines = split_lines(text)
    if sum(len(line.text) + 1 for line in lines) > MAX_LISTED:
        return Listing.refused(f"it has over {MAX_LISTED:,} characters outside blank lines and comment lines")
    for reader in (table.read, exports.encore_text, exports.wsdecks, exports.blake, exports.link):
        if listing := reader(lines, known):
            return listing
    return plain.read(lines, known)
