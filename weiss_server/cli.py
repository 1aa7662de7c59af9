"""The `weiss-server` command."""

import json
import logging
import math
import time
from pathlib import Path
from typing import Any, get_args

import click
from rich.console import Console
from rich.table import Table

import weiss_client as wc
from weiss_client import protocol
from weiss_client.address import Address, is_held
from weiss_client.connection import Connection
from weiss_client.inputs import printable

from . import daemon
from .cards import commands
from .config import LogLevel, load_config
from .demo import run_demo

_STOP_PATIENCE = 30.0

_config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    envvar="WEISS_CONFIG",
    show_envvar=True,
    metavar="FILE",
    help="A TOML file of settings.",
)
_address_option = click.option(
    "--address", envvar="WEISS_ADDRESS", show_envvar=True, metavar="DIR", help="The daemon's directory."
)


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
    commands=[commands.cards, commands.deck],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="weiss-server")
def main() -> None:
    """Weiss Schwarz games for reinforcement-learning trainers."""


@main.command()
@_config_option
@_address_option
@click.option(
    "--workers",
    type=int,
    envvar="WEISS_WORKERS",
    show_envvar=True,
    metavar="N",
    help="By default, one for each core.",
)
@click.option(
    "--cards",
    envvar="WEISS_CARDS",
    show_envvar=True,
    metavar="LIBRARY",
    help="A library from `cards import`.",
)
@click.option(
    "--pin-from",
    type=int,
    envvar="WEISS_PIN_FROM",
    show_envvar=True,
    metavar="CORE",
    help="Pin worker i to core CORE + i. By default none is pinned.",
)
@click.option(
    "--log-level",
    type=click.Choice(get_args(LogLevel), case_sensitive=False),
    envvar="WEISS_LOG_LEVEL",
    show_envvar=True,
    help="By default, info.",
)
@click.option("--private", is_flag=True, hidden=True)
def serve(config: Path | None, private: bool, **overrides: object) -> None:
    """Run the daemon in the foreground, until Ctrl-C, SIGTERM or `stop`."""
    settings = load_config(config, overrides)
    logging.basicConfig(level=settings.log_level.upper(), format="%(asctime)s %(levelname)-7s %(message)s")
    daemon.serve(settings, private)


def _address(config: Path | None, address: str | None) -> Address:
    return Address(load_config(config, {"address": address}).address)


@main.command()
@_config_option
@_address_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def status(config: Path | None, address: str | None, as_json: bool) -> None:
    """Show a running daemon's workers and pools."""
    with wc.connect(_address(config, address).directory) as server:
        report = server.status()
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    click.echo(
        f"weiss-server {report['version']} at {printable(report['address'])}: pid {report['pid']}, "
        f"up {report['seconds']:,.0f} s, {report['cards']:,} cards"
    )
    workers, pools = (
        Table("worker", "pid", "restarts", "envs"),
        Table("pool", "client", "envs", "steps", "games", "faults", "MB"),
    )
    for worker in report["workers"]:
        workers.add_row(*(str(worker[key]) for key in ("index", "pid", "restarts", "envs")))
    for pool in report["pools"]:
        counts = (f"{pool[key]:,}" for key in ("client", "num_envs", "steps", "games", "faults"))
        pools.add_row(
            f"{pool['id']}{' (lost)' * bool(pool['lost'])}", *counts, f"{pool['shared_bytes'] / 2**20:,.1f}"
        )
    Console().print(workers, pools if report["pools"] else "No pools are open.")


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
