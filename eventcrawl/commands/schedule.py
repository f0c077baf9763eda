"""`schedule`: run each source when it is due."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from eventcrawl.commands import reports_errors
from eventcrawl.console.output import opened


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[--once | --now] [RECIPE...]"

    def short_desc(self) -> str:
        return "Run the recipes in EVENTCRAWL_RECIPES, or those named, whenever they are due"

    def long_desc(self) -> str:
        return f"{self.short_desc()}. A shipped recipe runs only if it is named or extended."

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_mutually_exclusive_group().add_argument
        add("--once", action="store_true", help="run what is due, wait for it, and exit")
        add("--now", action="store_true", help="like --once, whether due or not")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor
        from eventcrawl.operations.schedule.loop import SchedulerLoop
        from eventcrawl.runner.logs import install_logging

        if unknown := [word for word in args if word.startswith("-")]:
            raise UsageError(f"unknown option {unknown[0]}")
        assert self.settings is not None
        install_logging(self.settings)
        with opened(self, []) as (store, _):
            monitor = Monitor(store, self.settings)
            loop = SchedulerLoop(
                monitor,
                self.settings,
                args,
                "now" if opts.now else "once" if opts.once else "daemon",
            )
            self.exitcode = int(not loop.work())
