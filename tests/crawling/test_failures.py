import gzip
import time

import pytest

from eventcrawl.model.failures import Cause
from tests.support.pages import list_recipe, show, shows
from tests.support.postgres import free_port
from tests.support.site import Reply

CHALLENGE = '<html><title>Just a moment...</title><div id="challenge-form"></div></html>'


def hang_up(hit):
    return None


def cut_short(hit):
    hit.handler.wfile.write(
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n" + shows([1]).encode()
    )


def drip(hit):
    hit.handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    for _ in range(40):
        hit.handler.wfile.write(b" ")
        time.sleep(0.05)


def bomb(hit):
    return Reply(gzip.compress(bytes(30 << 20), 1), headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    ("reply", "cause", "attempts"),
    [
        (Reply("", 403), Cause.BLOCKED, 1),
        (Reply(CHALLENGE, 503), Cause.BLOCKED, 1),
        (CHALLENGE, Cause.BLOCKED, 1),
        (Reply("", 401), Cause.UNAUTHORIZED, 1),
        (Reply("", 404), Cause.NOT_FOUND, 1),
        (Reply("", 400), Cause.HTTP_ERROR, 1),
        (Reply("", 503), Cause.HTTP_ERROR, 3),
        (Reply("", 429), Cause.RATE_LIMITED, 3),
        (Reply("", 429, {"Retry-After": "3600"}), Cause.RATE_LIMITED, 1),
        (Reply("", 302, {"Location": "/"}), Cause.REDIRECTS, 11),
        (hang_up, Cause.CONNECTION, None),
        (cut_short, Cause.CONNECTION, 3),
        (drip, Cause.TIMEOUT, 3),
        (bomb, Cause.TOO_LARGE, 1),
        ("<div>" * 6000, Cause.TOO_LARGE, 1),
        ("<p>A new design</p>", Cause.NO_MATCH, 1),
        ('<div class="show"><h3>Renamed</h3></div>', Cause.NO_MATCH, 1),
        (show(1, "whenever"), Cause.DATES_UNREADABLE, 1),
        (show(1, "2026-05-01 20:00"), Cause.ALL_PAST, 1),
    ],
    ids=lambda value: value.value if isinstance(value, Cause) else "",
)
async def test_a_failed_run_names_its_cause(crawls, site, reply, cause, attempts):
    site["/"] = reply
    result = await crawls(list_recipe(top="timeout: 300ms" if reply is drip else ""))
    assert (result.cause, result.report.failed, result.lines) == (cause, True, [])
    assert attempts in (None, len(site.pages))


async def test_a_closed_port(crawls):
    assert (
        await crawls(list_recipe(), base_url=f"http://127.0.0.1:{free_port()}")
    ).cause is Cause.CONNECTION


async def test_a_page_that_says_it_is_empty_is_no_failure_unless_events_are_expected(crawls, site):
    site["/"] = "<p>There are no upcoming events.</p>"
    assert (await crawls(list_recipe())).cause is Cause.EMPTY
    assert (await crawls(list_recipe(top="expect: {min_events: 1}"))).cause is Cause.EXPECTATION


@pytest.mark.parametrize(
    "expect", ["min_events: 3", "filled: {image_url: 50%}", "max_rejected: 10%"]
)
async def test_a_missed_expectation_fails_the_run_and_keeps_what_it_stored(crawls, site, expect):
    site["/"] = shows([1, 2], show(3, "soon"))
    result = await crawls(list_recipe(top=f"expect: {{{expect}}}"))
    assert (result.cause, len(crawls.changes())) == (Cause.EXPECTATION, 2)


async def test_mostly_unreadable_rows_fail_the_run(crawls, site):
    site["/"] = shows([1], "".join(show(n, "soon") for n in range(2, 14)))
    assert (await crawls(list_recipe())).cause is Cause.DATES_UNREADABLE


async def test_the_deadline_ends_a_run_in_the_middle_of_a_download(crawls, site):
    site["/"] = drip
    assert ((await crawls(list_recipe(top="deadline: 200ms"))).cause, len(site.pages)) == (
        Cause.DEADLINE,
        1,
    )


async def test_a_block_stops_further_requests(crawls, site):
    site["*"] = Reply("", 403)
    result = await crawls(list_recipe("/{day}", "rate_limit: 300ms", "for_each: {day: days}"))
    assert (result.cause, len(site.pages)) == (Cause.BLOCKED, 1)
