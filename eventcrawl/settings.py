"""Scrapy settings. Every EVENTCRAWL_* environment variable becomes the setting of that name."""

import os

from eventcrawl import __version__

BOT_NAME = "eventcrawl"
SPIDER_MODULES = ["eventcrawl.spiders"]
COMMANDS_MODULE = "eventcrawl.commands"

USER_AGENT = f"eventcrawl/{__version__} (event calendar crawler)"
ROBOTSTXT_OBEY = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

EVENTCRAWL_DATABASE_URL = "sqlite:///eventcrawl.db"
EVENTCRAWL_RATE_LIMIT = "1s"

globals().update(
    (name, value)
    for name, value in os.environ.items()
    if name.startswith("EVENTCRAWL_") or name in ("POOL_PAGE_TIMEOUT", "SCRAPE_TIMEOUT")
)
