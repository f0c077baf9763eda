"""Scrapy settings. Every EVENTCRAWL_* environment variable becomes the setting of that name."""

import os

from eventcrawl import __version__
from eventcrawl.download import compat

BOT_NAME = "eventcrawl"
COMMANDS_MODULE = "eventcrawl.commands"
SPIDER_LOADER_CLASS = "eventcrawl.spiders.loader.Loader"
ADDONS = {"eventcrawl.extensions.addon.Addon": 0}

EVENTCRAWL_DATABASE_URL = "sqlite:///eventcrawl.db"
EVENTCRAWL_RATE_LIMIT = "1s"
EVENTCRAWL_FRESHNESS = "168h"
EVENTCRAWL_RETRY_BACKOFF = "1s"
POOL_PAGE_TIMEOUT = "15s"
SCRAPE_TIMEOUT = "30s"

USER_AGENT = os.environ.get("EVENTCRAWL_USER_AGENT") or f"eventcrawl/{__version__} (event calendar)"
ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 20 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
RETRY_HTTP_CODES = [408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]
# From the cache, a failure would answer its own retry, and a 304 an unconditional request.
HTTPCACHE_IGNORE_HTTP_CODES = [304, *RETRY_HTTP_CODES]
REDIRECT_MAX_TIMES = 10
METAREFRESH_MAXDELAY = 9  # a page that reloads itself now and then is no redirect
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# Equal, so that no request queues behind the pacing and then leaves in a burst.
CONCURRENT_REQUESTS = CONCURRENT_REQUESTS_PER_DOMAIN = 16
WARN_ON_GENERATOR_RETURN_VALUE = False

DOWNLOAD_HANDLERS = {
    "http": "eventcrawl.download.handler.DownloadHandler",
    "https": "eventcrawl.download.handler.DownloadHandler",
    **dict.fromkeys(("data", "file", "ftp", "s3")),
}
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "eventcrawl.middlewares.fixtures.FixtureMiddleware": 10,
    "eventcrawl.middlewares.subscription.SubscriptionMiddleware": 90,
    "eventcrawl.middlewares.robots.RobotsMiddleware": 100,
    "eventcrawl.middlewares.secrets.SecretsMiddleware": 540,
    "eventcrawl.middlewares.retry.RetryMiddleware": 550,
    "eventcrawl.middlewares.bodies.BodyMiddleware": 560,
    "eventcrawl.middlewares.compression.CompressionMiddleware": 590,
    "eventcrawl.middlewares.pacing.PacingMiddleware": 950,
}
ITEM_PIPELINES = {
    "eventcrawl.pipelines.transform.TransformPipeline": 100,
    "eventcrawl.pipelines.validate.ValidatePipeline": 200,
    "eventcrawl.pipelines.identity.IdentityPipeline": 300,
    "eventcrawl.pipelines.store.StorePipeline": 800,
}
# It is off, and importing it would add a sixth of a second to every crawl.
remote_control = "scrapy.extensions.remote_control.RemoteControl"
EXTENSIONS_BASE = compat.extensions_base_without(remote_control)
EXTENSIONS = {
    "eventcrawl.extensions.stopping.StoppingExtension": 100,
    "eventcrawl.extensions.lifecycle.LifecycleExtension": 200,
    "eventcrawl.extensions.heartbeat.HeartbeatExtension": 250,
    "eventcrawl.runner.overlap.OverlapExtension": 260,
    "eventcrawl.extensions.progress.ProgressExtension": 300,
    "eventcrawl.extensions.lookups.LookupExtension": 400,
}
FEED_EXPORT_ENCODING = "utf-8"
FEED_STORAGES = {
    **dict.fromkeys(("", "file"), "eventcrawl.exporters.feeds.FeedFile"),
    "stdout": "eventcrawl.exporters.feeds.FeedPipe",
}
FEED_EXPORTERS = {
    **dict.fromkeys(("jsonl", "jl", "jsonlines"), "eventcrawl.exporters.feeds.LinesExporter"),
    "csv": "eventcrawl.exporters.spreadsheet.SafeCsvItemExporter",
    "xml": "eventcrawl.exporters.feeds.SafeXmlItemExporter",
}
LOG_LEVEL = "INFO"
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"

# The cookie middleware would otherwise download the public suffix list; it ships a copy.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

globals().update(
    (name, value)
    for name, value in os.environ.items()
    if value and (name.startswith("EVENTCRAWL_") or name in ("POOL_PAGE_TIMEOUT", "SCRAPE_TIMEOUT"))
)
