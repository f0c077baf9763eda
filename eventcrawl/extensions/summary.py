"""The few lines that end a run."""

from __future__ import annotations

import logging

from eventcrawl.spiders.run import Run

logger = logging.getLogger(__name__)

_ALWAYS = ("processed", "created", "updated", "unchanged", "venues_created")
_IF_ANY = {
    "past": "past",
    "repeated": "repeated",
    "skipped_fresh": "requests skipped as fresh",
    "not_modified": "not modified",
}


def log_summary(run: Run) -> None:
    report, source = run.reporter.report, run.start.source
    counts = report.counts
    shown = _ALWAYS if run.store else _ALWAYS[:1]
    figures = [f"{counts[name]} {name.replace('_', ' ')}" for name in shown]
    figures += [f"{counts[name]} {words}" for name, words in _IF_ANY.items() if counts[name]]
    figures.append(f"{report.rejected.total()} rejected")
    logger.info("%s: %s (%d requests)", source, ", ".join(figures), counts["requests"])
    for reason, count in report.rejected.most_common():
        details = (f", such as: {row.detail}" for row in report.rejections if row.reason == reason)
        logger.warning("%d rejected for %s%s", count, reason, next(details, ""))
    for gap, _ in run.reporter.gaps.most_common(5):
        logger.warning("incomplete, so nothing is withdrawn: %s", gap)
    settlement = run.settlement
    if settlement.missing or settlement.withdrawn:
        logger.info("%d no longer listed, %d withdrawn", settlement.missing, settlement.withdrawn)
    if settlement.held:
        logger.warning(
            "%d listings vanished at once; they are held, not withdrawn", settlement.held
        )
    if report.failed:
        more = f" (and {counts['failures'] - 1} more failures)" if counts["failures"] > 1 else ""
        logger.error("%s failed (%s): %s%s", source, report.cause, report.message, more)
    elif report.cause:
        logger.warning("%s (%s): %s", source, report.cause, report.message)
