from datetime import datetime, timedelta

import pytest

from tests.faults.processes import Forks
from tests.faults.sites import FAULTS, try_fault
from tests.faults.town import Database, Show, Town, assert_failed, page
from tests.support.pages import json_ld
from tests.support.site import Reply, Site


@pytest.fixture(scope="module")
def read_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    with Site() as site, Forks(folder) as forks:
        town = Town(site, forks)
        yield town, town.fill(Database(folder))


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_page_changes_nothing(read_once, name):
    try_fault(*read_once, name, seed=0)


def test_pages_for_ever_end_at_the_cap_and_withdraw_nothing(town, sqlite):
    town.fill(sqlite)

    def endless(hit):
        number = int(hit.query["page"])
        start = datetime(2027, 5, 1, 20) + timedelta(days=number)
        return page([Show(1000 + number, "Open Stage", "Klub Żak", start)])

    town.site["/guide"] = endless
    ended = town.crawl(sqlite)
    assert (ended.status, "stopped at max_pages" in ended.log) == (0, True), ended.log
    assert (len(town.lines()), sqlite.doubted()) == (200, [])


def test_links_for_ever_end_at_the_deadline(town, sqlite):
    recipe = f"base_url: {town.site.url}\ndeadline: 1s\ncity: Oslo\ncountry: NO\n"
    town.forks.recipe("maze", recipe + "endpoints: {all: {url: /m, format: auto, follow: /m}}")
    town.site["*"] = lambda hit: (
        json_ld("Open Stage", "2027-04-01T20:00")
        + "".join(f'<a href="{hit.path}{turn}">on</a>' for turn in "lr")
    )
    assert_failed(town.crawl(sqlite, slug="maze"), "deadline")
    assert sqlite.last_run() == ("failed", "deadline")


def test_a_cut_calendar_is_not_remembered_as_the_whole_one(town, sqlite):
    events = "".join(
        f"BEGIN:VEVENT\r\nUID:{n}\r\nSUMMARY:Show {n}\r\nLOCATION:Hall\r\n"
        f"DTSTART:2027040{n}T190000Z\r\nEND:VEVENT\r\n"
        for n in range(1, 6)
    )
    whole = f"BEGIN:VCALENDAR\r\n{events}END:VCALENDAR\r\n"
    cut = whole[: whole.rindex("T190000Z")]
    replies = iter([(whole, "a"), (cut, "b"), (whole, "b")])

    def answer(hit):
        body, tag = next(replies)
        unchanged = hit.headers["If-None-Match"] == tag
        headers = {"Content-Type": "text/calendar", "ETag": tag}
        return Reply("", 304) if unchanged else Reply(body, headers=headers)

    town.site["/all.ics"] = answer
    recipe = f"base_url: {town.site.url}\ncity: Oslo\ncountry: NO\n"
    town.forks.recipe("hall", recipe + "endpoints: {all: {url: /all.ics, format: auto}}")
    for expected in (5, 4, 5):
        assert town.crawl(sqlite, slug="hall").status == 0
        assert (len(town.lines()), sqlite.doubted()) == (expected, [])


def test_a_site_in_the_wrong_charset_fails_and_withdraws_nothing(town, sqlite):
    names = ["Żurawie", "Gęsi", "Wróble"]
    body = "".join(json_ld(name, f"2027-04-0{n}T20:00") for n, name in enumerate(names, 1))
    body = body.encode().decode("unicode_escape")
    recipe = f"base_url: {town.site.url}\ncity: Oslo\ncountry: NO\n"
    town.forks.recipe("hall", recipe + "endpoints: {all: {url: /all, format: auto, render: false}}")
    town.site["/all"] = body + json_ld("Plain Song", "2027-04-09T20:00")
    assert (town.crawl(sqlite, slug="hall").status, len(town.lines())) == (0, 4)
    before = sqlite.state()
    latin = {"Content-Type": "text/html; charset=iso-8859-1"}
    town.site["/all"] = Reply(town.site.routes["/all"], headers=latin)
    assert "incomplete" in town.crawl(sqlite, slug="hall").log
    town.site["/all"] = Reply(body, headers=latin)
    assert_failed(town.crawl(sqlite, slug="hall"), "wrong_format")
    assert sqlite.state() == before
