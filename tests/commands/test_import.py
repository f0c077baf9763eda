import gzip
import json
import subprocess
from datetime import datetime

import pytest

from eventcrawl.model.failures import Cause
from eventcrawl.model.run import RunStart
from eventcrawl.operations import import_run
from eventcrawl.operations.import_lines import MAX_LINE
from eventcrawl.storage.crawls.runs import find_runs
from eventcrawl.storage.store import Store
from tests.support.cli import NOW, PROGRAM
from tests.support.commands import Commands, line

FIRST = line("1")
SECOND = line("2", title="Wieczór z Żółwiem", starts_at="2027-03-06T17:00:00Z")
TITLES = ["Marta Lis Trio", "Wieczór z Żółwiem"]
TEXTS = [json.dumps(each, ensure_ascii=False) for each in (FIRST, SECOND)]


@pytest.fixture
def run(tmp_path):
    return Commands(tmp_path)


def titles(run):
    return [event["title"] for event in run.events()]


def stored_runs(run):
    with Store.open(run.settings["EVENTCRAWL_DATABASE_URL"]) as store:
        return store.database.read(lambda db: find_runs(db, limit=10, detail=True))


def test_two_sources_become_one_event_and_a_second_import_changes_nothing(tmp_path, database_url):
    run = Commands(tmp_path, database_url)
    lines = [FIRST, line("a", source="tickets", title="SOLD OUT: Marta Lis Trio"), SECOND]
    assert run.load(lines).stdout == "3 lines: 3 new\n"
    before = run.events()
    assert [len(event["listings"]) for event in before] == [2, 1]
    assert run.load(lines).stdout == "3 lines: 3 unchanged\n"
    assert run.events() == before


def test_the_program_reads_standard_input_and_writes_standard_output(cli):
    done = subprocess.run(
        [PROGRAM, "import", "-"], input="\n".join(TEXTS).encode(), cwd=cli.folder, env=cli.env
    )
    assert done.returncode == 0
    result = cli("export", "-o", "-", PYTHONIOENCODING="ascii")
    assert [json.loads(text)["title"] for text in result.stdout.splitlines()] == TITLES


BAD_LINES = {
    "not_json": '{"title": "Unfinished',
    "not_an_object": "[1, 2]",
    "no_title": line("x", title=None),
    "no_source": line("x", source=None),
    "no_date": line("x", starts_at=None),
    "unreadable_date": line("x", starts_at="soon"),
    "bad_timezone": line("x", timezone="Mars/Olympus"),
    "no_city": line("x", venue={"city": None}),
    "ends_before_start": line("x", ends_at="2027-03-03T19:00:00Z"),
    "bad_value": line("x", Title="Another"),
    "too_long": line("x", description="a" * 3 * MAX_LINE),
    "too_deep": '{"metadata": ' + "[" * 100_000 + "]" * 100_000 + "}",
}


@pytest.mark.parametrize("reason", BAD_LINES)
def test_a_bad_line_is_reported_by_number_and_the_rest_load(run, reason):
    result = run.load([FIRST, "", BAD_LINES[reason], SECOND])
    assert (result.returncode, result.stdout) == (0, "3 lines: 2 new, 1 bad\n")
    assert result.stderr.startswith(f"in.jsonl, line 3: {reason}: ")
    assert titles(run) == TITLES


@pytest.mark.parametrize("first", ["{", "[]", "<html>", "title,date", "1" * 5000])
def test_one_odd_first_line_is_only_a_bad_line(run, first):
    assert "line 1: " in run.load([first, FIRST, SECOND]).stderr
    assert titles(run) == TITLES


def test_a_line_in_another_encoding_is_refused_not_garbled(run):
    result = run.load(json.dumps(FIRST).encode() + b"\n" + TEXTS[1].encode("cp1250"))
    assert "line 2: not_utf8" in result.stderr
    assert titles(run) == TITLES[:1]


def test_the_exit_status_tells_a_mostly_bad_file_and_obeys_strict(run):
    assert run.load([FIRST, SECOND, "oops"], "--strict").returncode == 1
    result = run.load([FIRST, line("x", title=None), line("y", title=None)])
    assert result.returncode == 1
    assert "2 of 3 lines are bad" in result.stderr
    latest = stored_runs(run)[0]
    assert latest.report.cause == Cause.ROWS_REJECTED
    assert [each.row["line"] for each in latest.report.rejections] == [2, 3]


def test_past_lines_and_an_empty_file_are_not_errors(run):
    result = run.load([line(starts_at="2026-01-01T19:00:00Z")], "--strict")
    assert (result.returncode, result.stdout, result.stderr) == (0, "1 line: 1 past\n", "")
    assert run.load([], "--strict").returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff{0}\r\n{1}\r\n",
        "{0}\r{1}",
        "\n \n  {0}\t\n\n{1}",
        "\ufeff{0}\n\ufeff{1}\n",
    ],
)
def test_marks_line_ends_and_blank_lines_change_nothing(run, text):
    assert run.load(text.format(*TEXTS).encode(), "--strict").returncode == 0
    assert titles(run) == TITLES


def test_keys_are_found_in_any_case_and_unknown_ones_are_named(run):
    written = {
        "SOURCE": "guide",
        "externalId": 7,
        "Title": "Marta Lis Trio",
        "Starts At": "2027-03-05T19:00:00Z",
        "end_at": "2027-03-05T21:00:00Z",
        "venueData": {"Name": "Klub Pod Lipami", "CITY": "Kraków", "lat": 50.06},
        "Performers": [{"Name": "Marta Lis"}],
    }
    assert "ignored: end_at, venue_data.lat\n" in run.load([written]).stderr
    (event,) = run.events()
    assert (event["external_id"], event["starts_at"]) == ("7", "2027-03-05T19:00:00Z")
    assert (event["venue_data"]["city"], event["performers"][0]["name"]) == ("Kraków", "Marta Lis")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([FIRST, SECOND]).encode(), "JSON array"),
        (f"[\n{TEXTS[0]}\n]".encode(), "JSON array"),
        (json.dumps(FIRST, indent=2).encode(), "indented JSON"),
        ("\n".join(TEXTS).encode("utf-16"), "UTF-16"),
        (gzip.compress(TEXTS[0].encode(), mtime=0), "compressed"),
    ],
)
def test_a_file_in_another_format_is_named_for_what_it_is(run, content, cause):
    result = run.load(content)
    assert result.returncode == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
    assert not (run.folder / "eventcrawl.db").exists()


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["absent.jsonl"], "cannot read absent.jsonl"),
        (["."], "Is a directory"),
        (["in.jsonl", "--timezone", "Nowhere"], "--timezone 'Nowhere'"),
        (["in.jsonl", "--country", "Atlantis"], "--country 'Atlantis'"),
        (["in.jsonl", "--priority", "101"], "0 to 100"),
        (["in.jsonl", "--sauce", "x"], "give one file"),
    ],
)
def test_a_wrong_argument_is_named(run, args, said):
    result = run("import", *args)
    assert result.returncode != 0
    assert said in result.stderr


def test_options_fill_only_what_a_line_leaves_out(run):
    bare = {
        "external_id": "b",
        "title": "Wieczór",
        "when": "2027-03-04 20:00",
        "venue_data": "Kino",
    }
    options = "--source mine --timezone europe/lisbon --city Porto --country Portugal"
    assert run.load([bare, FIRST], *options.split()).returncode == 0
    found = [
        (event["source"], event["starts_at"], event["timezone"], event["venue_data"]["city"])
        for event in run.events()
    ]
    assert found == [
        ("mine", "2027-03-04T20:00:00Z", "Europe/Lisbon", "Porto"),
        ("guide", "2027-03-05T19:00:00Z", "Europe/Warsaw", "Kraków"),
    ]


def test_the_order_of_day_and_month_is_not_guessed(run):
    lines = [line(starts_at="04/05/2027 20:00")]
    assert "may have the day or the month first" in run.load(lines).stderr
    assert run.events() == []
    run.load(lines, "--country", "PL")
    assert run.events()[0]["starts_at"] == "2027-05-04T18:00:00Z"


def test_lines_without_ids_stay_apart_and_keep_them_whatever_else_is_in_the_file(run, monkeypatch):
    monkeypatch.setattr(import_run, "_BATCH_LISTINGS", 2)
    showings = [
        line(None, starts_at=f"2027-03-05T{hour}:00:00Z", source_url="https://kino.example/film")
        for hour in (11, 15, 19)
    ]
    run.load(showings)
    assert len(run.events()) == 3
    assert run.load([showings[1] | {"status": "cancelled"}]).stdout == "1 line: 1 updated\n"
    assert [event["status"] for event in run.events()] == ["scheduled", "cancelled", "scheduled"]


def test_the_later_of_two_lines_with_one_id_wins(run):
    assert "1 repeated" in run.load([FIRST, line("1", status="cancelled")]).stdout
    assert [event["status"] for event in run.events()] == ["cancelled"]


def test_an_import_withdraws_nothing(run):
    run.load([FIRST, SECOND])
    for _ in range(3):
        run.load([FIRST])
    assert titles(run) == TITLES


def test_each_source_gets_a_run_and_a_known_one_keeps_its_priority(run):
    url = run.settings["EVENTCRAWL_DATABASE_URL"]
    with Store.open(url) as store:
        began = datetime.fromisoformat(NOW)
        store.begin_run(RunStart(source="guide", name="The Guide", priority=80, started_at=began))
        run.load([FIRST, line("a", source="tickets"), SECOND])
        assert store.priorities() == {"guide": 80, "tickets": 50}
        counts = {x.source: (x.outcome, x.report.counts["created"]) for x in stored_runs(run)[:2]}
        assert counts == {"guide": ("ok", 2), "tickets": ("ok", 1)}
        run.load([line("a", source="tickets")], "--priority", "90")
        assert store.priorities() == {"guide": 80, "tickets": 90}


def test_an_export_imports_cleanly_into_another_database(run, tmp_path):
    fair = line("3", title="Targi", starts_at="2027-03-27", ends_at="2027-03-29", is_free=True)
    run.load([FIRST | {"min_price": 40, "performers": ["Marta Lis"]}, SECOND, fair])
    exported = run.events()
    (tmp_path / "other").mkdir()
    other = Commands(tmp_path / "other")
    result = other.load([*exported, exported[0] | {"status": "withdrawn"}], "--strict")
    assert (result.stdout, result.stderr) == ("4 lines: 3 new, 1 withdrawn or merged\n", "")
    assert other.events() == exported


def test_an_interrupted_import_keeps_its_batches_and_closes_its_run(run, monkeypatch):
    def unify(draft, context, real=import_run.unify, **options):
        if draft["external_id"] == "2":
            raise KeyboardInterrupt
        return real(draft, context, **options)

    monkeypatch.setattr(import_run, "_BATCH_LISTINGS", 1)
    monkeypatch.setattr(import_run, "unify", unify)
    result = run.load([FIRST, SECOND])
    assert (result.returncode, "interrupted" in result.stderr) == (1, True)
    assert titles(run) == TITLES[:1]
    assert stored_runs(run)[0].report.cause == Cause.INTERRUPTED


def test_a_message_holds_no_terminal_controls(run):
    result = run.load(["\x1b[2Jboom", line(timezone="\x1b]0;x\x07"), line("2", **{"\x1b[1m": 1})])
    assert "line 2" in result.stderr
    assert "\x1b" not in result.stderr
