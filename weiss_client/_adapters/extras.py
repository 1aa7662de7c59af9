"""Importing a framework that may not be installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Goes around the imports of the module `weiss_client.<extra>`."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = str(error.name).partition(".")[0]
        raise ModuleNotFoundError(
            f"weiss_client.{extra} needs {package}: pip install 'weiss-server[{extra}]'", name=error.name
        ) from error
