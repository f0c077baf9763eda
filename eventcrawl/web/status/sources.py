"""The sources, one source, and one run."""

from __future__ import annotations

import re
from collections import Counter
from datetime import timedelta
from functools import lru_cache

from starlette.responses import PlainTextResponse, Response

from eventcrawl.operations.drift import Finding
from eventcrawl.operations.health import STATES, SourceHealth
from eventcrawl.operations.schedule.sources import SHIPPED_NOTE
from eventcrawl.operations.sources.adding import addresses_of
from eventcrawl.parsing.text import fold, printable, shorten
from eventcrawl.storage.crawls.runs import DETAILS_KEPT, StoredRun
from eventcrawl.storage.listings.removals import stored_sources
from eventcrawl.web.status import wording
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.visit import Visit, refusal

PAGE_SIZE = 40
SNOOZE_DAYS = ("1", "7", "30")
_GROUPS = ("attention", "healthy", "other")


def show_sources(visit: Visit) -> Response:
    everyone = sorted(visit.monitor.sources(visit.now), key=_order)
    groups = [_group(source) for source in everyone]
    totals = Counter(groups) + Counter(all=len(everyone))
    show = visit.query("show") if visit.query("show") in _GROUPS else "all"
    rows = [each for each, group in zip(everyone, groups, strict=True) if show in ("all", group)]
    if wanted := visit.query("q"):
        folded = fold(wanted)
        rows = [
            each
            for each in rows
            if folded in _searchable(each.name, f"{each.slug} {address_of(visit, each.slug)}")
        ]
    paging = visit.paging(PAGE_SIZE, len(rows))
    shown = rows[paging.offset :][:PAGE_SIZE]
    return visit.page(
        "sources.html",
        rows=shown,
        total=len(rows),
        totals=totals,
        paging=paging,
        show=show,
        q=wanted,
        problem=visit.monitor.finder.folder_problem(),
        shipped_note=SHIPPED_NOTE,
        addresses={each.slug: address_of(visit, each.slug) for each in shown},
        repairable={each.slug for each in shown if visit.monitor.repair_for(each)},
        removed=[
            x
            for x in stored_sources(visit.store).values()
            if x.removed_at and not x.erased and x.slug not in visit.monitor.finder.own
        ],
    )


def show_source(visit: Visit) -> Response:
    source = source_asked(visit)
    return visit.page(
        "source.html",
        source=source,
        runs=visit.monitor.runs(source.slug),
        repair=visit.monitor.repair_for(source),
        snoozes=SNOOZE_DAYS,
        recipe=visit.monitor.finder.own.get(source.slug),
        url=address_of(visit, source.slug),
    )


def address_of(visit: Visit, slug: str) -> str:
    """Return the address by which a person knows a source, if it has a recipe."""
    source = visit.monitor.finder.own.get(slug)
    if source is None or source.loaded is None:
        return ""
    return next(filter(None, addresses_of(source)), source.loaded.recipe.base_url)


def run_now(visit: Visit) -> Response:
    source = source_asked(visit)
    visit.monitor.run_now(source.slug, visit.now)
    return visit.redirect(visit.back, f"{source.name} is starting.")


def snooze(visit: Visit) -> Response:
    source, days = source_asked(visit), visit.field("days")
    if days not in SNOOZE_DAYS:
        raise refusal(400, f"A snooze lasts one of these numbers of days: {', '.join(SNOOZE_DAYS)}")
    visit.monitor.snooze(source.slug, visit.now + timedelta(days=int(days)), visit.now)
    length = wording.counted(int(days), "day")
    return visit.redirect(visit.back, f"{source.name} goes on running, with no alert for {length}.")


def wake(visit: Visit) -> Response:
    source = source_asked(visit)
    visit.monitor.snooze(source.slug, None, visit.now)
    return visit.redirect(visit.back, f"{source.name} is no longer snoozed.")


def show_run(visit: Visit) -> Response:
    run = _run(visit)
    source, report = visit.monitor.source(run.source, visit.now), run.report
    findings = [Finding(report.cause.value, report.message)] if report.cause else []
    repair = None
    if source and source.run_id == run.id:  # its health rests on this run
        repair = visit.monitor.repair_for(source)
        findings = list(source.findings) if source.state == "warning" else findings
    return visit.page(
        "run.html",
        run=run,
        name=source.name if source else run.source,
        source_page=source and address("sources", source.slug),
        findings=findings,
        repair=repair,
        details_kept=DETAILS_KEPT,
    )


def download_response(visit: Visit) -> Response:
    run = _run(visit)
    if run.report.evidence is None:
        raise refusal(404, f"No response is kept for run {run.id}.")
    return _download(f"run-{run.id}-response.txt", printable(run.report.evidence.body))


def download_repair(visit: Visit) -> Response:
    source = source_asked(visit)
    if repair := visit.monitor.repair_for(source):
        return _download("repair.diff", repair.diff)
    raise refusal(404, f"No repair is on offer for {source.slug}.")


def _download(name: str, text: str) -> Response:
    """Return a text file to save. Shown as HTML, a scraped page would run on this origin."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return PlainTextResponse(text, headers=headers)


def _order(source: SourceHealth) -> tuple[int, str]:
    state = source.state if source.needs_attention else "ok"
    return STATES.index(state), _searchable(source.name, source.slug)


def _group(source: SourceHealth) -> str:
    if source.needs_attention:
        return "attention"
    return "healthy" if source.state in ("ok", "empty") else "other"


@lru_cache(maxsize=4096)
def _searchable(name: str, slug: str) -> str:
    return fold(f"{name} {slug}")


def source_asked(visit: Visit) -> SourceHealth:
    slug = visit.path("slug")
    if source := visit.monitor.source(slug, visit.now):
        return source
    raise refusal(404, f"No source is named {shorten(slug)!r}.")


def _run(visit: Visit) -> StoredRun:
    number = visit.path("id")
    if re.fullmatch("[0-9]{1,10}", number) and (run := visit.monitor.run(int(number))):
        return run
    raise refusal(404, f"No run has the number {shorten(number)}.")
