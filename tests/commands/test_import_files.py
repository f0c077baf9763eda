"""`import` of spreadsheets and iCalendar files, and the series in them. All are synthetic."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from eventcrawl.model.context import Context
from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.imports import by_hand
from eventcrawl.operations.imports.series import dates_of, roll_forward
from eventcrawl.storage.listings.series import series_of, store_series
from eventcrawl.storage.store import Store
from tests.support.commands import Commands

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
HEAD = "title,date,time,repeats,except,venue,status\n"
FAIR = "Fair,2027-04-17,10:00,,,Corn Exchange,\n"
WALK = 'Art Walk,,,"first Thursday of the month, 18:00, May to September",,Quay Gallery,\n'
CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:quiz
DTSTART;TZID=Europe/London:20261103T193000
RRULE:FREQ=MONTHLY;BYDAY=1TU
EXDATE;TZID=Europe/London:20270406T193000
SUMMARY:Quiz
LOCATION:Lantern Hall\\, 3 Quay Street\\, Otley
ATTENDEE:mailto:guest@mail.example
END:VEVENT
BEGIN:VEVENT
UID:quiz
RECURRENCE-ID;TZID=Europe/London:20270504T193000
DTSTART;TZID=Europe/London:20270505T200000
SUMMARY:Quiz
END:VEVENT
BEGIN:VEVENT
UID:fair
DTSTART;VALUE=DATE:20270417
SUMMARY:Café Fair
END:VEVENT
BEGIN:VEVENT
UID:dentist
DTSTART:20270418T090000Z
RRULE:FREQ=YEARLY
CLASS:PRIVATE
SUMMARY:Dentist
END:VEVENT
BEGIN:VEVENT
UID:old
DTSTART:20200418T090000Z
RRULE:FREQ=DAILY;COUNT=3
SUMMARY:Long ago
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture
def run(tmp_path):
    return Commands(tmp_path)


def load(run, text, *options, name="markets.csv", place=("--city=Leeds", "--country=GB")):
    (run.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return run("import", name, *place, *options)


def starts(run, title, **settings):
    return {x["id"]: x["starts_at"] for x in run.events(**settings) if x["title"] == title}


def test_the_manuals_example_prints_what_it_shows(run):
    page = (Path(__file__).parents[2] / "docs/own-events.md").read_text()
    table, _, output = re.findall(r"```\w+\n(.*?)```", page, re.S)
    assert load(run, table, place=["--country=GB"]).stdout == output
    assert {x["source"] for x in run.events()} == {"markets"}


TABLE = "Title,Date,Time,Venue,Price\nCafé Night,2027-03-05,19:30,Rats Hall,£5\n"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (TABLE.replace(",", "\t").encode("utf-16"), []),
        (TABLE.encode("cp1252"), ["--encoding=windows-1252"]),
        ("sep=;\r\nSpring;;\r\n;;\r\nWhat;When;Where;Cost\r\nCafé Night;5/3/27 7:30 pm;Rats Hall;£5\r\n;;;\r\n", []),
        ("\ufeffTytuł;Data;Godzina;Miejsce;Cena\nCafé Night;05.03.2027;19.30;Rats Hall;£5", []),
        ("Subject,Start Date,Start Time,All Day Event,Location,Private,Cost\n"
         "Café Night,05/03/2027,7:30 PM,FALSE,Rats Hall,False,£5\nDentist,05/03/2027,,,,True,", []),
    ],
)  # fmt: skip
def test_a_table_is_the_same_however_it_is_saved(run, content, options):
    load(run, TABLE)
    [event] = run.events()
    assert (event["starts_at"], event["min_price"]) == ("2027-03-05T19:30:00Z", 5)
    result = load(run, content, *options, name="Markets (1).txt")
    assert "1 unchanged" in result.stdout and run.events() == [event], result.stderr


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (TABLE.encode("cp1252"), "line 2: the file is not UTF-8"),
        (b"PK\x03\x04\0\0", "is a workbook"),
        ("Title,Venue\nGig,Hall\n", "no column headed date"),
        (CALENDAR[:300], "cut off"),
    ],
)
def test_a_file_that_cannot_be_read_stores_nothing(run, content, said):
    result = load(run, content)
    assert result.returncode == 1 and said in result.stderr
    assert not (run.folder / "eventcrawl.db").exists()


@pytest.mark.parametrize(
    ("other", "country", "start"),
    [
        ("2027-06-01", "", None),
        ("2027-06-01", "US", "2027-04-05"),
        ("25/06/2027", "", "2027-05-04"),
        ("06/25/2027", "GB", "2027-04-05"),
        ("06/25/2027\nMore,26/06/2027", "GB", None),
    ],
)
def test_the_order_of_day_and_month_is_never_guessed(run, other, country, start):
    place = ["--city=Leeds", "--timezone=UTC", f"--country={country}"]
    result = load(run, f"title,date\nGig,04/05/2027\nOther,{other}\n", place=place)
    assert [x[:10] for x in starts(run, "Gig").values()] == ([start] if start else [])
    assert ("line 2: unreadable_date: '04/05/2027' may have" in result.stderr) == (not start)


def test_an_export_imports_as_it_is(run, tmp_path):
    load(run, HEAD + FAIR + WALK + "Show,5-7 May 2027,,,,Mill,cancelled\n")
    table = run("export", "-o-", "--format=csv").stdout
    other = Commands(tmp_path, f"sqlite:///{tmp_path}/other.db")
    assert "ignored" not in load(other, table, place=[]).stderr
    keys = ("title", "starts_at", "ends_at", "all_day", "timezone", "status")
    before, after = (
        [[x["venue_data"]["name"], *map(x.get, keys)] for x in each.events()]
        for each in (run, other)
    )
    assert after == before and len(before) == 7


def test_a_series_rolls_forward_and_is_edited_and_ended(tmp_path, database_url):
    run = Commands(tmp_path, database_url)
    load(run, HEAD + FAIR + WALK)
    events, first = run.events(), starts(run, "Art Walk")
    assert load(run, HEAD + FAIR + WALK).stdout.endswith("6 unchanged\n")
    assert run.events() == events

    run.settings["EVENTCRAWL_NOW"] = "2027-06-10T09:00:00Z"
    assert run("schedule", "--once").returncode == 0
    rolled = starts(run, "Art Walk")
    assert list(rolled.items())[:3] == list(first.items())[2:]
    assert [x[:10] for x in rolled.values()][3:] == ["2028-05-04", "2028-06-01", "2028-07-06"]

    july, august, september = list(rolled)[:3]
    edited = WALK.replace("18:00", "19:00").replace('",,', '",2027-08-05,')
    called_off = "Art Walk,2027-09-02,19:00,,,Quay Gallery,cancelled\n"
    assert "1 withdrawn" in load(run, HEAD + edited + called_off).stdout
    now = {x["id"]: x for x in run.events()}
    assert now.keys() == rolled.keys() - {august}
    assert now[july]["starts_at"] == "2027-07-01T18:00:00Z"
    assert now[september]["status"] == "cancelled"

    # Neither a slip in its own rows or another's, nor another file, ends it.
    for text in (edited.replace("first", "frist"), "Gig,soon,,,,Mill,\n"):
        load(run, HEAD + text)
    load(run, HEAD, "--source=markets", name="june.csv")
    assert {x["id"]: x for x in run.events()} == now

    assert "Art Walk: ended" in load(run, HEAD).stdout
    run("schedule", "--once", EVENTCRAWL_NOW="2027-08-10T09:00:00Z")
    assert run.events() == []
    past = [x for x in run.events("--since=0") if x["starts_at"] < "2027-06-10"]
    assert [x["status"] for x in past] == ["scheduled"] * 3


def test_a_row_that_begins_to_repeat_is_not_listed_twice(run):
    load(run, HEAD + FAIR)
    load(run, HEAD + FAIR.replace(",,,", ",yearly,,"))
    [event] = run.events()
    assert len(event["listings"]) == 1


def test_replace_withdraws_what_the_file_no_longer_says(run):
    load(run, HEAD + FAIR + WALK, "--source=markets", name="old.csv")
    load(run, HEAD + FAIR, name="other.csv")
    moved = HEAD + FAIR.replace("04-17", "04-24")
    assert "withdrawn" not in load(run, moved + "Gig,soon\n", "--replace").stdout
    assert "6 withdrawn" in load(run, moved, "--replace").stdout
    run("schedule", "--once", EVENTCRAWL_NOW="2027-04-10T09:00:00Z")
    listed = [(x["source"], x["starts_at"][:10]) for x in run.events()]
    assert listed == [("other", "2027-04-17"), ("markets", "2027-04-24")]


def test_a_removed_source_stops_rolling_until_it_is_back(run):
    load(run, HEAD + WALK)
    run("remove", "markets")
    with Store.open(run.settings["EVENTCRAWL_DATABASE_URL"]) as store:
        roll_forward(store, NOW + timedelta(days=40))
        assert run.events() == []
        run("remove", "markets", "--undo")
        roll_forward(store, NOW + timedelta(days=40))
    assert len(run.events()) == 6


def test_a_calendar_file_rolls_forward(run):
    result = load(run, CALENDAR, name="club.ics")
    assert result.stdout.endswith("4 events, 1 repeating: 13 new, 1 past, 1 private\n")
    events, first = run.events(), starts(run, "Quiz")
    assert [*first.values()][:2] == ["2027-03-02T19:30:00Z", "2027-05-05T19:00:00Z"]
    assert [events[0]["venue_data"][x] for x in ("name", "city")] == ["Lantern Hall", "Otley"]
    load(run, CALENDAR.replace("\n", "\r\n").encode("utf-16"), name="club.ics")
    assert run.events() == events
    with Store.open(run.settings["EVENTCRAWL_DATABASE_URL"]) as store:
        [kept] = series_of(store)
        assert "guest@" not in str(kept.definition)
        roll_forward(store, NOW + timedelta(days=62))
    rolled = starts(run, "Quiz")
    assert rolled.items() > first.items() and max(rolled.values()) == "2028-05-02T18:30:00Z"

    load(run, CALENDAR.replace("BYDAY=1TU", "BYDAY=1TU;UNTIL=20270601"), name="club.ics")
    assert list(starts(run, "Quiz")) == list(first)[:3]


def test_an_entry_typed_by_hand_is_edited_and_ended(run):
    here = Context(source=by_hand.BY_HAND, now=NOW, country="GB", city="Leeds")
    typed = {"title": "Fair", "date": "17 April 2027", "time": "10:00", "venue": "Mill"}
    with Store.open(run.settings["EVENTCRAWL_DATABASE_URL"]) as store:
        fair = by_hand.save_entry(store, typed, here)
        [event] = run.events()
        moved = typed | {"title": "Spring Fair", "date": "24 April 2027"}
        by_hand.save_entry(store, moved, here, fair.key)
        assert starts(run, "Spring Fair") == {event["id"]: "2027-04-24T09:00:00Z"}

        walk = by_hand.save_entry(store, {"title": "Walk", "repeats": "last Sunday"}, here)
        assert [x.cells for x in by_hand.entries(store)] == [moved, walk.cells]
        read_earlier = series_of(store)[1]
        assert by_hand.end_entry(store, walk.key, NOW) == 13
        dates = dates_of(read_earlier, NOW).listings  # as a schedule that is rolling it just then
        store_series(store, read_earlier, dates, NOW, if_unchanged=True)
        assert len(run.events()) == 1
        with pytest.raises(CrawlError, match="may have ended"):
            by_hand.entry(store, walk.key)
        roll_forward(store, NOW + timedelta(days=90))
        assert by_hand.entries(store) == []


def listed(run):
    return [(x["title"], x["starts_at"][5:16], x["status"]) for x in run.events()]


def test_what_turns_private_or_withdrawn_leaves_the_calendar(run):
    rows = "id,title,date,venue,private,status\n1,Wedding,2027-04-03,Mill,{},\n2,Fair,2027-04-04,Mill,,{}\n"
    for private, status, secret in (("", "", ""), ("yes", "withdrawn", "CLASS:PRIVATE\n")):
        load(run, rows.format(private, status))
        load(run, CALENDAR.replace("UID:fair\n", f"UID:fair\n{secret}"), name="club.ics")
        assert len({x[0] for x in listed(run)} - {"Quiz"}) == (0 if private else 3)


def test_rows_that_share_an_id_keep_all_their_dates(run):
    load(run, "id,title,date,venue\n" + "".join(f"3,Hamlet,2027-03-1{n},Mill\n" for n in range(3)))
    assert len(listed(run)) == 3


def test_one_of_a_days_two_sessions_is_cancelled_alone(run):
    tours = "".join(
        f"Tour,,{x},every Saturday until 7 March 2027,,Mill,\n" for x in ("11:00", "14:00")
    )
    load(run, HEAD + tours)
    ids = [event["id"] for event in run.events()]
    load(run, HEAD + tours + "Tour,2027-03-06,14:00,,,Mill,cancelled\n")
    assert [event["id"] for event in run.events()] == ids
    assert [x[2] for x in listed(run)] == ["scheduled", "cancelled"]


def test_a_series_of_listed_dates_is_replaced_when_it_moves(run):
    for hour in (19, 20):
        dates = f"DTSTART:20270305T{hour}0000Z\nRDATE:20270312T{hour}0000Z"
        entry = f"BEGIN:VEVENT\nUID:1\nSUMMARY:Talk\nLOCATION:Mill\n{dates}\nEND:VEVENT"
        load(run, f"BEGIN:VCALENDAR\n{entry}\nEND:VCALENDAR\n", name="talks.ics")
    assert [x[1] for x in listed(run)] == ["03-05T20:00", "03-12T20:00"]
