"""`snooze`: stop hearing about one source for a time."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from datetime import timedelta

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.durations import parse_duration

LONGEST = timedelta(days=3650)


class Command(BaseCommand):
    usage = "SOURCE [DURATION | --off]"
    summary = "Keep a source out of the digest and of status's exit code; for 7d by default"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--off", action="store_true", help="end the snooze")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor

        if not args or (opts.off and args[1:]):
            raise UsageError
        try:
            length = parse_duration(" ".join(args[1:]) or "7d")
        except ValueError as error:
            raise CrawlError(Cause.BAD_INPUT, str(error)) from None
        if length > LONGEST:
            raise CrawlError(Cause.BAD_INPUT, f"a snooze lasts at most {LONGEST.days}d")
        now = self.now()
        with self.open_store() as store:
            until = None if opts.off else now + length
            slug = Monitor(store, self.settings).snooze(args[0], until, now)
        if until:
            say(f"{slug} is snoozed until {format_instant(until)}. Its runs go on.")
        else:
            say(f"{slug} is not snoozed.")
