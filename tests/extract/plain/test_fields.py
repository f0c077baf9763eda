"""The other fields of synthetic rows, and the blocks that are written for them."""

import json

import pytest

from eventcrawl.extract.items import extract_items
from eventcrawl.extract.plain import induce
from eventcrawl.recipe.items_schema import Items
from eventcrawl.recipe.mapping import apply_mapping
from tests.extract.plain.synthetic import SHOWS, context, each, listings, page
from tests.extract.plain.test_layouts import CARDS, GROUPED, HAND_WRITTEN

CARD = """<article class="event post-10{s.number} odd col-md-4">
    <img class="icon" src="/star.png"><img class="poster" src="data:," data-src="/i/{s.number}.jpg">
    <a class="genre" href="/genre/{s.genre}">{s.genre}</a>
    <h3><a href="/e/{s.slug}">{s.title}</a></h3><time>{s:d MMM yyyy, HH:mm}</time>
    <p class="venue">{s.room}</p><p class="price">£1{s.number}.50</p>BADGE
    <a class="buy" href="https://shop.example/{s.number}">Tickets</a></article>"""


def with_badges(badges, otherwise=""):
    cards = (CARD.replace("BADGE", badges.get(show.number, otherwise)) for show in SHOWS)
    return page("".join(card.format(s=show) for card, show in zip(cards, SHOWS, strict=True)))


def test_every_part_of_a_card():
    found = listings(with_badges({}))[2]
    assert found.source_url == "https://hall.example/e/midnight-orchard"
    assert found.ticket_url == "https://shop.example/2"
    assert found.image_url == "https://hall.example/i/2.jpg"
    assert (found.venue_data.name, found.category) == ("Old Mill", "Folk")
    assert (found.min_price, found.currency) == (12.5, "GBP")


def test_the_blocks_read_like_a_recipe():
    induced = induce(with_badges({}), context())
    assert induced.items["container"] == ".event"
    assert [induced.items["fields"][name] for name in ("title", "date")] == ["h3", "time"]
    assert induced.event["when"] == "{item.date}"
    assert induced.quality > 0.9


def test_rare_badges_of_two_kinds():
    badges = {1: '<b class="off">Cancelled</b>', 6: '<span class="full">Sold out</span>'}
    found = listings(with_badges(badges))
    assert [n for n, one in enumerate(found) if one.status == "cancelled"] == [1]
    assert [n for n, one in enumerate(found) if one.sold_out] == [6]


@pytest.mark.parametrize(
    "hiding", ['class="tag w-condition-invisible"', 'class="tag" style="display:none"', "hidden"]
)
def test_a_hidden_badge_says_nothing(hiding):
    shown = {3: '<div class="tag">Cancelled</div>'}
    found = listings(with_badges(shown, f"<div {hiding}>Cancelled</div>"))
    assert [n for n, one in enumerate(found) if one.status == "cancelled"] == [3]


def test_a_badge_in_a_flat_run():
    row = "<h3>{s.title}</h3><p>{s:d MMM HH:mm}</p>"
    html = each(row, SHOWS[:3]) + "<p><b>Cancelled</b></p>" + each(row, SHOWS[3:])
    assert [n for n, one in enumerate(listings(page(html))) if one.status == "cancelled"] == [2]


@pytest.mark.parametrize("name", ["hashed classes", "CSS modules", "data hooks"])
def test_generated_names_stay_out_of_selectors(name):
    written = json.dumps(induce(page(each(CARDS[name])), context()).items)
    for generated in ("css-", "sc-", "kXyZab", "a8Kf2", "Zq3_k", "9dLm0", "qElViY", "v2vbgt"):
        assert generated not in written


def test_the_blocks_still_read_next_months_page():
    induced = induce(page(each(CARD, SHOWS[:4])), context())
    rows = extract_items(page(each(CARD, SHOWS[4:])), Items.model_validate(induced.items))
    assert [row.values["title"] for row in rows] == [show.title for show in SHOWS[4:]]


@pytest.mark.parametrize("html", [*GROUPED.values(), *map(each, HAND_WRITTEN.values())], ids=len)
def test_drafts_are_what_the_saved_blocks_give(html):
    induced = induce(page(html), context())
    items, event = json.loads(json.dumps([induced.items, induced.event]))
    rows = [
        row for row in extract_items(page(html), Items.model_validate(items)) if not row.missing
    ]
    assert [apply_mapping(event, {"item": row.values}) for row in rows] == induced.drafts


def test_a_last_day_in_an_element_of_its_own():
    row = """<div><span class="start">{s:d MMM yyyy}</span><h3>{s.title}</h3>
        <span class="end-date">2{s.number} June 2027</span></div>"""
    assert listings(page(each(row)))[1].ends_at.isoformat() == "2027-06-20T22:00:00+00:00"


def test_a_title_made_of_a_link_for_each_band():
    row = """<div><h3><a href="/a/{s.slug}">{s.title}</a>, <a href="/a/x">Guest {s.number}</a></h3>
        <p>{s:d MMM HH:mm}</p></div>"""
    assert listings(page(each(row)))[2].title == "Midnight Orchard, Guest 2"
