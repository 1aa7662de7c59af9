"""The daemon's log, as text or as a JSON object a line."""

import logging
from typing import get_args

from pythonjsonlogger.json import JsonFormatter

from .config import Config, LogLevel


def start_logging(config: Config) -> None:
    handler = logging.StreamHandler()
    if config.log_format == "json":
        # A line spells its level as the `log_level` setting does.
        for level in get_args(LogLevel):
            logging.addLevelName(logging.getLevelNamesMapping()[level.upper()], level)
        names = {"levelname": "level", "exc_info": "traceback"}
        fields = ["time", "levelname", "message"]
        handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp="time"))
    else:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)-7s %(message)s"))
    logging.basicConfig(level=config.log_level.upper(), handlers=[handler])
