"""What the change feed says of each change, and `copy`, on both kinds of database."""

import csv
import io
import itertools
from dataclasses import replace

import pytest
from sqlalchemy import select

from eventcrawl.model.failures import CrawlError
from eventcrawl.model.listing import Movie, Performer
from eventcrawl.storage import copying
from eventcrawl.storage.events import calendar
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables import all_tables
from eventcrawl.storage.tables.crawling import subscriptions
from eventcrawl.storage.tables.upkeep import event_histories
from tests.support.commands import Commands, line
from tests.support.listings import DAY, FRIDAY, NOW, begin, crawl, events, listing, programme, put


def news(run, since, **settings):
    lines = run.events("--since", since, **settings)
    return {x["title"]: (x["change"], x["changed_fields"]) for x in lines}


def test_changes_say_what_is_new_and_what_changed(tmp_path, database_url):
    run = Commands(tmp_path, database_url)
    quiz, film, fair = (
        line(name, title=name, starts_at=f"2027-03-0{day}T19:00:00Z")
        for day, name in enumerate(("Quiz", "Film", "Fair"), 5)
    )
    run.load([quiz, film])
    run.load([quiz | {"sold_out": True}, fair])
    run.load([quiz | {"sold_out": True, "description": "Teams of four"}, fair | {"sold_out": True}])
    decision = run("hide", "guide:Film").stdout.split()[0]

    new, removed = ("new", None), ("removed", None)
    both = ("updated", ["description", "provenance", "sold_out"])
    assert news(run, 0) == {"Quiz": new, "Fair": new, "Film": removed}
    assert news(run, 2) == {"Quiz": both, "Fair": new, "Film": removed}
    assert news(run, 4)["Quiz"] == ("updated", ["description", "provenance"])
    run("undo", decision)
    assert news(run, 7) == {"Film": new}
    assert news(run, 6)["Film"][0] == "updated"
    assert "change" not in run.events()[0]

    table = csv.DictReader(io.StringIO(run("export", "-o-", "--format=csv", "--since=2").stdout))
    assert next(table)["changed_fields"] == ", ".join(both[1])

    with Store.open(database_url) as store:  # as an earlier release left it
        store.database.write(lambda db: db.execute(event_histories.delete()))
    assert news(run, 2)["Quiz"] == ("updated", None) and news(run, 0)["Quiz"] == new


def test_an_event_that_was_withheld_is_new_once_it_is_located(tmp_path):
    run = Commands(tmp_path)
    run.load([line()])
    run.load([line(venue={"latitude": 50.06, "longitude": 19.94})])
    [(change, fields)] = news(run, 1).values()
    assert change == "updated" and "venue_data.latitude" in fields
    assert [*news(run, 1, EVENTCRAWL_REQUIRE_COORDINATES=True).values()] == [("new", None)]


def contents(store):
    def read(db):
        tables = all_tables().sorted_tables
        return {each.name: sorted(map(repr, db.execute(select(each)))) for each in tables}

    return store.database.read(read)


def fill(store):
    crawl(store, programme(3))
    cast = {"performers": [Performer(name="Żaneta 100%")], "movie": Movie(title="Kot")}
    put(store, listing("blog", title="Show 0", **cast), now=NOW + DAY / 7)
    put(store, replace(programme(2)[1], sold_out=True))
    kept = {"address": "a", "next_at": NOW, "body": b"\0\xff"}
    store.database.write(lambda db: db.execute(subscriptions.insert().values(kept)))


def test_a_database_goes_to_postgresql_and_back_whole(tmp_path, postgres):
    urls = [f"sqlite:///{tmp_path}/a.db", postgres.new_database(), f"sqlite:///{tmp_path}/b.db"]
    with Store.open(urls[0]) as first:
        fill(first)
        Commands(tmp_path, urls[0])("split", "blog:1", "hall:0")
        expected, found = contents(first), events(first, text="show", city="Krakow")
        revision, last_run = calendar.revision(first), 3
    assert len(found) == 4
    Store.open(urls[2]).close()  # opened before, but still empty

    for source, target in itertools.pairwise(urls):
        result = Commands(tmp_path, source)("copy", "--to", target)
        assert result.returncode == 0 and f"revision {revision}." in result.stdout, result.stderr
    for url in urls[1:]:
        with Store.open(url) as store:
            assert contents(store) == expected
            assert events(store, text="show", city="Krakow") == found
            assert begin(store) == last_run + 1
            put(store, replace(programme(3)[2], title="Encore", starts_at=FRIDAY + 9 * DAY))
            assert [x["revision"] for x in events(store, text="encore")] == [revision + 1]
        assert Commands(tmp_path, url)("hide", "hall:1").returncode == 0


def test_a_target_that_holds_data_is_left_as_it_is(tmp_path, store, database_url):
    run = Commands(tmp_path)
    assert "holds nothing" in run("copy", "--to", database_url).stderr
    run.load([line()])
    put(store, listing())
    before = contents(store)
    result = run("copy", "--to", database_url)
    assert result.returncode == 1 and "already holds data" in result.stderr
    assert contents(store) == before
    assert "--to is not a database URL" in run("copy", "--to", "events.db").stderr


def test_a_copy_that_reads_back_differently_leaves_nothing(tmp_path, database_url, monkeypatch):
    insert = copying.insert_rows
    with Store.open(f"sqlite:///{tmp_path}/source.db") as source:
        fill(source)
        with monkeypatch.context() as patched, pytest.raises(CrawlError, match="runs reads back"):
            patched.setattr(
                copying,
                "insert_rows",
                lambda db, name, keys, rows: insert(db, name, keys, rows[name == "runs" :]),
            )
            copying.copy_database(source, database_url)
        assert copying.copy_database(source, database_url).rows["runs"] == 3
