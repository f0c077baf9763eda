import pytest

from tests.support.reading import listings, local, one, shows


def rss(*items):
    prefixes = " ".join(
        f'xmlns:{name}="urn:{name}"' for name in ("ev", "mec", "calendarEvent", "xCal")
    )
    body = "".join(f"<item>{item}</item>" for item in items)
    return (
        f'<?xml version="1.0"?><rss {prefixes}><channel><title>Hall</title>{body}</channel></rss>'
    )


POSTED = "<pubDate>Mon, 15 Feb 2027 09:00:00 GMT</pubDate>"
OWL = "<title>Owl Trio</title>" + POSTED


@pytest.mark.parametrize(
    "item",
    [
        OWL + "<ev:startdate>2027-03-05T20:00:00+01:00</ev:startdate>",
        OWL + "<xCal:dtstart>2027-03-05T19:00:00Z</xCal:dtstart>",
        OWL + "<mec:startDate>2027-03-05</mec:startDate><mec:startHour>8:00 pm</mec:startHour>",
        OWL + "<calendarEvent:EventDates> March 5, 2027 </calendarEvent:EventDates>"
        "<calendarEvent:EventTimes>08:00 PM - 10:00 PM</calendarEvent:EventTimes>",
        OWL + "<description><![CDATA[<b>When:</b> Friday 5 March<br>Time: 8pm]]></description>",
        "<title>05.03.2027 20:00 - Owl Trio</title>" + POSTED,
        "<title>Owl Trio (5 March 2027, 8pm)</title>" + POSTED,
        "<title>Owl Trio</title><pubDate>Fri, 05 Mar 2027 19:00:00 +0000</pubDate>",
    ],
)
def test_where_feeds_put_the_start(item):
    assert shows(rss(item)) == [("Owl Trio", "2027-03-05 20:00")]


def test_atom():
    listing = one("""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:gd="urn:gd"><entry>
        <id>tag:hall.example,2027:7</id><title>Owl Trio</title><link href="/e/owl"/>
        <gd:when startTime="2027-03-05T20:00:00+01:00"/><gd:where valueString="Attic, Ring 1"/>
        </entry></feed>""")
    assert (local(listing), listing.venue_data.name) == ("2027-03-05 20:00", "Attic")
    assert listing.external_id == "tag:hall.example,2027:7"
    assert listing.source_url == "https://hall.example/e/owl"


def test_a_blog_has_no_events():
    today = "<title>New roof</title><pubDate>Mon, 01 Mar 2027 11:30:00 GMT</pubDate>"
    assert listings(rss(today, OWL, "<title>Closed: 5 March 2027</title>" + POSTED)) == []


def test_ill_formed_xml_is_still_read():
    item = "<title>Owl & Wren&nbsp;Trio</title><ev:startdate>2027-03-05</ev:startdate>"
    assert shows(rss(item)) == [("Owl & Wren Trio", "2027-03-05")]


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("classified")
    declared = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY a0 "{"x" * 500}">' + "".join(
        f'<!ENTITY a{n + 1} "{f"&a{n};" * 9}">' for n in range(12)
    )
    feed = rss("<title>Owl &file; &a0; &a12;</title><ev:startdate>2027-03-05</ev:startdate>")
    title = one(feed.replace("<rss", f"<!DOCTYPE rss [{declared}]><rss")).title
    assert title.startswith("Owl")
    assert "classified" not in title
    assert "xxx" not in title


def test_a_day_with_bare_clocks():
    times = "<ev:date>2027-03-05</ev:date><ev:start>20:00:00</ev:start><ev:end>22:00:00</ev:end>"
    assert local(one(rss(OWL + times))) == "2027-03-05 20:00"


def test_a_deadline_is_no_event():
    assert listings(rss(f"{OWL}<description>Deadline: 5 March 2027</description>")) == []
