"""`weiss-server match`."""

import os
import re
from pathlib import Path
from typing import Any

import click

import weiss_client as wc
from weiss_client._shared.inputs import printable
from weiss_client._shared.players import BUILTIN, NAME, NETWORK_SUFFIX
from weiss_client.matches.tournament import Entry, Named

from .results import FILE, Outputs, playing_options

#: The path of a policy's file may hold an @, and that of a deck a colon.
_KNOWN = rf"search:\d+(?::{NAME.pattern})?|{'|'.join(BUILTIN)}|.+?{re.escape(NETWORK_SUFFIX)}|.+?:[^\W\d]\w*"
_ENTRY = re.compile(rf"({_KNOWN})(?:@(.*))?")
#: A published name looks much like the name of a file.
_PUBLISHED = re.compile(rf"({NAME.pattern})@(.*)")
_NAMED = re.compile(r"([^=@:/]+)=(.+)")


def _entry(text: str) -> Entry:
    found = _ENTRY.fullmatch(text) or _PUBLISHED.fullmatch(text)
    policy = found[1] if found else text
    # A run's folder is often named like lr=0.001.
    is_file = os.path.lexists(policy) or os.path.lexists(policy.rpartition(":")[0])
    if (named := _NAMED.fullmatch(text)) and not is_file:
        return Named(named[1], _entry(named[2]))
    return (policy, found[2]) if found and found[2] is not None else text


@click.command()
@click.argument("policies", nargs=-1, required=True, metavar="[NAME=]POLICY[@DECK]...")
@click.option(
    "--deck",
    "decks",
    multiple=True,
    default=["aggro"],
    show_default=True,
    metavar="DECK",
    help="A built-in name or a file. Repeat it for more.",
)
@click.option("--games", default=400, show_default=True, metavar="N", help="Games for each pairing.")
@playing_options
@click.option("--heatmap", type=FILE, metavar="FILE.svg", help="Write a heat map.")
def match(policies: tuple[str, ...], decks: tuple[str, ...], heatmap: Path | None, **options: Any) -> None:
    """Play policies and decks in a round robin, on paired seeds.

    A POLICY is first, random, heuristic, search, search:SIMULATIONS, a published name, a network's
    .safetensors file, module:function or file.py:function. It enters with each --deck, unless it names its
    own.
    """
    if heatmap and heatmap.suffix.lower() not in (".svg", ""):
        raise wc.UsageError(f"the heat map is an SVG image, so name it {heatmap.with_suffix('.svg')}")
    for path in filter(None, (options["json_file"], options["csv_file"])):
        if _ENTRY.fullmatch(str(path)):
            raise wc.UsageError(
                f"{printable(str(path))} is a policy, and was taken for a file: name the policies first"
            )
    outputs = Outputs(options, [*decks, *(policy.partition("@")[2] for policy in policies)], heatmap)
    with outputs.playing() as server:
        result = wc.match(
            [_entry(policy) for policy in policies], decks, server=server, progress=True, **options
        )
    outputs.write(result)
