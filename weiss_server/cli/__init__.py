"""The `weiss-server` command."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

import weiss_client as wc
from weiss_client._shared.inputs import printable

#: Each is defined in the module of its name, which is imported only if the command is wanted.
_COMMANDS = (
    "analyse",
    "cards",
    "compare",
    "deck",
    "demo",
    "match",
    "play",
    "replay",
    "serve",
    "status",
    "stop",
)


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        # For an unknown name, click suggests a near one among those that it has been given.
        for wanted in [name] if name in _COMMANDS else _COMMANDS:
            self.add_command(getattr(import_module(f".{wanted}", __name__), wanted))
        return super().get_command(ctx, name)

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
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(wc.__version__)
def main() -> None:
    """Weiss Schwarz games for reinforcement-learning trainers."""
    # Otherwise Python looks through every module for garbage as it exits.
    atexit.register(gc.freeze)
