import pytest

from eventcrawl.model.failures import Cause
from tests.support.pages import list_recipe, shows
from tests.support.scheduling import later
from tests.support.site import Reply


@pytest.mark.parametrize(("path", "status"), [("/1", 503), ("/1", 429), ("/robots.txt", 503)])
async def test_a_long_wait_stops_the_crawl_and_binds_the_others(sources, site, crawl, path, status):
    site["*"] = shows([1])
    site[path] = Reply("", status, {"Retry-After": "172800"})
    pages = list_recipe("/{n}", endpoint=f"for_each: {{n: {list(range(1, 40))}}}")
    sources.add("busy", top="rate_limit: 300ms", text=pages)
    sources.add("other", shows([2]))
    for slug in ("busy", "other"):
        report = (await crawl(slug)).report
        assert (report.cause, site.hits[-1].path) == (Cause.RATE_LIMITED, path)
        row = sources.status()[slug]
        assert row["next_run_at"] == later(days=2)
        assert f"left alone until {later(days=2)}" in row["message"]
    assert len(site.hits) <= 2
    del site.routes[path]
    assert (await crawl("other", 2)).cause is None


async def test_a_long_wait_from_a_pages_feed_stops_the_crawl_too(crawls, site, database_url):
    crawls.settings["EVENTCRAWL_DATABASE_URL"] = database_url
    site["/"] = shows(range(5), '<link type="text/calendar" href="/all.ics">')
    site["/all.ics"] = Reply("", 503, {"Retry-After": "999999999"})
    for _ in range(2):
        report = (await crawls.url("/")).report
        assert (report.cause, len(site.pages)) == (Cause.RATE_LIMITED, 2)
        assert later(days=7) in report.message


def test_the_schedule_waits_and_the_digest_does_not(cli, sources, site):
    site["/hook"] = "ok"
    sources.add("busy", Reply("", 429, {"Retry-After": "86400"}))
    cli("schedule", "--once", EVENTCRAWL_WEBHOOK_URL=f"{site.url}/hook")
    assert len(sources.asked("hook")) == 1
    site["/busy"] = shows([1])
    for minutes in (1430, 1440):
        cli("schedule", "--once", EVENTCRAWL_NOW=later(minutes=minutes))
    assert sources.outcomes("busy") == ["rate_limited", "ok"]
