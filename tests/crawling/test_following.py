"""`follow` and the site crawl: one frontier, and one policy on refusals."""

import threading

import pytest

from eventcrawl.engine import auto
from eventcrawl.engine.refusals import MAX_IN_A_ROW
from eventcrawl.extract.challenges import challenge_in
from eventcrawl.model.failures import Cause
from eventcrawl.spiders.base import SLOW_TO_SEARCH
from tests.support.pages import BANDS, json_ld
from tests.support.site import Reply

pytestmark = pytest.mark.slow

WALL = "<html><title>Just a moment...</title><p>Checking your browser before you go on.</html>"
BAG_POLICY = "<html><title>Security check and bag policy</title><p>No large bags.</html>"
MENU = '<a href="/">Home</a>' * 4


def links(*paths):
    return "".join(f'<a href="{path}">More</a>' for path in paths)


def event(number, hour="T20:00"):
    return json_ld(
        f"{BANDS[number % 12]} {number}", f"2027-04-{number % 28 + 1:02}{hour}", f"/e/{number}"
    )


def venue(site, count, *more):
    """An index that links to `more`, and then to the pages of `count` events."""
    site["/"] = links(*more, *(f"/e/{number}" for number in range(count)))
    for number in range(count):
        site[f"/e/{number}"] = event(number)


@pytest.fixture(params=["follow", "site"])
def crawl(request, crawls, site):
    """Crawl the site either way, and return the cause of the failure, if any."""

    async def cause():
        if request.param == "follow":
            return (await crawls.url("/", follow="/")).cause
        error = (await crawls.run(spider="site", seeds=site.url)).spider.error
        return error and error.cause

    return cause


@pytest.mark.parametrize(
    "reply", [BAG_POLICY, WALL, Reply("Members only", 403), Reply("Sign in", 401)]
)
async def test_one_page_does_not_stop_a_crawl(crawl, site, reply):
    venue(site, 40, "/odd")
    site["/odd"] = reply
    assert (await crawl(), len(site.pages)) == (None, 42)


@pytest.mark.parametrize("reply", [WALL, Reply("", 403)])
@pytest.mark.parametrize("count", [3, 200])
async def test_a_site_that_refuses_its_pages_is_a_block(crawl, crawls, site, reply, count):
    crawls.settings["CONCURRENT_REQUESTS"] = 1
    site["/"], site["*"] = event(1) + links(*(f"/x/{n}" for n in range(count))), reply
    assert await crawl() is Cause.BLOCKED
    assert min(count, MAX_IN_A_ROW) < len(site.pages) < 50


async def test_each_address_is_fetched_once_and_media_are_not_downloaded(crawl, crawls, site):
    crawls.settings["DOWNLOAD_MAXSIZE"] = 10_000
    spellings = ("/e/0#top", "/e/0?utm_source=x", f"{site.url}/a/../e/0", "/żal", "/%C5%BCal")
    venue(site, 1, *spellings, "/plan")
    site["*"] = "<p>Nothing here"

    def endless_picture(hit):
        hit.handler.wfile.write(
            b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\n" + bytes(99_999)
        )

    site["/plan"] = endless_picture
    assert await crawl() is None
    assert sorted(hit.path for hit in site.pages) == ["/", "/%C5%BCal", "/e/0", "/plan"]


async def test_depth_limit_bounds_a_crawl(crawl, crawls, site):
    crawls.settings["DEPTH_LIMIT"] = "2"
    site["*"] = lambda hit: event(len(hit.path)) + links(hit.path + "x")
    assert (await crawl(), [hit.path for hit in site.pages]) == (None, ["/", "/x", "/xx"])


async def test_a_pattern_may_be_written_in_the_sites_own_letters(crawls, site):
    site["/"], site["*"] = links("/żal/1", "/other"), event(1)
    result = await crawls.url("/", follow="/żal/")
    assert (len(result.lines), len(site.pages)) == (1, 2)


@pytest.mark.parametrize(
    ("reply", "settings", "arguments"),
    [
        (Reply("", 403), {}, {}),
        (WALL, {}, {}),
        (None, {"DEPTH_LIMIT": 1}, {}),
        (None, {}, {"max_pages": 4}),
    ],
)
async def test_a_run_that_missed_pages_withdraws_nothing(crawls, site, reply, settings, arguments):
    venue(site, 3)
    site["/e/0"], site["/e/3"] = event(0) + links("/e/3"), event(3)
    assert (await crawls.url("/", follow="/e/")).report.complete
    crawls.settings |= settings
    site["/e/3"] = reply or event(3)
    for _ in range(2):
        result = await crawls.url("/", follow="/e/", **arguments)
        assert (len(result.lines), result.cause, result.report.complete) == (3, None, False)
    assert [each["status"] for each in crawls.changes()] == ["scheduled"] * 4


@pytest.mark.parametrize(("status", "cause"), [(403, None), (500, Cause.HTTP_ERROR)])
async def test_the_lists_row_stands_in_for_a_failed_page_and_keeps_its_time(
    crawls, site, status, cause
):
    venue(site, 3)
    site["/"] = "".join(event(number, hour="") for number in range(3)) + site.routes["/"]
    before = (await crawls.url("/", follow="/e/")).lines
    site["/e/1"] = Reply("", status)
    after = await crawls.url("/", follow="/e/")
    times = [sorted(line["starts_at"] for line in lines) for lines in (before, after.lines)]
    assert (times[1], after.cause) == (times[0], cause)
    assert times[0][1] == "2027-04-02T18:00:00Z"


async def test_a_run_whose_only_event_page_is_refused_says_so(crawls, site):
    site["/"], site["/e/1"] = links("/e/1"), Reply("", 403)
    assert (await crawls.url("/", follow="/e/")).cause is Cause.BLOCKED


async def test_a_large_page_is_read_off_the_event_loop(crawls, site, monkeypatch):
    on_loop, read_page = {}, auto.read_page

    def noting(page, context):
        on_loop[page.url[-1]] = threading.current_thread() is threading.main_thread()
        return read_page(page, context)

    monkeypatch.setattr(auto, "read_page", noting)
    venue(site, 2)
    site["/e/1"] = event(1) + " " * SLOW_TO_SEARCH
    assert len((await crawls.url("/", follow="/e/")).lines) == 2
    assert on_loop == {"/": True, "0": True, "1": False}


@pytest.mark.parametrize(
    ("html", "wall"),
    [
        (WALL, "a bot wall"),
        ("<title>Attention Required! | Shield</title>", "a bot wall"),
        ('<TITLE lang="en">\n Security Check </TITLE>', "a bot wall"),
        ('<script id="anubis_challenge"></script>' + MENU, "Anubis"),
        (BAG_POLICY, None),
        ("<title>Just a Moment in Time: a play</title>", None),
        ("<title>Security check | Old Mill</title>" + MENU, None),
        ("<title>Contact</title><label>Verify you are human</label>" + MENU, None),
        ('<a href="/?__cf_chl_tk=1">Tickets</a>' + MENU * 4, None),
    ],
)
def test_a_wall_is_told_from_a_page_that_uses_its_words(html, wall):
    assert challenge_in(html) == wall
