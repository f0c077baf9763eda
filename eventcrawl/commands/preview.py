"""`preview`: see what a recipe reads, and store nothing."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import _trying, reports_errors


class Command(ScrapyCommand):
    default_settings = _trying.SETTINGS

    def syntax(self) -> str:
        return "RECIPE|URL [-a NAME=VALUE...]"

    def short_desc(self) -> str:
        return "Show raw beside parsed values for a recipe's first page; nothing is stored"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        _trying.add_arguments_option(parser)
        parser.add_argument("--rows", type=int, default=3, help="rows to show in full (default 3)")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.exporters.preview import show_preview
        from eventcrawl.spiders.trial import FIRST_LOOK, Trial

        given = _trying.read_arguments(args, opts)
        # A fixture costs no site anything, and whoever names a number of pages wants them all.
        trial = Trial() if given.keys() & {"replay", "max_pages"} else FIRST_LOOK
        spider, entries, lines = _trying.try_crawl(self, trial, given)
        show_preview(entries, lines, spider.run.account.report.rejections, opts.rows, sys.stdout)
