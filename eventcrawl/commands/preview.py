"""`preview`: see what a recipe reads, and store nothing."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors
from eventcrawl.console import trials


class Command(ScrapyCommand):
    default_settings = trials.SETTINGS

    def syntax(self) -> str:
        return "RECIPE|URL [-a NAME=VALUE...]"

    def short_desc(self) -> str:
        return "Show raw beside parsed values for a recipe's first page; nothing is stored"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        trials.add_arguments_option(parser)
        parser.add_argument("--rows", type=int, default=3, help="rows to show in full (default 3)")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.console.preview import show_preview
        from eventcrawl.spiders.trial import FIRST_LOOK, Trial

        given = trials.read_arguments(args, opts)
        # A fixture costs no site anything, and whoever names a number of pages wants them all.
        trial = Trial() if given.keys() & {"replay", "max_pages"} else FIRST_LOOK
        spider, entries, lines = trials.try_crawl(self, trial, given)
        show_preview(entries, lines, spider.run.reporter.report.rejections, opts.rows, sys.stdout)
