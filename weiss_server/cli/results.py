"""What `match` and `compare` share: where games are played, and where the results go."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
from rich.console import Console

import weiss_client as wc
from weiss_client._shared.files import check_writable, write_atomically
from weiss_client._shared.inputs import user_path

from .options import cards_option, unsupported_option

FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
Result = wc.MatchResult | wc.Comparison


def format_option(flag: str, help: str) -> Callable[[Any], Any]:
    return click.option(
        flag, f"{flag[2:]}_file", type=FILE, is_flag=False, flag_value="-", metavar="[FILE]", help=help
    )


def playing_options(command: Any) -> Any:
    options = [
        click.option("--seed", default=0, show_default=True, metavar="N"),
        cards_option,
        unsupported_option,
        click.option(
            "--max-decisions", default=2000, show_default=True, metavar="N", help="When a game is truncated."
        ),
        click.option(
            "--address",
            metavar="DIR",
            help="A running daemon. By default WEISS_ADDRESS, or else a private one.",
        ),
        click.option("--ray", metavar="ADDRESS", help="Play on this Ray cluster, such as `auto`."),
        format_option("--json", "Write JSON, by default to standard output."),
        format_option("--csv", "Write CSV, likewise."),
        click.option(
            "--each-game",
            type=FILE,
            metavar="FILE",
            help="Write every game's result to a .json or .csv file.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


class Outputs:
    """It takes its options out of `options`, and finds a wrong file before any game is played."""

    def __init__(self, options: dict[str, Any], inputs: list[str], heatmap: Path | None = None) -> None:
        each_game = options.pop("each_game")
        if each_game and each_game.suffix.lower() not in (".json", ".csv"):
            raise wc.UsageError("the name of the file for --each-game must end in .json or .csv")
        forms: list[tuple[Path | None, Callable[[Any], str]]] = [
            (options.pop("json_file"), lambda result: result.to_json()),
            (options.pop("csv_file"), lambda result: result.to_csv()),
            (each_game, lambda result: getattr(result.games, f"to_{each_game.suffix[1:].lower()}")()),
            (heatmap, wc.MatchResult.to_svg),
        ]
        self.files = {user_path(path, "the output file"): form for path, form in forms if path}
        if len({path.resolve() for path in self.files}) < sum(bool(path) for path, _ in forms):
            raise wc.UsageError("the outputs must each have a file of their own")
        self._to_terminal, self._address = self.files.pop(Path("-"), None), options.pop("address")
        decks = {user_path(deck, "a deck").resolve() for deck in inputs if deck}
        for path in self.files:
            if path.resolve() in decks:
                raise wc.UsageError(f"{path} is one of the decks, and would be overwritten")
            check_writable(path)

    @contextlib.contextmanager
    def playing(self) -> Iterator[wc.Server | None]:
        """What a policy prints must not end up in the JSON or the CSV."""
        with (
            wc.connect(self._address) if self._address else contextlib.nullcontext() as server,
            contextlib.redirect_stdout(sys.stderr if self._to_terminal else sys.stdout),
        ):
            yield server

    def write(self, result: Result) -> None:
        """Neither a closed pipe nor a full disk may lose the results in both places."""
        try:
            for path, form in self.files.items():
                write_atomically(path, form(result).encode())
        finally:
            if self._to_terminal:
                click.echo(self._to_terminal(result), nl=False)
            else:
                Console().print(result)
