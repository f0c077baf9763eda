"""`snooze`: stop hearing about one source for a time."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from datetime import timedelta

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from eventcrawl.commands import reports_errors
from eventcrawl.console.output import opened, say
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.durations import parse_duration

LONGEST = timedelta(days=3650)


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "SOURCE [DURATION | --off]"

    def short_desc(self) -> str:
        return "Keep a source out of the digest and of status's exit code; for 7d by default"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--off", action="store_true", help="end the snooze")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor

        if not args or (opts.off and args[1:]):
            raise UsageError
        try:
            length = parse_duration(" ".join(args[1:]) or "7d")
        except ValueError as error:
            raise CrawlError(Cause.BAD_INPUT, str(error)) from None
        if length > LONGEST:
            raise CrawlError(Cause.BAD_INPUT, f"a snooze lasts at most {LONGEST.days}d")
        assert self.settings is not None
        with opened(self, []) as (store, now):
            until = None if opts.off else now + length
            slug = Monitor(store, self.settings).snooze(args[0], until, now)
        if until:
            say(f"{slug} is snoozed until {format_instant(until)}. Its runs go on.")
        else:
            say(f"{slug} is not snoozed.")
