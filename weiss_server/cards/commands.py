"""The `cards` and `deck` commands."""

import json
from pathlib import Path

import click
import msgspec

from weiss_client.errors import DeckError
from weiss_client.inputs import MAX_DECK_BYTES, printable, read_limited

from .builtin import BUILTIN_DECKS
from .card import Card
from .decks import resolve_deck
from .importer import import_cards
from .library import Library
from .program import STATS

_PATH = click.Path(path_type=Path)
_library_option = click.option(
    "--cards",
    "library_path",
    type=_PATH,
    metavar="LIBRARY",
    help="A library file. Without it, the built-in set.",
)


def _open(path: Path | None) -> Library:
    return Library.load(path) if path else Library.builtin()


def _is_exact(library: Library, card: Card) -> bool:
    try:
        library.program(card)
    except DeckError:
        return False
    return True


@click.group()
def cards() -> None:
    """Import and inspect cards."""


@cards.command("import")
@click.argument("source", type=_PATH)
@click.option("--out", type=_PATH, required=True, metavar="LIBRARY", help="The library to make or extend.")
@click.option("--corrections", type=_PATH, multiple=True, metavar="FILE", help="A TOML table of corrections.")
def import_command(source: Path, out: Path, corrections: tuple[Path, ...]) -> None:
    """Read a folder or file of the community database's JSON into a library."""
    report = import_cards(source, out, corrections)
    for heading, lines in (
        ("mended", report.mended),
        ("faulty", report.faulty),
        ("left out", report.left_out),
    ):
        for line in lines:
            click.echo(f"{heading}: {line}")
    click.echo(
        f"{printable(str(out))} holds {report.total:,} imported cards: {report.added:,} added, "
        f"{report.updated:,} updated, {len(report.mended):,} mended, {len(report.faulty):,} unsupported for "
        f"faulty data, {len(report.left_out):,} left out"
    )


@cards.command()
@click.option("--cards", "library_path", type=_PATH, required=True, metavar="LIBRARY", help="A library file.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def coverage(library_path: Path, as_json: bool) -> None:
    """Count the imported cards that can be played exactly."""
    library = Library.load(library_path)
    total, exact = len(library.imported), sum(_is_exact(library, card) for card in library.imported)
    if as_json:
        click.echo(json.dumps({"total": total, "exact": exact}))
    else:
        click.echo(f"{exact:,} of {total:,} imported cards are exact ({exact / max(total, 1):.1%})")


@cards.command()
@click.argument("number")
@_library_option
def show(number: str, library_path: Path | None) -> None:
    """Print a card with its program, or with the reason that it is unsupported."""
    library = _open(library_path)
    card = library.find(number)
    lines = [
        f"{card.number} {card.name} (id {card.id})",
        ", ".join([f"{card.color} {card.kind}", *(f"{stat} {getattr(card, stat)}" for stat in STATS)]),
        f"triggers: {', '.join(card.triggers) or 'none'}; traits: {', '.join(card.traits) or 'none'}",
        *card.text.splitlines(),
        "",
    ]
    try:
        abilities = library.program(card).abilities
    except DeckError as error:
        lines.append(str(error))
    else:
        lines += [
            "exact",
            *(msgspec.json.format(msgspec.json.encode(a), indent=0).decode() for a in abilities),
        ]
    click.echo("\n".join(map(printable, lines)))


@click.group()
def deck() -> None:
    """Check deck lists."""


@deck.command()
@click.argument("file", type=_PATH)
@_library_option
def check(file: Path, library_path: Path | None) -> None:
    """Check that a deck file, or a built-in deck, is legal and exact, and list its cards."""
    label = printable(str(file))
    given = label if label in BUILTIN_DECKS and not file.exists() else read_limited(file, MAX_DECK_BYTES)
    resolved = resolve_deck(_open(library_path), given, label)
    for card in dict.fromkeys(resolved):
        click.echo(printable(f"{resolved.count(card)} {card.number}  # {card.name}"))
    click.echo(f"# legal: {len(resolved)} cards, all exact")
