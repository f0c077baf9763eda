"""A server as it is first deployed: from a zipped egg, with tokens, and with nothing stored."""

import subprocess
import sys
from collections import defaultdict

import pytest

from eventcrawl.web.status.routes import ROUTES
from tests.support.scrapyd import build_egg
from tests.support.server import Server
from tests.web.status.town import whats_on
from tests.web.status.visitor import Visitor

SECRET, READER = "synthetic-editor-secret", "synthetic-reader-secret"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    egg = build_egg(tmp_path_factory.mktemp("project"))
    with Server(
        tmp_path_factory.mktemp("tokens"),
        EVENTCRAWL_API_TOKENS=f"ola:{SECRET},wall:{READER}:0",
        EVENTCRAWL_ALLOW_NETWORKS="",
        EVENTCRAWL_RECIPES="",
        PYTHONPATH=str(egg),
    ) as server:
        command = [sys.executable, "-c", "import eventcrawl; print(eventcrawl.__file__)"]
        used = subprocess.check_output(command, env=server.cli.env, cwd=server.cli.folder)
        assert used.decode().startswith(str(egg))
        yield server


@pytest.fixture
def visitor(server):
    with Visitor(server.url) as visitor:
        yield visitor


def sign_in(visitor, token, path="/"):
    return visitor.press(visitor.open(path), "Sign in", token=token)


def test_every_page_and_form_asks_for_a_token(visitor):
    _, hidden = visitor.open("/").form("Sign in")
    for method, path, _ in ROUTES:
        path = path.replace("{rest:path}", "x").format_map(defaultdict(lambda: "1"))
        if path != "/site/sign-out" and (method, path) != ("GET", "/site/sign-in"):
            reply = visitor.request(method, path, data=hidden if method == "POST" else None)
            assert reply.status_code == 401 and 'name="token"' in reply.text, path
    assert visitor.get("/metrics").status_code == 401
    assert visitor.get("/site/static/site.css").headers["Content-Type"].startswith("text/css")


def test_signing_in_leads_to_the_page_asked_for_and_opens_only_the_site(visitor, server):
    assert "not one of this server's tokens" in sign_in(visitor, "wrong").text
    page = sign_in(visitor, f" {SECRET}\n", "/site/calendar?q=jazz")
    assert (page.status, page.reply.url.query) == (200, b"q=jazz")
    cookie = page.reply.history[0].headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and SECRET not in cookie
    assert [visitor.get(path).status_code for path in ("/events", "/metrics")] == [401, 401]
    assert '"token":"ola"' in server.log and SECRET not in server.log

    with Visitor(server.url, cookies=dict(visitor.cookies)) as copy:
        assert copy.open("/").status == 200
        assert visitor.press(page, "Sign out").status == 401
        assert copy.open("/").status == 401


def test_a_header_serves_as_well(visitor):
    bearer = {"Authorization": f"Bearer {READER}"}
    assert visitor.get("/", headers=bearer).status_code == 200
    assert visitor.get("/", auth=("any", READER)).status_code == 200
    reply = visitor.get("/metrics", headers=bearer)
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert 'eventcrawl_sources{state="failed"} 0' in reply.text


def test_a_token_that_only_reads_can_look_but_not_act(visitor):
    page = sign_in(visitor, READER, "/site/add")
    assert page.status == 403 and "may only read" in page.text
    _, hidden = page.form("Sign out")
    assert visitor.post("/site/add", data=hidden).status_code == 403


def test_an_address_outside_the_allowed_networks_is_not_fetched(visitor, site):
    site["/"] = whats_on(["Private Party"])
    page = visitor.press(sign_in(visitor, SECRET, "/site/add"), "Find events", url=site.url)
    assert "EVENTCRAWL_ALLOW_NETWORKS" in page.texts("[role=alert]")[0]
    assert site.hits == []


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("/", "No sources yet"),
        ("/site/calendar", "The calendar is empty"),
        ("/site/review", "Nothing to review"),
        ("/site/decisions", "No decisions yet"),
    ],
)
def test_an_empty_page_says_what_will_fill_it(visitor, path, heading):
    assert sign_in(visitor, SECRET, path).texts(".empty h2") == [heading]
