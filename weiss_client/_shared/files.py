"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from .errors import UsageError


def _is_special(path: Path) -> bool:
    """A pipe or a device is written to, and never replaced."""
    return path.exists() and not path.is_file()


def check_writable(path: Path) -> None:
    """For an output that is written only after long work."""
    if _is_special(path):
        if not os.access(path, os.W_OK):
            raise UsageError(f"cannot write {path}: this user may not")
        return
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"cannot write {path}: {folder} is not a folder that this user can write to")


def write_atomically(path: Path, data: bytes) -> None:
    try:
        if _is_special(path):
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
