"""Making and extending a library file."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from weiss_client.errors import UsageError
from weiss_client.inputs import printable

from .builtin import BUILTIN_TITLE
from .card import FIRST_IMPORTED_ID, LAST_ID, Card
from .corrections import Corrections, load_corrections
from .database import BadEntry, read_card, read_entries
from .files import write_atomically
from .library import Library


class ImportReport(Struct):
    """Each list holds one line for an entry."""

    added: int = 0
    updated: int = 0
    total: int = 0
    mended: list[str] = []
    faulty: list[str] = []
    left_out: list[str] = []


def import_cards(source: Path, out: Path, corrections: Sequence[Path] = ()) -> ImportReport:
    """Adds the cards of a folder or file to the library `out`, which is made if it does not exist.

    A known number keeps its id and takes the new facts. New numbers take the next ids, in sorted order.
    """
    report = ImportReport()
    cards = {card.number: card for card in Library.load(out).imported} if out.exists() else {}
    found = _read_source(source, load_corrections(corrections), report)
    if not found:
        raise UsageError("; ".join([f"{source} holds no usable card", *report.left_out[:3]]))
    for number, card in sorted(found.items()):
        known = cards.get(number)
        cards[number] = replace(card, id=known.id if known else FIRST_IMPORTED_ID + len(cards))
        report.added += known is None
        report.updated += known is not None and known != cards[number]
    report.total = len(cards)
    if (last := FIRST_IMPORTED_ID + len(cards) - 1) > LAST_ID:
        raise UsageError(f"the import needs card ids up to {last:,}, past the limit of {LAST_ID:,}")
    write_atomically(out, Library(list(cards.values())).to_bytes())
    return report


def _set_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    # A clone of the community database keeps its sets in DB/.
    folder = source / "DB" if (source / "DB").is_dir() else source
    return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json" and path.name[0] != ".")


def _read_source(source: Path, corrections: Corrections, report: ImportReport) -> dict[str, Card]:
    found: dict[str, Card] = {}
    for path in _set_files(source):
        for position, entry in enumerate(read_entries(path), 1):
            try:
                card, notes = read_card(entry, corrections)
                if card.title.upper() == BUILTIN_TITLE:
                    raise BadEntry(f"{card.number} has the title of the built-in set")
                if found.get(card.number, card) != card:
                    raise BadEntry(f"{card.number} differs from an earlier entry of that number")
            except BadEntry as error:
                report.left_out.append(f"{printable(path.name)}, entry {position}: {error}")
                continue
            if card.number not in found:
                found[card.number] = card
                if notes:
                    report.mended.append(printable(f"{card.number}: {'; '.join(notes)}"))
                if card.fault:
                    report.faulty.append(printable(f"{card.number}: {card.fault}"))
    return found
