"""The add-on that makes Scrapy's own settings work beside this project's, for every spider."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from pathlib import Path

from scrapy.settings import BaseSettings, Settings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.python import global_object_name

logger = logging.getLogger(__name__)

_REPLACED = {
    "RETRY_EXCEPTIONS": "failures of DNS, connections, timeouts and the browser are tried again",
    "RETRY_GIVE_UP_LOG_LEVEL": "a request's last failure is reported as it is",
    "RETRY_PRIORITY_ADJUST": "use EVENTCRAWL_RETRY_BACKOFF to delay another attempt",
    "ROBOTSTXT_PARSER": "robots.txt is always read with Protego",
}


class Addon:
    def update_settings(self, settings: Settings) -> None:
        # Not at the top: the settings read the environment as they are first imported.
        from eventcrawl import settings as project

        # In Scrapy, a table given with -s or in custom_settings replaces the project's whole
        # table. That would drop the rate limit, or leave a run unfinished.
        for table in ("DOWNLOADER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS"):
            add_missing(settings, table, getattr(project, table))
        if settings.getbool("REMOTE_CONTROL_ENABLED"):
            add_missing(settings, "EXTENSIONS", {project.remote_control: 0})
        # Scrapy puts a relative cache folder beside scrapy.cfg, and has no cache without that.
        if settings.getbool("HTTPCACHE_ENABLED") and not closest_scrapy_cfg():
            folder = Path(".scrapy", settings["HTTPCACHE_DIR"]).absolute()
            settings.set("HTTPCACHE_DIR", str(folder), "cmdline")
        warn_of_ignored(settings, _REPLACED)


def add_missing(settings: BaseSettings, table: str, components: Mapping[str, int | None]) -> None:
    """Add to a table of components each of these that it does not mention."""
    entries = settings[table]
    named = {key if isinstance(key, str) else global_object_name(key) for key in entries}
    missing = {path: order for path, order in components.items() if path not in named}
    settings.set(table, {**entries, **missing}, settings.getpriority(table) or 0)


def warn_of_ignored(settings: BaseSettings, advice: Mapping[str, str]) -> None:
    """Log the advice for each of these settings that has been given."""
    for name, instead in advice.items():
        if settings.getpriority(name):
            logger.warning("%s is ignored: %s", name, instead)
