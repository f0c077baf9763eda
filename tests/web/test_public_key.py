"""A key that may stand in a public page: it reads the calendar from any site, and no more."""

import re
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings

from eventcrawl.model.failures import CrawlError
from eventcrawl.web.access import Access
from tests.support.commands import Commands, line
from tests.support.server import Server

KEY = {"Authorization": "Bearer open-key", "Origin": "https://blog.example"}
ANN = {"Authorization": "Bearer anns-secret", "Origin": "https://blog.example"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("public")
    commands = Commands(folder)
    private = {"metadata": {"note": "SECRET"}, "ticket_url": "https://t.example/1?key=SECRET"}
    commands.load(
        [line(**private), line("2", title="SECRET party", starts_at="2027-03-09T19:00:00Z")]
    )
    hidden = commands.events()[1]["id"]
    assert commands("hide", hidden).returncode == 0
    with Server(folder, EVENTCRAWL_API_TOKENS="ann:anns-secret, site:open-key:public") as server:
        server.hidden = hidden
        yield server


def test_it_reads_only_what_is_public(server):
    for path in ("/events", "/changes", "/calendar.ics", f"/events/{server.hidden}"):
        full, public = (server.http.get(path, headers=each) for each in (ANN, KEY))
        assert (public.status_code, public.headers["Access-Control-Allow-Origin"]) == (200, "*")
        assert ("SECRET" in full.text, "SECRET" in public.text) == (True, False), path
        assert "Access-Control-Allow-Origin" not in full.headers
    assert "Marta Lis Trio" in server.http.get("/calendar.ics?token=open-key").text
    assert server.http.get(f"/events/{server.hidden}", headers=KEY).json()["status"] == "withdrawn"


def test_it_opens_nothing_else(server):
    routes = server.http.get("/openapi.json").json()["paths"]
    others = [
        (method, re.sub(r"\{\w+\}", "x", path))
        for path, methods in routes.items()
        for method, route in methods.items()
        if not {"calendar", "server"}.intersection(route["tags"])
    ]
    assert len(others) > 8
    pages = ("/", "/metrics", "/site/review", "/site/calendar")
    for method, path in [*others, *(("get", each) for each in pages)]:
        reply = server.http.request(method, path, headers={"Authorization": KEY["Authorization"]})
        assert reply.status_code in (401, 403), path
        assert "Access-Control-Allow-Origin" not in server.http.options(path, headers=KEY).headers


def test_another_sites_script_reads_the_events(server, site, browse):
    site["/"] = "<h1>A blog</h1>"
    script = (
        """url => fetch(url, {headers: {Authorization: "Bearer open-key"}}).then(x => x.json())"""
    )

    def steps(page):
        page.goto(site.url)
        [event] = page.evaluate(script, f"{server.url}/events")["events"]
        assert event["title"] == "Marta Lis Trio"
        assert "limit" in page.evaluate(script, f"{server.url}/events?limit=0")["error"]["message"]

    browse(SimpleNamespace(url="http://127.0.0.1"), steps)


def test_a_key_with_no_name_is_not_taken_for_a_token():
    with pytest.raises(CrawlError, match="NAME:SECRET:public"):
        Access(Settings({"EVENTCRAWL_API_TOKENS": "open-key:public"}))
