"""The `weiss-server` command."""

import contextlib
import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
from rich.console import Console
from rich.live import Live

import weiss_client as wc
from weiss_client import protocol
from weiss_client.address import Address, is_held
from weiss_client.connection import Connection
from weiss_client.inputs import printable

from . import daemon
from .cards import commands
from .config import LogFormat, LogLevel, load_config
from .demo import run_demo
from .logs import start_logging
from .match_command import match
from .play_command import play
from .replay_command import replay
from .status_table import status_table

_STOP_PATIENCE = 30.0
_UNHEALTHY = 3
_WATCH_INTERVAL = 1.0

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _setting(flag: str, metavar: str | None, help: str, kind: Any = None) -> Callable[[_Command], _Command]:
    """A flag, with the environment variable of the same name."""
    variable = "WEISS_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, type=kind, envvar=variable, show_envvar=True, metavar=metavar, help=help)


_config_option = _setting("--config", "FILE", "A TOML file of settings.", click.Path(path_type=Path))
_address_option = _setting("--address", "DIR", "The daemon's directory.")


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
    commands=[commands.cards, commands.deck, match, play, replay],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="weiss-server")
def main() -> None:
    """Weiss Schwarz games for reinforcement-learning trainers."""


@main.command()
@_config_option
@_address_option
@_setting("--workers", "N", "By default, one for each core that the daemon may use.", int)
@_setting("--cards", "LIBRARY", "A library from `cards import`.")
@_setting("--pin-from", "CORE", "Pin worker i to core CORE + i. By default none is pinned.", int)
@_setting("--group", "GROUP", "Let this group's members attach too.")
@_setting("--metrics-port", "PORT", "Serve Prometheus metrics.", int)
@_setting("--metrics-host", "HOST", "The address for that. By default, 127.0.0.1.")
@_setting("--log-level", None, "By default, info.", click.Choice(get_args(LogLevel), case_sensitive=False))
@_setting("--log-format", None, "By default, text.", click.Choice(get_args(LogFormat), case_sensitive=False))
@click.option("--private", is_flag=True, hidden=True)
def serve(config: Path | None, private: bool, **overrides: object) -> None:
    """Run the daemon in the foreground, until Ctrl-C, SIGTERM or `stop`."""
    settings = load_config(config, overrides)
    start_logging(settings)
    daemon.serve(settings, private)


def _address(config: Path | None, address: str | None) -> Address:
    return Address(load_config(config, {"address": address}).address)


@main.command()
@_config_option
@_address_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
@click.option(
    "--watch", is_flag=True, help="Show it anew each second, until Ctrl-C. With --json, a line each."
)
def status(config: Path | None, address: str | None, as_json: bool, watch: bool) -> None:
    """Show a running daemon's workers, tenants and pools.

    The exit status is 0 if it is healthy, 1 if it doesn't answer, and 3 if a worker cannot be brought back.
    """
    with wc.connect(_address(config, address).directory) as server:
        if watch:
            with contextlib.suppress(KeyboardInterrupt):
                _watch(server, as_json)
            return
        report = server.status()
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        Console().print(status_table(report))
    if not report["healthy"]:
        raise SystemExit(_UNHEALTHY)


def _watch(server: wc.Server, as_json: bool) -> None:
    console = Console()
    with contextlib.ExitStack() as stack:
        live = (
            console.is_terminal
            and not as_json
            and stack.enter_context(Live(console=console, auto_refresh=False))
        )
        while True:
            report = server.status()
            if live:
                live.update(status_table(report), refresh=True)
            elif as_json:
                click.echo(json.dumps(report))
            else:
                console.print(status_table(report))
            time.sleep(_WATCH_INTERVAL)


@main.command()
@_config_option
@_address_option
def stop(config: Path | None, address: str | None) -> None:
    """Stop a running daemon, and wait until it has gone."""
    target = _address(config, address)
    connection = Connection(target)
    try:
        connection.request(protocol.Stop())
    finally:
        connection.close()
    deadline = time.monotonic() + _STOP_PATIENCE
    while is_held(target.lock):
        if time.monotonic() > deadline:
            raise click.ClickException(f"the daemon has not stopped after {_STOP_PATIENCE:.0f} seconds")
        time.sleep(0.02)
    click.echo(f"Stopped the daemon at {printable(str(target.directory))}")


@main.command()
@click.option(
    "--seconds", type=click.FloatRange(0.5, 3600), default=4, show_default=True, help="How long it runs."
)
def demo(seconds: float) -> None:
    """Start a daemon and two trainers, and show a board and their throughput."""
    if math.isnan(seconds):
        raise click.BadParameter("nan is not a number.", param_hint="'--seconds'")
    run_demo(seconds)
