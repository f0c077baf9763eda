"""POST /spider in its JSON modes, and the same crawl from the command line."""

import pytest

from tests.support.cli import read_lines
from tests.support.site import Reply
from tests.support.town import PLACE, html, tree, venue

STATS = {
    *("api_version", "pages_crawled", "pages_failed", "pages_disallowed"),
    *("duration_seconds", "stop_reason", "domains", "error"),
}


def pages(api, seeds, **body):
    reply = api.http.post("/spider", json={"seeds": seeds, "result_mode": "pages"} | body)
    assert reply.status_code == 200, reply.text
    return {page["url"].split("/", 3)[3]: page for page in reply.json()["pages"]}


def test_stats_is_the_default_and_urls_adds_what_was_found(api, site):
    urls = venue(site)
    reply = api.http.post("/spider", json={"seeds": [site.url]})
    stats = reply.json()
    assert reply.headers["Content-Type"] == "application/json" and stats.keys() == STATS
    assert (stats["api_version"], stats["pages_crawled"], stats["stop_reason"]) == (
        "1",
        4,
        "finished",
    )
    assert stats["domains"] == [site.url.removeprefix("http://")]
    found = api.http.post("/spider", params={"seeds": site.url, "result_mode": "URLS"}).json()
    assert found.keys() == STATS | {"discovered_urls"}
    assert sorted(found["discovered_urls"]) == urls


def test_a_worker_crawls_without_deprecation_warnings(api, site):
    site["/"] = "<title>Home</title>"
    assert api.http.post("/spider", json={"seeds": [site.url]}).json()["pages_crawled"] == 1
    assert "DeprecationWarning" not in api.log


def test_a_page_has_the_golden_shape(api, site):
    site["/old"] = Reply(status=301, headers={"Location": "/new"})
    text = (
        '<head><title>Łódź</title><link rel="canonical" href="/best"></head><a href="/x#top">x</a>'
    )
    site["/new"] = Reply(
        text.encode("iso-8859-2"), headers={"Content-Type": "text/html; charset=ISO-8859-2"}
    )
    page = pages(api, [f"{site.url}/old"], depth=0)["old"]
    assert page.pop("fetch_time_ms") >= 0
    assert page == {
        "url": f"{site.url}/old",
        "final_url": f"{site.url}/new",
        "canonical_url": f"{site.url}/best",
        "depth": 0,
        "status_code": 200,
        "mime": "text/html",
        "charset": "iso8859-2",
        "truncated": False,
        "robots_obeyed": True,
        "disallowed": False,
        "fetch_error": None,
        "parse_error": None,
        "title": "Łódź",
        "links": [f"{site.url}/x"],
    }


@pytest.mark.parametrize(
    ("query", "body"),
    [
        ("include=title,markdown", {}),
        ("include=title&include=markdown", {}),
        ("", {"include": ["Title", "markdown"]}),
        ("exclude=content", {"include": "title, markdown, content"}),
    ],
)
def test_fields_are_chosen_in_the_query_or_the_body(api, site, query, body):
    site["/"] = html("Hall")
    reply = api.http.post(f"/spider?result_mode=pages&{query}", json={"seeds": site.url} | body)
    (page,) = reply.json()["pages"]
    assert page.keys() & {"title", "links", "content", "markdown", "events"} == {
        "title",
        "markdown",
    }


def test_each_failure_is_its_own_pages(api, site):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/"] = html("Home", "/private", "/gone", "/deep", "/poster", "mailto:a@b.example")
    site["/deep"] = "<div>" * 6000
    site["/poster"] = Reply(b"\x89PNG", headers={"Content-Type": "image/png"})
    found = pages(api, site.url)
    assert found.keys() == {"", "private", "gone", "deep", "poster"}
    assert found["private"]["disallowed"] and "/private" not in [hit.path for hit in site.hits]
    assert (found["gone"]["status_code"], found["gone"]["fetch_error"][:9]) == (404, "not_found")
    assert found["deep"]["parse_error"].startswith("too_large")
    assert (found["poster"]["mime"], found["poster"]["fetch_error"]) == ("image/png", None)


def test_a_crawl_that_got_nothing_says_why(api, site):
    site["/"] = Reply("no", 403)
    stats = api.http.post("/spider", json={"seeds": [site.url]}).json()
    assert (stats["stop_reason"], stats["error"]["code"]) == ("failed", "blocked")


def test_depth_scope_and_max_pages_bound_a_crawl(api, site):
    tree(site, 100)
    seed = f"{site.url}/0"
    assert [page["depth"] for page in pages(api, seed, depth=1).values()] == [0, 1, 1, 1, 1, 1]
    assert pages(api, seed, scope={"allow": "/[12]$", "deny": ["2$"]}).keys() == {"0", "1"}
    site.hits.clear()
    stats = api.http.post("/spider?max_pages=7", json={"seeds": [seed]}).json()
    assert (stats["pages_crawled"], stats["stop_reason"], len(site.pages)) == (7, "max_pages", 7)


def test_content_is_cut_between_characters(api, site):
    site["/"] = "<p>" + "ż" * 100
    page = pages(api, site.url, include="content,markdown", max_content_bytes=10)[""]
    assert (page["content"], page["markdown"], page["truncated"]) == ("<p>żżż", "żżżżż", True)


def test_events_are_read_on_request(api, site):
    venue(site)
    (event,) = pages(api, f"{site.url}/shows/2", depth=0, include="events", **PLACE)["shows/2"][
        "events"
    ]
    assert (event["title"], event["starts_at"]) == ("Quiet Harbour", "2027-04-02T18:00:00Z")


@pytest.mark.parametrize(("accepted", "used"), [("gzip", "gzip"), ("identity", None)])
def test_json_is_gzipped_on_request(api, site, accepted, used):
    site["/"] = html("Hall")
    reply = api.http.post(
        "/spider", json={"seeds": site.url}, headers={"Accept-Encoding": accepted}
    )
    assert (reply.headers.get("Content-Encoding"), reply.json()["pages_crawled"]) == (used, 1)


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"seeds": None}, "seeds", "required"),
        ({"seeds": []}, "seeds", "at least 1"),
        ({"seeds": ["file:///tmp/page.html"]}, "seeds", "not an http"),
        ({"seeds": ["http://ann:pw@127.0.0.1/"]}, "seeds", "password"),
        ({"result_mode": "all"}, "result_mode", "stream"),
        ({"max_pages": 0}, "max_pages", "1"),
        ({"max_pages": True}, "max_pages", "whole number"),
        ({"max_pages": 10**30}, "max_pages", "EVENTCRAWL_MAX_PAGES"),
        ({"max_pages": 1001, "result_mode": "pages"}, "max_pages", "result_mode=store"),
        ({"depth": "deep"}, "depth", "integer"),
        ({"include": "title,colour"}, "include", "colour"),
        ({"scope": {"deny": "("}}, "scope.deny", "regular expression"),
        ({"scope": "{"}, "scope", "JSON"),
        ({"timezone": "Mars/Base"}, "timezone", "Europe/Warsaw"),
        *(
            ({name: "x"}, name, "no such parameter")
            for name in ("settings", "script", "job", "rate_limit", "_store")
        ),
    ],
)
def test_a_bad_parameter_is_named(api, site, body, field, words):
    reply = api.http.post("/spider", json={"seeds": [site.url]} | body)
    error = reply.json()["error"]
    assert (reply.status_code, error["code"], error["details"]) == (
        400,
        "INVALID_PARAMS",
        {"field": field},
    )
    assert error["message"].startswith(field) and words in error["message"] and not site.hits


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"[" * 100_000, b"\xff\xfe\xfd", b'{"city": "\\ud800"}'], ids=range(5)
)
def test_a_body_that_is_no_json_object_is_refused(api, body):
    reply = api.http.post("/spider", content=body)
    assert (reply.status_code, reply.json()["error"]["details"]) == (400, {"field": "body"})


def test_a_huge_body_is_refused(api):
    assert api.http.post("/spider", content=b" " * 3_000_000).status_code == 413


def test_the_routes_are_in_openapi(api):
    schema = api.http.get("/openapi.json").json()
    assert {"/spider", "/spider+extract", "/jobs/{job_id}/results", "/calendar.ics"} < set(
        schema["paths"]
    )
    assert "max_content_bytes" in schema["components"]["schemas"]["SpiderRequest"]["properties"]
    assert "openapi.json" in api.http.get("/docs").text


def test_the_command_line_gives_the_same_pages(api, site, cli):
    venue(site)
    result = cli(
        "crawl",
        "site",
        "-a",
        f"seeds={site.url}",
        "-a",
        "include=title,markdown",
        "-O",
        "pages.jsonl",
    )
    assert result.returncode == 0, result.stderr

    def steady(found):
        return sorted((page | {"fetch_time_ms": 0} for page in found), key=lambda page: page["url"])

    served = pages(api, site.url, include="title,markdown").values()
    assert len(served) == 4 and steady(read_lines(cli.folder / "pages.jsonl")) == steady(served)
    assert not (cli.folder / "eventcrawl.db").exists()
    result = cli("crawl", "site", "-a", f"seeds={site.url}/nothing")
    assert result.returncode == 1 and "not_found" in result.stderr
