"""Real crawls in the test's own process, on pytest-twisted's reactor."""

import textwrap
from dataclasses import dataclass

from scrapy import signals
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.defer import deferred_from_coro

from eventcrawl.runner.trials import TrialResult
from eventcrawl.storage.events import calendar
from eventcrawl.storage.store import Store
from tests.support.cli import NOW


@dataclass
class Crawled:
    lines: list
    spider: object
    tried: TrialResult

    @property
    def report(self):
        return self.spider.run.reporter.report

    @property
    def cause(self):
        return self.report.cause

    @property
    def titles(self):
        return sorted(line["title"] for line in self.lines)


class Crawls:
    """`await crawls(recipe_text, **arguments)` runs a recipe against the loopback site."""

    def __init__(self, folder, site):
        self.folder = folder / "recipes" / "example"
        self.folder.mkdir(parents=True)
        self.site = site
        self.settings = {
            "EVENTCRAWL_DATABASE_URL": f"sqlite:///{folder / 'crawls.db'}",
            "EVENTCRAWL_NOW": NOW,
            "EVENTCRAWL_RATE_LIMIT": "0s",
            "EVENTCRAWL_RETRY_BACKOFF": "5ms",
            "EVENTCRAWL_RECIPES": str(self.folder.parent),
        }

    def __call__(self, text, **arguments):
        head = f"base_url: {self.site.url}\ntimezone: Europe/Warsaw\ncity: Kraków\ncountry: PL\n"
        (self.folder / "recipe.yaml").write_text(head + textwrap.dedent(text), encoding="utf-8")
        return self.run(name="example", **arguments)

    def shipped(self, name, trial=None, spider="recipe", **arguments):
        return self.run(trial, name=name, base_url=self.site.url, rate_limit="0s", **arguments)

    def url(self, path, **arguments):
        place = {"timezone": "Europe/Warsaw", "city": "Kraków", "country": "PL"}
        return self.run(url=self.site.url + path, **place | arguments)

    def run(self, trial=None, spider="recipe", **arguments):
        settings = Settings()
        settings.setmodule("eventcrawl.settings")
        settings.setdict(self.settings)
        lines = []

        def keep(item):
            lines.append(item)

        async def crawl():
            crawler = AsyncCrawlerRunner(settings).create_crawler(spider)
            crawler.signals.connect(keep, signals.item_scraped)
            tried = TrialResult(crawler)
            await crawler.crawl_async(trial, **arguments)
            return Crawled(lines, crawler.spider, tried)

        return deferred_from_coro(crawl())

    def changes(self):
        """Every stored event, withdrawn ones too."""
        with Store.open(self.settings["EVENTCRAWL_DATABASE_URL"]) as store:
            return list(calendar.changes(store, 0))
