"""What every back end gets from launch(): a stop at any moment, a watchdog, a warm start."""

import json
import subprocess
import sys

import pytest
from scrapy import signals

from eventcrawl import settings as project
from eventcrawl.extensions.stopping import stop_crawl
from eventcrawl.model.failures import Cause
from tests.support.cli import ROOT
from tests.support.pages import list_recipe, show, shows
from tests.support.scheduling import Sources

SHORT_GRACE = """
from eventcrawl import BaseScraper
from eventcrawl.runner import watchdog

watchdog.GRACE = 0.5

class Scraper(BaseScraper):
    pass
"""
PRELOADED_CRAWL = """
import json, signal, sys, threading
import eventcrawl.runner.preload

before = set(sys.modules)
threads = threading.active_count()
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings
from eventcrawl.runner.launch import crawl_to_end

process = AsyncCrawlerProcess(get_project_settings())
status = crawl_to_end(process, process.create_crawler("recipe"), {"replay": sys.argv[1]})
print(json.dumps({
    "status": status,
    "threads": threads,
    "too early": sorted(before & {"twisted.internet.reactor", "playwright", "alembic"}),
    "too late": sorted(n for n in sys.modules.keys() - before if n.startswith("eventcrawl.")),
    "alarm": signal.getitimer(signal.ITIMER_REAL)[0],
}))
"""


@pytest.mark.parametrize("moment", ["spider_opened", "engine_started", "request_scheduled"])
async def test_a_crawl_that_is_stopped_as_it_starts_ends_and_asks_for_nothing(crawls, site, moment):
    class Stopper:
        @classmethod
        def from_crawler(cls, crawler):
            self = cls()
            self.stop = lambda: stop_crawl(crawler)
            crawler.signals.connect(self.stop, getattr(signals, moment))
            return self

    site["/"] = shows([1])
    crawls.settings["EXTENSIONS"] = {**project.EXTENSIONS, Stopper: 900}
    result = await crawls(list_recipe())
    assert (result.cause, result.spider.run.finished, site.hits) == (Cause.INTERRUPTED, True, [])


def test_a_forked_run_that_is_stuck_ends_itself_without_the_scheduler(cli, site):
    sources = Sources(cli, site)
    text = list_recipe("/stuck").replace("title: h2", "title: {selector: h2, regex: '(a+)+$'}")
    page = show(1, title="a" * 60 + "!")
    sources.add("stuck", page, "deadline: 2s", text=text, scraper_py=SHORT_GRACE)
    result = cli("schedule", "--once", EVENTCRAWL_LEASE="1h")
    assert (result.returncode, sources.outcomes("stuck")) == (1, ["deadline"]), result.stderr


def test_a_preloaded_process_imports_no_more_of_ours_and_keeps_no_alarm(cli):
    command = [sys.executable, "-c", PRELOADED_CRAWL, ROOT / "fixtures/ra"]
    env = cli.env | {"SCRAPY_SETTINGS_MODULE": "eventcrawl.settings"}
    result = subprocess.run(command, cwd=cli.folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    expected = {"status": 0, "threads": 1, "too early": [], "too late": [], "alarm": 0}
    assert json.loads(result.stdout) == expected
