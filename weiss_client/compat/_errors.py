"""The errors of weiss-sim 1.2.0's high-level calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn


class WeissSimError(Exception):
    pass


class DeckSpecError(WeissSimError):
    pass


class CardLookupError(DeckSpecError):
    pass


class DeckValidationError(DeckSpecError):
    pass


class ConfigConflictError(WeissSimError):
    pass


class DbMismatchError(WeissSimError):
    """Never raised, since a library is its own catalog."""


@contextmanager
def raised_as(kind: type[WeissSimError]) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise kind(str(error)) from None


def league_helper(name: str) -> Callable[..., NoReturn]:
    def left_out(*arguments: Any, **options: Any) -> NoReturn:
        raise WeissSimError(f"{name} is left out; weiss_client.match plays a league and rates its entrants")

    left_out.__name__, left_out.__qualname__, left_out.__module__ = name, name, str(__package__)
    return left_out
