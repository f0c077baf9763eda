"""From a spreadsheet of sources to a website that the schedule keeps up to date."""

from datetime import timedelta

from eventcrawl.operations.schedule import republishing
from eventcrawl.storage.store import Store
from tests.support.listings import NOW, listing, put
from tests.support.pages import json_ld
from tests.support.waiting import wait_until
from tests.support.website import Website

FEED = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
SUMMARY:Amber Foxes
LOCATION:Owl Club
DTSTART:20270305T200000
END:VEVENT
BEGIN:VEVENT
UID:2
SUMMARY:Private hire
LOCATION:Lantern Hall
DTSTART:20270306T120000
END:VEVENT
BEGIN:VEVENT
UID:3
SUMMARY:Story Time
LOCATION:Lantern Hall
DTSTART:20270307T110000
END:VEVENT
END:VCALENDAR
"""
CALENDAR = """
name: What's on in Leeds
url: https://whatson.example
timezone: Europe/London
rules: [{when: {title: private hire}, drop: true}]
feeds: {children: {title: story}}
"""


def test_a_spreadsheet_of_sources_becomes_a_website(cli, site):
    def club(**changes):
        shows = [("Amber Foxes", 5, {}), ("Neon Orchard", 12, changes)]
        return "".join(
            json_ld(
                name,
                f"2027-03-{day:02}T20:00",
                f"{site.url}/e/{day}",
                location={"name": "Owl Club"},
                **more,
            )
            for name, day, more in shows
        )

    site["/club"], site["/private-1f9c/guide.ics"] = club(), FEED
    (cli.folder / "sources.csv").write_text(
        "URL;Name;City;Country\r\n"
        f"{site.url}/club;Owl Club;Leeds;GB\r\n{site.url}/private-1f9c/guide.ics;Town Guide;Leeds;GB\r\n"
    )
    website = Website(cli.folder)
    website.describe(CALENDAR)
    cli.env |= {"EVENTCRAWL_CALENDAR": "calendar.yaml", "EVENTCRAWL_PUBLISH": "public"}
    for command in ("add", "sources.csv"), ("schedule", "--now"):
        result = cli(*command)
        assert result.returncode == 0, result.stdout + result.stderr
    assert website.texts("index.html", ".day h3") == ["Amber Foxes", "Story Time", "Neon Orchard"]
    assert website.texts("feeds/children.html", ".day h3") == ["Story Time"]
    credits = website.texts(website.path_of("Amber Foxes"), ".sources li")
    assert sorted(credits) == ["Owl Club 127.0.0.1", "Town Guide"]
    assert not any(b"private-1f9c" in body for body in website.files().values())

    site["/club"] = club(eventStatus="EventCancelled")
    daemon = cli.start("schedule", EVENTCRAWL_NOW="2027-03-03T09:00:00Z")
    try:
        wait_until(lambda: "Cancelled Neon Orchard" in website.texts("index.html", ".day h3"))
    finally:
        daemon.terminate()
        daemon.wait(60)


def test_the_daemon_publishes_after_a_round_and_each_hour(tmp_path, monkeypatch, caplog):
    seconds = [0]
    monkeypatch.setattr(republishing, "monotonic", lambda: seconds[0])
    front = tmp_path / "public" / "index.html"
    with Store.open(f"sqlite:///{tmp_path / 'test.db'}") as store:
        website = republishing.Republisher(store, front.parent)

        def publishes(after, *, is_busy=False):
            seconds[0] += after
            front.unlink(missing_ok=True)
            website.publish_in_time(NOW + timedelta(seconds=seconds[0]), is_busy=is_busy)
            return front.exists()

        put(store, listing())
        assert [publishes(1, is_busy=True), publishes(1), publishes(100)] == [False, True, False]
        put(store, listing(external_id="2", title="Copper Choir"))
        assert [publishes(800, is_busy=True), publishes(200, is_busy=True)] == [False, True]
        put(store, listing(external_id="3", title="Night Heron"))
        assert [publishes(30), publishes(30), publishes(2000), publishes(1000)] == [False, True] * 2
        assert not publishes(30 * 86400)
    assert "The website was not published: the calendar has emptied" in caplog.text
