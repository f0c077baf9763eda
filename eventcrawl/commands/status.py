"""`status`: the health of every source, or of one in detail."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand, refuse_words
from eventcrawl.console.output import say_json
from eventcrawl.model.failures import Cause, CrawlError

if TYPE_CHECKING:
    from eventcrawl.operations.health import SourceHealth
    from eventcrawl.operations.monitor import Monitor


class Command(BaseCommand):
    usage = "[SOURCE] [--json] [--notify] | SOURCE --diff | SOURCE --response"
    summary = "Show each source's health; exit with 1 if one needs attention"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--notify", action="store_true", help="also send the digest, if any")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--json", action="store_true", help="print JSON")
        add("--diff", action="store_true", help="print only the repair on offer")
        add("--response", action="store_true", help="print only the response that it failed on")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.console import health
        from eventcrawl.operations.monitor import Monitor

        if not args and (opts.diff or opts.response):
            raise UsageError("name a source")
        named = [word for word in args[:1] if not word.startswith("-")]
        refuse_words(args[len(named) :])
        now = self.now()
        with self.open_store() as store:
            monitor = Monitor(store, self.settings)
            rows = [monitor.named(monitor.slug_for(name), now) for name in named]
            rows = rows or monitor.sources(now)
            if opts.diff or opts.response:
                text = _diff(monitor, rows[0]) if opts.diff else _response(monitor, rows[0])
                sys.stdout.buffer.write(text.encode())
                return
            if opts.json:
                say_json([monitor.describe(row) for row in rows])
            elif named:
                health.say_source(monitor, rows[0], named[0], now)
            else:
                health.say_sources(monitor, rows, now)
            self.exitcode = int(
                any(row.needs_attention for row in rows) or bool(store.curator.problem)
            )
            if opts.notify:
                self._notify(monitor, now)
            if problem := monitor.finder.folder_problem():
                raise CrawlError(Cause.BAD_INPUT, problem)

    def _notify(self, monitor: Monitor, now: datetime) -> None:
        from eventcrawl.operations.digest import send_digest
        from eventcrawl.operations.recipients import APPRISE_SETTING, WEBHOOK_SETTING, recipients_of

        if not (recipients := recipients_of(self.settings)):
            message = f"--notify needs {WEBHOOK_SETTING} or {APPRISE_SETTING}"
            raise CrawlError(Cause.BAD_INPUT, message)
        send_digest(monitor, recipients, now)


def _diff(monitor: Monitor, row: SourceHealth) -> str:
    if repair := monitor.repair_for(row):
        return repair.diff
    raise CrawlError(Cause.BAD_INPUT, f"no repair is on offer for {row.slug}")


def _response(monitor: Monitor, row: SourceHealth) -> str:
    if row.run_id and (run := monitor.run(row.run_id)) and run.report.evidence:
        return run.report.evidence.body
    raise CrawlError(Cause.BAD_INPUT, f"no response is kept for {row.slug}")
