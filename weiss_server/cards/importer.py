"""Making and extending a library file."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from weiss_client.errors import UsageError
from weiss_client.files import write_atomically
from weiss_client.inputs import printable, user_path

from .builtin import BUILTIN_TITLE
from .card import FIRST_IMPORTED_ID, LAST_ID, Card
from .compiler import MAX_ABILITY_LENGTH
from .corrections import Corrections, load_corrections
from .database import BadEntry, parse_entries, read_card
from .files import locked_folder
from .grammar.scope import Unreadable
from .grammar.tokens import MAX_NESTING, normalise, tokenise
from .id_lists import read_ids
from .library import Library
from .sources import SetFile, describe, open_source

MAX_ENTRIES = 100_000


class ImportReport(Struct):
    """Each list holds one line for an entry."""

    added: int = 0
    updated: int = 0
    total: int = 0
    mended: list[str] = []
    faulty: list[str] = []
    left_out: list[str] = []
    #: The commit that was imported, for a git URL.
    commit: str = ""
    digest: str = ""


def import_cards(
    source: str | Path,
    out: str | Path,
    corrections: Sequence[Path] = (),
    *,
    ids: Path | None = None,
    track: Callable[[Sequence[SetFile]], Iterable[SetFile]] = iter,
) -> ImportReport:
    """Adds the cards of a folder, file, zip or git URL to the library `out`, which is made if need be.

    A known number keeps its id and takes the new facts. New numbers take the ids that the id list `ids`
    gives them, and otherwise the next ones, in sorted order. `track` wraps the set files, to show progress.
    """
    out = user_path(out, "the library")
    report = ImportReport()
    # Mistakes in the other arguments are found before a long download.
    _cards_of(out)
    listed, table = read_ids(ids) if ids else [], load_corrections(corrections)
    with open_source(source) as opened:
        report.commit = opened.commit
        found = _read_sets(track(opened.files), table, report)
    if not found:
        raise UsageError("; ".join([f"{describe(source)} holds no usable card", *report.left_out[:3]]))

    with locked_folder(out):
        cards = _cards_of(out)
        _check_listed(listed, cards, found)
        for number in dict.fromkeys([*(number for number in listed if number in found), *sorted(found)]):
            known = cards.get(number)
            cards[number] = replace(found[number], id=known.id if known else FIRST_IMPORTED_ID + len(cards))
            report.added += known is None
            report.updated += known is not None and known != cards[number]
        if (last := FIRST_IMPORTED_ID + len(cards) - 1) > LAST_ID:
            raise UsageError(f"the import needs card ids up to {last:,}, past the limit of {LAST_ID:,}")
        library = Library(list(cards.values()))
        write_atomically(out, library.to_bytes())
    report.total, report.digest = len(cards), library.digest
    return report


def _cards_of(path: Path) -> dict[str, Card]:
    """An empty file, as `mktemp` leaves, is a library yet to be made."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return {}
    return {card.number: card for card in Library.load(path).imported}


def _check_listed(listed: list[str], cards: dict[str, Card], found: dict[str, Card]) -> None:
    for number, card in zip(listed, cards.values(), strict=False):
        if number != card.number:
            raise UsageError(
                f"the id list gives {card.id} to {printable(number, 70)}, and the library gives it to "
                f"{card.number}; import into a new library"
            )
    if missing := [number for number in listed if number not in cards and number not in found]:
        examples = ", ".join(printable(number, 70) for number in missing[:5])
        raise UsageError(f"the source lacks {len(missing):,} of the id list's cards, such as {examples}")


def _read_sets(files: Iterable[SetFile], corrections: Corrections, report: ImportReport) -> dict[str, Card]:
    found: dict[str, Card] = {}
    seen = 0
    for file in files:
        entries = parse_entries(file.read(), file.label)
        if (seen := seen + len(entries)) > MAX_ENTRIES:
            raise UsageError(f"{file.label} takes the import over the limit of {MAX_ENTRIES:,} entries")
        for position, entry in enumerate(entries, 1):
            try:
                card, notes = read_card(entry, corrections)
                _check_limits(card)
                if card.title.upper() == BUILTIN_TITLE:
                    raise BadEntry("it has the title of the built-in set")
                if found.get(card.number, card) != card:
                    raise BadEntry("it differs from an earlier entry of that number")
            except BadEntry as error:
                code = entry.get("code") if isinstance(entry, dict) else None
                named = f"{printable(code, 70)}: " if code and isinstance(code, str) else ""
                report.left_out.append(f"{file.name}, entry {position}: {named}{error}")
                continue
            if card.number not in found:
                found[card.number] = card
                if notes:
                    report.mended.append(printable(f"{card.number}: {'; '.join(notes)}"))
                if card.fault:
                    report.faulty.append(printable(f"{card.number}: {card.fault}"))
    return found


def _check_limits(card: Card) -> None:
    """The compiler would refuse such text whatever its grammar, so it is not stored."""
    for line in card.text.split("\n"):
        if len(line) > MAX_ABILITY_LENGTH:
            raise BadEntry(f"an ability is over the limit of {MAX_ABILITY_LENGTH:,} characters")
        if sum(map(line.count, ('"', "''", "“", "”"))) > 2 * MAX_NESTING:
            try:
                tokenise(normalise(line))
            except Unreadable as error:
                if "nest" in str(error).partition(":")[0]:
                    raise BadEntry(str(error)) from None
