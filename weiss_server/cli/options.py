"""The options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from weiss_client._shared.address import Address

from ..daemon.config import load_config

PATH = click.Path(path_type=Path)
_Command = TypeVar("_Command", bound=Callable[..., Any])


def setting(flag: str, metavar: str | None, help: str, kind: Any = None) -> Callable[[_Command], _Command]:
    """A flag, with the environment variable of the same name."""
    variable = "WEISS_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, type=kind, envvar=variable, show_envvar=True, metavar=metavar, help=help)


config_option = setting("--config", "FILE", "A TOML file of settings.", PATH)
address_option = setting("--address", "DIR", "The daemon's directory.")
cards_option = setting("--cards", "LIBRARY", "A library from `cards import`.")
unsupported_option = click.option(
    "--allow-unsupported", is_flag=True, help="Blank the abilities that cannot be played exactly."
)


def find_address(config: Path | None, address: str | None) -> Address:
    return Address(load_config(config, {"address": address}).address)


def library_option(required: bool = False) -> Callable[[Any], Any]:
    from ..cards import Library  # Most commands need no cards, whose grammar takes long to import.

    return click.option(
        "--cards",
        "library",
        type=PATH,
        required=required,
        envvar="WEISS_CARDS",
        show_envvar=True,
        callback=lambda context, option, path: Library.load(path) if path else Library.builtin(),
        metavar="LIBRARY",
        help="A library from `cards import`." + " Without it, the built-in set." * (not required),
    )
