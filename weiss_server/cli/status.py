"""`weiss-server status`."""

import contextlib
import json
import time
from pathlib import Path

import click
from rich.console import Console
from rich.live import Live

import weiss_client as wc

from .options import address_option, config_option, find_address
from .status_table import status_table

_UNHEALTHY = 3
_WATCH_INTERVAL = 1.0


@click.command()
@config_option
@address_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
@click.option(
    "--watch", is_flag=True, help="Show it anew each second, until Ctrl-C. With --json, a line each."
)
def status(config: Path | None, address: str | None, as_json: bool, watch: bool) -> None:
    """Show a running daemon's workers, tenants and pools.

    The exit status is 0 if it is healthy, 1 if it doesn't answer, and 3 if a worker cannot be brought back.
    """
    with wc.connect(find_address(config, address).directory) as server:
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
