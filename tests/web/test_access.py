"""Loopback by default; tokens, their quotas and their audit lines."""

import json
import threading
import urllib.request

import pytest
from scrapy.settings import Settings

from eventcrawl.model.failures import CrawlError
from eventcrawl.web.access import Access
from eventcrawl.web.server import serve
from tests.support.server import Server
from tests.support.town import html, tree
from tests.support.waiting import wait_until

TOKENS = (
    "ann:anns-secret, bob:bobs-secret, cy:cys-secret:10, di:dis-secret:60, feed:feeds-secret:0,"
    " flo:flos-secret:10, gus:guss-secret:40"
)


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    env = {"EVENTCRAWL_API_TOKENS": TOKENS, "EVENTCRAWL_TOKEN_CRAWLS": "1"}
    with Server(tmp_path_factory.mktemp("locked"), **env) as server:
        yield server


def token(name):
    return {"Authorization": f"Bearer {name}s-secret"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_without_tokens_a_foreign_host_or_origin_is_refused(api, headers, status):
    assert api.http.get("/events", headers=headers).status_code == status


def test_a_foreign_page_cannot_start_a_crawl(api, site):
    reply = api.http.post(f"/spider?seeds={site.url}", headers={"Origin": "https://other.example"})
    assert (reply.status_code, site.hits) == (403, [])


def test_another_address_is_not_served_without_tokens():
    with pytest.raises(CrawlError, match="set EVENTCRAWL_API_TOKENS"):
        serve(Settings(), "192.0.2.1", 0)


def test_a_port_in_use_is_named(api, cli):
    result = cli("serve", "--port", api.url.rpartition(":")[2])
    assert result.returncode == 1 and result.stderr.startswith("error: cannot listen on 127.0.0.1:")


@pytest.mark.parametrize("tokens", ["ann:hush:many", "ann:", "ann:hush,bob:hush"])
def test_unreadable_tokens_are_refused_without_being_shown(tokens):
    with pytest.raises(CrawlError, match="EVENTCRAWL_API_TOKENS: entry") as refusal:
        Access(Settings({"EVENTCRAWL_API_TOKENS": tokens}))
    assert "hush" not in str(refusal.value)


def test_every_route_but_health_needs_a_token(locked):
    paths = locked.http.get("/openapi.json").json()["paths"]
    assert (
        locked.http.get("/health").status_code == 200 and paths.pop("/health") and len(paths) > 12
    )
    for path, methods in paths.items():
        for headers in ({}, token("eve")):
            reply = locked.http.request(next(iter(methods)), path, headers=headers)
            scheme = reply.headers["WWW-Authenticate"].split()[0]
            assert reply.status_code == 401, path
            assert scheme == ("Basic" if path == "/calendar.ics" else "Bearer"), path
    assert (
        locked.http.get("/events", headers=token("ann") | {"Host": "api.example"}).status_code
        == 200
    )


def test_a_token_sees_only_its_own_jobs_and_leaves_an_audit_line(locked, site):
    site["/"] = html("Hall")
    body = {"seeds": f"{site.url}/?key=private", "result_mode": "store"}
    job_id = locked.http.post("/spider", json=body, headers=token("ann")).json()["job_id"]
    for method, part in (
        ("GET", "stats"),
        ("GET", "results"),
        ("POST", "cancel"),
        ("POST", "webhook"),
    ):
        assert (
            locked.http.request(method, f"/jobs/{job_id}/{part}", headers=token("bob")).status_code
            == 404
        )
    assert locked.http.get(f"/jobs/{job_id}/stats", headers=token("ann")).status_code == 200
    line = next(line for line in locked.log.splitlines() if f'"job_id":"{job_id}"' in line)
    facts = {
        "token": "ann",
        "method": "POST",
        "path": "/spider",
        "status": 200,
        "urls": [f"{site.url}/"],
    }
    assert facts.items() <= json.loads(line.removeprefix("audit ")).items()
    assert "secret" not in locked.log and "private" not in locked.log


def test_a_reading_token_serves_calendar_programs(locked, site):
    assert locked.http.get("/calendar.ics?token=feeds-secret").status_code == 200
    assert locked.http.get("/calendar.ics", auth=("", "feeds-secret")).status_code == 200
    assert locked.http.get("/events?token=feeds-secret").status_code == 401
    assert (
        locked.http.post("/extract", json={"url": site.url}, headers=token("feed")).status_code
        == 403
    )
    assert "secret" not in locked.log


def test_a_program_that_waits_to_be_asked_for_its_password_gets_the_feed(locked):
    asked = urllib.request.HTTPBasicAuthHandler()
    asked.add_password("eventcrawl", locked.url, "anyone", "feeds-secret")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), asked)
    with opener.open(f"{locked.url}/calendar.ics") as reply:
        assert reply.read().startswith(b"BEGIN:VCALENDAR")


def test_a_days_pages_run_out(locked, site):
    tree(site, 100)
    body = {"seeds": f"{site.url}/0", "max_pages": 7}
    counts = [
        locked.http.post("/spider", json=body, headers=token("cy")).json()["pages_crawled"]
        for _ in range(2)
    ]
    reply = locked.http.post("/spider?result_mode=store", json=body, headers=token("cy"))
    assert (counts, reply.status_code, reply.json()["error"]["code"]) == (
        [7, 3],
        429,
        "QUOTA_EXCEEDED",
    )
    assert reply.headers["Retry-After"] == str(15 * 3600)


def test_a_job_ends_when_other_crawls_have_spent_the_quota(locked, site):
    release = tree(site, 100, hold_from=1)
    body = {"seeds": f"{site.url}/0"}
    job_id = locked.http.post("/spider?result_mode=store", json=body, headers=token("di")).json()[
        "job_id"
    ]

    def stats():
        return locked.http.get(f"/jobs/{job_id}/stats", headers=token("di")).json()

    wait_until(lambda: len(site.pages) == 6)
    urls = [f"{site.url}/0?{n}" for n in range(60)]
    answers = locked.http.post("/extract/batch", json={"urls": urls}, headers=token("di")).json()
    assert [each["error"] and each["error"]["code"] for each in answers].count(
        "quota_exceeded"
    ) == 6
    release.set()
    assert wait_until(lambda: stats()["error"])["code"] == "quota_exceeded"
    assert (stats()["stop_reason"], stats()["pages_crawled"], len(site.pages)) == ("quota", 6, 60)


def test_queued_jobs_and_waiting_callers_share_one_quota(locked, site):
    release = tree(site, 100, hold_from=0)
    ask = {"json": {"seeds": f"{site.url}/0"}, "headers": token("flo")}
    jobs = [locked.http.post("/spider?result_mode=store", **ask).json()["job_id"] for _ in range(9)]
    with locked.http.stream("POST", "/spider?result_mode=stream", **ask) as stream:
        release.set()
        pages = json.loads(list(stream.iter_lines())[-1])["data"]["pages_crawled"]

    def ended():
        stats = [locked.http.get(f"/jobs/{job}/stats", headers=token("flo")).json() for job in jobs]
        return all(each["finished_at"] for each in stats) and stats

    pages += sum(each["pages_crawled"] for each in wait_until(ended))
    assert pages == len(site.pages) == 10
    reply = locked.http.post("/propose", json={"url": site.url}, headers=token("flo"))
    assert (reply.status_code, len(site.pages)) == (429, 10)


def test_a_stopped_crawl_pays_for_the_pages_that_it_asked_for(locked, site):
    release = threading.Event()
    site["*"] = lambda _: release.wait(120) and html("Late")
    site["/"] = html("Hall", *(f"/{n}" for n in range(99)))
    ask = {"json": {"seeds": site.url}, "headers": token("gus")}
    job_id = locked.http.post("/spider?result_mode=store", **ask).json()["job_id"]
    wait_until(lambda: len(site.pages) == 17)  # the seed, and as many as go at once
    locked.http.post(f"/jobs/{job_id}/cancel", headers=token("gus"))
    site["/quick"] = html("Quick")
    ask["json"] = {"seeds": [f"{site.url}/quick?{n}" for n in range(40)]}
    stats = wait_until(
        lambda: (got := locked.http.post("/spider", **ask)).is_success and got.json()
    )
    release.set()
    assert stats["pages_crawled"] == 40 - 17


def test_a_token_has_only_so_many_crawls_at_once(locked, site):
    release = tree(site, 2, hold_from=1)
    with locked.http.stream(
        "POST", f"/spider?result_mode=stream&seeds={site.url}/0", headers=token("ann")
    ):
        ask = {"url": "/extract", "json": {"url": f"{site.url}/0"}}
        assert locked.http.post(**ask, headers=token("ann")).status_code == 429
        assert locked.http.post(**ask, headers=token("bob")).status_code == 200
    release.set()
