"""A bound on the server's log, whatever its callers do."""

from __future__ import annotations

import logging
from collections import Counter
from threading import Lock

from eventcrawl.parsing.text import shorten

logger = logging.getLogger(__name__)

PERIOD_SECONDS = 60
LINES_OF_A_KIND = 10


class LogLimit(logging.Filter):
    """A filter for handlers, which passes so many lines of each kind until `report` is called.

    A line's kind is the statement that logs it. With `extra`, a line can name its own `kind`
    and the `limit` of that kind, where None is no limit. DEBUG lines have none.
    """

    def __init__(self) -> None:
        super().__init__()
        self._lock = Lock()
        self._passed: Counter[object] = Counter()
        self._left_out: Counter[object] = Counter()
        self._examples: dict[object, str] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if "passes" not in vars(record):  # each handler asks, and a line must count once
            record.passes = self._passes(record)
        return bool(vars(record)["passes"])

    def report(self) -> None:
        """Log how many lines of each kind were left out, and start counting again."""
        with self._lock:
            left_out, self._left_out = self._left_out, Counter()
            examples, self._examples = self._examples, {}
            self._passed.clear()
        for kind, count in left_out.items():
            message = "%d more lines were left out, such as: %s"
            logger.warning(message, count, examples[kind], extra={"limit": None})

    def _passes(self, record: logging.LogRecord) -> bool:
        limit = getattr(record, "limit", LINES_OF_A_KIND)
        if limit is None or record.levelno <= logging.DEBUG:
            return True
        kind = getattr(record, "kind", (record.pathname, record.lineno))
        with self._lock:
            if self._passed[kind] < limit:
                self._passed[kind] += 1
                return True
            self._left_out[kind] += 1
            if kind not in self._examples:
                self._examples[kind] = shorten(record.getMessage(), 200)
        return False
