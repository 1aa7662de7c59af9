"""Making and extending a library file."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from weiss_client._shared.errors import UsageError
from weiss_client._shared.files import write_atomically
from weiss_client._shared.inputs import printable, user_path

from ...files import locked_folder
from .. import version_1
from ..builtin import BUILTIN_TITLE
from ..card import FIRST_IMPORTED_ID, LAST_ID, Card
from ..compiler import MAX_ABILITY_LENGTH
from ..corrections import NO_CORRECTION, Correction, Corrections, read_corrections
from ..database import BadEntry, parse_entries, read_card
from ..grammar.scope import Unreadable
from ..grammar.tokens import MAX_NESTING, normalise, tokenise
from ..library import Library
from ..library_file import Contents
from . import own_corrections
from .id_lists import read_ids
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
    #: Facts of a version 1 library that the source has replaced. They may have been the user's corrections.
    replaced: list[str] = []
    #: The user's earlier corrections that no longer have anything to correct.
    idle: list[str] = []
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
    The files of `corrections` are added to those that the library keeps.
    """
    out = user_path(out, "the library")
    report = ImportReport()
    # Mistakes in the other arguments are found before a long download.
    kept = _library_at(out).own_corrections
    listed, tables = read_ids(ids) if ids else [], [(path, read_corrections(path)) for path in corrections]
    stated = {
        number.upper(): correction
        for table in (kept, *(table for _, table in tables))
        for number, correction in table.cards.items()
    }
    with open_source(source) as opened:
        report.commit = opened.commit
        found, notes = _read_sets(track(opened.files), stated, report)
    if not found:
        raise UsageError("; ".join([f"{describe(source)} holds no usable card", *report.left_out[:3]]))

    with locked_folder(out):
        before = _library_at(out)
        library = _extended(before, _with_ids(before, found, listed), found, tables, report)
        write_atomically(out, library.to_bytes())
    named = {library.find(number).number for _, table in tables for number in table.cards}
    for card in library.imported:
        known = before.by_id.get(card.id)
        report.added += known is None
        report.updated += known is not None and known != card
        if card.number in found or card.number in named or known != card:
            _report_card(library, card, notes.get(card.number, []), card.number in named, report)
    report.total, report.digest = len(library.imported), library.digest
    return report


def _library_at(path: Path) -> Library:
    """An empty file, as `mktemp` leaves, is a library yet to be made."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return Library.builtin()
    return Library.load(path)


def _with_ids(before: Library, found: dict[str, Card], listed: list[str]) -> tuple[Card, ...]:
    """The library's cards and the found ones, in id order."""
    cards = {card.number: card for card in before.contents.cards}
    _check_listed(listed, cards, found)
    for number in dict.fromkeys([*(number for number in listed if number in found), *sorted(found)]):
        known = cards.get(number)
        cards[number] = replace(found[number], id=known.id if known else FIRST_IMPORTED_ID + len(cards))
    if (last := FIRST_IMPORTED_ID + len(cards) - 1) > LAST_ID:
        raise UsageError(f"the import needs card ids up to {last:,}, past the limit of {LAST_ID:,}")
    return tuple(cards.values())


def _extended(
    before: Library,
    cards: tuple[Card, ...],
    found: dict[str, Card],
    tables: list[tuple[Path, Corrections]],
    report: ImportReport,
) -> Library:
    """A library of the cards, with the user's earlier corrections and those of the tables."""
    renewed = [
        card for card in before.imported if card.id in before.contents.inherited and card.number in found
    ]
    inherited = before.contents.inherited - {card.id for card in renewed}
    shown = before.own_corrections.cards
    own = before.contents.corrections | Corrections(
        cards={card.number: shown[card.number] for card in renewed if card.number in shown}
    )
    uncorrected = Library(cards)
    tables = [(path, own_corrections.resolve(path, table, uncorrected)) for path, table in tables]
    for _, table in tables:
        own |= table
    library = Library(Contents(cards, own, inherited))
    for path, table in tables:
        own_corrections.check(path, table, library)

    named = {number for _, table in tables for number in table.cards}
    entries = dict(own.cards)
    for old in renewed:
        fresh = library.by_id[old.id]
        if fresh == old or (lost := version_1.difference(old, fresh)) == NO_CORRECTION:
            continue
        if old.number not in named and version_1.was_corrected(old, fresh):
            entries[old.number] = version_1.overlay(entries.get(old.number, NO_CORRECTION), lost)
        else:
            facts = [f"{fact} {to_builtins(value)}" for fact, value in lost.stated().items()]
            facts += [f"the text {old.text!r}"] * (old.text != fresh.text)
            report.replaced.append(printable(f"{old.number} had {', '.join(facts)}"))
    entries = {number: correction for number, correction in entries.items() if correction != NO_CORRECTION}
    return Library(Contents(cards, replace(own, cards=entries), inherited))


def _report_card(
    library: Library, card: Card, notes: list[str], is_named: bool, report: ImportReport
) -> None:
    _, corrected, idle = library.mending(card)
    if notes or corrected:
        report.mended.append(printable(f"{card.number}: {'; '.join(notes + corrected)}"))
    if idle and not is_named:
        report.idle.append(printable(f"{card.number}: {'; '.join(idle)}", 400))
    if card.fault:
        report.faulty.append(printable(f"{card.number}: {card.fault}"))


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


def _read_sets(
    files: Iterable[SetFile], stated: dict[str, Correction], report: ImportReport
) -> tuple[dict[str, Card], dict[str, list[str]]]:
    """The cards and their notes, by number. `stated` has the user's corrections, by number in capitals."""
    found: dict[str, Card] = {}
    noted: dict[str, list[str]] = {}
    seen = 0
    for file in files:
        entries = parse_entries(file.read(), file.label)
        if (seen := seen + len(entries)) > MAX_ENTRIES:
            raise UsageError(f"{file.label} takes the import over the limit of {MAX_ENTRIES:,} entries")
        for position, entry in enumerate(entries, 1):
            try:
                card, notes = read_card(entry, lambda number: stated.get(number.upper(), NO_CORRECTION))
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
            found[card.number], noted[card.number] = card, notes
    return found, noted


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
