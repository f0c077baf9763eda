"""One message about all the sources that need a person, sent only when there is news."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.operations.health import SourceHealth
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.recipients import Digest, Recipient
from eventcrawl.parsing.text import shorten
from eventcrawl.runner.liveness import drop_dead_leases
from eventcrawl.storage.crawls import liveness, monitoring
from eventcrawl.storage.crawls.processes import own_name

REMIND_AFTER = timedelta(days=7)
RETRY_SOON = timedelta(hours=2)
LINES = 30
LEASE = "the digest"  # no slug has a space

# The first such failure waits for its retry, which usually ends the matter, if that comes soon.
_PASSING = (
    *(Cause.DNS, Cause.CONNECTION, Cause.TIMEOUT, Cause.HTTP_ERROR, Cause.RATE_LIMITED),
    *(Cause.BROWSER, Cause.LANGUAGE_MODEL, Cause.DATABASE, Cause.LOST, Cause.INTERRUPTED),
)


def send_digest(monitor: Monitor, recipients: Sequence[Recipient], now: datetime) -> bool:
    """Send the digest to each recipient for whom there is news, and say whether there was any.

    If CrawlError is raised, the next call sends the news again to those who did not take it.
    """
    store, job = monitor.store, uuid4().hex
    drop_dead_leases(store, monitor.lease)
    if not liveness.take_lease(store, LEASE, job, own_name()):
        return False
    try:
        rows, sent, failures = monitor.sources(now), False, []
        for recipient in recipients:
            try:
                sent |= _tell(monitor, recipient, rows, now)
            except CrawlError as error:
                failures.append(error)
        if failures:
            raise CrawlError(failures[0].cause, "; ".join(map(str, failures)))
        return sent
    finally:
        liveness.release_leases(store, [job])


def _tell(monitor: Monitor, recipient: Recipient, rows: list[SourceHealth], now: datetime) -> bool:
    store = monitor.store
    told = monitoring.read_alerts(store, recipient.key)
    # Forgotten, so that trouble which outlasts its snooze is reported anew.
    muted = {row.slug for row in rows if row.snoozed_until or row.state == "off"}
    if muted & told.keys():
        told = {slug: alert for slug, alert in told.items() if slug not in muted}
        monitoring.replace_alerts(store, recipient.key, told)
    problems = [row for row in rows if _is_worth_telling(row, row.slug in told, now)]
    recovered = [row.slug for row in rows if row.slug in told and row.state in ("ok", "empty")]
    news = [row.slug for row in problems if row.slug not in told or told[row.slug][0] != row.cause]
    stale = any(now - told[row.slug][1] >= REMIND_AFTER for row in problems if row.slug in told)
    if not (news or recovered or stale):
        return False
    recipient.send(_compose(monitor, problems, news, recovered, now))
    told = {row.slug: (row.cause or "", now) for row in problems}
    monitoring.replace_alerts(store, recipient.key, told)
    return True


def _is_worth_telling(row: SourceHealth, was_told: bool, now: datetime) -> bool:
    only_once = row.failures == 1 and all(each.cause in _PASSING for each in row.findings)
    retried_soon = row.can_run and (row.next_run_at or now) - now <= RETRY_SOON
    return row.needs_attention and (was_told or not (retried_soon and only_once))


def _compose(
    monitor: Monitor,
    problems: list[SourceHealth],
    news: list[str],
    recovered: list[str],
    now: datetime,
) -> Digest:
    entries: list[dict[str, Any]] = [
        row.to_json() | {"new": row.slug in news, "repair": bool(monitor.repair_for(row))}
        for row in sorted(problems, key=lambda row: row.slug not in news)
    ]

    def write(quote: Callable[[str], str]) -> list[str]:
        count = "1 source needs" if len(entries) == 1 else f"{len(entries) or 'no'} sources need"
        lines = [f"eventcrawl: {count} attention"]
        for entry in entries[:LINES]:
            said = quote(shorten(entry["message"], 300))
            offer = f" A repair is on offer in {quote('eventcrawl status')}." * entry["repair"]
            lines.append(f"• {entry['source']}: {entry['cause']}: {said}{offer}")
        if entries[LINES:]:
            lines.append(f"… and {len(entries) - LINES} more")
        if recovered:
            lines.append(f"Well again: {shorten(', '.join(recovered), 1000)}")
        return lines

    return Digest(write, {"at": format_instant(now), "problems": entries, "recovered": recovered})
