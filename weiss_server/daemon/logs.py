"""The daemon's log, as text or as a JSON object a line."""

import json
import logging
from datetime import UTC, datetime

from .config import Config


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def start_logging(config: Config) -> None:
    handler = logging.StreamHandler()
    as_text = logging.Formatter("%(asctime)s %(levelname)-7s %(message)s")
    handler.setFormatter(_JsonFormatter() if config.log_format == "json" else as_text)
    logging.basicConfig(level=config.log_level.upper(), handlers=[handler])
