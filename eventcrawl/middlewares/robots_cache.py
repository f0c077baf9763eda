"""robots.txt, kept from one of a worker's crawls to the next."""

from __future__ import annotations

from time import monotonic
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from eventcrawl.middlewares.robots import MAX_BYTES
from eventcrawl.parsing.settings import duration_setting

SECONDS = 300
SITES = 50

_kept: dict[str, tuple[float, int, bytes]] = {}


class RobotsCacheMiddleware:
    """Without it, a caller who extracts page by page spends every other turn on robots.txt."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        name = "EVENTCRAWL_RATE_LIMIT"
        if not duration_setting(name, crawler.settings[name]):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> Response | None:
        until, status, body = _kept.get(request.url, (0, 0, b""))
        if request.meta.get("dont_obey_robotstxt") and until > monotonic():
            return Response(request.url, status, body=body, flags=["cached"])
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        settled = response.status in (200, 404) and "cached" not in response.flags
        if settled and request.meta.get("dont_obey_robotstxt"):
            if len(_kept) >= SITES:
                del _kept[next(iter(_kept))]
            _kept[request.url] = monotonic() + SECONDS, response.status, response.body[:MAX_BYTES]
        return response
