"""The `cards` and `deck` commands."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec
from rich import progress
from rich.console import Console

from weiss_client.errors import UsageError
from weiss_client.inputs import MAX_DECK_BYTES, printable, read_limited

from .builtin import BUILTIN_DECKS
from .card import Card
from .coverage import measure
from .decks import resolve_deck
from .id_lists import format_ids
from .importer import import_cards
from .library import Library
from .program import COLORS, ICONS, KINDS
from .readable import describe_card
from .search import Query, search
from .sources import describe, is_url

T = TypeVar("T")
_PATH = click.Path(path_type=Path)
_SHOWN_MATCHES = 50
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _library_option(required: bool = False) -> Callable[[Any], Any]:
    return click.option(
        "--cards",
        "library",
        type=_PATH,
        required=required,
        envvar="WEISS_CARDS",
        show_envvar=True,
        callback=lambda context, option, path: Library.load(path) if path else Library.builtin(),
        metavar="LIBRARY",
        help="A library from `cards import`." + " Without it, the built-in set." * (not required),
    )


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def _say_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    # JSON may hold characters raw that a terminal would act on.
    click.echo("".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text))


def _track(doing: str, items: Sequence[T], in_logs: bool = False) -> Iterator[T]:
    """Shows progress on standard error: a bar in a terminal, and with `in_logs` ten lines elsewhere."""
    console = Console(stderr=True)
    if console.is_terminal:
        yield from progress.track(items, doing, console=console, transient=True)
        return
    for done, item in enumerate(items, 1):
        yield item
        if in_logs and done * 10 // len(items) > (done - 1) * 10 // len(items):
            click.echo(f"{doing}: {done:,} of {len(items):,}", err=True)


@click.group()
def cards() -> None:
    """Import and inspect cards."""


@cards.command("import")
@click.argument("source")
@click.option("--out", type=_PATH, required=True, metavar="LIBRARY", help="The library to make or extend.")
@click.option(
    "--corrections", type=_PATH, multiple=True, metavar="FILE", help="Corrections to keep in the library."
)
@click.option("--ids", type=_PATH, metavar="FILE", help="Give cards the ids in this list, from `cards ids`.")
def import_command(source: str, out: Path, corrections: tuple[Path, ...], ids: Path | None) -> None:
    """Read cards into a library.

    SOURCE is a folder, a file, a zip or a git URL that holds JSON in the community database's form.
    """
    if is_url(source):
        click.echo(f"Cloning {describe(source)}", err=True)
    track = partial(_track, "Reading set files", in_logs=True)
    report = import_cards(source, out, corrections, ids=ids, track=track)
    notes = {"mended": report.mended, "faulty": report.faulty, "left out": report.left_out}
    notes |= {"replaced": report.replaced, "idle correction": report.idle}
    _say(f"{heading}: {line}" for heading, lines in notes.items() for line in lines)
    if report.replaced:
        click.echo(
            "If a replaced fact was your own correction, import once more with --corrections.", err=True
        )
    _say([f"commit: {report.commit}"] * bool(report.commit) + [f"digest of the ids: {report.digest}"])
    click.echo(
        f"{printable(str(out))} holds {report.total:,} imported cards: {report.added:,} added, "
        f"{report.updated:,} updated, {len(report.mended):,} mended, {len(report.faulty):,} unsupported for "
        f"faulty data, {len(report.left_out):,} left out"
    )


@cards.command("ids")
@_library_option(required=True)
def ids_command(library: Library) -> None:
    """Print a library's ids, for `cards import --ids`."""
    _say(format_ids(library.imported).split("\n"))


@cards.command()
@_library_option(required=True)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="Unread clauses to list.",
)
@_json_option
def coverage(library: Library, top: int, as_json: bool) -> None:
    """Count the exact cards and the unread clauses."""
    report = measure(library, _track("Compiling cards", library.imported))
    report.unread = report.unread[:top]
    if as_json:
        _say_json(report)
        return
    lines = [f"{'set':<18} {'exact':>6} {'total':>6}"]
    for name, tally in report.sets.items():
        lines.append(f"{name:<18} {tally.exact:>6} {tally.total:>6} {tally.exact / tally.total:>7.1%}")
    if report.unread:
        lines += ["", f"cards  alone  {'example':<18} unread clause, or (other reason)"]
        lines += [f"{o.cards:>5}  {o.alone:>5}  {o.example:<18} {o.clause}" for o in report.unread]
    share = report.exact / max(report.total, 1)
    _say([*lines, "", f"{report.exact:,} of {report.total:,} imported cards are exact ({share:.1%})"])


@cards.command()
@click.argument("numbers", nargs=-1)
@_library_option()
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
        _say([""] * (at > 0) + describe_card(library, card))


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
@_library_option()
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
@_json_option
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
        rows = _track("Compiling cards", found)
        _say_json([msgspec.structs.asdict(card) | {"exact": not library.unread(card)} for card in rows])
    else:
        _say(_summary(card) + "  [unsupported]" * bool(library.unread(card)) for card in found)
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


@click.group()
def deck() -> None:
    """Check deck lists."""


@deck.command()
@click.argument("file", type=_PATH)
@_library_option()
@click.option("--allow-unsupported", is_flag=True, help="Blank the abilities that are not understood.")
def check(file: Path, library: Library, allow_unsupported: bool) -> None:
    """Check that a deck is legal and exact, and list its cards.

    FILE is a deck file in any known format, or the name of a built-in deck.
    """
    label = printable(str(file))
    if file.exists():
        given: str | bytes = read_limited(file, MAX_DECK_BYTES)
    elif (given := label) not in BUILTIN_DECKS:
        raise UsageError(f"{label} is not a file or a built-in deck ({', '.join(BUILTIN_DECKS)})")
    counts = Counter(resolve_deck(library.blanking() if allow_unsupported else library, given, label))
    _say(f"{copies} {card.number}  # {card.name}" for card, copies in counts.items())
    blanked = [line for card in counts for line in library.blanked(card)]
    _say(f"# blanked: {line}" for line in blanked)
    state = f"abilities blanked: {len(blanked)}" if blanked else "all exact"
    click.echo(f"# legal: {counts.total()} cards, {state}")
