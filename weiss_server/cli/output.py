"""Printing text, JSON and progress, with nothing in them that a terminal would act on."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import click
import msgspec
from rich import progress
from rich.console import Console

from weiss_client._shared.inputs import printable

T = TypeVar("T")


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def say_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    # JSON may hold characters raw that a terminal would act on.
    click.echo("".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text))


def track(doing: str, items: Sequence[T], in_logs: bool = False) -> Iterator[T]:
    """Shows progress on standard error: a bar in a terminal, and with `in_logs` ten lines elsewhere."""
    console = Console(stderr=True)
    if console.is_terminal:
        yield from progress.track(items, doing, console=console, transient=True)
        return
    for done, item in enumerate(items, 1):
        yield item
        if in_logs and done * 10 // len(items) > (done - 1) * 10 // len(items):
            click.echo(f"{doing}: {done:,} of {len(items):,}", err=True)
