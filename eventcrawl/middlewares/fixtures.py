"""FixtureFolder a crawl's responses, and answering from a recording instead of the network."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from eventcrawl.download.responses import header
from eventcrawl.spiders.base import ProjectSpider

if TYPE_CHECKING:
    from eventcrawl.recipe.fixture import FixtureFolder


class FixtureMiddleware:
    """Active when the spider has a `recording`; its requests then say what they ask in `meta`."""

    def __init__(self, recording: FixtureFolder) -> None:
        self._recording = recording

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        recording = getattr(crawler.spider, "recording", None)
        if recording is None or not isinstance(crawler.spider, ProjectSpider):
            raise NotConfigured
        return cls(recording)

    def process_request(self, request: Request) -> Response | None:
        if not self._recording.replaying:
            return None
        exchange, body = self._recording.play(request.meta["asked"])
        request.meta.update(dont_retry=True, dont_redirect=True)
        headers = {"Content-Type": exchange.content_type}
        return Response(exchange.final_url or request.url, exchange.status, headers, body)

    def process_response(self, request: Request, response: Response) -> Response:
        if not self._recording.replaying and "asked" in request.meta:
            moved = "redirect_urls" in request.meta or response.url != request.url
            self._recording.record(
                request.meta["asked"],
                re.sub(r"\W", "_", request.meta["step"].endpoint),
                response.body,
                status=response.status,
                content_type=header(response.headers, "Content-Type"),
                final_url=response.url if moved else None,
            )
        return response
