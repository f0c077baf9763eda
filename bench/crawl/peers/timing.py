"""Each page's latency, from its request to its first result, saved when the process ends."""

import atexit
import json
import time
from pathlib import Path

_began: dict[str, float] = {}
_latencies: list[float] = []
atexit.register(lambda: Path("latencies.json").write_text(json.dumps(_latencies)))


def begin(url: str) -> None:
    _began[url] = time.perf_counter()


def end(url: str) -> None:
    if began := _began.pop(url, None):
        _latencies.append(time.perf_counter() - began)


class Addon:
    """The same for a Scrapy crawl: `-s ADDONS={"timing.Addon":0}`."""

    @classmethod
    def from_crawler(cls, crawler):
        from scrapy import signals

        addon = cls()
        crawler.signals.connect(addon.requested, signals.request_reached_downloader)
        crawler.signals.connect(addon.scraped, signals.item_scraped)
        return addon

    def requested(self, request):
        begin(request.url)

    def scraped(self, response):
        if response is not None:
            end(response.url)
