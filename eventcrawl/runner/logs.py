"""A crawl's log: short, with secrets masked. `-L DEBUG` brings back all that Scrapy says."""

from __future__ import annotations

import logging
import sys

from scrapy.settings import BaseSettings

from eventcrawl.extensions.progress import ERASE_LINE
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import printable
from eventcrawl.recipe.secrets import mask


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return mask(printable(super().format(record)))


class _BriefFormatter(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        return (ERASE_LINE if sys.stderr.isatty() else "") + level + super().format(record)


def _is_news(record: logging.LogRecord) -> bool:
    """A dead Playwright driver fails calls that nothing awaits any more. The retry is logged."""
    return not (record.exc_info and "while reading from the driver" in str(record.exc_info[1]))


def install_logging(settings: BaseSettings) -> None:
    """Call it once, with LOG_INSTALL_ROOT_HANDLER off, after Scrapy has set up its own logging."""
    level = logging.getLevelNamesMapping().get(str(settings["LOG_LEVEL"]).upper())
    if level is None:
        raise CrawlError(Cause.BAD_INPUT, "the log level must be DEBUG, INFO, WARNING or ERROR")
    full = _Formatter(settings["LOG_FORMAT"], settings["LOG_DATEFORMAT"])
    console = logging.StreamHandler()
    console.setFormatter(full if level == logging.DEBUG else _BriefFormatter())
    logging.root.addHandler(console)
    if settings["LOG_FILE"] or not settings.getbool("LOG_ENABLED"):
        console.setLevel(logging.ERROR)  # a failed run names its cause wherever the log goes
    if path := settings["LOG_FILE"]:
        try:
            file = logging.FileHandler(
                path, "a" if settings.getbool("LOG_FILE_APPEND") else "w", "utf-8"
            )
        except OSError as error:
            raise CrawlError(
                Cause.BAD_INPUT, f"cannot write the log {path}: {error.strerror}"
            ) from None
        file.setFormatter(full)
        logging.root.addHandler(file)
    libraries = level if level == logging.DEBUG else max(level, logging.WARNING)
    logging.root.setLevel(libraries)
    logging.getLogger("scrapy").setLevel(libraries)
    logging.getLogger("eventcrawl").setLevel(level)
    if level > logging.DEBUG:
        logging.getLogger("asyncio").addFilter(_is_news)
        # Their warnings repeat, with tracebacks, what the run reports as its cause.
        for name in ("scrapy-playwright", "scrapy.core.downloader", "scrapy.downloadermiddlewares"):
            logging.getLogger(name).setLevel(logging.ERROR)
