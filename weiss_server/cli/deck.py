"""`weiss-server deck`."""

from collections import Counter
from pathlib import Path

import click

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import MAX_DECK_BYTES, printable, read_limited

from ..cards.builtin import BUILTIN_DECKS
from ..cards.decks.resolution import read_deck
from ..cards.library import Library
from .options import PATH, library_option
from .output import say


@click.group()
def deck() -> None:
    """Check deck lists."""


@deck.command()
@click.argument("file", type=PATH)
@library_option()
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
    cards, conversions = read_deck(library.blanking() if allow_unsupported else library, given, label)
    counts = Counter(cards)
    say(f"{copies} {card.number}  # {card.name}" for card, copies in counts.items())
    say(f"# {line}" for line in conversions)
    blanked = [line for card in counts for line in library.blanked(card)]
    say(f"# blanked: {line}" for line in blanked)
    state = f"abilities blanked: {len(blanked)}" if blanked else "all exact"
    click.echo(f"# legal: {counts.total()} cards, {state}")
