"""A database or a feed that fails in the middle of a run."""

import json
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from eventcrawl.model.failures import CrawlError
from eventcrawl.storage.store import Store
from tests.faults.town import Database, Town, assert_failed
from tests.support.postgres import Postgres

SHORT_PATIENCE = {"eventcrawl.storage.sql.database.RECONNECT_SECONDS": 0.5}
SHORT_GRACE = {"eventcrawl.runner.watchdog.GRACE": 0.5}


@pytest.fixture(scope="module")
def server(postgres):
    """One that no other test uses, so that it may be stopped."""
    with Postgres() as server:
        yield server


def test_postgresql_restarted_mid_run_costs_nothing(town, server):
    database = town.fill(Database(town.forks.folder, server))
    town.next_day()
    with database.copy() as calm:
        town.crawl(calm)
        expected = calm.state()
    asked, released = town.hold_page(2)
    process = town.start(database)
    process.until(asked.is_set)
    server.stop()
    released.set()
    threading.Event().wait(0.3)  # so that a write most likely meets the closed port
    server.start()
    ended = process.wait()
    assert (ended.status, len(town.lines())) == (0, 30), ended.log
    assert database.state() == expected


def test_postgresql_gone_for_good_fails_by_name(town, server):
    database = town.fill(Database(town.forks.folder, server))
    town.next_day()
    asked, released = town.hold_page(2)
    process = town.start(database, constants=SHORT_PATIENCE)
    process.until(asked.is_set)
    server.stop()
    released.set()
    try:
        assert_failed(process.wait(), "database")
    finally:
        server.start()
    database.check(town.lines())
    assert database.doubted() == []


def test_a_database_that_never_answers_cannot_hold_a_run_past_its_deadline(town, server):
    database = Database(town.forks.folder, server)
    recipe = town.forks.folder / "recipes/guide/recipe.yaml"
    recipe.write_text(recipe.read_text() + "deadline: 3s\n")
    database.check([])
    with closing(database.connect()) as holder:
        asked, released = town.hold_page(1)
        process = town.start(database, constants=SHORT_GRACE)
        process.until(asked.is_set)
        holder.cursor().execute("LOCK TABLE listings, runs")
        released.set()
        assert_failed(process.wait(), "deadline")
    database.check(town.lines())


def test_a_database_that_turns_read_only(town, server):
    database = town.fill(Database(town.forks.folder, server))
    before = database.state()
    town.next_day()
    asked, released = town.hold_page(1)
    process = town.start(database)
    process.until(asked.is_set)
    database.administer(f"ALTER DATABASE {database.name} SET default_transaction_read_only = on")
    database.administer(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
        f" WHERE datname = '{database.name}'"
    )
    released.set()
    assert_failed(process.wait(), "database")
    assert (town.lines(), database.state()) == ([], before)


@pytest.mark.parametrize("kilobytes", [40, 400])
def test_a_disk_that_fills_under_sqlite(site, forks, sqlite, kilobytes):
    town = Town(site, forks, pages=8, rows=20)
    sqlite.check([])
    ended = town.crawl(sqlite, file_limit=kilobytes * 1024)
    assert (ended.status, "Traceback" in ended.log) == (1, False), ended.log
    assert f"database {sqlite.path}: disk" in ended.log
    sqlite.check(town.lines())
    assert (town.crawl(sqlite).status, len(sqlite.events())) == (0, 160)


def test_a_file_that_is_no_database_is_left_alone(town, sqlite):
    sqlite.path.write_text("a shopping list\n" * 100)
    ended = town.crawl(sqlite)
    assert (ended.status, ended.log.count("\n"), "not a database" in ended.log) == (1, 1, True)
    assert (sqlite.path.read_text(), town.site.hits) == ("a shopping list\n" * 100, [])


@pytest.mark.parametrize(
    ("feed", "rows"),
    [("/dev/full:jsonl", 1), ("/dev/full:jsonl", 30), ("/dev/full:json", 30), ("-:jsonl", 1)],
)
def test_a_full_feed_fails_the_run(site, forks, sqlite, feed, rows):
    town = Town(site, forks, pages=1, rows=rows)
    assert_failed(town.crawl(sqlite, feed=["-o", feed], stdout="/dev/full"), "feed")
    assert sqlite.last_run() == ("failed", "feed")


@pytest.mark.parametrize(
    "feed",
    [
        ["-O", "recipes:jsonl"],
        ["-O", "nowhere://x/feed.jsonl"],
        ["-O", "%(nothing)s.jsonl"],
        ["-s", 'FEEDS={"feed.txt": {"format": "txt"}}'],
    ],
)
def test_a_feed_that_cannot_be_is_never_passed_over(town, sqlite, feed):
    ended = town.crawl(sqlite, feed=feed)
    assert (ended.status, "Traceback" in ended.log, "stuck" in ended.log) == (1, False, False), (
        ended.log
    )
    assert "feed" in ended.log


def test_half_a_line_does_not_spoil_the_lines_appended_after_it(town, sqlite):
    feed = town.forks.folder / "all.jsonl"
    feed.write_text('{"source": "gui')
    assert town.crawl(sqlite, feed=["-o", feed]).status == 0
    assert len([json.loads(line) for line in feed.read_text().splitlines()[1:]]) == 30


def test_an_export_to_a_full_disk_keeps_the_old_file(town, postgres):
    database = town.fill(Database(town.forks.folder, postgres))
    (old := town.forks.folder / "all.ics").write_text("old")
    env = {"EVENTCRAWL_DATABASE_URL": database.url}
    ended = town.forks("export", "-o", old, env=env, file_limit=2000)
    assert (ended.status, "cannot write" in ended.log, old.read_text()) == (1, True, "old")


def test_an_outage_is_waited_for_once_and_not_by_every_call(server, monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    clock.sleep = lambda _: setattr(clock, "now", clock.now + 10)
    with Store.open(server.new_database()) as store:
        monkeypatch.setattr("eventcrawl.storage.sql.database.time", clock)
        server.stop()
        try:
            for _ in range(3):
                with pytest.raises(CrawlError, match="refused"):
                    store.priorities()
        finally:
            server.start()
        assert (clock.now, store.priorities()) == (1070, {})
