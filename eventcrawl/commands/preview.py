"""`preview`: see what a recipe reads, and store nothing."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from eventcrawl.console.trials import TrialCommand


class Command(TrialCommand):
    usage = "RECIPE|URL [-a NAME=VALUE...]"
    summary = "Show raw beside parsed values for a recipe's first page; nothing is stored"

    def add_own_options(self, parser: ArgumentParser) -> None:
        super().add_own_options(parser)
        parser.add_argument("--rows", type=int, default=3, help="rows to show in full (default 3)")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.console.preview import show_preview
        from eventcrawl.spiders.trial import FIRST_LOOK, Trial

        given = self.spider_arguments(args, opts)
        # A fixture costs no site anything, and whoever names a number of pages wants them all.
        trial = Trial() if given.keys() & {"replay", "max_pages"} else FIRST_LOOK
        show_preview(self.try_recipe(trial, given), opts.rows, sys.stdout)
