import ssl
import subprocess
from itertools import pairwise

import pytest

from eventcrawl.model.failures import Cause
from tests.support.pages import list_recipe, shows
from tests.support.site import Reply, Site

EVERY_DAY = {"url": "/{day}", "endpoint": "for_each: {day: days}"}


def span(hits):
    return hits[-1].at - hits[0].at


async def test_the_user_agent_is_honest_and_robots_txt_comes_first(crawls, site):
    site["/"] = shows([1])
    await crawls(list_recipe())
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/"]
    assert all(hit.headers["User-Agent"].startswith("eventcrawl/") for hit in site.hits)


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        ("User-agent: eventcrawl\nDisallow: /", Cause.ROBOTS),
        ("\ufeffUser-agent: *\r\nDisallow: /\r\n", Cause.ROBOTS),
        (Reply("", 503), Cause.HTTP_ERROR),
    ],
)
async def test_nothing_is_fetched_against_or_without_the_rules(crawls, site, robots, cause):
    site["/robots.txt"], site["/"] = robots, shows([1])
    assert ((await crawls(list_recipe())).cause, site.pages) == (cause, [])


async def test_the_rate_holds_with_many_requests_waiting(crawls, site):
    site["*"] = shows([1])
    await crawls(list_recipe(top="rate_limit: 50ms\ndays_ahead: 29", **EVERY_DAY))
    assert len(site.hits) == 31
    # The server's own delays can shorten one gap, but not a run of them.
    assert all(span(site.hits[n : n + 11]) > 0.4 for n in range(21))


async def test_crawl_delay(crawls, site):
    site["/robots.txt"], site["*"] = "User-agent: *\nCrawl-delay: 0.3", shows([1])
    await crawls(list_recipe(top="days_ahead: 2", **EVERY_DAY))
    assert span(site.hits) > 0.85


async def test_retries_back_off_and_obey_retry_after(crawls, site):
    crawls.settings["EVENTCRAWL_RETRY_BACKOFF"] = "100ms"
    replies = iter([Reply("", 429, {"Retry-After": "1"}), Reply("", 502), shows([1])])
    site["/"] = lambda hit: next(replies)
    result = await crawls(list_recipe())
    first, second = (b.at - a.at for a, b in pairwise(site.pages))
    assert (len(result.lines), result.cause) == (1, None)
    assert first >= 1
    assert second >= 0.3


async def test_an_untrusted_certificate_is_refused(crawls, tmp_path):
    pem = tmp_path / "synthetic.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*command, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with Site(tls) as site:
        site["/"] = shows([1])
        assert ((await crawls(list_recipe(), base_url=site.url)).cause, site.hits) == (
            Cause.TLS,
            [],
        )


@pytest.mark.parametrize(
    ("banned", "cause"), [("eventcrawl", Cause.ROBOTS), ("LeedsGuide", Cause.ROBOTS), ("x9", None)]
)
async def test_a_ban_holds_under_a_user_agent_of_ones_own(crawls, site, banned, cause):
    crawls.settings["USER_AGENT"] = "LeedsGuide/2 (https://guide.example)"
    site["/robots.txt"], site["/"] = f"User-agent: {banned}\nDisallow: /", shows([1])
    assert (await crawls(list_recipe())).cause == cause
