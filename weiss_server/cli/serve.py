"""`weiss-server serve`."""

import json
from pathlib import Path
from typing import get_args

import click

from ..daemon import lifecycle
from ..daemon.config import LogFormat, LogLevel, load_config
from ..daemon.logs import start_logging
from .options import address_option, config_option, setting


@click.command()
@config_option
@address_option
@setting("--workers", "N", "By default, one for each core that the daemon may use.", int)
@setting("--cards", "LIBRARY", "A library from `cards import`.")
@setting("--pin-from", "CORE", "Pin worker i to core CORE + i. By default none is pinned.", int)
@setting("--group", "GROUP", "Let this group's members attach too.")
@setting("--metrics-port", "PORT", "Serve Prometheus metrics.", int)
@setting("--metrics-host", "HOST", "The address for that. By default, 127.0.0.1.")
@setting("--log-level", None, "By default, info.", click.Choice(get_args(LogLevel), case_sensitive=False))
@setting("--log-format", None, "By default, text.", click.Choice(get_args(LogFormat), case_sensitive=False))
@click.option("--private", is_flag=True, hidden=True)
@click.option("--testing", type=json.loads, default="{}", hidden=True)
def serve(config: Path | None, private: bool, testing: object, **overrides: object) -> None:
    """Run the daemon in the foreground, until Ctrl-C, SIGTERM or `stop`."""
    settings = load_config(config, overrides)
    start_logging(settings)
    lifecycle.serve(settings, private, testing)
