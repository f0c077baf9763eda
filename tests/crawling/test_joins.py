"""Rows from a nested list, replacements, `query`, and rows joined from other addresses."""

import pytest

from eventcrawl.engine.joins import AT_ONCE
from eventcrawl.engine.lint import lint
from eventcrawl.model.failures import Cause
from eventcrawl.recipe.catalog import Catalog, at_path
from tests.support.site import Reply

JOINED = """
endpoints:
  events:
    url: /slots
    format: json
    items:
      join:
        film: {{url: "/films/{{item.film}}", {options}}}
    event:
      external_id: "{{item.id}}"
      title: {{first_of: ["{{film.name}}", "Film {{item.film}}"]}}
      starts_at: "{{item.start}}"
      venue_data: Hall
"""


def serve(site, films):
    site["/slots"] = [
        {"id": n + 1, "film": film, "start": f"2027-04-{n + 1:02}T20:00"}
        for n, film in enumerate(films)
    ]
    site["/films/a"], site["/films/b"] = {"name": "Ferry"}, {"name": "Dragon"}


def films_asked(site):
    return sorted(hit.path[7:] for hit in site.pages if hit.path.startswith("/films/"))


async def test_a_row_for_each_member_of_a_nested_list(crawls, site):
    site["/shows"] = [
        {"name": "Ferry (2D)", "cents": 1250, "slots": [{"at": "2027-04-01T18:00"}, None]},
        {"name": "Dragon", "cents": 900, "slots": [{"at": f"2027-04-0{n}T20:00"} for n in (2, 3)]},
        {"name": "Unplanned", "cents": 0},
    ]
    result = await crawls(r"""
        params: {hall: {}, town: Łódź & around}
        endpoints:
          events:
            url: /shows?v=2
            query: {hall: "{hall}", town: "{town}"}
            format: json
            items:
              nested: slots
              fields:
                at: at
                name: {selector: name, context: parent}
                cost: {selector: cents, context: parent, regex: '(\d\d)$', replace: '.\1'}
            event:
              external_id: "{item.cost}/{starts_at}"
              title: {value: "{item.name}", regex: ' \(.*\)', replace: ""}
              starts_at: "{item.at}"
              min_price: "{item.cost}"
              venue_data: Hall
    """)
    assert sorted((x["external_id"], x["title"], x["min_price"]) for x in result.lines) == [
        ("12.50/2027-04-01T16:00:00Z", "Ferry", 12.5),
        ("9.00/2027-04-02T18:00:00Z", "Dragon", 9),
        ("9.00/2027-04-03T18:00:00Z", "Dragon", 9),
    ]
    assert site.pages[0].query == {"v": "2", "town": "Łódź & around"}


@pytest.mark.parametrize(
    ("endpoint", "complaint"),
    [
        ("items: {container: li, nested: b}", "nested is for JSON"),
        ("items: {fields: {a: {replace: x}}}", "replace needs a regex"),
        (r"items: {fields: {a: {regex: a, replace: '\2'}}}", "cannot replace"),
        (r"event: {title: {value: x, regex: '(', replace: y}}", "cannot replace"),
        ("items: {join: {a: {freshness: 1d}}}", "describe a url"),
        ("items: {join: {a: {url: '/{nothing}'}}}", "nothing"),
        ("items: {container: li}, own_pages: true", "own_pages goes with"),
    ],
)
def test_a_misused_key_is_named(tmp_path, endpoint, complaint):
    file = tmp_path / "hall.yaml"
    file.write_text(f"base_url: https://hall.example\nendpoints: {{events: {{{endpoint}}}}}")
    errors, _ = lint(at_path(file), Catalog())
    assert complaint in " ".join(map(str, errors))


async def test_each_address_is_asked_for_once_and_trusted_while_fresh(crawls, site):
    serve(site, "aba")
    recipe = JOINED.format(options="freshness: 2d")
    for _ in range(2):
        assert (await crawls(recipe)).titles == ["Dragon", "Ferry", "Ferry"]
    assert films_asked(site) == ["a", "b"]
    crawls.settings["EVENTCRAWL_NOW"] = "2027-03-04T09:00:00Z"
    site["/films/b"] = {"name": "Dragon II"}
    assert (await crawls(recipe)).titles == ["Dragon II", "Ferry", "Ferry"]


async def test_a_required_page_that_fails_fails_the_run(crawls, site):
    serve(site, "ab")
    site["/films/b"] = Reply("", 500)
    result = await crawls(JOINED.format(options=""))
    assert (result.cause, result.report.complete) == (Cause.HTTP_ERROR, False)
    assert "Film b" not in result.titles


async def test_an_optional_page_that_fails_keeps_what_it_gave_before(crawls, site):
    serve(site, "abc")
    recipe = JOINED.format(options="optional: true, freshness: 1d")
    first = await crawls(recipe)
    assert (first.titles, first.report.warnings) == (["Dragon", "Ferry", "Film c"], [])
    crawls.settings["EVENTCRAWL_NOW"] = "2027-03-04T09:00:00Z"
    site["/films/b"] = Reply("", 500)
    later = await crawls(recipe)
    assert (later.titles, later.cause) == (first.titles, None)
    assert "go without their joined film" in later.report.warnings[0]


async def test_a_site_that_refuses_optional_pages_is_left_alone(crawls, site):
    serve(site, [f"x{n}" for n in range(20)])
    site["*"] = Reply("No", 403)
    result = await crawls(JOINED.format(options="optional: true"))
    assert (len(result.lines), result.cause) == (20, None)
    assert len(films_asked(site)) <= AT_ONCE
