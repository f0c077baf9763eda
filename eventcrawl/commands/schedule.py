"""`schedule`: run each source when it is due."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand


class Command(BaseCommand):
    usage = "[--once | --now] [RECIPE...]"
    summary = "Run the recipes in EVENTCRAWL_RECIPES, or those named, whenever they are due"
    takes_words = True

    def long_desc(self) -> str:
        return f"{self.summary}. A shipped recipe runs only if it is named or extended."

    def add_own_options(self, parser: ArgumentParser) -> None:
        add = parser.add_mutually_exclusive_group().add_argument
        add("--once", action="store_true", help="run what is due, wait for it, and exit")
        add("--now", action="store_true", help="like --once, whether due or not")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor
        from eventcrawl.operations.schedule.loop import SchedulerLoop
        from eventcrawl.operations.schedule.scheduler import Mode
        from eventcrawl.runner.logs import install_logging

        if unknown := [word for word in args if word.startswith("-")]:
            raise UsageError(f"unknown option {unknown[0]}")
        mode: Mode = "now" if opts.now else "once" if opts.once else "daemon"
        install_logging(self.settings)
        with self.open_store() as store:
            loop = SchedulerLoop(Monitor(store, self.settings), self.settings, args, mode)
            self.exitcode = int(not loop.work())
