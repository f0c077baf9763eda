import socket
import ssl
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families
from scrapy.settings import Settings

from eventcrawl.model.instants import current_time
from eventcrawl.operations.metrics import metrics_text
from eventcrawl.operations.monitor import Monitor
from eventcrawl.storage.store import Store
from tests.support.cli import NOW
from tests.support.commands import line
from tests.support.pages import json_ld, list_recipe, show, shows
from tests.support.scheduling import INDEXED_RECIPE, later
from tests.support.site import Reply, Site
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

USUAL = shows(range(12))
NO_EVENTS = "<p>There are no upcoming events.</p>"


def at_hour(hour):
    return "".join(show(n, f"2027-04-{n + 1:02} {hour:02}:00") for n in range(12))


def verdict(sources, slug="hall", day=0):
    row = sources.status(later(days=day))[slug]
    return row["state"], row["cause"]


@pytest.mark.parametrize(
    ("reply", "state", "cause"),
    [
        (Reply("No robots here", 403), "failed", "blocked"),
        (Reply("Gone away", 404), "failed", "not_found"),
        ("<p>A new design</p>", "failed", "selector_matched_nothing"),
        (show(1, "whenever"), "failed", "dates_unreadable"),
        (show(1, "2026-05-01 20:00"), "failed", "all_past"),
        (NO_EVENTS, "warning", "really_empty"),
        (shows(range(3)), "warning", "fewer_rows"),
        (at_hour(22), "warning", "times_shifted"),
        ("".join(show(n + 20, f"2027-04-{n + 1:02} 0{n % 5}:30") for n in range(12)), "warning", "night_starts"),
        ("".join(show(n, f"2027-04-{n + 1:02}") for n in range(12)), "warning", "field_missing"),
        ("".join(show(n, f"2027-03-0{n % 3 + 4} 20:00") for n in range(12)), "warning", "horizon_shrank"),
        (shows(range(2, 15)), "ok", None),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)  # fmt: skip
async def test_a_change_on_the_site_is_named(sources, site, crawl, reply, state, cause):
    sources.add("hall", USUAL)
    await crawl("hall")
    assert verdict(sources) == ("ok", None)
    site["/hall"] = reply
    await crawl("hall", 1)
    assert verdict(sources, day=1) == (state, cause)
    if state == "failed":
        kept = sources.commands("status", "hall", "--response").stdout
        assert kept == getattr(reply, "body", reply)


async def test_causes_that_come_before_any_page(sources, site, crawl, tmp_path):
    from twisted.internet import reactor
    from twisted.internet._resolver import GAIResolver

    def no_such_host(host, *_, **__):
        raise socket.gaierror(socket.EAI_NONAME, f"{host} is unknown to the mock resolver")

    pem = tmp_path / "synthetic.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1".split()
    subprocess.run([*command, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    site["/robots.txt"] = "User-agent: *\nDisallow: /robots_txt"
    sources.add("robots_txt", USUAL)
    sources.add("wrong_format", USUAL, text=list_recipe("/wrong_format", "", "format: json").replace(".show", "shows"))  # fmt: skip
    with Site(tls) as secure:
        sources.add("tls", base_url=secure.url)
        for slug in ("robots_txt", "wrong_format", "tls"):
            await crawl(slug)
    # The name is this machine's own, so no query could leave it even without the mock.
    sources.add("dns", base_url=site.url.replace("127.0.0.1", "localhost"))
    usual = reactor.installNameResolver(GAIResolver(reactor, getaddrinfo=no_such_host))
    try:
        await crawl("dns")
    finally:
        reactor.installNameResolver(usual)
    causes = {slug: row["cause"] for slug, row in sources.status().items()}
    assert causes == {cause: cause for cause in ("robots_txt", "wrong_format", "tls", "dns")}


async def test_a_source_that_was_always_empty_needs_nobody(sources, crawl):
    sources.add("hall", NO_EVENTS)
    await crawl("hall")
    assert verdict(sources) == ("empty", "really_empty")
    assert sources.commands("status").returncode == 0


async def test_a_shift_is_reported_until_it_is_undone(sources, site, crawl):
    sources.add("hall")
    states = []
    for day, hour in enumerate((20, 21, 21, 20)):
        site["/hall"] = at_hour(hour)
        await crawl("hall", day)
        states.append(verdict(sources, day=day)[1])
    assert states == [None, "times_shifted", "times_shifted", None]


async def test_an_unchanged_feed_costs_a_conditional_request_and_raises_nothing(sources, crawl):
    def feed(hit):
        return Reply("", 304) if hit.headers["If-None-Match"] else Reply(USUAL, 200, {"ETag": "1"})

    sources.add("hall", feed)
    await crawl("hall")
    assert (await crawl("hall", 1)).report.counts["not_modified"] == 1
    row = sources.status(later(days=1))["hall"]
    assert (row["state"], row["counts"]) == ("ok", [12, 12])


async def test_pages_skipped_as_fresh_raise_nothing(sources, site, crawl):
    site["*"] = lambda hit: show(int(hit.path[1:]))
    links = "".join(f'<a class="more" href="/{n}">More</a>' for n in range(8))
    sources.add("hall", links, text=INDEXED_RECIPE)
    await crawl("hall")
    assert (await crawl("hall", 1)).report.counts["skipped_fresh"] == 8
    assert verdict(sources, day=1) == ("ok", None)


async def test_overdue_and_an_import_does_not_change_it(sources, crawl):
    sources.add("hall", USUAL)
    await crawl("hall")
    assert verdict(sources, day=1.2) == ("ok", None)
    lines = [line(source="hall"), line(source="imported")]
    assert sources.commands.load(lines, EVENTCRAWL_NOW=later(days=2)).returncode == 0
    assert {slug: row["state"] for slug, row in sources.status(later(days=2)).items()} == {
        "hall": "overdue"
    }


async def test_sources_crawled_only_by_hand_are_judged_too(sources, site, crawl, tmp_path):
    path = sources.add("hall", USUAL).rename(tmp_path / "hall.yaml")
    site["/"] = json_ld("Marta Lis Trio", "2027-03-20T20:00:00+01:00")
    place = {"url": site.url, "timezone": "Europe/Warsaw", "city": "Kraków"}
    await crawl(path)
    await crawl(None, **place)

    def states(day):
        return [row["cause"] or row["state"] for _, row in sorted(sources.status(later(days=day)).items())]  # fmt: skip

    assert [states(1), states(3), states(90)] == [["ok"] * 2, ["overdue"] * 2, ["off"] * 2]
    site["/hall"], site["/"] = shows([1]), Reply("", 403)
    await crawl(path, 1)
    await crawl(None, 1, **place)
    assert states(1) == ["blocked", "fewer_rows"]
    table = sources.commands("status", EVENTCRAWL_NOW=later(days=1))
    assert table.returncode == 1
    assert "hall: fewer_rows: found 1 listings, against a usual 12" in table.stdout


async def test_a_snooze_quiets_a_source_until_it_ends(sources, crawl):
    sources.add("hall", Reply("", 404))
    await crawl("hall")
    run = sources.commands

    def exits(*days):
        return [run("status", EVENTCRAWL_NOW=later(days=day)).returncode for day in days]

    assert "hall is snoozed until 2027-03-04T09:00:00Z" in run("snooze", "Hall", "3", "days").stdout
    assert exits(2, 4) == [0, 1]
    run("snooze", "hall", "--off")
    assert exits(2) == [1]
    assert "did you mean hall?" in run("snooze", "hal").stderr
    assert "give a unit" in run("snooze", "hall", "3").stderr


def test_a_missing_recipe_folder_needs_attention(sources):
    result = sources.commands("status", EVENTCRAWL_RECIPES="unmounted")
    assert (result.returncode, "unmounted, which is no folder" in result.stderr) == (1, True)


def test_run_now_and_its_figures(sources, monkeypatch):
    sources.add("hall", USUAL)
    sources.add("unrun", USUAL)
    monkeypatch.chdir(sources.cli.folder)
    now = current_time(NOW)
    with Store.open(sources.url) as store:
        monitor = Monitor(store, Settings(sources.cli.env))
        monitor.run_now("hall", now)
        assert monitor.source("hall", now).running
        wait_until(lambda: not monitor.source("hall", now).running)
        families = text_string_to_metric_families(metrics_text(monitor, now))
    figures = {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}
    assert figures["eventcrawl_last_run_listings", "hall"] == 12
    assert (figures["eventcrawl_sources", "ok"], figures["eventcrawl_sources", "new"]) == (1, 1)
