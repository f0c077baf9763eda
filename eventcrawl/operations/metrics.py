"""The figures of /metrics, in Prometheus's text format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import datetime

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from eventcrawl.operations.health import STATES, SourceHealth
from eventcrawl.operations.monitor import Monitor
from eventcrawl.storage.crawls.runs import StoredRun

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def _timestamp(instant: datetime | None) -> float | None:
    return instant.timestamp() if instant else None


_OF_SOURCE: dict[str, tuple[str, Callable[[SourceHealth], float | None]]] = {
    "needs_attention": ("1 if it is in trouble and not snoozed", lambda s: s.needs_attention),
    "running": ("1 while a run is under way", lambda s: s.running),
    "failures": ("Failed runs in a row", lambda s: s.failures),
    "next_run_timestamp_seconds": ("When it is due", lambda s: _timestamp(s.next_run_at)),
}
_OF_LAST_RUN: dict[str, tuple[str, Callable[[StoredRun], float | None]]] = {
    "timestamp_seconds": ("When it started", lambda run: _timestamp(run.started_at)),
    "duration_seconds": (
        "How long it took",
        lambda run: (run.finished_at - run.started_at).total_seconds() if run.finished_at else None,
    ),
    "listings": ("Listings that it found", lambda run: run.report.counts["processed"]),
    "rejected_rows": ("Rows that it rejected", lambda run: run.report.rejected.total()),
    "requests": ("Requests that it sent", lambda run: run.report.counts["requests"]),
    "furthest_timestamp_seconds": ("Its latest start", lambda run: _timestamp(run.report.furthest)),
}


def metrics_text(monitor: Monitor, now: datetime) -> str:
    return generate_latest(_Figures(monitor.sources(now))).decode()


class _Figures(Collector):
    def __init__(self, rows: list[SourceHealth]) -> None:
        self._rows = rows

    def collect(self) -> Iterator[GaugeMetricFamily]:
        rows = self._rows
        totals = GaugeMetricFamily("eventcrawl_sources", "Sources by state", labels=["state"])
        for state in STATES:
            totals.add_metric([state], sum(row.state == state for row in rows))
        yield totals
        states = GaugeMetricFamily(
            "eventcrawl_source_state", "Always 1", labels=["source", "state", "cause"]
        )
        for row in rows:
            states.add_metric([row.slug, row.state, row.cause or ""], 1)
        yield states
        for name, (meaning, of_source) in _OF_SOURCE.items():
            yield _gauge(f"source_{name}", meaning, {row.slug: of_source(row) for row in rows})
        for name, (meaning, of_run) in _OF_LAST_RUN.items():
            values = {row.slug: of_run(row.last_run) for row in rows if row.last_run}
            yield _gauge(f"last_run_{name}", meaning, values)


def _gauge(name: str, meaning: str, values: dict[str, float | None]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"eventcrawl_{name}", meaning, labels=["source"])
    for slug, value in values.items():
        if value is not None:
            gauge.add_metric([slug], float(value))
    return gauge
