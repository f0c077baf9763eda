"""`publish`: the calendar as a static website."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand, refuse_words


class Command(BaseCommand):
    usage = "FOLDER [--allow-empty]"
    summary = "Write the calendar as a website that any host can serve"
    takes_words = True
    needs_calendar = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--allow-empty", action="store_true", help="even if most events have suddenly gone"
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.publishing import publish

        refuse_words([word for word in args if word.startswith("-")] or args[1:])
        if not (folder := args[0] if args else self.settings["EVENTCRAWL_PUBLISH"]):
            raise UsageError("name the folder to publish to")
        with self.open_store() as store:
            done = publish(store, Path(folder), self.now(), allow_empty=opts.allow_empty)
        for warning in done.warnings:
            print(f"warning: {warning}", file=sys.stderr)
        print(done)
