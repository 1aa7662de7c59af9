"""`weiss-server match`."""

import contextlib
import re
import sys
from collections.abc import Callable
from pathlib import Path

import click
from rich.console import Console

import weiss_client as wc
from weiss_client._shared.files import check_writable, write_atomically
from weiss_client._shared.inputs import user_path
from weiss_client._shared.players import BUILTIN, NAME, NETWORK_SUFFIX
from weiss_client.matches.policies import AnyPolicy

from .options import cards_option, unsupported_option

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
#: The path of a policy's file may hold an @, and that of a deck a colon.
_KNOWN = rf"{'|'.join(BUILTIN)}|.+?{re.escape(NETWORK_SUFFIX)}|.+?:[^\W\d]\w*"
_ENTRY = re.compile(rf"({_KNOWN})(?:@(.*))?")
#: A published name looks much like the name of a file.
_PUBLISHED = re.compile(rf"({NAME.pattern})@(.*)")


def _entry(text: str) -> AnyPolicy | tuple[AnyPolicy, str]:
    found = _ENTRY.fullmatch(text) or _PUBLISHED.fullmatch(text)
    return (found[1], found[2]) if found and found[2] is not None else text


@click.command()
@click.argument("policies", nargs=-1, required=True, metavar="POLICY[@DECK]...")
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
@click.option("--seed", default=0, show_default=True, metavar="N")
@cards_option
@unsupported_option
@click.option(
    "--max-decisions", default=2000, show_default=True, metavar="N", help="When a game is truncated."
)
@click.option(
    "--address", metavar="DIR", help="A running daemon. By default WEISS_ADDRESS, or else a private one."
)
@click.option("--ray", metavar="ADDRESS", help="Play on this Ray cluster, such as `auto`.")
@click.option(
    "--json",
    "json_file",
    type=_FILE,
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="Write JSON, by default to standard output.",
)
@click.option(
    "--csv",
    "csv_file",
    type=_FILE,
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="Write CSV, likewise.",
)
@click.option("--heatmap", type=_FILE, metavar="FILE.svg", help="Write a heat map.")
def match(
    policies: tuple[str, ...],
    decks: tuple[str, ...],
    games: int,
    seed: int,
    address: str | None,
    ray: str | None,
    json_file: Path | None,
    csv_file: Path | None,
    heatmap: Path | None,
    **options: bool,
) -> None:
    """Play policies and decks in a round robin, on paired seeds.

    A POLICY is first, random, heuristic, a published name, a network's .safetensors file, module:function or
    file.py:function. It enters with each --deck, unless it names its own.
    """
    forms: list[tuple[Path | None, Callable[[wc.MatchResult], str]]] = [
        (json_file, wc.MatchResult.to_json),
        (csv_file, wc.MatchResult.to_csv),
        (heatmap, wc.MatchResult.to_svg),
    ]
    outputs = {user_path(path, "the output file"): form for path, form in forms if path}
    if len(outputs) < sum(bool(path) for path, _ in forms):
        raise wc.UsageError("--json, --csv and --heatmap must each have a file of their own")
    if heatmap and heatmap.suffix.lower() not in (".svg", ""):
        raise wc.UsageError(f"the heat map is an SVG image, so name it {heatmap.with_suffix('.svg')}")
    to_terminal = outputs.pop(Path("-"), None)
    for path in outputs:
        if _ENTRY.fullmatch(str(path)):
            raise wc.UsageError(f"{path} is a policy, and was taken for a file: name the policies first")
        check_writable(path)
    # What a policy prints must not end up in the JSON or the CSV.
    with (
        wc.connect(address) if address else contextlib.nullcontext() as server,
        contextlib.redirect_stdout(sys.stderr if to_terminal else sys.stdout),
    ):
        entries = [_entry(policy) for policy in policies]
        result = wc.match(
            entries, decks, games=games, seed=seed, server=server, ray=ray, progress=True, **options
        )
    # Neither a closed pipe nor a full disk may lose the results in both places.
    try:
        for path, form in outputs.items():
            write_atomically(path, form(result).encode())
    finally:
        if to_terminal:
            click.echo(to_terminal(result), nl=False)
        else:
            Console().print(result)
