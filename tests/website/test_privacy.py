"""Nothing private is published, and what a source wrote stays text."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcrawl.exporters.public import cut, public_link
from tests.support.website import CALENDAR, show

MARKUP = "</script><img src=x onerror=alert(1)>]]>&amp;\"'{{7*7}}"


@pytest.mark.parametrize(
    ("link", "public"),
    [
        ("https://a.example/e?id=5&lang=pl#top", "https://a.example/e?id=5&lang=pl#top"),
        ("https://a.example/e?keyword=x&design=y", "https://a.example/e?keyword=x&design=y"),
        ("https://a.example/@hall/musical", "https://a.example/@hall/musical"),
        ("https://a.example/buy?eventKey=4411&sid=7", "https://a.example/buy?eventKey=4411&sid=7"),
        ("https://www.ics.example/talk", "https://www.ics.example/talk"),
        ("https://ann:pw@a.example/e", "https://a.example/e"),
        ("https://a.example/e?apikey=k&id=5", "https://a.example/e?id=5"),
        ("https://a.example/e?id=5&access_token=k&b=1", "https://a.example/e?id=5&b=1"),
        ("https://a.example/e?pwd=k#top", "https://a.example/e#top"),
        ("https://a.example/e?id=5&x=***", "https://a.example/e?id=5"),
        ("https://a.example/***/e", None),
        ("https://a.example/calendar/ical/x/private-1f/basic.ics", None),
        ("https://a.example/events/?ical=1", None),
        ("webcal://a.example/x", None),
        ("javascript:alert(1)", None),
        ("data:text/html,x", None),
    ],
)
def test_a_public_link_is_http_and_holds_no_key(link, public):
    assert public_link(link) == public


@given(st.text(" .\nab", max_size=60), st.integers(0, 40))
def test_a_cut_text_is_a_beginning_within_its_length(text, length):
    short = cut(text, length)
    assert len(short) <= length
    assert text.startswith(short.removesuffix("…"))
    assert short == text or len(text) > length


def test_nothing_private_is_in_any_file(website):
    website.describe(CALENDAR + "rules:\n  - {when: {title: hire}, drop: true}")
    private = {
        "external_id": "SECRET-id",
        "metadata": {"note": "SECRET"},
        "venue": {"metadata": {"owner": "SECRET"}, "external_id": "SECRET"},
        "performers": [{"name": "Marta Lis", "metadata": {"fee": "SECRET"}}],
        "source_url": "https://cal.example/ical/SECRET/basic.ics",
        "ticket_url": "https://tickets.example/1?api_key=SECRET",
        "image_url": "https://images.example/SECRET.jpg",
        "description": f"Join at https://meet.example/1?pwd=SECRET. {'Words. ' * 80} SECRET",
    }
    line = show("Amber Foxes", 5, category="concerts", venue=private.pop("venue")) | private
    website.publish(line, show("SECRET hire", 6, place="SECRET Hall"), show("SECRET party", 7))
    assert (
        website("hide", website.path_of("SECRET party")[7:-5], "--reason", "SECRET").returncode == 0
    )
    website.publish()
    assert [path for path, body in website.files().items() if b"secret" in body.lower()] == []
    assert not [
        path for path, body in website.files().items() if str(website.folder).encode() in body
    ]
    [event] = website.lines()
    assert event["description"].startswith("Join at https://meet.example/1. Words.")
    assert event["ticket_url"] == "https://tickets.example/1"


def test_images_and_longer_texts_are_shown_when_asked_for(website):
    website.describe("site: {images: true, excerpt: 2000}")
    text = " ".join(["Words."] * 80)
    website.publish(show("Foxes", 5, description=text, image_url="https://images.example/1.jpg"))
    path = website.path_of("Foxes")
    assert website.page(path).css_first("img").attributes["src"] == "https://images.example/1.jpg"
    assert website.texts(path, ".excerpt") == [text]


def test_what_a_source_wrote_stays_text_in_every_kind_of_file(website):
    website.describe(CALENDAR)
    website.publish(show("Foxes", 1, category="concerts", venue={"city": "../../x"}))
    [event] = website.events()
    # An override is stored as it is typed, where an import would lose its tags on the way in.
    for target, fields in (
        (event, ("title", "description")),
        (event["venue_data"], ("name", "address")),
    ):
        result = website("override", target["id"], *(f"{name}=A {MARKUP}" for name in fields))
        assert result.returncode == 0, result.stderr
    website.publish()
    [line] = website.lines()
    assert line["title"] == line["venue_data"]["name"] == f"A {MARKUP}"
    for path, body in website.files().items():
        assert path.endswith(".ics") or b"<img" not in body, path  # iCalendar has no markup
        if path.endswith(".xml"):
            ElementTree.fromstring(body)
    path = website.path_of(line["title"])
    assert website.texts(path, "h1, .excerpt") == [line["title"]] * 2
    markup = website.page(path).css_first("[type='application/ld+json']").text()
    assert json.loads(markup)["name"] == line["title"]
    item = ElementTree.parse(website.public / "feed.xml").find(".//item")
    assert item.findtext("title") == line["title"]
    assert "&lt;img" in item.findtext("description")
    assert "towns/x.html" in website.files()
