"""`weiss-server analyse`."""

from collections.abc import Iterator
from pathlib import Path

import click

from weiss_client import replays
from weiss_client._shared.files import check_writable, write_atomically
from weiss_client._shared.inputs import printable, user_path
from weiss_client.replays.analysis import DEFAULT_POLICY, Analysis, Moment

from .options import cards_option
from .results import FILE, format_option

_MOST_MISTAKES = 10


def _lines(moment: Moment, others: int) -> Iterator[str]:
    yield f"Turn {moment.turn}, {moment.phase} phase, decision {moment.decision}. {moment.question}"
    loss = f" (loses {100 * moment.loss:.1f} ± {100 * moment.uncertainty:.1f} points)" * moment.is_mistake
    yield f"  {moment.played.chance:6.1%}  played: {moment.played.label}{loss}"
    if moment.best != moment.played:
        yield f"  {moment.best.chance:6.1%}  {'better' if moment.is_mistake else 'or'}: {moment.best.label}"
    yield from (f"  {option.chance:6.1%}  or: {option.label}" for option in moment.others[:others])


def _report(analysis: Analysis, every: bool) -> Iterator[str]:
    mistakes, moments = analysis.mistakes, analysis.moments
    yield f"Seat {analysis.seat} had {len(moments)} decisions. Clear mistakes: {len(mistakes)}."
    yield "Each figure is the chance to win after that action, from what the seat knew then."
    for moment in mistakes[: None if every else _MOST_MISTAKES]:
        yield from ("", *_lines(moment, 1))
    if every:
        yield "\nEvery decision, in order:"
        for moment in moments:
            yield from ("", *_lines(moment, 2))
    elif moments:
        firsts = {moment.turn: moment for moment in reversed(moments)}
        chances = (f"{turn}: {moment.best.chance:.0%}" for turn, moment in sorted(firsts.items()))
        yield f"\nThe chance to win, by turn: {', '.join(chances)}\n--all lists every decision."


@click.command()
@click.argument("file", type=click.Path(path_type=Path), metavar="REPLAY")
@click.option(
    "--seat", type=click.IntRange(0, 1), required=True, metavar="N", help="In a game from `play`, yours is 0."
)
@click.option("--policy", default=DEFAULT_POLICY, show_default=True, help="search:SIMULATIONS[:NETWORK]")
@click.option("--seed", default=0, show_default=True, metavar="N")
@click.option("--all", "every", is_flag=True, help="List every decision too.")
@click.option(
    "--html", type=FILE, metavar="FILE", help="Write a page of what the seat saw, with the analysis."
)
@format_option("--json", "Write JSON, by default to standard output.")
@cards_option
def analyse(
    file: Path,
    seat: int,
    policy: str,
    seed: int,
    every: bool,
    html: Path | None,
    json_file: Path | None,
    cards: str | None,
) -> None:
    """Find what a seat should have played in a replay, the costliest mistakes first."""
    html, json_file = html and user_path(html, "--html"), json_file and user_path(json_file, "--json")
    to_terminal = json_file == Path("-")
    files = [path for path in (html, None if to_terminal else json_file) if path]
    if len({path.resolve() for path in (user_path(file, "the replay's path"), *files)}) <= len(files):
        raise click.UsageError("The replay, --html and --json must each have a file of their own.")
    for path in files:
        check_writable(path)
    replay = replays.load(file)
    analysis = replays.analyse(replay, seat, policy=policy, seed=seed, cards=cards, progress=True)
    if html:
        write_atomically(html, replays.to_html(replays.seen_by(replay, seat), analysis).encode())
    if json_file in files:
        write_atomically(json_file, analysis.to_json().encode())
    click.echo(analysis.to_json().rstrip() if to_terminal else "\n".join(_report(analysis, every)))
    for path in files:
        click.echo(f"Wrote {printable(str(path))}", err=to_terminal)
