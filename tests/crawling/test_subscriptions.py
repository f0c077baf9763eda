import shutil

import pytest

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.spiders.trial import Trial
from tests.support.cli import ROOT
from tests.support.pages import json_ld
from tests.support.scheduling import Sources, later
from tests.support.site import Reply

FEED = "extends: icalendar\nvenue: Library\nparams: {path: /basic.ics}\n"
SUBSCRIPTION = FEED + "subscription: true\n"
FRAME = '<iframe src="https://calendar.google.com/calendar/embed?src=hall%40example.org"></iframe>'


def calendar(*titles):
    events = "".join(
        f"BEGIN:VEVENT\r\nUID:{title}\r\nSUMMARY:{title}\r\nDTSTART;VALUE=DATE:20270305\r\n"
        f'URL:/{title}\r\nDESCRIPTION:<link rel="next" href="/more">\r\nEND:VEVENT\r\n'
        for title in titles
    )
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{events}END:VCALENDAR\r\n"


@pytest.fixture(autouse=True)
def forbidding(site):
    site["/robots.txt"] = "User-agent: *\nAllow: /$\nDisallow: /"
    site["/basic.ics"] = calendar("Chess")


async def test_the_refusal_names_a_subscription_only_for_a_calendar(crawls, site):
    for result in (await crawls(FEED), await crawls.url("/basic.ics")):
        assert result.cause is Cause.ROBOTS
        assert "`subscription: true`" in result.report.message
    assert "subscription" not in (await crawls.url("/events")).report.message
    assert site.pages == []


async def test_a_subscription_is_one_request_an_hour(crawls, site, database_url):
    crawls.settings["EVENTCRAWL_DATABASE_URL"] = database_url
    assert (await crawls(SUBSCRIPTION)).titles == ["Chess"]
    site["/basic.ics"] = calendar("Poetry")
    crawls.settings["EVENTCRAWL_NOW"] = later(minutes=59)
    again, preview = await crawls(SUBSCRIPTION), await crawls.run(Trial(), name="example")
    assert (again.titles, preview.titles, again.cause) == (["Chess"], ["Chess"], None)
    assert not again.report.complete
    [hit] = site.hits
    assert hit.headers["User-Agent"].startswith("eventcrawl/")
    crawls.settings["EVENTCRAWL_NOW"] = later(minutes=60)
    assert (await crawls(SUBSCRIPTION)).titles == ["Poetry"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("", 401), Cause.UNAUTHORIZED),
        (Reply("", 403), Cause.BLOCKED),
        (Reply("", 429), Cause.RATE_LIMITED),
        (
            json_ld("Chess", "2027-03-05T18:00") + '<a href="webcal:/x.ics">x</a>',
            Cause.WRONG_FORMAT,
        ),
        ('<html><meta http-equiv="refresh" content="0; url=/x.ics"></html>', Cause.WRONG_FORMAT),
    ],
)
async def test_a_refusal_or_a_page_fails_and_is_not_asked_again(crawls, site, reply, cause):
    site["/basic.ics"] = reply
    for _ in range(2):
        result = await crawls(SUBSCRIPTION)
        assert (result.cause, result.lines, len(site.hits)) == (cause, [], 1)


async def test_a_redirect_is_followed_and_a_silence_uses_up_the_hour(crawls, site):
    site["/basic.ics"], site["/moved"] = Reply("", 302, {"Location": "/moved"}), lambda hit: None
    assert (await crawls(SUBSCRIPTION)).cause is Cause.CONNECTION
    asked, site["/moved"] = len(site.hits), calendar("Chess")
    assert f"next at {later(hours=1)}" in (await crawls(SUBSCRIPTION)).report.message
    assert len(site.hits) == asked
    crawls.settings["EVENTCRAWL_NOW"] = later(hours=1)
    assert (await crawls(SUBSCRIPTION)).titles == ["Chess"]


async def test_no_argument_changes_the_address(crawls):
    with pytest.raises(CrawlError, match="leave out path"):
        await crawls(SUBSCRIPTION, path="/other.ics")


def test_processes_share_the_hour(cli, site):
    sources = Sources(cli, site)
    for slug in ("first", "second"):
        sources.add(slug, text=SUBSCRIPTION)
    for process in [cli.start("crawl", "recipe", "-a", f"name={x}") for x in ("first", "second")]:
        process.wait()
    assert len(site.hits) == 1


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (SUBSCRIPTION + "every: 30m", "every: a subscription is fetched at most hourly"),
        (SUBSCRIPTION + "endpoints: {events: {follow: x}}", "events.follow: a subscription"),
        (SUBSCRIPTION + "endpoints: {events: {render: true}}", "events.render: a subscription"),
        (SUBSCRIPTION + "endpoints: {more: {url: /b.ics}}", "a recipe of its own"),
        (SUBSCRIPTION + "endpoints: {events: {url: '/{page}.ics'}}", "in place of {page}"),
        (SUBSCRIPTION + "headers: {user-agent: Calendar}", "the usual User-Agent"),
        (SUBSCRIPTION + "schedule: [{path: /b.ics}]", "leave out path"),
        ("extends: icalendar\nsubscription: true", "in place of {path}"),
        (FEED + "endpoints: {events: {subscription: true}}", "belongs at the top"),
    ],
)
def test_lint_keeps_a_subscription_to_one_plain_request(cli, site, text, fix):
    sources = Sources(cli, site)
    result = sources.commands("lint", sources.add("hall", text=text))
    assert (result.returncode, fix in result.stdout + result.stderr) == (1, True)


@pytest.mark.parametrize("own", ["", json_ld("Chess", "2027-03-05T18:00")], ids=["bare", "events"])
async def test_a_refused_embedded_calendar_is_reported(crawls, site, caplog, own):
    name = "_platforms/google_calendar"
    signs = shutil.copytree(ROOT / "recipes" / name, crawls.folder.parent / name) / "signs.toml"
    signs.write_text(signs.read_text().replace("https://calendar.google.com/calendar", site.url))
    site["/"] = f"<html><body>{FRAME}{own}</body></html>"
    result = await crawls.url("/")
    assert result.cause == (None if own else Cause.ROBOTS)
    [warning] = result.report.warnings
    assert "/ical/hall%40example.org/public/basic.ics" in warning
    assert "`subscription: true`" in warning
    assert ("WARNING", warning) in [(each.levelname, each.message) for each in caplog.records]


@pytest.mark.parametrize(
    ("said", "cause"), [("", Cause.ROBOTS), ("No upcoming events", Cause.EMPTY)]
)
async def test_a_refused_link_is_the_cause_unless_the_page_explains_itself(
    crawls, site, said, cause
):
    site["/"] = f'<html><body><link type="text/calendar" href="/basic.ics"><p>{said}</body></html>'
    assert (await crawls.url("/")).cause is cause
