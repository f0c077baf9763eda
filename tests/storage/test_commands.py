"""The correcting commands, through Scrapy's own command line."""

import json
import shlex

import pytest
from scrapy.cmdline import execute
from scrapy.settings import Settings

from eventcrawl.storage.store import Store
from tests.support.cli import ROOT
from tests.support.listings import DAY, FRIDAY, crawl, events, groups, listing, programme, put


@pytest.fixture
def store(tmp_path):
    with Store.open(f"sqlite:///{tmp_path / 'eventcrawl.db'}") as store:
        yield store


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        settings = Settings()
        settings.setmodule("eventcrawl.settings")
        settings["EVENTCRAWL_DATABASE_URL"] = "sqlite:///eventcrawl.db"
        settings["EVENTCRAWL_NOW"] = "2027-03-01T09:00:00Z"
        with pytest.raises(SystemExit) as stopped:
            execute(["eventcrawl", *words], settings)
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def test_a_wrong_merge_is_explained_split_and_undone(store, run):
    event_id = put(store, listing(), listing("blog"))[0]
    assert "Joined because:" in run("explain", event_id)
    assert "eventcrawl undo dec_" in run("split", "blog:1", "--reason", "another show")
    assert groups(store) == [["blog:1"], ["hall:1"]]
    apart = run("explain", "hall:1", "blog:1")
    assert apart.startswith("Apart") and "because: another show" in apart
    assert "events changed: 0" in run("rebuild")
    assert "(undone)" in run("undo")
    assert json.loads(run("explain", "hall:1", "blog:1", "--json"))["joined"] is True


def test_corrections_travel_in_a_file(store, run, tmp_path):
    shows = [listing(), listing("blog", title="Quiz"), listing("guide", starts_at=FRIDAY + DAY)]
    first, second, third = put(store, *shows)
    run("merge", first, second)
    run("override", first, "title=A = B", "status=cancelled")
    run("hide", third)
    assert len(run("decisions").splitlines()) == 3
    run("decisions", "export", "decisions.jsonl")
    url = f"sqlite:///{tmp_path / 'other.db'}"
    run("decisions", "load", "decisions.jsonl", "-s", f"EVENTCRAWL_DATABASE_URL={url}")
    with Store.open(url) as other:
        put(other, *shows)
        assert [(x["title"], x["status"]) for x in events(other)] == [("A = B", "cancelled")]


def test_review_shows_and_releases_held_listings(store, run):
    assert run("review") == "Nothing to review.\n"
    crawl(store, programme(6))
    crawl(store, [], "hall")
    assert "hall: 6 listings vanished together on 2027-03-01" in run("review")
    assert json.loads(run("review", "--json"))["held"][0]["until"] == "2027-03-08T09:00:00Z"
    run("review", "--release", "hall")
    assert events(store) == []


def test_the_manuals_examples_run(store, run):
    put(store, listing(), listing("blog"))
    example = (ROOT / "docs" / "matching.md").read_text().split("```")[1]
    for line in example.splitlines()[1:]:
        run(*shlex.split(line, comments=True)[1:])
    assert [line["starts_at"] for line in events(store)] == ["2027-03-05T20:00:00Z"]


def test_scraped_text_cannot_steer_the_terminal(store, run):
    put(store, listing(title="Red\x1b[31m\nLine"))
    for options in ([], ["--json"]):
        assert "\x1b" not in run("explain", "hall:1", *options)


def test_mistakes_get_one_clear_line(store, run):
    assert run("decisions", "load", "absent.jsonl", status=1).startswith("error: cannot read")
    assert "is not FIELD=VALUE" in run("override", "hall:1", "title=Two", "words", status=2)
    assert "unexpected '--force'" in run("rebuild", "--force", status=2)


def test_a_terminal_that_lacks_a_letter_still_gets_the_answer(store, cli):
    put(store, listing(title="Żółw"))
    assert "???w" in cli("explain", "hall:1", PYTHONIOENCODING="ascii").stdout


def test_the_installed_program_reports_an_unknown_id(cli):
    result = cli("explain", "evt_1")
    assert result.returncode == 1
    assert result.stderr.startswith("error: nothing stored is called 'evt_1'")
    assert result.stderr.count("\n") == 1
