"""`weiss-server play`."""

import itertools
import shlex
from pathlib import Path
from typing import Any

import click

import weiss_client as wc
from weiss_client import replays
from weiss_client._adapters.daemons import shared_server
from weiss_client._core import internals
from weiss_client._replay_format.schema import Side, cards_on, tables
from weiss_client._shared.episodes import Card
from weiss_client._shared.inputs import printable, user_path
from weiss_client._shared.render import render
from weiss_client.matches import policies
from weiss_client.replays.resimulation import whole_replay
from weiss_client.replays.words import Narrator, card_lines

from .options import cards_option, unsupported_option

YOU, OPPONENT = 0, 1
_HELP = (
    "a number: choose, h: read your hand, s: the stages, w: the waiting rooms, ? NAME: a card\n"
    "hint: what a search would do, u: undo your last choice, save FILE: keep the game for --resume, q: quit"
)
_HINTER, _HINTS = "search:4000", 3
#: Families of actions that go on to name a slot, and the parameter that says which card.
_TWO_PART = {"main_play_character": "hand_index", "main_move": "from_slot"}

Action = dict[str, Any]


def _say_cards(cards: list[Card]) -> None:
    for card in cards:
        name, *rest = card_lines(card)
        click.echo("\n    ".join([f"  {click.style(name, bold=True)}", *rest]))


class _Undo(Exception):
    """The game is to go back to the frame of this index."""


class _Seat:
    """The person's side of the game. It is shown nothing but that seat's view and replay."""

    def __init__(self, pool: wc.Pool) -> None:
        self._pool, self._frames_shown = pool, 0
        self._read: set[int] = set()
        self._cards: dict[int, Card] = {}
        self._places: dict[str, list[int]] = {}

    def catch_up(self, tells: bool) -> None:
        """Prints what has happened, if it `tells`, and the text of each card new to the hand or to play."""
        replay = replays.seen_by(internals.replay_so_far(self._pool, 0), YOU)
        narrator = Narrator(replay.cards, ("Player", "Opponent"))
        lines = narrator.events(
            [event for frame in replay.frames[self._frames_shown :] for event in frame.events if tells]
        )
        click.echo("\n".join(["", *lines, *([narrator.outcome(replay.outcome)] if replay.outcome else [])]))
        *_, sides = tables(replay.frames)
        self._frames_shown, self._cards = len(replay.frames), replay.cards
        self._places = {
            "h": sides[YOU].hand or [],
            "s": [card for side in sides for card in cards_on(Side(stage=side.stage, climax=side.climax))],
            "w": [card for side in sides for card in side.waiting_room or ()],
        }
        if new := [card for card in self._places["h"] + self._places["s"] if card not in self._read]:
            click.echo("\nNew cards:")
            self._say(new)
            self._read.update(new)
        click.echo("\n" + render(self._pool.view(0, YOU) | {"decision": None}), nl=False)

    def _say(self, cards: list[int]) -> None:
        _say_cards([self._cards[card] for card in dict.fromkeys(cards)])
        if not cards:
            click.echo("  No such card has been seen.")

    def choose(self) -> int:
        """A card to play or move is picked first, and then its slot."""
        view = self._pool.view(0, YOU)

        def card_of(action: Action) -> object:
            return (
                (action["family"], action[key]) if (key := _TWO_PART.get(action["family"])) else action["id"]
            )

        groups = [list(group) for _, group in itertools.groupby(view["legal_actions"], card_of)]
        labels = [
            group[0]["label"].rpartition(" to ")[0] if group[1:] else group[0]["label"] for group in groups
        ]
        while True:
            group = groups[self._pick(view["decision"]["text"], labels)]
            index = (
                self._pick("Where?", [*(action["label"] for action in group), "Go back"]) if group[1:] else 0
            )
            if index < len(group):
                return int(group[index]["id"])

    def _pick(self, question: str, labels: list[str]) -> int:
        click.secho(printable(question), bold=True)
        for number, label in enumerate(labels, 1):
            click.echo(f"{click.style(f'{number:>3}', fg='cyan')} {printable(label)}")
        choices = {str(number + 1): number for number in range(len(labels))}
        while True:
            typed = click.prompt(f"1-{len(labels)}, or ? for help", "", show_default=False).strip()
            if typed in choices:
                return choices[typed]
            self._obey(typed)

    def _obey(self, typed: str) -> None:
        reply, (command, _, argument) = typed.lower(), typed.partition(" ")
        if reply == "q":
            raise click.exceptions.Exit
        if reply in self._places:
            self._say(self._places[reply])
        elif reply == "hint":
            self._hint()
        elif reply in ("u", "undo"):
            self._undo()
        elif command.lower() == "save" and argument:
            self._save(argument.strip().strip("\"'"))
        elif reply.startswith("?") and (words := reply[1:].strip()):
            self._say(
                [id for id, card in self._cards.items() if words in f"{card.name} {card.number}".lower()]
            )
        else:
            click.echo(_HELP)

    def _hint(self) -> None:
        found = self._pool.search(_HINTER)
        labels = {action["id"]: action["label"] for action in self._pool.view(0, YOU)["legal_actions"]}
        tried = zip(found.legal_ids[found.visits > 0], found.values[found.visits > 0], strict=True)
        for id, chance in sorted(tried, key=lambda entry: (entry[0] != found.actions[0], -entry[1]))[:_HINTS]:
            lead = "Try" if id == found.actions[0] else "Or"
            click.echo(f"  {lead}: {printable(labels[id])} ({chance:.0%} to win)")

    def _undo(self) -> None:
        for index, frame in reversed(list(enumerate(internals.replay_so_far(self._pool, 0).frames))):
            if frame.decision and frame.decision.seat == YOU and not frame.decision.forced:
                click.echo(f"Took back: {printable(frame.decision.label)}")
                raise _Undo(index)
        click.echo("There is nothing to undo.")

    def _save(self, name: str) -> None:
        """A mistake here must not end the game."""
        try:
            path = user_path(name, "the file")
            if not path.exists() or click.confirm(f"Replace {printable(name)}?"):
                replays.save(internals.replay_so_far(self._pool, 0), path)
                click.echo(f"Saved. Go on with --resume {printable(shlex.quote(str(path)))}")
        except (wc.WeissError, OSError) as error:
            click.echo(f"Not saved: {printable(str(error))}")


def _play_on(pool: wc.Pool, batch: wc.Batch, opponent: policies.AnyPolicy, name: str) -> None:
    driver, seat, tells = policies.PolicyDriver(pool, batch), _Seat(pool), True
    while True:
        while driver.move(OPPONENT, opponent, name):
            pass
        seat.catch_up(tells)
        if driver.latest["actor"][0] != YOU:
            return
        try:
            batch, tells = pool.step([seat.choose()]), True
        except _Undo as undo:
            batch, tells = replays.restore(pool, internals.replay_so_far(pool, 0), *undo.args), False
        driver.note(batch)


@click.command()
@click.argument("policy", default="heuristic")
@click.option("--deck", default="aggro", show_default=True, help="Yours: a built-in name or a file.")
@click.option("--opponent-deck", default="control", show_default=True, metavar="DECK")
@cards_option
@unsupported_option
@click.option("--first", type=click.Choice(["me", "opponent", "random"]), default="random", show_default=True)
@click.option("--seed", type=int, metavar="N", help="By default, a new deal.")
@click.option(
    "--record", type=click.Path(path_type=Path), metavar="DIR", help="Save the replay here, even if you quit."
)
@click.option(
    "--resume", type=click.Path(path_type=Path), metavar="FILE", help="Go on with a saved game or a replay."
)
@click.pass_context
def play(
    context: click.Context,
    /,
    policy: str,
    deck: str,
    opponent_deck: str,
    first: str,
    resume: Path | None,
    **options: Any,
) -> None:
    """Play a game against a policy.

    POLICY is heuristic (the default), search, random, first, a network's .safetensors file, module:function
    or file.py:function. With WEISS_ADDRESS, it can be a name that is published there.
    """
    opponent = policies.load(policy)
    options["first_player"] = {"me": YOU, "opponent": OPPONENT}.get(first, "random")
    saved = whole_replay(resume) if resume else None
    if saved:
        for name in ("deck", "opponent_deck", "first", "seed"):
            if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
                raise click.UsageError(f"A saved game has its own --{name.replace('_', '-')}.")
        if saved.outcome:
            raise wc.UsageError(
                "that game is over; `weiss-server replay` shows it, and `analyse` goes through it"
            )
        options |= saved.settings
    with shared_server(workers=1).pool(
        1, decks=(deck, opponent_deck), autoreset="disabled", legal="both", **options
    ) as pool:
        if not callable(opponent):
            pool.suggest(opponent, [])  # One that cannot be used is refused before the game.
        batch = replays.restore(pool, saved) if saved else pool.reset()
        try:
            _play_on(pool, batch, opponent, policy)
        except (click.exceptions.Exit, click.Abort, KeyboardInterrupt, wc.UsageError):
            if options["record"] and not pool.view(0)["outcome"]:
                (path,) = internals.record_so_far(pool, 0)
                click.echo(
                    f"\nThe game so far is kept. Go on with --resume {printable(shlex.quote(str(path)))}"
                )
            raise
