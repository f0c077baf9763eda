import json

import pytest

from eventcrawl.model.failures import Cause, CrawlError
from tests.support.pages import list_recipe, show, shows
from tests.support.site import Reply, Site

WEB2API = """
    name: "Example News"
    description: "A synthetic recipe with every key that web2api asks for"
    endpoints:
      read:
        description: "Front page"
        tool_name: "front"
        url: "https://news.example/news?p={page}"
        items:
          container: "tr.story"
          fields:
            title: {selector: ".line > a", attribute: "text"}
            url: {selector: ".line > a", attribute: "href", transform: "absolute_url"}
            id: {selector: "", attribute: "id", transform: null}
            score: {selector: ".score", context: "next_sibling", transform: "regex_int", optional: true}
            day: {selector: "caption", context: "parent", transform: "iso_date", optional: true}
        pagination: {type: "page_param", param: "p", start: 1}
      search:
        requires_query: true
        url: "https://news.example/find?q={query}"
        params:
          sort: {description: "Order", required: false, example: "new"}
        items:
          container: "li"
          fields:
            title: {selector: "b"}
        pagination: {type: "page_param", param: "page", start: 0}
"""


@pytest.fixture
def web2api(crawls, site):
    (crawls.folder / "recipe.yaml").write_text("    base_url: https://news.example" + WEB2API)
    return {"name": "example", "base_url": site.url}


async def test_a_web2api_recipe_gives_flat_rows_and_stores_nothing(crawls, site, web2api, tmp_path):
    site["/news"] = (
        '<table><tr class="story" id="7"><td class="line"><a href="item?id=7"> A <i>b</i>c </a></td></tr>'
        '<tr><td class="score">12 points</td></tr></table>'
    )
    result = await crawls.run(**web2api)
    row = {"title": "A bc", "url": f"{site.url}/item?id=7", "id": "7", "score": 12, "day": None}
    assert (result.lines, result.cause) == ([row], None)
    assert not (tmp_path / "crawls.db").exists()


async def test_a_query_chooses_the_search_endpoint(crawls, site, web2api):
    site["/find"] = "<li><b>Found</b></li>"
    assert (await crawls.run(q="r&b {page} ż", **web2api)).lines == [{"title": "Found"}]
    assert [hit.query for hit in site.pages] == [{"q": "r&b {page} ż"}]


async def test_a_missing_required_field_fails_a_flat_recipe(crawls, site, web2api):
    site["/find"] = "<li><b>Found</b></li><li>odd</li>"
    result = await crawls.run(q="x", **web2api)
    assert (result.cause, result.lines) == (Cause.NO_MATCH, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"endpoint": "search"}, Cause.BAD_INPUT),
        ({"endpoint": "reed"}, Cause.UNKNOWN_ENDPOINT),
        ({"page": "0"}, Cause.BAD_INPUT),
    ],
)
async def test_bad_choices_are_refused(crawls, web2api, arguments, cause):
    with pytest.raises(CrawlError) as refusal:
        await crawls.run(**web2api, **arguments)
    assert refusal.value.cause is cause


async def test_every_row_on_every_day_with_a_join(crawls, site):
    site["/halls"] = [{"id": "a b", "name": "North Hall"}, {"id": 2, "name": "South Hall"}]
    site["*"] = lambda hit: {
        "films": [{"id": 1, "name": "{hall.name}"}],
        "shows": [{"film": 1, "at": "18:00"}, {"film": 9, "at": "20:00"}],
    }
    result = await crawls("""
        days_ahead: 1
        endpoints:
          halls: {url: /halls, format: json}
          shows:
            for_each: {hall: halls, day: days}
            url: /{hall.id}/{day:%d.%m.%Y}
            format: json
            items:
              container: shows
              join: {film: {container: films, where: {id: "{item.film}"}}}
            event: {title: "{film.name}", when: "{day} {item.at}", venue_data: "{hall.name}"}
    """)
    paths = {f"/{hall}/0{day}.03.2027" for hall in ("a%20b", "2") for day in (1, 2)}
    assert {hit.path for hit in site.pages} == paths | {"/halls"}
    assert result.titles == ["{hall.name}"] * 4  # scraped text is never expanded
    assert result.report.rejected == {"missing_field": 4}


async def test_months_and_listed_values(crawls, site):
    site["*"] = shows([1])
    each = "for_each: {month: months, kind: [jazz, rock]}"
    await crawls(list_recipe("/{kind}/{month}/{month.last_day:%d}", "days_ahead: 31", each))
    months = ("2027-03/31", "2027-04/30")
    assert {hit.path for hit in site.pages} == {
        f"/{kind}/{month}" for kind in ("jazz", "rock") for month in months
    }


async def test_one_bad_row_rejects_that_row_only(crawls, site):
    bad = show(2, "soon") + show(3, "2031-01-01 20:00") + '<div class="show" data-id="4"></div>'
    site["/"] = shows([1, 1], bad + show(5, "2027-02-01 20:00") + show(1, "2027-05-05 20:00"))
    result = await crawls(list_recipe())
    assert (len({line["external_id"] for line in result.lines}), result.cause) == (2, None)
    assert result.report.rejected == dict.fromkeys(
        ("unreadable_date", "too_far_ahead", "missing_field"), 1
    )
    assert (result.report.counts["past"], result.report.counts["repeated"]) == (1, 1)


async def test_links_that_are_not_web_addresses_are_never_fetched(crawls, site):
    site["/"] = (
        '<a href="file:///etc/hostname">a</a><a href="javascript:x()">b</a><a href="/ok">c</a>'
    )
    site["/ok"] = "<h1>Fine</h1>"
    result = await crawls("""
        endpoints:
          index: {items: {container: a, fields: {url: {attribute: href}}}}
          page: {for_each: {link: index}, url: "{link.url}", items: {fields: {title: h1}}}
    """)
    assert (result.titles, result.report.rejected) == (["Fine"], {"bad_link": 2})


async def test_a_secret_goes_to_its_own_site_only_and_is_masked(crawls, site, monkeypatch):
    monkeypatch.setenv("EXAMPLE_KEY", "synthetic/secret")
    with Site() as other:
        other["*"] = "<h1>Elsewhere</h1>"
        site["/"] = f'<a href="{other.url}/direct">a</a><a href="/moved">b</a><a href="/echo">c</a>'
        site["/moved"] = Reply("", 302, {"Location": f"{other.url}/redirected"})
        site["/echo"] = lambda hit: f"<h1>{hit.headers['X-Key']}</h1>"
        result = await crawls("""
            secrets: [EXAMPLE_KEY]
            headers: {X-Key: "{EXAMPLE_KEY}"}
            endpoints:
              index: {items: {container: a, fields: {url: {attribute: href}}}}
              page: {for_each: {link: index}, url: "{link.url}", items: {fields: {title: h1}}}
        """)
    assert [hit.headers["X-Key"] for hit in other.pages] == [None, None]
    assert {hit.headers["X-Key"] for hit in site.pages} == {"synthetic/secret"}
    assert result.titles == ["***", "Elsewhere", "Elsewhere"]
    assert "synthetic/secret" not in json.dumps(result.lines)
