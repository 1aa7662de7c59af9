"""The daemon's settings. Flags beat environment variables, which beat the TOML file."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs

from weiss_client._shared.errors import UsageError
from weiss_client._shared.inputs import convert, read_limited, user_path
from weiss_client._shared.options import MAX_WORKERS

from ..files import decode
from .cores import usable_cores

LogFormat = Literal["text", "json"]
LogLevel = Literal["debug", "info", "warning", "error"]
_MAX_CONFIG_BYTES = 1 << 20
_Positive = Annotated[int, Meta(ge=1, le=2**31 - 1)]
_Path = Annotated[str, Meta(min_length=1)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    envs_per_pool: _Positive = 131_072
    envs: _Positive = 262_144
    pools_per_client: _Positive = 1024
    message_bytes: Annotated[int, Meta(ge=4096, le=2**31 - 1)] = 192 << 20
    rollout_steps: _Positive = 1_000_000
    networks: _Positive = 1024
    network_bytes: _Positive = 64 << 20


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    address: _Path | None = None
    workers: Annotated[int, Meta(ge=1, le=MAX_WORKERS)] = field(default_factory=usable_cores)
    cards: _Path | None = None
    pin_from: Annotated[int, Meta(ge=0)] | None = None
    hang_seconds: Annotated[float, Meta(ge=0.5, le=86_400)] = 5.0
    faults: _Path | None = None
    log_level: LogLevel = "info"
    log_format: LogFormat = "text"
    group: _Path | Annotated[int, Meta(ge=0, lt=2**32 - 1)] | None = None
    metrics_port: Annotated[int, Meta(ge=0, le=65_535)] | None = None
    metrics_host: _Path = "127.0.0.1"
    limits: Limits = Limits()


def load_config(path: Path | None, overrides: dict[str, Any]) -> Config:
    """`overrides` holds what flags and environment variables said, with None for nothing."""
    config = Config() if path is None else _read(user_path(path, "the config file"))
    given = {key: value for key, value in overrides.items() if value is not None}
    return convert(structs.asdict(config) | given, Config, "a flag or environment variable")


def _read(path: Path) -> Config:
    data = read_limited(path, _MAX_CONFIG_BYTES)
    try:
        table = tomllib.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None
    config = convert(table, Config, str(path))
    # A file means the same from any working directory.
    paths = {key: getattr(config, key) for key in ("address", "cards", "faults")}
    return structs.replace(
        config,
        **{
            key: str(path.parent / user_path(value, f"{path}: {key}"))
            for key, value in paths.items()
            if value
        },
    )
