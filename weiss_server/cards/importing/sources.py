"""Finding the set files in a folder, a file, a zip or a git repository."""

import contextlib
import os
import re
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import printable, read_limited, user_path

from ..database import MAX_SET_BYTES

MAX_SOURCE_BYTES = 256 << 20
MAX_SET_FILES = 10_000
CLONE_SECONDS = 600
_GIT_URL = re.compile(r"(?:https?|git|ssh|file)://|[\w.-]+@[\w.-]+:")
#: Set inside a git hook, these would turn the clone on the repository that runs the hook.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


class SetFile(NamedTuple):
    name: str
    #: Its name with where it is, for an error.
    label: str
    size: int
    read: Callable[[], bytes]


class Source(NamedTuple):
    files: list[SetFile]
    #: The commit that was cloned, for a git URL.
    commit: str = ""


def is_url(source: str | Path) -> bool:
    return isinstance(source, str) and bool(_GIT_URL.match(source))


def describe(source: str | Path) -> str:
    """For a message, so without any password or token in a URL."""
    return printable(_without_credentials(str(source)), 300)


@contextlib.contextmanager
def open_source(source: str | Path) -> Iterator[Source]:
    """Sizes are checked before anything is read."""
    if source == "":
        raise UsageError("the source is empty; give a folder, a file, a zip or a git URL")
    with contextlib.ExitStack() as stack:
        commit = ""
        if is_url(source):
            path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="weiss-cards-")))
            commit = _clone(str(source), path)
            files = [file._replace(label=f"{file.name} in {describe(source)}") for file in _in_folder(path)]
        elif (path := user_path(source, "the source")).is_dir():
            files = _in_folder(path)
        elif _is_zip(path):
            files = _in_zip(path, stack)
        else:
            files = [_on_disk(path)]
        for file in files:
            if file.size > MAX_SET_BYTES:
                raise UsageError(f"{file.label} is over the limit of {MAX_SET_BYTES >> 20} MB")
        if len(files) > MAX_SET_FILES or sum(file.size for file in files) > MAX_SOURCE_BYTES:
            limits = f"{MAX_SET_FILES:,} set files or {MAX_SOURCE_BYTES >> 20} MB"
            raise UsageError(f"{describe(source)} is over the limit of {limits} in one import")
        if not files:
            raise UsageError(f"{describe(source)} holds no .json file")
        yield Source(files, commit)


def _set_files(names: Iterable[str]) -> list[str]:
    """The JSON files in DB, where the community database keeps its sets, or else the least deep ones."""
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in names}
    ranks = {
        name: (path.parent.name != "DB", len(path.parts))
        for name, path in paths.items()
        if path.suffix.lower() == ".json"
        and not any(part.startswith((".", "__MACOSX")) for part in path.parts)
    }
    best = min(ranks.values(), default=None)
    return sorted(name for name, rank in ranks.items() if rank == best)


def _on_disk(path: Path) -> SetFile:
    size = path.stat().st_size if path.is_file() else 0
    return SetFile(
        printable(path.name), printable(str(path)), size, partial(read_limited, path, MAX_SET_BYTES)
    )


def _in_folder(folder: Path) -> list[SetFile]:
    # A download unpacks into a folder of its own, which is looked into only if nothing is nearer.
    for patterns in (("*", "DB/*"), ("*/DB/*",)):
        paths = (path for pattern in patterns for path in folder.glob(pattern) if not path.is_dir())
        if names := _set_files(str(path.relative_to(folder)) for path in paths):
            return [_on_disk(folder / name) for name in names]
    return []


def _is_zip(path: Path) -> bool:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(2) == b"PK"
    return False


def _in_zip(path: Path, stack: contextlib.ExitStack) -> list[SetFile]:
    """Nothing is unpacked to disk, so a member's path leads nowhere."""
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise UsageError(f"{describe(path)} is over the limit of {MAX_SOURCE_BYTES >> 20} MB")
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except _ZIP_ERRORS as error:
        raise UsageError(f"{describe(path)} is a damaged zip: {printable(str(error), 200)}") from None

    def member(name: str) -> SetFile:
        info, label = archive.getinfo(name), f"{printable(name, 200)} in {describe(path)}"
        # zipfile bounds the output of deflate alone.
        if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UsageError(f"{label} is encrypted, or not compressed by deflate; unpack the zip first")

        def read() -> bytes:
            try:
                with archive.open(info) as file:
                    return file.read(info.file_size + 1)
            except _ZIP_ERRORS as error:
                raise UsageError(f"{label} is damaged: {printable(str(error), 200)}") from None

        return SetFile(printable(PurePosixPath(name).name, 200), label, info.file_size, read)

    return [member(name) for name in _set_files(archive.namelist())]


def _clone(url: str, folder: Path) -> str:
    """Gives the commit. Links are checked out as plain files, so none leads out of the clone."""

    def git(*arguments: str) -> "subprocess.CompletedProcess[str]":
        inherited = {key: value for key, value in os.environ.items() if key not in _REPOSITORY_VARIABLES}
        return subprocess.run(
            ["git", "-c", "core.symlinks=false", *arguments],
            env=inherited | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=CLONE_SECONDS,
        )

    failure = f"cannot clone {describe(url)}"
    if url.lower().endswith((".zip", ".json")):
        raise UsageError(f"{failure}: a URL must be a git repository's; download the file and import that")
    try:
        cloned = git("clone", "--quiet", "--depth=1", "--", url, str(folder))
        if "dumb http" in cloned.stderr:
            cloned = git("clone", "--quiet", "--", url, str(folder))
        if cloned.returncode:
            raise UsageError(f"{failure}: {describe(' '.join(cloned.stderr.split()))}")
        return git("-C", str(folder), "rev-parse", "HEAD").stdout.strip()
    except FileNotFoundError:
        raise UsageError(f"{failure}: git is not installed; download a zip and import that") from None
    except subprocess.TimeoutExpired:
        raise UsageError(f"{failure}: it took over {CLONE_SECONDS} seconds") from None


def _without_credentials(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)
