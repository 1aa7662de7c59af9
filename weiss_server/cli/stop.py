"""`weiss-server stop`."""

from pathlib import Path

import click

from weiss_client._core.connection import Connection
from weiss_client._shared import protocol
from weiss_client._shared.inputs import printable
from weiss_client._shared.patience import Patience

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
        patience = Patience(_STOP_PATIENCE)
        while not connection.lease.has_ended(0.5):
            if patience.is_spent():
                raise click.ClickException(f"the daemon has not stopped after {_STOP_PATIENCE:.0f} seconds")
    finally:
        connection.close()
    click.echo(f"Stopped the daemon at {printable(str(target.directory))}")
