"""Badges that a recipe's fields do not read."""

import pytest

from tests.support.pages import list_recipe, show

ROWS = {
    '<span class="flag">Cancelled</span>': "cancelled",
    "<footer><b>POSTPONED</b></footer>": "postponed",
    "<p>This show has been cancelled. Tickets are refunded.</p>": "cancelled",
    "<p>Main hall, doors at seven <b>Cancelled</b></p>": "cancelled",
    "<p>Postponed from 5 May</p>": "rescheduled",
    "<i>Abgesagt</i>": "cancelled",
    "<p>See our cancellation policy.</p>": "scheduled",
    "<p>If the show is cancelled, tickets are refunded.</p>": "scheduled",
    "<p>If the show is <b>cancelled</b>, tickets are refunded.</p>": "scheduled",
    '<p><a href="/faq">Cancelled</a> shows are refunded.</p>': "scheduled",
    "<p>Cancelled if it rains</p>": "scheduled",
    '<a href="/terms">Cancellation</a>': "scheduled",
    '<div hidden><span class="flag">Cancelled</span></div>': "scheduled",
    "<select><option>Cancelled</option></select>": "scheduled",
    "": "scheduled",
}
FLAT = """
endpoints:
  events:
    items: {container: h2, fields: {title: "", when: {selector: time, context: following}}}
    event: {title: "{item.title}", when: "{item.when}", venue_data: Hall}
"""
DETAILS = """
endpoints:
  index:
    items: {container: li, fields: {link: {selector: a, attribute: href}}}
  show:
    for_each: {row: index}
    url: "{row.link}"
    items: {fields: {title: h1, when: time}}
    event: {title: "{item.title}", when: "{item.when}", venue_data: Hall}
"""


def page_with(extras):
    rows = (show(n, title=f"Act {n}").replace("</div>", f"{x}</div>") for n, x in enumerate(extras))
    return f"<html><body><p>Cancelled</p>{''.join(rows)}</body></html>"


def statuses(result):
    return {line["title"]: line["status"] for line in result.lines}


async def test_a_badge_that_first_appears_later(crawls, site):
    site["/"] = page_with([""] * len(ROWS))
    before = await crawls(list_recipe())
    site["/"] = page_with(ROWS)
    after = await crawls(list_recipe())
    assert {row: statuses(after)[f"Act {n}"] for n, row in enumerate(ROWS)} == ROWS
    assert {x["event_id"] for x in after.lines} == {x["event_id"] for x in before.lines}
    fixed = await crawls(list_recipe() + "      status: scheduled\n")
    assert set(statuses(fixed).values()) == {"scheduled"}


async def test_a_badge_on_every_row_is_the_templates(crawls, site):
    site["/"] = page_with(
        ["<b>Cancelled</b>", "<b>Cancelled</b>", "<b>Cancelled</b><i>Postponed</i>"]
    )
    found = statuses(await crawls(list_recipe()))
    assert found == {"Act 0": "scheduled", "Act 1": "scheduled", "Act 2": "postponed"}


async def test_a_row_that_is_a_heading_and_what_follows_it(crawls, site):
    when = "<time>2027-04-01 20:00</time>"
    site["/"] = f"<h2>Owls</h2>{when}<p>Cancelled</p><h2>Foxes</h2>{when}"
    assert statuses(await crawls(FLAT)) == {"Owls": "cancelled", "Foxes": "scheduled"}


@pytest.mark.parametrize(
    ("in_index", "on_page", "status"),
    [
        ("<b>Cancelled</b>", "", "cancelled"),
        ("", "<p>Cancelled</p>", "cancelled"),
        ("", '<ul><li><a href="/foxes">Foxes</a> <b>Cancelled</b></li></ul>', "scheduled"),
    ],
)
async def test_a_show_with_its_own_page(crawls, site, in_index, on_page, status):
    def publish(in_index, on_page):
        site["/"] = f'<ul><li><a href="/owls">Owls</a>{in_index}</li></ul>'
        site["/owls"] = f"<main><h1>Owls</h1><time>2027-04-01 20:00</time>{on_page}</main>"

    publish("", "")
    await crawls(DETAILS)
    publish(in_index, on_page)
    result = await crawls(DETAILS, freshness="0s" if on_page else "7d")
    assert statuses(result) == {"Owls": status}
