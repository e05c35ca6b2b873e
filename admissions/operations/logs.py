"""Logs free of personal data."""

import logging
import traceback
from typing import Any


class Impersonal(logging.Formatter):
    """Says where an error happened and of what type, but not its text, which may quote a row or a query."""

    def format(self, record: logging.LogRecord) -> str:
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            # The route, not the path: a path may hold a one-time link.
            record.msg, record.args = "%s at %s", (getattr(record, "status_code", "error"), match.route)
        record.exc_text = None
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        return "".join(traceback.format_tb(ei[2])) + ei[0].__qualname__
