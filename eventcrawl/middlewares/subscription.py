"""A subscribed calendar is fetched at most hourly, whoever asks; in between its reply is reused."""

from __future__ import annotations

import asyncio
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from eventcrawl.download.responses import header
from eventcrawl.model.failures import TooSoon
from eventcrawl.model.instants import current_time, format_instant
from eventcrawl.recipe.secrets import mask_bytes
from eventcrawl.recipe.subscription import INTERVAL
from eventcrawl.spiders.recipe import RecipeSpider
from eventcrawl.spiders.run import Run


class SubscriptionMiddleware:
    """Marks a subscription's request with `meta["subscription"]`, which robots.txt lets pass.

    It opens the calendar's own database, since a preview has none and a recording a scratch one.
    """

    def __init__(self, crawler: Crawler, run: Run) -> None:
        from eventcrawl.storage.store import Store

        self._run = run
        self._clock = crawler.settings["EVENTCRAWL_NOW"]
        self._store = Store.from_settings(crawler.settings)
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = crawler.spider
        if not (isinstance(spider, RecipeSpider) and spider.plan.recipe.subscription):
            raise NotConfigured
        if spider.recording and spider.recording.replaying:
            raise NotConfigured
        return cls(crawler, spider.run)

    async def process_request(self, request: Request) -> Response | None:
        from eventcrawl.storage.crawls.subscriptions import claim

        if "subscription" in request.meta:  # redirected
            return None
        now, reporter = current_time(self._clock), self._run.reporter
        last = await asyncio.to_thread(
            self._store.database.write, lambda db: claim(db, request.url, now, now + INTERVAL)
        )
        reporter.come_back_at(last.next_at if last else now + INTERVAL)
        request.meta.update(dont_retry=True, dont_cache=True)
        if last is None:
            request.meta["subscription"] = request.url
            return None
        rule = f"a subscription is fetched once an hour, next at {format_instant(last.next_at)}"
        if last.reply is None:
            raise TooSoon(f"{request.url} was asked and has not answered; {rule}", last.next_at)
        # The same reply is no second witness that a listing is gone.
        reporter.leave_gap(f"the last reply was read again; {rule}")
        status, content_type, body = last.reply
        return Response(request.url, status, {"Content-Type": content_type}, body)

    async def process_response(self, request: Request, response: Response) -> Response:
        from eventcrawl.storage.crawls.subscriptions import Reply, keep

        if url := request.meta.get("subscription"):
            kind = header(response.headers, "Content-Type")
            reply = Reply(response.status, kind, mask_bytes(response.body))
            await asyncio.to_thread(self._store.database.write, lambda db: keep(db, url, reply))
        return response

    def _close(self) -> None:
        self._store.close()
