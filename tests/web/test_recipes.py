"""Recipes as routes."""

import threading

import pytest

from tests.support.pages import list_recipe, shows
from tests.support.server import Server
from tests.support.site import Reply

NEWS = """
name: Town News
base_url: {url}
params: {{section: {{default: all, choices: [all, music]}}}}
endpoints:
  read:
    url: /{{section}}?p={{page}}
    description: The latest
    render: {render}
    items: &items
      container: li
      fields:
        title: a
        url: {{selector: a, attribute: href, transform: absolute_url}}
        votes: {{selector: b, transform: regex_int}}
    pagination: {{type: page_param, param: p}}
  search:
    url: /find?q={{query}}
    requires_query: true
    items: *items
"""
ROW = '<li><a href="/story">Story</a><b>12 votes</b></li>'
KEYS = {"api_version", "site", "endpoint", "query", "items", "pagination", "metadata", "error"}


@pytest.fixture
def news(api, site):
    api.cli.recipe("news", NEWS.format(url=site.url, render="false"))
    site["*"] = lambda hit: "<ul></ul>" if hit.query.get("p") == "3" else ROW


def test_one_page_in_the_unified_response(api, site, news):
    answer = api.http.get("/recipes/news/read?page=2&section=music").json()
    assert answer["metadata"].pop("response_time_ms") > 0
    assert answer == {
        "api_version": "1",
        "site": {"name": "Town News", "slug": "news", "url": site.url},
        "endpoint": "read",
        "query": None,
        "items": [{"title": "Story", "url": f"{site.url}/story", "fields": {"votes": 12}}],
        "pagination": {
            "current_page": 2,
            "has_next": True,
            "has_prev": True,
            "total_pages": None,
            "total_items": None,
        },
        "metadata": {"scraped_at": "2027-03-01T09:00:00Z", "item_count": 1, "cached": False},
        "error": None,
    }
    assert [(hit.path, hit.query) for hit in site.pages] == [("/music", {"p": "2"})]
    past = api.http.get("/recipes/news/read?page=3").json()
    assert (past["items"], past["pagination"]["has_next"], past["error"]) == ([], False, None)
    found = api.http.get("/recipes/news/search", params={"q": "a&b {page}"}).json()
    assert found["query"] == site.pages[-1].query["q"] == "a&b {page}"


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("nothing/read", 404, "SITE_NOT_FOUND"),
        ("recipes/read", 404, "SITE_NOT_FOUND"),  # a folder beside the server
        ("news/write", 400, "CAPABILITY_NOT_SUPPORTED"),
        ("news/search", 400, "INVALID_PARAMS"),
        ("news/read?page=0", 400, "INVALID_PARAMS"),
        ("news/read?page=two", 400, "INVALID_PARAMS"),
        ("news/read?section=sport", 400, "INVALID_PARAMS"),
        *(
            (f"news/read?{name}=x", 400, "INVALID_PARAMS")
            for name in ("base_url", "replay", "name", "_raw")
        ),
    ],
)
def test_a_refusal_has_the_same_shape(api, site, news, path, status, code):
    reply = api.http.get(f"/recipes/{path}")
    answer = reply.json()
    assert (reply.status_code, answer["error"]["code"], answer["items"]) == (status, code, [])
    assert answer.keys() == KEYS and answer["error"].keys() == {"code", "message", "details"}
    assert not site.hits


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("down", 500), "http_error"),
        ("<li><a href=/>No votes</a>", "selector_matched_nothing"),
    ],
)
def test_a_site_that_fails_is_a_bad_gateway(api, site, news, reply, cause):
    site["*"] = reply
    answer = api.http.get("/recipes/news/read")
    error = answer.json()["error"]
    assert (answer.status_code, error["code"], error["details"]) == (
        502,
        "SCRAPE_FAILED",
        {"cause": cause},
    )


def test_an_event_recipe_gives_its_rows_and_stores_nothing(api, site):
    api.cli.recipe("rows", list_recipe(top=f"base_url: {site.url}\ntimezone: Europe/Warsaw"))
    site["/"] = shows([1])
    (item,) = api.http.get("/recipes/rows/events").json()["items"]
    assert item == {
        "title": "Quiet Harbour",
        "url": None,
        "fields": {"id": "1", "when": "2027-04-02 20:00"},
    }
    assert api.http.get("/events?source=rows").json()["events"] == []
    site["/"] = "<p>A new design</p>"
    assert api.http.get("/recipes/rows/events").status_code == 502


def test_the_list_describes_each_recipe_and_a_broken_one_hides_no_other(api, news):
    api.cli.recipe("broken", "endpoints: 3")
    listed = {recipe["slug"]: recipe for recipe in api.http.get("/recipes").json()["recipes"]}
    read, search = listed["news"]["endpoints"]
    assert (read["path"], read["description"], search["requires_query"]) == (
        "/recipes/news/read",
        "The latest",
        True,
    )
    assert read["params"]["section"]["choices"] == ["all", "music"]
    assert listed["broken"]["error"]["code"] == "bad_recipe"
    reply = api.http.get("/recipes/broken/read")
    assert (reply.status_code, reply.json()["error"]["code"]) == (500, "INTERNAL_ERROR")


def test_the_browser_stays_warm_between_requests(api, site, chromium):
    api.cli.recipe("drawn", NEWS.format(url=site.url, render="true"))
    site["*"] = f"<ul></ul><script>document.querySelector('ul').innerHTML = '{ROW}'</script>"

    def browsers():
        assert api.http.get("/recipes/drawn/read").json()["items"][0]["fields"] == {"votes": 12}
        return {
            browser.pid
            for worker in api.workers
            for driver in worker.children()
            for browser in driver.children()
        }

    assert browsers() == browsers() != set()


def test_a_slow_site_times_out_and_the_cache_spares_a_quick_one(tmp_path, site):
    release = threading.Event()
    site["/music"], site["/all"] = lambda _: release.wait(60) and ROW, ROW
    with Server(tmp_path, SCRAPE_TIMEOUT="4s", EVENTCRAWL_RECIPE_CACHE="10m") as api:
        api.cli.recipe("news", NEWS.format(url=site.url, render="false"))
        reply = api.http.get("/recipes/news/read?section=music")
        release.set()
        assert (reply.status_code, reply.json()["error"]["code"]) == (504, "SCRAPE_TIMEOUT")
        answers = [api.http.get("/recipes/news/read").json() for _ in range(2)]
    assert [answer["metadata"]["cached"] for answer in answers] == [False, True]
    assert answers[0]["items"] == answers[1]["items"] != [] and len(site.pages) == 2
