"""The daemon's settings. Flags beat environment variables, which beat the TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs

from weiss_client.errors import UsageError
from weiss_client.inputs import convert, read_limited

from .cards.files import decode

_MAX_CONFIG_BYTES = 1 << 20
_Positive = Annotated[int, Meta(ge=1, le=2**31 - 1)]
_Path = Annotated[str, Meta(min_length=1, pattern="^[^\0]*$")]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    envs_per_pool: _Positive = 131_072
    envs: _Positive = 262_144


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    address: _Path | None = None
    workers: Annotated[int, Meta(ge=1, le=1024)] = field(default_factory=lambda: len(os.sched_getaffinity(0)))
    cards: _Path | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    limits: Limits = Limits()


def load_config(path: Path | None, overrides: dict[str, Any]) -> Config:
    """`overrides` holds what flags and environment variables said, with None for nothing."""
    config = Config() if path is None else _read(path)
    given = {key: value for key, value in overrides.items() if value is not None}
    return convert(structs.asdict(config) | given, Config, "a flag or environment variable")


def _read(path: Path) -> Config:
    try:
        table = tomllib.loads(
            decode(read_limited(path, _MAX_CONFIG_BYTES)).replace("\r\n", "\n").replace("\r", "\n")
        )
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None
    config = convert(table, Config, str(path))
    # A file means the same from any working directory.
    paths = {key: getattr(config, key) for key in ("address", "cards")}
    return structs.replace(
        config, **{key: str(path.parent / Path(value).expanduser()) for key, value in paths.items() if value}
    )
