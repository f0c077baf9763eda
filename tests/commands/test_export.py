import csv
import json
import re

import pytest
from icalendar import Calendar

from tests.support.commands import Commands, line

LINES = [
    line("gig", category="concert"),
    line(
        "play",
        source="stage",
        title="Trzy siostry",
        starts_at="2027-03-06T23:30:00Z",
        category="theatre",
        venue={"name": "Teatr Nad Rzeką"},
    ),
    line("far", title="Lange Nacht", starts_at="2027-03-09T19:00:00Z", venue={"city": "Gdańsk"}),
]


@pytest.fixture
def run(tmp_path):
    run = Commands(tmp_path)
    assert run.load(LINES, "--strict").returncode == 0
    return run


def read_calendar(text):
    return Calendar.from_ical(text).walk("VEVENT")


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.jsonl", lambda text: [json.loads(each)["title"] for each in text.splitlines()]),
        ("out.json", lambda text: [event["title"] for event in json.loads(text)]),
        ("OUT.ICS", lambda text: [event["SUMMARY"] for event in read_calendar(text)]),
        ("out.jsonld", lambda text: [event["name"] for event in json.loads(text)["@graph"]]),
        ("out.csv", lambda text: [row["title"] for row in csv.DictReader(text.splitlines())]),
    ],
)
def test_the_extension_chooses_the_format(run, name, read):
    assert run("export", "-o", name).returncode == 0
    assert read((run.folder / name).read_text("utf-8")) == [each["title"] for each in LINES]
    assert run("export", "-o", name, "--city", "Nowhere").returncode == 0
    assert read((run.folder / name).read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--city", "krakow"], ["gig", "play"]),
        (["--venue", "teatr nad rzeka"], ["play"]),
        (["--category", "theatre"], ["play"]),
        (["--source", "guide", "--city", "Gdańsk"], ["far"]),
        (["--from", "2027-03-07", "--to", "2027-03-07"], ["play"]),  # its day in Kraków
        (["--to", "2027-03-06T23:45:00Z"], ["gig", "play"]),
        (["--since", "0", "--source", "stage"], ["play"]),
    ],
)
def test_filters(run, options, expected):
    assert [event["external_id"] for event in run.events(*options)] == expected


def test_ended_events_are_left_out_unless_asked_for(run):
    later = {"EVENTCRAWL_NOW": "2027-03-08T00:00:00Z"}
    assert len(run.events(**later)) == 1
    assert len(run.events("--include-ended", **later)) == 3


def test_the_printed_revision_leads_to_exactly_the_later_changes(run):
    first = run("export", "-o", "-", "--format", "ics")
    revision = re.search(r"--since (\d+)", first.stderr)[1]
    assert run.events("--since", revision) == []
    run.load([LINES[0] | {"status": "cancelled"}])
    (change,) = read_calendar(run("export", "-o", "-", "--format=ics", "--since", revision).stdout)
    before = read_calendar(first.stdout)[0]
    assert (change["UID"], change["STATUS"]) == (before["UID"], "CANCELLED")
    assert change["SEQUENCE"] == before["SEQUENCE"] + 1


def test_a_merged_event_is_taken_off_a_subscribers_calendar(run):
    run.load([line("x", source="tickets", title="Something Else Entirely")])
    revision = max(event["revision"] for event in run.events())
    run.load([line("x", source="tickets")])
    text = run("export", "-o", "-", "--format", "ics", "--since", revision).stdout
    by_status = {event["STATUS"]: event for event in read_calendar(text)}
    assert by_status["CANCELLED"]["X-EVENTCRAWL-MERGED-INTO"] == by_status["CONFIRMED"]["UID"]


def test_events_without_coordinates_can_be_withheld(run):
    run.load(
        [line("p", title="Rejs", venue={"name": "Barka", "latitude": 50.0512, "longitude": 19.9})]
    )
    assert [event["title"] for event in run.events(EVENTCRAWL_REQUIRE_COORDINATES="1")] == ["Rejs"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["-o", "out.xlsx"], "give --format"),
        (["-o", "out.jsonl", "--format", "pdf"], "'pdf' is not a format"),
        (["-o", "absent/out.jsonl"], "cannot write absent/out.jsonl"),
        (["-o", "out.jsonl", "--since", "yesterday"], "not a revision"),
        (["-o", "out.jsonl", "--since", "999"], "start again from 0"),
        (["-o", "out.jsonl", "--from", "01/02/2027"], "like 2027-03-05"),
        (["-o", "out.jsonl", "--from", "2027-04-01", "--to", "2027-03-01"], "is after"),
        (["-o", "out.jsonl", "--format", "jsonld", "--since", "0"], "withdrawn"),
        (["-o", "out.jsonl", "--county", "Kraków"], "unexpected"),
        (["-o", "eventcrawl.db", "--format", "csv"], "is the database"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_old_file(run, args, said):
    (run.folder / "out.jsonl").write_text("old")
    result = run("export", *args)
    assert result.returncode != 0
    assert said in result.stderr
    assert (run.folder / "out.jsonl").read_text() == "old"


def test_hostile_text_in_every_field_goes_through_both_databases(tmp_path, database_url):
    run = Commands(tmp_path, database_url)
    text = '=A1\x00\ud800</script><!--"\r\nEND:VEVENT'
    hostile = line(
        text,
        **dict.fromkeys(("source", "title", "description", "category", "currency"), text),
        **dict.fromkeys(("source_url", "ticket_url", "image_url"), f"https://a.example/{text}"),
        metadata={text: text},
        title_translations={text: text},
        venue=dict.fromkeys(("name", "address", "city", "country", "external_id"), text),
        performers=[{"name": text, "external_id": text}],
        movie={"title": text, "original_title": text},
    )
    assert run.load([hostile], "--strict").returncode == 0
    out = {
        name: run("export", "-o", "-", "--format", name).stdout for name in ("ics", "csv", "jsonld")
    }
    title = '=A1</script><!--" END:VEVENT'
    assert [event["title"] for event in run.events()] == [title]
    assert [event["SUMMARY"] for event in read_calendar(out["ics"])] == [title]
    assert json.loads(out["jsonld"])["@graph"][0]["name"] == title
    assert "<" not in out["jsonld"]
    (row,) = csv.DictReader(out["csv"].splitlines(keepends=True))
    assert row["title"] == f"'{title}"
    assert not any(cell.startswith("=") for cell in row.values())
