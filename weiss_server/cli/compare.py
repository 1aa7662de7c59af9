"""`weiss-server compare`."""

import os
from typing import Any

import click

import weiss_client as wc
from weiss_client._shared.inputs import printable

from .results import Outputs, playing_options


def _weighted(text: str) -> tuple[str, float]:
    deck, _, weight = text.rpartition("=")
    if not deck or os.path.lexists(text):
        return text, 1.0
    try:
        return deck, float(weight.removesuffix("%"))
    except ValueError:
        raise wc.UsageError(
            f"{printable(text, 300)!r} is neither a file nor DECK=WEIGHT with a number"
        ) from None


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--field", multiple=True, required=True, metavar="DECK[=WEIGHT]", help="An opponent. Repeat it for more."
)
@click.option("--pilot", default="search", show_default=True, metavar="POLICY", help="What plays every deck.")
@click.option(
    "--games", default=2000, show_default=True, metavar="N", help="The most games for each of A and B."
)
@click.option(
    "--margin", default=0.01, show_default=True, metavar="SHARE", help="A difference too small to matter."
)
@playing_options
def compare(first: str, second: str, field: tuple[str, ...], **options: Any) -> None:
    """Find which of two decks does better against a field.

    Each deck is a built-in name or a file. A and B get the same deals but for the cards that differ, and play
    until the difference is settled or the games are used up.
    """
    opponents = [_weighted(text) for text in field]
    outputs = Outputs(options, [first, second, *(deck for deck, _ in opponents)])
    with outputs.playing() as server:
        result = wc.compare(first, second, wc.Mix(opponents), server=server, progress=True, **options)
    outputs.write(result)
