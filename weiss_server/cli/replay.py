"""`weiss-server replay`."""

import os
import sys
from pathlib import Path
from typing import Any

import click
from msgspec import structs

from weiss_client import replays
from weiss_client._replay_format.schema import PILES
from weiss_client._shared.files import write_atomically
from weiss_client._shared.inputs import printable, user_path
from weiss_client._shared.render import render
from weiss_client.replays.words import Scene, scenes

_FILE = click.Path(dir_okay=False, path_type=Path)
_KEYS = "Enter: next, b: back, t: next turn, a number: go there, e: the end, q: quit"


def _view(replay: replays.Replay, scene: Scene) -> dict[str, Any]:
    """As `Pool.view` would give it, with ids for numbers."""
    players = []
    for side in scene.sides:
        stage = [
            one and structs.asdict(replay.cards[one.card]) | structs.asdict(one) for one in side.stage or ()
        ]
        players.append(
            {name: [abs(card) or None for card in getattr(side, name)] for name in PILES} | {"stage": stage}
        )
    frame = scene.frame
    return {
        **{key: getattr(frame, key) for key in ("turn", "turn_player", "phase")},
        "attack": frame.attack and structs.asdict(frame.attack),
        "seat": replay.seat or 0,
        "onlooker": replay.seat is None,
        "players": players,
        "names": {id: card.name for id, card in replay.cards.items()},
        "outcome": None,
        "decision": None,
    }


def _show(replay: replays.Replay, scene: Scene, log: list[str]) -> None:
    click.echo("\n".join([*log, "", render(_view(replay, scene))]), nl=False)


def _step_through(replay: replays.Replay) -> None:
    all_scenes = list(scenes(replay))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return _show(replay, all_scenes[-1], [line for scene in all_scenes for line in scene.log])
    shown, index, last = -1, 0, len(all_scenes) - 1
    while True:
        passed = all_scenes[shown + 1 : index + 1] or all_scenes[index : index + 1]
        _show(replay, all_scenes[index], [line for scene in passed for line in scene.log])
        shown, turn = index, all_scenes[index].frame.turn
        targets = {"": index + 1, "n": index + 1, "b": index - 1, "e": last}
        targets["t"] = next((at for at, scene in enumerate(all_scenes) if scene.frame.turn > turn), last)
        reply = "?"
        while not (reply in (*targets, "q") or (reply.isdecimal() and len(reply) < 10)):
            reply = (
                click.prompt(f"{index + 1}/{len(all_scenes)} [{_KEYS}]", "", show_default=False)
                .strip()
                .lower()
            )
        if reply == "q" or (index == last and reply in ("", "n")):
            return None
        index = max(0, min(last, targets[reply] if reply in targets else int(reply) - 1))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seat", type=click.IntRange(0, 1), metavar="SEAT", help="Keep only what this seat saw.")
@click.option("--html", type=_FILE, metavar="FILE", help="Write a self-contained page.")
@click.option("--export", type=_FILE, metavar="FILE", help="Write the replay of --seat, which has no seed.")
@click.option("--verify", is_flag=True, help="Play it again, and name the first decision that differs.")
@click.option(
    "--cards",
    envvar="WEISS_CARDS",
    show_envvar=True,
    metavar="LIBRARY",
    help="For --verify of format version 1.",
)
def replay(
    file: Path, seat: int | None, html: Path | None, export: Path | None, verify: bool, cards: str | None
) -> None:
    """Step through a replay. Into a pipe or a file, print its whole log."""
    if export and seat is None:
        raise click.UsageError("--export needs --seat.")
    html, export = html and user_path(html, "--html"), export and user_path(export, "--export")
    outputs = [os.path.realpath(path) for path in (html, export) if path]
    if os.path.realpath(user_path(file, "the replay's path")) in outputs:
        raise click.UsageError("That would overwrite the replay itself.")
    if len(set(outputs)) < len(outputs):
        raise click.UsageError("--html and --export must each have a file of their own.")
    whole = replays.load(file)
    seen = whole if seat is None else replays.seen_by(whole, seat)
    if verify:
        if difference := replays.verify(whole, cards=cards):
            raise click.ClickException(difference.description)
        click.echo(f"All {len(whole.frames) - 1:,} decisions play out the same.")
    if html:
        write_atomically(html, replays.to_html(seen).encode())
    if export:
        replays.save(seen, export)
    for path in filter(None, (html, export)):
        click.echo(f"Wrote {printable(str(path))}")
    if not (verify or html or export):
        _step_through(seen)
