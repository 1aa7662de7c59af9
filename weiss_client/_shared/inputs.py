"""Checking what comes from users: files, text, and nested values."""

import contextlib
import difflib
import operator
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from .errors import UsageError

MAX_DECK_BYTES = 1 << 20
MAX_LIBRARY_BYTES = 128 << 20

S = TypeVar("S", bound=msgspec.Struct)


def printable(text: str, limit: int | None = None) -> str:
    """Outside text made safe for a terminal, and cut to `limit` characters."""
    if limit is not None and len(text) > limit:
        text = text[:limit] + "…"
    return text if text.isprintable() else "".join(char if char.isprintable() else "\ufffd" for char in text)


def integer(value: Any, name: str, low: int, high: int) -> int:
    with contextlib.suppress(TypeError):
        if not isinstance(value, bool) and low <= (number := operator.index(value)) <= high:
            return number
    raise UsageError(f"{name} must be an integer from {low} to {high}, not {printable(repr(value), 100)}")


def user_path(value: object, name: str) -> Path:
    """A path that the system can be asked about, with ~ expanded."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str):
        raise UsageError(f"{name} must be a path, not {type(value).__name__}")
    try:
        if b"\0" not in os.fsencode(text):
            return Path(text).expanduser()
        problem = "has a null character"
    except UnicodeEncodeError:
        problem = "has a character that no file name can hold"
    except RuntimeError:
        problem = "starts at an unknown home directory"
    raise UsageError(f"{name} {printable(text, 300)!r} {problem}")


def read_limited(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise UsageError(f"{path} is over the limit of {limit >> 20} MB")
    return data


def plain(value: object, what: str, kind: type[UsageError] = UsageError) -> Any:
    """The value with its NumPy scalars and arrays, structs, mappings and tuples as Python's basic types."""
    try:
        return _plain(value)
    except RecursionError:
        raise kind(f"{what} is nested too deeply") from None


def check_sendable(value: object, what: str, kind: type[UsageError] = UsageError) -> None:
    """For a plain value that only the daemon can make sense of."""
    try:
        msgspec.msgpack.encode(value)
    except (TypeError, ValueError, OverflowError) as error:
        raise kind(f"{what} holds a value that cannot be sent: {error}") from None


def _is_numpys(value: object) -> bool:
    """A daemon has no such values, and need not import NumPy to know it."""
    np = sys.modules.get("numpy")
    return np is not None and isinstance(value, (np.generic, np.ndarray))


def _plain(value: Any) -> Any:
    if _is_numpys(value):
        return value.tolist()
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, Mapping):
        return {key.item() if _is_numpys(key) else key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value


def convert(value: object, kind: type[S], what: str) -> S:
    """Checks `value` against a struct. The error names the field, and what it could have been."""
    try:
        return msgspec.convert(plain(value, what), kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        path = path.strip(".`")
    except UnicodeEncodeError as error:
        raise UsageError(f"{what}: {printable(error.object, 100)!r} is not valid text") from None
    expected = _type_at(inspect.type_info(kind), re.findall(r"[a-z_]+", path))
    if isinstance(expected, inspect.LiteralType):
        problem += f" (one of: {', '.join(map(repr, expected.values))})"
    elif isinstance(expected, inspect.StructType) and (unknown := re.search("unknown field `(.*)`", problem)):
        names = [field.name for field in expected.fields]
        near = difflib.get_close_matches(unknown[1], names, 1)
        hint = f"did you mean {near[0]!r}?" if near else f"the keys are {', '.join(names)}"
        problem = f"unknown key {unknown[1]!r} ({hint})"
    raise UsageError(printable(": ".join(filter(None, [what, path, problem])), 2000))


def _type_at(kind: inspect.Type, path: list[str]) -> inspect.Type:
    if isinstance(kind, inspect.UnionType):
        named = (
            option for option in kind.types if isinstance(option, inspect.StructType | inspect.LiteralType)
        )
        kind = next(named, kind)
    if isinstance(kind, inspect.CollectionType):
        return _type_at(kind.item_type, path)
    if path and isinstance(kind, inspect.StructType):
        return next((_type_at(field.type, path[1:]) for field in kind.fields if field.name == path[0]), kind)
    return kind
