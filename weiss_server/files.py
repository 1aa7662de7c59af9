"""Reading text as people save it, and keeping two writers apart."""

import contextlib
import fcntl
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from weiss_client._shared.inputs import printable

#: Unicode, and what Western and Japanese Windows save. A short list has too few words to tell more apart.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp932"),
)


def decode(data: bytes) -> str:
    """The text, with line feeds for line ends and without the code fence that a copy from a chat brings.

    Raises `UnicodeDecodeError` if it is in none of the encodings that are read.
    """
    import chardet  # It takes long to import, and many processes read no file of a user's.

    # chardet passes over cp932 in a file with little Japanese, such as a deck whose counts have a "×".
    encoding = chardet.detect(
        data, include_encodings=_ENCODINGS, no_match_encoding="cp932", max_bytes=len(data) + 1
    )["encoding"]
    if encoding is None:
        raise UnicodeDecodeError("text", data, 0, len(data), "the file is binary")
    text = data.decode(encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if (fence := re.match(r"(\s*+)```\w*+", text)) and text.rstrip().endswith("\n```"):
        return fence[1] + text.rstrip()[fence.end() : -3]
    return text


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
