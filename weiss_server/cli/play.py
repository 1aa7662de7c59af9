"""`weiss-server play`."""

import itertools
from pathlib import Path
from typing import Any

import click

import weiss_client as wc
from weiss_client import replays
from weiss_client._adapters.daemons import shared_server
from weiss_client._core import internals
from weiss_client._replay_format.schema import Side, cards_on, tables
from weiss_client._shared.episodes import Card
from weiss_client._shared.inputs import printable
from weiss_client._shared.render import render
from weiss_client.matches import policies
from weiss_client.replays.words import Narrator, card_lines

from .options import cards_option, unsupported_option

YOU, OPPONENT = 0, 1
_HELP = "a number: choose, h: read your hand, s: the stages, w: the waiting rooms, ? NAME: a card, q: quit"
#: Families of actions that go on to name a slot, and the parameter that says which card.
_TWO_PART = {"main_play_character": "hand_index", "main_move": "from_slot"}

Action = dict[str, Any]


def _say_cards(cards: list[Card]) -> None:
    for card in cards:
        name, *rest = card_lines(card)
        click.echo("\n    ".join([f"  {click.style(name, bold=True)}", *rest]))


class _Seat:
    """The person's side of the game. It is shown nothing but that seat's view and replay."""

    def __init__(self, pool: wc.Pool) -> None:
        self._pool, self._frames_shown = pool, 0
        self._read: set[int] = set()
        self._cards: dict[int, Card] = {}
        self._places: dict[str, list[int]] = {}

    def catch_up(self) -> None:
        """Prints what has happened, and the text of each card that is new to the hand or to play."""
        replay = replays.seen_by(internals.replay_so_far(self._pool, 0), YOU)
        narrator = Narrator(replay.cards, ("Player", "Opponent"))
        lines = narrator.events(
            [event for frame in replay.frames[self._frames_shown :] for event in frame.events]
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
        while (
            reply := click.prompt(f"1-{len(labels)}, or ? for help", "", show_default=False).strip().lower()
        ) not in choices:
            if reply == "q":
                raise click.exceptions.Exit
            if reply in self._places:
                self._say(self._places[reply])
            elif reply.startswith("?") and (words := reply[1:].strip()):
                self._say(
                    [id for id, card in self._cards.items() if words in f"{card.name} {card.number}".lower()]
                )
            else:
                click.echo(_HELP)
        return choices[reply]


@click.command()
@click.argument("policy", default="heuristic")
@click.option("--deck", default="aggro", show_default=True, help="Yours: a built-in name or a file.")
@click.option("--opponent-deck", default="control", show_default=True, metavar="DECK")
@cards_option
@unsupported_option
@click.option("--first", type=click.Choice(["me", "opponent", "random"]), default="random", show_default=True)
@click.option("--seed", type=int, metavar="N", help="By default, a new deal.")
@click.option(
    "--record", type=click.Path(path_type=Path), metavar="DIR", help="Save the finished game's replay here."
)
def play(policy: str, deck: str, opponent_deck: str, first: str, **options: Any) -> None:
    """Play a game against a policy.

    POLICY is heuristic (the default), random, first, a network's .safetensors file, module:function or
    file.py:function. With WEISS_ADDRESS, it can be a name that is published there.
    """
    opponent = policies.load(policy)
    options["first_player"] = {"me": YOU, "opponent": OPPONENT}.get(first, "random")
    with shared_server(workers=1).pool(
        1, decks=(deck, opponent_deck), autoreset="disabled", legal="both", **options
    ) as pool:
        if not callable(opponent):
            pool.suggest(opponent, [])  # One that cannot be used is refused before the game.
        driver, seat = policies.PolicyDriver(pool, pool.reset()), _Seat(pool)
        while True:
            while driver.move(OPPONENT, opponent, policy):
                pass
            seat.catch_up()
            if driver.latest["actor"][0] != YOU:
                return
            driver.note(pool.step([seat.choose()]))
