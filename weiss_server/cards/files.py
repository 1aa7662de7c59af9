"""Reading text as people save it, and keeping two writers apart."""

import codecs
import contextlib
import fcntl
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from weiss_client.inputs import printable


def decode(data: bytes, fallback: str | None = None) -> str:
    """The text, with line feeds for line ends and without the code fence that a copy from a chat brings.

    It is UTF-8, UTF-16, UTF-32 or else in the encoding `fallback`. Raises `UnicodeDecodeError` without one.
    """
    try:
        text = _unicode(data)
    except UnicodeDecodeError:
        if fallback is None:
            raise
        text = data.decode(fallback, "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (fence := re.match(r"(\s*+)```\w*+", text)) and text.rstrip().endswith("\n```"):
        return fence[1] + text.rstrip()[fence.end() : -3]
    return text


def _unicode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    # In UTF-16, one byte of each ASCII character is zero.
    even, odd = data[:512:2].count(0), data[1:512:2].count(0)
    if abs(even - odd) > min(len(data), 512) // 8 + 1:
        return data.decode("utf-16-be" if even > odd else "utf-16-le")
    return data.decode("utf-8").lstrip("\ufeff")


def parse_json(text: str) -> Any:
    """Raises `ValueError`, also for a key with two values, of which `json` would silently keep the last."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise ValueError(f"an object has the key {printable(key, 70)!r} twice")
        return fields

    try:
        return json.loads(text, object_pairs_hook=unique)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


@contextlib.contextmanager
def locked_folder(path: Path) -> Iterator[None]:
    """Makes the file's folder, and keeps other writers out, so that two imports at once lose nothing."""
    folder = path.resolve().parent
    with contextlib.ExitStack() as stack:
        # Some network file systems have no locks. Any other failure shows when the file is written.
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
