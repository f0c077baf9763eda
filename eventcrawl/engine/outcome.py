"""The judgement of a run that met no error on its way: is what it found believable?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from eventcrawl.engine.reporter import Reporter
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.run import RunReport

if TYPE_CHECKING:
    from eventcrawl.recipe.schema import Expect

MANY_REJECTIONS = 10

_CAUSES = {
    "unreadable_date": Cause.DATES_UNREADABLE,
    "no_date": Cause.DATES_UNREADABLE,
    "no_timezone": Cause.DATES_UNREADABLE,
    "too_far_ahead": Cause.DATES_UNREADABLE,
    "garbled_text": Cause.WRONG_FORMAT,
    "missing_field": Cause.NO_MATCH,
    "page_not_found": Cause.NOT_FOUND,
    "robots_txt": Cause.ROBOTS,
}


def judge(reporter: Reporter, expect: Expect | None) -> None:
    """Give the report its cause, if it has none yet and deserves one."""
    report = reporter.report
    if report.cause is not None:
        return
    found = report.counts["processed"]
    doubt = _mostly_rejected(report) if found else _why_nothing(reporter)
    if expect and (doubt is None or doubt.cause is Cause.EMPTY):
        missed = _missed(report, expect)
        if missed and doubt:
            missed.message += f": {doubt}"
        doubt = missed or doubt
    if doubt:
        report.cause, report.message = doubt.cause, doubt.message


def _why_nothing(reporter: Reporter) -> CrawlError:
    report = reporter.report
    past = report.counts["past"]
    if report.rejected.total() > (0 if report.counts["private"] else past):
        return _rejections(report, "no row could be used")
    if private := report.counts["private"]:
        return CrawlError(Cause.EMPTY, f"all {private} coming entries are private")
    if past:
        return CrawlError(
            Cause.ALL_PAST, f"all {past} listings are past; is the page still kept up?"
        )
    return reporter.nothing or CrawlError(Cause.EMPTY, "the source lists nothing")


def _unreadable(report: RunReport) -> int:
    return report.rejected.total() - report.rejected["too_far_ahead"]


def _mostly_rejected(report: RunReport) -> CrawlError | None:
    rejected, read = _unreadable(report), report.counts["processed"] + report.counts["past"]
    if rejected >= MANY_REJECTIONS and rejected > read:
        return _rejections(report, f"{rejected} of {rejected + read} rows were rejected")
    return None


def _rejections(report: RunReport, lead: str) -> CrawlError:
    reason, count = report.rejected.most_common(1)[0]
    details = (f", such as: {row.detail}" for row in report.rejections if row.reason == reason)
    message = f"{lead}; {count} for {reason}{next(details, '')}"
    return CrawlError(_CAUSES.get(reason, Cause.ROWS_REJECTED), message)


def _missed(report: RunReport, expect: Expect) -> CrawlError | None:
    found, rejected = report.counts["processed"], _unreadable(report)
    misses = []
    if found < expect.min_events:
        misses.append(f"at least {expect.min_events} events, found {found}")
    for name, share in expect.filled.items():
        if found and report.filled[name] < share * found:
            misses.append(
                f"{name} in {share:.0%} of listings, found {report.filled[name] / found:.0%}"
            )
    if expect.max_rejected is not None and rejected > expect.max_rejected * (found + rejected):
        misses.append(
            f"at most {expect.max_rejected:.0%} rejected, found {rejected} of {found + rejected}"
        )
    return CrawlError(Cause.EXPECTATION, f"expected {'; '.join(misses)}") if misses else None
