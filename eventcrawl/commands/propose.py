"""`propose`: write a recipe for an address."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors
from eventcrawl.console import trials
from eventcrawl.model.failures import Cause, CrawlError


class Command(ScrapyCommand):
    default_settings = trials.SETTINGS

    def syntax(self) -> str:
        return "URL [-a timezone=... -a city=... -a country=...] [-o FILE]"

    def short_desc(self) -> str:
        return "Print the shortest recipe for an address, and preview its events"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        trials.add_arguments_option(parser)
        parser.add_argument("-o", dest="file", type=Path, help="also save the recipe as a new file")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.console.preview import show_preview
        from eventcrawl.engine.proposal import propose
        from eventcrawl.spiders.trial import FIRST_LOOK

        given = trials.read_arguments(args, opts)
        given["url"] = given.pop("name", args[0])
        if opts.file and opts.file.exists():
            raise CrawlError(Cause.BAD_INPUT, f"{opts.file} exists; remove it or name another file")
        spider, entries, lines = trials.try_crawl(self, FIRST_LOOK, given)
        # Only the recipe goes to standard output, so that it can be redirected.
        show_preview(entries, lines, spider.run.reporter.report.rejections, 0, sys.stderr)
        listings = [entry.listing for entry in entries if entry.listing]
        if not listings or spider.walk.auto.first is None:
            self.exitcode = 1
            return
        recipe = propose(spider.plan, spider.walk.auto.first, listings)
        print(recipe, end="")
        if opts.file:
            try:
                opts.file.parent.mkdir(parents=True, exist_ok=True)
                opts.file.write_text(recipe, encoding="utf-8")
            except OSError as error:
                raise CrawlError(
                    Cause.BAD_INPUT, f"cannot write {opts.file}: {error.strerror}"
                ) from None
