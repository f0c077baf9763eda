"""A crawl that is started by hand while its source is running."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.run import RunStart
from eventcrawl.storage.crawls import liveness, processes
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables.operations import pulses
from tests.support.cli import NOW
from tests.support.pages import shows
from tests.support.scheduling import Gate, Sources
from tests.support.waiting import wait_until

ELSEWHERE = "node2/boot/ns 41 7.00"


def begin(store, source, process=None, **params):
    now = datetime.fromisoformat(NOW)
    start = RunStart(source=source, name=source, priority=0, started_at=now, params=params)
    run_id = store.begin_run(start)
    if process:
        liveness.begin_pulse(store, run_id, process, None)
    return run_id


def test_it_is_refused_until_the_other_ends_or_dies(cli, site, background):
    sources = Sources(cli, site)
    sources.add("slow", gate := Gate(shows([1])), "timeout: 3m")
    first = background("crawl", "slow")
    wait_until(lambda: sources.asked("slow"))
    (feed := cli.folder / "kept.jsonl").write_text("{}\n")
    second = cli("crawl", "recipe", "-a", "name=slow", "-O", feed)
    assert second.returncode == 1 and feed.read_text() == "{}\n"
    assert second.stderr.startswith(f"error: slow is already running, under process {first.pid} ")
    assert (sources.outcomes("slow"), len(sources.asked("slow"))) == (["running"], 1)
    first.kill()
    first.wait()
    gate.open.set()
    assert cli("crawl", "slow").returncode == 0


def test_of_runs_that_begin_together_one_stays(database_url):
    with Store.open(database_url) as store, ThreadPoolExecutor(6) as threads:

        def start(_):
            run_id = begin(store, "hall", ELSEWHERE)
            return liveness.give_way(store, run_id, lambda *_: False)

        assert sorted(threads.map(start, range(6)), key=bool) == [None, *[ELSEWHERE] * 5]


async def test_only_a_live_crawl_of_the_same_source_is_in_the_way(sources, crawl):
    sources.add("hall", shows([1]))
    with Store.open(sources.url) as store:
        begin(store, "club", processes.own_name())
        begin(store, "hall", **{"import": "file"})
        await crawl("hall")
        begin(store, "hall", ELSEWHERE, room="studio")
        with pytest.raises(CrawlError, match="process 41 on node2") as refusal:
            await crawl("hall")
        assert refusal.value.cause is Cause.ALREADY_RUNNING
        await crawl("hall", _job="from-scrapyd")
        silent = pulses.update().values(beat_at=pulses.c.beat_at - 3600)
        store.database.write(lambda db: db.execute(silent))
        await crawl("hall")
        liveness.take_lease(store, "hall", "schedule-1", ELSEWHERE)
        with pytest.raises(CrawlError, match="hall is already running"):
            await crawl("hall")
    assert sources.outcomes("hall").count("ok") == len(sources.asked("hall")) == 3
