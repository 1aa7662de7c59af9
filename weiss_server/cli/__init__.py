"""The `weiss-server` command."""

from typing import Any

import click

import weiss_client as wc
from weiss_client._shared.inputs import printable

from . import analyse, cards, compare, deck, demo, match, play, replay, serve, status, stop


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """A user's mistake gets one message, and no traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (wc.WeissError, OSError) as error:
            raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from None


@click.group(
    cls=_Group,
    commands=[
        analyse.analyse,
        cards.cards,
        compare.compare,
        deck.deck,
        demo.demo,
        match.match,
        play.play,
        replay.replay,
        serve.serve,
        status.status,
        stop.stop,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="weiss-server")
def main() -> None:
    """Weiss Schwarz games for reinforcement-learning trainers."""
