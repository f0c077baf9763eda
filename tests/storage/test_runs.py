from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from eventcrawl.model.failures import Cause
from eventcrawl.model.run import FailedResponse, Fetch, Rejection, RunReport, Settlement
from eventcrawl.storage.crawls import runs
from tests.support.listings import DAY, NOW, begin, crawl

REPORT = RunReport(
    cause=Cause.BLOCKED,
    message="HTTP 403",
    complete=False,
    counts=Counter(rows=3),
    rejected=Counter(no_title=1),
    rejections=[Rejection(reason="no_title", detail="", url="https://a.example", row={"a": 1})],
    unreadable_ids={"9"},
    filled=Counter(title=2),
    start_hours=Counter({20: 2}),
    shifts=Counter({-60: 1}),
    furthest=NOW + DAY,
    evidence=FailedResponse(
        url="https://a.example", status=403, content_type="text/html", body="No"
    ),
)


def stored(store):
    return store.database.read(lambda db: runs.find_runs(db, limit=100, detail=True))


def test_a_run_keeps_its_start_and_its_whole_report(store):
    start = {"params": {"a": "1"}, "window": (NOW, NOW + DAY), "job_id": "j", "deadline_at": NOW}
    run_id = begin(store, **start)
    assert stored(store)[0].outcome == "running"
    store.finish_run(run_id, REPORT, now=NOW + DAY)
    (run,) = stored(store)
    assert {name: getattr(run, name) for name in start} == start
    assert (run.outcome, run.finished_at, run.settlement) == ("failed", NOW + DAY, Settlement())
    assert run.report == REPORT


def test_a_binary_response_can_be_evidence(store):
    evidence = replace(REPORT.evidence, body="\x00\udcff")
    crawl(store, [], "hall", report=replace(REPORT, message="\x00", evidence=evidence))
    assert stored(store)[0].report.evidence.body == "\ufffd\ufffd"


def test_a_run_wrongly_taken_for_dead_can_still_finish(store):
    run_id = begin(store)
    lost = RunReport(cause=Cause.LOST, complete=False)
    for report in (lost, RunReport(), lost):
        store.finish_run(run_id, report, now=NOW)
    assert stored(store)[0].outcome == "ok"


def test_old_runs_lose_their_detail_and_then_go(store, monkeypatch):
    monkeypatch.setattr(runs, "RUNS_KEPT", 3)
    monkeypatch.setattr(runs, "DETAILS_KEPT", 2)
    for source in ["guide"] + ["hall"] * 5:
        crawl(store, [], source, report=REPORT)
    found = [
        (run.id, bool(run.report.evidence), run.report.counts["rows"]) for run in stored(store)
    ]
    assert found == [(6, True, 3), (5, True, 3), (4, False, 3), (1, True, 3)]


def test_fetches_are_kept_per_source_while_runs_report_them(store):
    kept, unused = (Fetch(key=key, fetched_at=NOW, external_ids=["1"], etag='"x"') for key in "ab")
    crawl(store, [], "hall", report=RunReport(fetches=[kept, kept, unused]))
    assert (store.fetches("hall"), store.fetches("guide")) == ({"a": kept, "b": unused}, {})
    crawl(store, [], "hall", report=RunReport(fetches=[kept]), now=NOW + 31 * DAY)
    assert store.fetches("hall") == {"a": kept}


def test_threads_get_their_own_turns_at_a_host(store):
    with ThreadPoolExecutor(4) as pool:
        waits = sorted(pool.map(lambda _: store.reserve_host("a.example", 1000), range(8)))
    assert waits == pytest.approx(range(0, 8000, 1000), abs=100)
    assert store.reserve_host("b.example", 1000) == 0


def test_a_deferred_host_is_never_freed_early(store):
    store.defer_host("a.example", 5000)
    store.defer_host("a.example", 1)
    assert store.reserve_host("A.example", 0) == pytest.approx(5000, abs=100)
