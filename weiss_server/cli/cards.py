"""`weiss-server cards`."""

import random
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click
import msgspec

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable

from ..cards.card import Card
from ..cards.importing.id_lists import format_ids
from ..cards.importing.importer import import_cards
from ..cards.importing.sources import describe, is_url
from ..cards.library import Library
from ..cards.program import COLORS, ICONS, KINDS
from ..cards.reports.coverage import Tally, measure
from ..cards.reports.readable import describe_card
from ..cards.reports.search import Query, search
from .options import PATH, library_option
from .output import say, say_json, track

_SHOWN_MATCHES = 50
_SHOWN_NOTES = 5
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def cards() -> None:
    """Import and inspect cards."""


@cards.command("import")
@click.argument("source")
@click.option("--out", type=PATH, required=True, metavar="LIBRARY", help="The library to make or extend.")
@click.option(
    "--corrections", type=PATH, multiple=True, metavar="FILE", help="Corrections to keep in the library."
)
@click.option("--ids", type=PATH, metavar="FILE", help="Give cards the ids in this list, from `cards ids`.")
@click.option("--verbose", is_flag=True, help="List every mended and faulty card, and not just a few.")
def import_command(
    source: str, out: Path, corrections: tuple[Path, ...], ids: Path | None, verbose: bool
) -> None:
    """Read cards into a library.

    SOURCE is a folder, a file, a zip or a git URL that holds JSON in the community database's form.
    """
    if is_url(source):
        click.echo(f"Cloning {describe(source)}", err=True)
    progress = partial(track, "Reading set files", in_logs=True)
    report = import_cards(source, out, corrections, ids=ids, track=progress)
    # The real cards give about a thousand of these. The other notes tell of a loss, so none is held back.
    notes = {"mended": report.mended, "faulty": report.faulty}
    if not verbose:
        notes = {heading: _first_few(lines) for heading, lines in notes.items()}
    notes |= {"left out": report.left_out, "replaced": report.replaced, "idle correction": report.idle}
    say(f"{heading}: {line}" for heading, lines in notes.items() for line in lines)
    if report.replaced:
        click.echo(
            "If a replaced fact was your own correction, import once more with --corrections.", err=True
        )
    say([f"commit: {report.commit}"] * bool(report.commit) + [f"digest of the ids: {report.digest}"])
    click.echo(
        f"{printable(str(out))} holds {report.total:,} imported cards: {report.added:,} added, "
        f"{report.updated:,} updated, {len(report.mended):,} mended, {len(report.faulty):,} unsupported for "
        f"faulty data, {len(report.left_out):,} left out"
    )


def _first_few(lines: list[str]) -> list[str]:
    if len(lines) <= _SHOWN_NOTES + 1:
        return lines
    return [*lines[:_SHOWN_NOTES], f"and {len(lines) - _SHOWN_NOTES:,} more, which --verbose lists"]


@cards.command("ids")
@library_option(required=True)
def ids_command(library: Library) -> None:
    """Print a library's ids, for `cards import --ids`."""
    say(format_ids(library.imported).split("\n"))


@cards.command()
@library_option(required=True)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="Unread clauses to list.",
)
@json_option
def coverage(library: Library, top: int, as_json: bool) -> None:
    """Count the exact cards, playable decks and unread clauses."""
    report = measure(library, track("Compiling cards", library.imported))
    report.unread = report.unread[:top]
    if as_json:
        say_json(report)
        return
    playable_titles = {title: tally for title, tally in report.titles.items() if tally.decks is not None}
    lines = _tallies("set", report.sets) + ["", *_tallies("title", playable_titles)] * bool(playable_titles)
    if report.unread:
        lines += ["", f"cards  alone  {'example':<18} unread clause, or (other reason)"]
        lines += [f"{o.cards:>5}  {o.alone:>5}  {o.example:<18} {o.clause}" for o in report.unread]
    share = report.exact / max(report.total, 1)
    say([*lines, "", f"{report.exact:,} of {report.total:,} imported cards are exact ({share:.1%})"])
    if report.decks is not None:
        click.echo(f"{report.decks:.1%} of decks drawn from one set are playable")
        if not any(card.rarity for card in library.imported):
            click.echo(
                "The library has no rarities, so all cards were drawn alike; import it again.", err=True
            )


def _tallies(heading: str, tallies: dict[str, Tally]) -> list[str]:
    return [f"{heading:<18} {'exact':>6} {'total':>6} {'cards':>7} {'decks':>7}"] + [
        f"{name:<18} {tally.exact:>6} {tally.total:>6} {tally.exact / tally.total:>7.1%}"
        + ("" if tally.decks is None else f" {tally.decks:>7.1%}")
        for name, tally in tallies.items()
    ]


@cards.command()
@click.argument("numbers", nargs=-1)
@library_option()
@click.option("--draw", type=click.IntRange(1), metavar="N", help="Show N exact cards, drawn at random.")
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of the draw.")
def show(numbers: tuple[str, ...], library: Library, draw: int | None, seed: int) -> None:
    """Print each card's text beside its program.

    A printed line starts with >, and the reason that text is unsupported with !.
    """
    if bool(numbers) == bool(draw):
        raise click.UsageError("Give either card numbers or --draw N.")
    chosen = _draw(library, draw, seed) if draw else [library.find(number) for number in numbers]
    for at, card in enumerate(chosen):
        say([""] * (at > 0) + describe_card(library, card))


def _draw(library: Library, count: int, seed: int) -> list[Card]:
    """Every exact card is as likely, and the order of the imports has no effect."""
    pool = sorted(library.imported or library.cards, key=lambda card: card.number)
    random.Random(seed).shuffle(pool)
    drawn = list(islice((card for card in pool if not library.unread(card)), min(count, len(pool))))
    if len(drawn) < count:
        raise UsageError(f"cannot draw {count:,} cards: only {len(drawn):,} are exact")
    return drawn


def _one_of(choices: Sequence[str]) -> Any:
    return click.Choice(choices, case_sensitive=False)


@cards.command("search")
@click.argument("words", nargs=-1)
@library_option()
@click.option("--set", "sets", multiple=True, metavar="SET", help="Such as SAO/S47, S47 or SAO.")
@click.option("--kind", "--type", "kinds", multiple=True, type=_one_of(KINDS))
@click.option("--color", "--colour", "colors", multiple=True, type=_one_of(COLORS))
@click.option("--level", "levels", multiple=True, type=click.IntRange(0), metavar="N")
@click.option("--cost", "costs", multiple=True, type=click.IntRange(0), metavar="N")
@click.option("--trait", "traits", multiple=True, metavar="TRAIT")
@click.option("--trigger", "triggers", multiple=True, type=_one_of(ICONS))
@click.option("--exact/--unsupported", default=None, help="Only the cards that can be played, or the others.")
@click.option(
    "--limit",
    type=click.IntRange(0, 1_000_000),
    metavar="N",
    help=f"The most cards to list, or 0 for all. By default {_SHOWN_MATCHES}, and all with --json.",
)
@json_option
def search_command(library: Library, limit: int | None, as_json: bool, **query: Any) -> None:
    """Find cards by their words and facts.

    Each of WORDS must be in a card's number, name or text. Quote a phrase. Repeat a filter to allow several
    values.
    """
    if limit is None and not as_json:
        limit = _SHOWN_MATCHES
    matches = search(library, Query(**query))
    found = list(islice(matches, limit or None))
    if as_json:
        rows = track("Compiling cards", found)
        say_json([msgspec.structs.asdict(card) | {"exact": not library.unread(card)} for card in rows])
    else:
        say(_summary(card) + "  [unsupported]" * bool(library.unread(card)) for card in found)
    if next(matches, None):
        click.echo(f"More than {limit:,} cards match; --limit 0 lists them all.", err=True)
    elif not found and not as_json:
        hint = "" if library.imported else " Only the built-in set was searched; --cards names a library."
        click.echo(f"No card matches.{hint}", err=True)


def _summary(card: Card) -> str:
    numbers = {
        "character": f"{card.level}/{card.cost} {card.power:>5} {card.soul} soul",
        "event": f"{card.level}/{card.cost}",
        "climax": "+".join(card.triggers),
    }[card.kind]
    traits = "".join(f" 《{trait}》" for trait in card.traits)
    return f"{card.number:<16} {card.color:<6} {card.kind:<9} {numbers:<16} {card.name}{traits}"
