"""A replay on disk: JSON, usually under gzip."""

import gzip
import io
import os
import zlib

import msgspec

from .._shared.errors import UsageError
from .._shared.files import write_atomically
from .._shared.inputs import printable, read_limited, user_path
from .schema import FORMAT, VERSION, Replay, cards_in

MAX_BYTES = 256 << 20

#: A replay, or the path of one.
Source = Replay | str | os.PathLike[str]


class _Heading(msgspec.Struct):
    format: object = None
    version: object = None


def _from_version_1(data: bytes) -> Replay:
    """Its cards have facts and text but no programs, and its frames no hashes of observations."""
    replay = msgspec.convert(
        msgspec.json.decode(data) | {"version": VERSION, "rules_version": 1}, Replay, str_keys=True
    )
    replay.episode = replay.episode and replay.episode.from_version_1()
    return replay


def as_replay(source: Source) -> Replay:
    return source if isinstance(source, Replay) else load(source)


def save(replay: Source, path: str | os.PathLike[str], *, compress: bool = True) -> None:
    """Writes it atomically."""
    data = msgspec.json.encode(as_replay(replay))
    write_atomically(
        user_path(path, "the replay's path"), gzip.compress(data, 4, mtime=0) if compress else data
    )


def load(path: str | os.PathLike[str]) -> Replay:
    file = user_path(path, "the replay's path")
    data, name = read_limited(file, MAX_BYTES), printable(str(file), 300)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{name} unpacks to over the limit of {MAX_BYTES >> 20} MB")
        data = data.removeprefix(b"\xef\xbb\xbf")
        heading = msgspec.json.decode(data, type=_Heading) if data.lstrip()[:1] == b"{" else _Heading()
        if heading.format != FORMAT:
            raise UsageError(f"{name} is not a replay")
        if heading.version not in (1, VERSION):
            found = printable(repr(heading.version), 20)
            raise UsageError(f"{name} has format version {found}, and this release reads up to {VERSION}")
        replay = _from_version_1(data) if heading.version == 1 else msgspec.json.decode(data, type=Replay)
    except EOFError:
        raise UsageError(f"{name} is cut off") from None
    except (gzip.BadGzipFile, zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        problem = "cut off" if "truncated" in str(error) else f"corrupt: {printable(str(error), 300)}"
        raise UsageError(f"{name} is {problem}") from None
    if missing := cards_in(replay.frames).union(replay.episode.card_ids() if replay.episode else ()) - set(
        replay.cards
    ):
        raise UsageError(f"{name} is corrupt: it does not say what card {min(missing)} is")
    return replay
