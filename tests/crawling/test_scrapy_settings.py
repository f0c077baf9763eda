"""Scrapy's own settings work or say that they are ignored, and a user's spider runs beside ours."""

import json
from itertools import pairwise

import pytest

from eventcrawl.model.failures import Cause, CrawlError
from tests.support.cli import read_lines
from tests.support.pages import list_recipe, shows
from tests.support.site import Reply

SPIDER = """
import scrapy


class Marking:
    def process_request(self, request):
        request.headers["X-Mine"] = "yes"


class Mine(scrapy.Spider):
    name = "mine"
    allowed_domains = ["127.0.0.1"]
    custom_settings = {"DEPTH_LIMIT": 2, "DOWNLOADER_MIDDLEWARES": {Marking: 543}}
    store = run = recording = "attributes of my own"

    async def start(self):
        yield scrapy.Request(self.base + "/", meta={"render": True})

    def parse(self, response):
        yield {"path": response.url.removeprefix(self.base), "depth": response.meta.get("depth", 0)}
        yield from response.follow_all(css="a")
"""


def gaps(hits):
    return [later.at - earlier.at for earlier, later in pairwise(hits)]


def numbered(site):
    site["*"] = lambda hit: shows([int(hit.query["page"])] if int(hit.query["page"]) < 4 else [])
    return list_recipe("/?page={page}")


@pytest.mark.parametrize(
    ("settings", "status", "attempts"),
    [
        ({"RETRY_HTTP_CODES": "418"}, 418, 3),
        ({"RETRY_HTTP_CODES": "418"}, 503, 1),
        ({"RETRY_TIMES": "4"}, 503, 5),
        ({"RETRY_ENABLED": "0"}, 503, 1),
        ({"REDIRECT_ENABLED": "0"}, 302, 1),
    ],
)
async def test_retry_settings(crawls, site, settings, status, attempts):
    crawls.settings |= settings
    site["/"] = Reply("", status, {"Location": "/"})
    assert ((await crawls(list_recipe())).cause, len(site.pages)) == (Cause.HTTP_ERROR, attempts)


@pytest.mark.parametrize("name", ["RETRY_HTTP_CODES", "RETRY_TIMES", "DEPTH_LIMIT"])
async def test_a_wrong_value_is_named(crawls, site, name):
    crawls.settings[name] = "many"
    with pytest.raises(CrawlError, match=name):
        await crawls.run(spider="site", seeds=site.url)


async def test_retry_after_holds_the_host_even_with_retries_off(crawls, site):
    crawls.settings |= {"RETRY_ENABLED": False, "CONCURRENT_REQUESTS": 1}
    site["/a"], site["/b"] = Reply("", 429, {"Retry-After": "0.3"}), "<p>Fine"
    await crawls.run(spider="site", seeds=f"{site.url}/a {site.url}/b")
    assert [gap >= 0.3 for gap in gaps(site.pages)] == [True]


async def test_a_host_that_asks_for_a_long_wait_gets_no_further_request(crawls, site):
    crawls.settings["CONCURRENT_REQUESTS"] = 1
    site["*"] = Reply("", 429, {"Retry-After": "3600"})
    result = await crawls.run(spider="site", seeds=[f"{site.url}/{n}" for n in range(5)], depth=0)
    assert [line["fetch_error"][:12] for line in result.lines] == ["rate_limited"] * 5
    assert len(site.pages) == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"DOWNLOAD_DELAY": 0.1},
        {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 1},
    ],
)
async def test_delays(crawls, site, settings):
    crawls.settings |= settings | {"DOWNLOAD_DELAY_JITTER": 0}
    assert len((await crawls(numbered(site))).lines) == 3
    assert site.pages[-1].at - site.hits[0].at > 0.3


async def test_a_run_closed_by_scrapy_is_incomplete(crawls, site):
    crawls.settings["CLOSESPIDER_PAGECOUNT"] = 2
    result = await crawls(numbered(site))
    assert (result.report.complete, len(site.pages) < 4) == (False, True)


async def test_the_http_cache(crawls, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    crawls.settings["HTTPCACHE_ENABLED"] = True
    replies = iter([Reply("", 503), shows([1, 2])])
    site["/"] = lambda hit: next(replies)
    counts = [len((await crawls(list_recipe())).lines) for _ in range(2)]
    assert (counts, len(site.pages)) == ([2, 2], 2)
    assert (tmp_path / ".scrapy/httpcache").is_dir()


async def test_robots_settings(crawls, site):
    site["/robots.txt"], site["/"] = "User-agent: other\nDisallow: /", shows([1])
    crawls.settings["ROBOTSTXT_USER_AGENT"] = "other"
    assert (await crawls(list_recipe())).cause is Cause.ROBOTS


async def test_ignored_settings_say_so_and_do_no_harm(crawls, site, tmp_path, caplog):
    assert len((await crawls(numbered(site))).lines) == 3 and "is ignored" not in caplog.text
    ignored = {
        "DEPTH_LIMIT": 1,
        "HTTPERROR_ALLOW_ALL": True,
        "JOBDIR": str(tmp_path / "job"),
        "REFERER_ENABLED": True,
        "ROBOTSTXT_PARSER": "scrapy.robotstxt.PythonRobotParser",
        "URLLENGTH_LIMIT": 5,
    }
    crawls.settings |= ignored
    result = await crawls(numbered(site))
    named = [text.split()[0] for text in caplog.messages if " is ignored: " in text]
    assert (sorted(named), len(result.lines), result.report.complete) == ([*ignored], 3, True)
    assert not (tmp_path / "job").exists()


async def test_a_table_of_components_adds_to_the_projects(crawls, site):
    tables = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES")
    crawls.settings |= dict.fromkeys(tables, "{}")
    crawls.settings["SPIDER_MIDDLEWARES"] = json.dumps(
        {"scrapy.spidermiddlewares.referer.RefererMiddleware": 700}
    )
    result = await crawls(numbered(site))
    assert (len(crawls.changes()), result.spider.run.finished) == (3, True)
    assert site.pages[1].headers["Referer"] == f"{site.url}/?page=1"


@pytest.mark.parametrize(
    "command",
    [("crawl", "mine", "-s", "SPIDER_MODULES=my_spiders"), ("runspider", "my_spiders.py")],
)
def test_a_users_spider_behaves_as_in_scrapy_and_stays_polite(cli, site, command):
    (cli.folder / "my_spiders.py").write_text(SPIDER)
    elsewhere = site.url.replace("127.0.0.1", "localhost") + "/elsewhere"
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/"] = "".join(
        f'<a href="{to}">x</a>' for to in ("/", "/a", "/a", "/gone", "/private", elsewhere)
    )
    site["/a"], site["/b"] = '<a href="/b">x</a>', '<a href="/too-deep">x</a>'
    options = ("-a", f"base={site.url}", "-O", "out.jsonl")
    result = cli(*command, *options, EVENTCRAWL_RATE_LIMIT="200ms")
    assert (result.returncode, "Traceback" in result.stderr) == (0, False), result.stderr
    assert "Dumping Scrapy stats" in result.stderr  # Scrapy's own log, not the short one
    assert read_lines(cli.folder / "out.jsonl") == [
        {"path": path, "depth": depth} for depth, path in enumerate(["/", "/a", "/b"])
    ]
    hits = {hit.path: hit.headers for hit in site.pages}
    assert sorted(hit.path for hit in site.pages) == ["/", "/a", "/b", "/gone"]
    assert (hits["/b"]["Referer"], hits["/b"]["X-Mine"]) == (f"{site.url}/a", "yes")
    assert hits["/b"]["User-Agent"].startswith("eventcrawl/")
    assert site.hits[-1].at - site.hits[0].at > 0.6


def test_list_shows_a_users_spider_and_names_a_module_that_is_missing(cli):
    (cli.folder / "my_spiders.py").write_text(SPIDER)
    assert {"mine", "ra", "site"} <= {
        *cli("list", "-s", "SPIDER_MODULES=my_spiders").stdout.split()
    }
    missing = cli("crawl", "mine", "-s", "SPIDER_MODULES=absent")
    assert missing.returncode and "SPIDER_MODULES: No module named 'absent'" in missing.stderr
    assert "Traceback" not in missing.stderr


def test_a_spider_may_not_take_a_recipes_name(cli):
    (cli.folder / "my_spiders.py").write_text(SPIDER.replace('"mine"', '"ra"'))
    result = cli("crawl", "ra", "-s", "SPIDER_MODULES=my_spiders")
    assert result.returncode and "the name 'ra' is taken" in result.stderr
