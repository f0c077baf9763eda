"""The address guard: crawls that others ask for reach only the addresses that the policy permits.

A name is resolved once, and the connection goes to the very address that was judged.
"""

from __future__ import annotations

from scrapy.settings import BaseSettings

_HANDLER = "eventcrawl.download.guard.handler.GuardedHandler"


def install_guard(settings: BaseSettings) -> None:
    """Put a crawl behind the guard, whatever its other settings say."""
    from eventcrawl.download.guard.proxy import PROXY

    handlers = dict.fromkeys(("data", "file", "ftp", "s3")) | {"http": _HANDLER, "https": _HANDLER}
    guarded = {
        "DOWNLOAD_HANDLERS": handlers,
        "HTTPPROXY_ENABLED": False,  # a proxy would resolve names out of the guard's sight
        "PLAYWRIGHT_LAUNCH_OPTIONS": PROXY.launch_options(
            settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
        ),
    }
    settings.setdict(guarded, priority="cmdline")
