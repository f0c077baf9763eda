"""The site spider's settings."""

from __future__ import annotations

from datetime import timedelta

from scrapy.settings import BaseSettings

from eventcrawl.engine.site.options import SiteOptions
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.durations import duration_setting, parse_duration


def rate_limit_from(given: str | None) -> timedelta | None:
    try:
        return parse_duration(given) if given else None
    except ValueError as error:
        raise CrawlError(Cause.BAD_INPUT, f"rate_limit: {error}") from None


def count_setting(settings: BaseSettings, name: str, default: int) -> int:
    text = str(settings.get(name, default)).strip()
    if not (text.isdecimal() and len(text) < 16 and int(text) > 0):
        raise CrawlError(Cause.BAD_INPUT, f"{name}: {text!r} is not a whole number from 1")
    return int(text)


def most_pages(settings: BaseSettings) -> int:
    return count_setting(settings, "EVENTCRAWL_MAX_PAGES", 100_000)


def tune(settings: BaseSettings, options: SiteOptions) -> None:
    timeout = duration_setting("SCRAPE_TIMEOUT", settings["SCRAPE_TIMEOUT"])
    tuned = {
        "DOWNLOAD_TIMEOUT": timeout.total_seconds(),
        "CONCURRENT_ITEMS": 1,  # Scrapy starts this many tasks for every page
        "COOKIES_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "DOWNLOADER_STATS": False,
    }
    if options.render:
        tuned["CONCURRENT_REQUESTS"] = 4  # no more than the browser takes, so none waits for it
    settings.setdict(tuned, priority="spider")
