import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.events import calendar
from eventcrawl.storage.sql import database
from eventcrawl.storage.store import Store
from tests.support.cli import ROOT
from tests.support.listings import NOW, events, groups, listing, put
from tests.support.overlapping import overlapping_listings
from tests.support.postgres import Postgres, free_port


def test_four_processes_on_a_new_database_end_with_the_groups_of_one(database_url):
    command = [sys.executable, "-m", "tests.support.overlapping", database_url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    writers = [subprocess.Popen([*command, str(seed)], **pipes) for seed in range(4)]
    assert [writer.stdout.readline() for writer in writers] == [b"ready\n"] * 4
    for writer in writers:
        writer.stdin.close()
        writer.stdout.close()
    assert [writer.wait() for writer in writers] == [0] * 4

    def venues(store):
        held = {}
        for line in events(store):
            held.setdefault(line["venue_data"]["id"], []).extend(map(str, line["listings"]))
        return sorted(map(sorted, held.values()))

    with Store.open(database_url) as shared, Store.open("sqlite://") as alone:
        alone.write(overlapping_listings(), run_id=None, now=NOW)
        assert max(map(len, groups(alone))) > 2
        assert (groups(shared), venues(shared)) == (groups(alone), venues(alone))
        shared.learn(now=NOW)
        assert shared.rebuild(now=NOW) == 0


def test_a_failed_transaction_leaves_nothing_behind(store, monkeypatch):
    def fail(*_):
        raise RuntimeError

    with monkeypatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr("eventcrawl.storage.listings.writing.record_sightings", fail)
        put(store, listing())
    assert (store.listings("hall", ["1"]), calendar.revision(store)) == ([], 0)


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgres://me:hunter2@127.0.0.1:{port}/db", "127.0.0.1.*refused"),
        ("postgresql://me:x@hunter2@127.0.0.1:{port}/db", "write it as %40"),
        ("postgresql://me:hunter2@127.0.0.1:port/db", "not a database URL"),
        ("mysql://me:hunter2@127.0.0.1:{port}/db", "mysql, which is not supported"),
        ("events.db", "write sqlite:///eventcrawl.db"),
        ("sqlite:///{folder}/absent/a.db", "folder .* does not exist"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
    ],
)
def test_an_unusable_url_gives_one_line_without_the_password(url, message, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database at all. " * 50)
    with pytest.raises(CrawlError, match=message) as refused:
        Store.open(url.format(port=free_port(), folder=tmp_path))
    assert refused.value.cause == Cause.DATABASE
    assert "hunter2" not in str(refused.value) and "\n" not in str(refused.value)


def test_a_host_is_booked_while_a_writer_holds_the_lock(postgres):
    url = postgres.new_database().replace("postgresql:", "postgres:")
    with Store.open(url) as store, ThreadPoolExecutor(1) as pool:
        wait = store.database.write(lambda _: pool.submit(store.reserve_host, "a", 1).result(60))
    assert wait == 0


@pytest.mark.usefixtures("postgres")
def test_a_write_outlasts_a_server_restart_but_not_a_long_outage(monkeypatch):
    with Postgres() as server, Store.open(server.new_database()) as store:
        restart = Timer(0.3, server.start)

        def interrupted(connection):
            if restart.ident is None:
                server.stop()
                restart.start()
            return connection.exec_driver_sql("SELECT 7").scalar()

        assert store.database.write(interrupted) == 7
        restart.join()
        put(store, listing())
        assert len(events(store)) == 1

        monkeypatch.setattr(database, "RECONNECT_SECONDS", 0.3)
        server.stop()
        try:
            with pytest.raises(CrawlError, match="refused"):
                put(store, listing("blog"))
        finally:
            server.start()
