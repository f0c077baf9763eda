"""One message to a webhook for all the sources that need a person, sent only when there is news."""

from __future__ import annotations

from datetime import datetime, timedelta
from html import escape
from typing import Any
from uuid import uuid4

import httpx
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.operations.health import SourceHealth
from eventcrawl.operations.monitor import Monitor
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.secrets import silence_httpx
from eventcrawl.runner.liveness import drop_dead_leases
from eventcrawl.storage.crawls import liveness, monitoring
from eventcrawl.storage.crawls.processes import own_name

SETTING = "EVENTCRAWL_WEBHOOK_URL"
REMIND_AFTER = timedelta(days=7)
LINES = 30
LEASE = "the digest"  # no slug has a space

# The first such failure waits for its retry, which usually ends the matter.
_PASSING = (
    *(Cause.DNS, Cause.CONNECTION, Cause.TIMEOUT, Cause.HTTP_ERROR, Cause.RATE_LIMITED),
    *(Cause.BROWSER, Cause.DATABASE, Cause.LOST, Cause.INTERRUPTED),
)


def webhook_of(settings: BaseSettings) -> str | None:
    """Return the digest's address, or None. It is a secret, so no error message shows it."""
    given = str(settings.get(SETTING) or "").strip()
    if given and not (given.lower().startswith(("http://", "https://")) and web_url(given)):
        raise CrawlError(Cause.BAD_INPUT, f"{SETTING} must start with https:// or http://")
    return given or None


def send_digest(monitor: Monitor, url: str, now: datetime) -> bool:
    """Send the digest if there is news, and say whether there was.

    If CrawlError is raised, the next call sends the same news again.
    """
    store, job = monitor.store, uuid4().hex
    drop_dead_leases(store, monitor.lease)
    if not liveness.take_lease(store, LEASE, job, own_name()):
        return False
    try:
        rows, told = monitor.sources(now), monitoring.read_alerts(store)
        # Forgotten, so that trouble which outlasts its snooze is reported anew.
        muted = {row.slug for row in rows if row.snoozed_until or row.state == "off"}
        if muted & told.keys():
            told = {slug: alert for slug, alert in told.items() if slug not in muted}
            monitoring.replace_alerts(store, told)
        problems = [row for row in rows if _is_worth_telling(row, row.slug in told)]
        recovered = [row.slug for row in rows if row.slug in told and row.state in ("ok", "empty")]
        news = [
            row.slug for row in problems if row.slug not in told or told[row.slug][0] != row.cause
        ]
        stale = any(now - told[row.slug][1] >= REMIND_AFTER for row in problems if row.slug in told)
        if not (news or recovered or stale):
            return False
        _post(url, _payload(monitor, problems, news, recovered, now))
        monitoring.replace_alerts(store, {row.slug: (row.cause or "", now) for row in problems})
        return True
    finally:
        liveness.release_leases(store, [job])


def _is_worth_telling(row: SourceHealth, was_told: bool) -> bool:
    only_once = row.failures == 1 and all(each.cause in _PASSING for each in row.findings)
    return row.needs_attention and (was_told or not (row.can_run and only_once))


def _payload(
    monitor: Monitor,
    problems: list[SourceHealth],
    news: list[str],
    recovered: list[str],
    now: datetime,
) -> dict[str, Any]:
    entries: list[dict[str, Any]] = [
        row.to_json() | {"new": row.slug in news, "repair": bool(monitor.repair_for(row))}
        for row in sorted(problems, key=lambda row: row.slug not in news)
    ]
    count = "1 source needs" if len(entries) == 1 else f"{len(entries) or 'no'} sources need"
    lines = [f"eventcrawl: {count} attention"]
    for entry in entries[:LINES]:
        offer = " A repair is on offer in `eventcrawl status`." * entry["repair"]
        lines.append(f"• {entry['source']}: {entry['cause']}: {_inert(entry['message'])}{offer}")
    if entries[LINES:]:
        lines.append(f"… and {len(entries) - LINES} more")
    if recovered:
        lines.append(f"Well again: {shorten(', '.join(recovered), 1000)}")
    sent = {"at": format_instant(now), "problems": entries, "recovered": recovered}
    return {"text": "\n".join(lines)} | sent


def _inert(message: str) -> str:
    """Return a message as a code span, in which chat programs act on no link or mention."""
    return f"`{escape(shorten(message, 300), quote=False).replace('`', chr(39))}`"


def _post(url: str, payload: dict[str, Any]) -> None:
    silence_httpx()
    try:
        response = httpx.post(url, json=payload, timeout=10)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        problem = f"did not answer ({type(error).__name__})"
    else:
        if response.is_success:
            return
        problem = f"answered HTTP {response.status_code}"
    raise CrawlError(Cause.CONNECTION, f"the digest was not sent: {SETTING} {problem}")
