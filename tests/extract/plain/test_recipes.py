"""The recipe blocks that are written for synthetic pages. tests/pages checks the listings."""

import json

import pytest

from eventcrawl.extract.items import extract_items
from eventcrawl.extract.plain import induce
from eventcrawl.recipe.endpoint_schema import Items
from tests.extract.plain.synthetic import SHOWS, each, page
from tests.support.cli import read_lines
from tests.support.page_cases import NOW, PageCase, context


def induced(name):
    case = PageCase.load(name)
    return induce(case.page(), case.context())


def test_the_blocks_read_like_a_recipe():
    found = induced("fields-every-part-of-a-card")
    assert found.items["container"] == ".event"
    assert [found.items["fields"][name] for name in ("title", "date")] == ["h3", "time"]
    assert found.event["when"] == "{item.date}"
    assert found.quality > 0.9


def test_the_page_of_one_event_has_no_container():
    assert "container" not in induced("single-a-table-of-facts").items


@pytest.mark.parametrize("name", ["cards-hashed-classes", "cards-css-modules", "cards-data-hooks"])
def test_generated_names_stay_out_of_selectors(name):
    written = json.dumps(induced(name).items)
    for generated in ("css-", "sc-", "kXyZab", "a8Kf2", "Zq3_k", "9dLm0", "qElViY", "v2vbgt"):
        assert generated not in written


def test_the_blocks_still_read_next_months_page():
    card = """<article class="event post-10{s.number} odd col-md-4">
        <h3><a href="/e/{s.slug}">{s.title}</a></h3><time>{s:d MMM yyyy, HH:mm}</time></article>"""
    found = induce(page(each(card, SHOWS[:4])), context())
    rows = extract_items(page(each(card, SHOWS[4:])), Items.model_validate(found.items))
    assert [row.values["title"] for row in rows] == [show.title for show in SHOWS[4:]]


@pytest.mark.parametrize(
    "name", ["start-past-events-below", "start-lines-typed-in-an-editor", "showtimes-weeks-grid"]
)
def test_a_proposed_recipe_reads_the_same(cli, site, name):
    case = PageCase.load(name)
    site["/"] = case.page().text
    cli.env["EVENTCRAWL_NOW"] = NOW.isoformat()
    place = ("-a", "timezone=Europe/London", "-a", "city=Town", "-a", "country=GB")
    assert "container:" in cli("propose", site.url + "/", *place, "-o", "hall.yaml").stdout
    cli("crawl", "recipe", "-a", "name=hall.yaml", "-O", "hall.jsonl")
    titles = [line["title"] for line in read_lines(cli.folder / "hall.jsonl")]
    assert sorted(titles) == sorted(event["title"] for event in case.expected)
