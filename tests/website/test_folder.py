"""`publish` changes only its own files, and only when it can finish."""

import json
import os

import pytest

from eventcrawl.exporters.website.folder import MANIFEST
from tests.support.website import CALENDAR, Website, show

SHOWS = [
    show(title, 2 + n) for n, title in enumerate(["Foxes", "Orchard", "Choir", "Heron", "Tuba"])
]


def test_what_is_gone_is_removed_and_the_rest_is_left_alone(tmp_path, database_url):
    website = Website(tmp_path, database_url)
    website.describe(CALENDAR)
    website.publish(*SHOWS)
    for name in ("CNAME", "events/ours.html"):
        (website.public / name).write_text("ours")
    over, kept = website.path_of("Foxes"), website.public / website.path_of("Tuba")
    os.utime(kept, (0, 0))
    website.describe(CALENDAR.partition("feeds")[0])
    website.publish(EVENTCRAWL_NOW="2027-03-03T09:00:00Z")
    files = website.files()
    assert over not in files
    assert not (website.public / "feeds").exists()
    assert files["CNAME"] == files["events/ours.html"] == b"ours"
    assert kept.stat().st_mtime == 0
    assert (
        "of which 0 written; 0 removed"
        in website.publish(EVENTCRAWL_NOW="2027-03-03T09:00:00Z").stdout
    )


def test_a_page_that_was_deleted_or_damaged_is_written_again(website):
    website.publish(*SHOWS)
    before = website.files()
    (website.public / "index.html").unlink()
    (website.public / "calendar.ics").write_text("")
    website.publish()
    assert website.files() == before


def test_somebody_elses_file_stops_it_before_any_change(website):
    website.public.mkdir()
    (website.public / "index.html").write_text("ours")
    (website.public / "404.html").write_text("ours")
    website.load(SHOWS)
    result = website("publish", "public")
    assert (result.returncode, "index.html is in the way" in result.stderr) == (1, True)
    assert sorted(path.name for path in website.public.iterdir()) == ["404.html", "index.html"]
    (website.public / "index.html").unlink()
    website.publish()
    assert website.files()["404.html"] == b"ours"


def test_it_writes_through_no_link(website):
    (elsewhere := website.folder / "elsewhere").mkdir()
    website.public.mkdir()
    (website.public / "events").symlink_to(elsewhere)
    website.load(SHOWS)
    assert "events is in the way" in website("publish", "public").stderr
    assert not any(elsewhere.iterdir())


@pytest.mark.parametrize("text", ["{", json.dumps({"files": ["../in.jsonl"]})])
def test_a_damaged_list_of_files_removes_nothing(website, text):
    website.publish(*SHOWS)
    (website.public / MANIFEST).write_text(text)
    assert "is damaged" in website("publish", "public").stderr
    assert (website.folder / "in.jsonl").exists()


def test_a_run_that_breaks_off_is_finished_by_the_next(website, monkeypatch):
    website.publish(*SHOWS[:2])
    website.load(SHOWS)
    replace, calls = os.replace, []

    def failing(*paths):
        calls.append(paths)
        if len(calls) == 6:
            raise OSError(28, "No space left on device")
        replace(*paths)

    with monkeypatch.context() as patched:
        patched.setattr(os, "replace", failing)
        assert "No space left on device" in website("publish", "public").stderr
    assert website.texts("index.html", ".day h3") == ["Foxes", "Orchard"]
    website.publish()
    assert len(website.texts("index.html", ".day h3")) == 5


@pytest.mark.parametrize(
    "rule",
    [
        "{drop: true, when: {venue: Lipami}}",
        "{drop: true, when: {venue: Lipami}, unless: {title: Tuba}}",
    ],
)
def test_a_calendar_that_has_emptied_is_published_only_when_told(website, rule):
    website.publish(*SHOWS)
    before = website.files()
    website.describe(f"rules: [{rule}]")
    result = website("publish", "public")
    assert (result.returncode, website.files()) == (1, before)
    assert "from 5 events to" in result.stderr
    assert website("publish", "public", "--allow-empty").returncode == 0
    assert len(website.lines()) < 2
    website.reachable()
    website.publish()


def test_events_that_simply_ended_are_no_sudden_loss(website):
    website.publish(*SHOWS)
    website.publish(EVENTCRAWL_NOW="2027-03-06T09:00:00Z")
    assert [line["title"] for line in website.lines()] == ["Tuba"]


def test_the_folder_must_be_named_and_be_a_folder(website):
    assert website("publish").returncode == 2
    assert website("publish", "a", "b").returncode == 2
    website.public.write_text("")
    assert "is a file" in website("publish", "public").stderr
