"""`weiss-server stop`."""

import time
from pathlib import Path

import click

from weiss_client._core.connection import Connection
from weiss_client._shared import protocol
from weiss_client._shared.address import is_held
from weiss_client._shared.inputs import printable

from .options import address_option, config_option, find_address

_STOP_PATIENCE = 30.0


@click.command()
@config_option
@address_option
def stop(config: Path | None, address: str | None) -> None:
    """Stop a running daemon, and wait until it has gone."""
    target = find_address(config, address)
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
