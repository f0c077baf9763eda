"""The base class of `preview`, `propose` and `record`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand

if TYPE_CHECKING:
    from eventcrawl.runner.trials import TrialResult
    from eventcrawl.spiders.trial import Trial


class TrialCommand(BaseCommand):
    """Tries the recipe or the address that is its one word, with arguments given as `-a`."""

    takes_words = True
    requires_crawler_process = True
    default_settings = {"LOG_INSTALL_ROOT_HANDLER": False, "FEEDS": {}}

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "-a",
            dest="arguments",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="an argument, as for crawl (may be repeated)",
        )

    def spider_arguments(self, args: list[str], opts: Namespace) -> dict[str, Any]:
        """Return the `-a` arguments, with the word as `url` if it looks like one, else `name`."""
        if len(args) != 1 or not all("=" in argument for argument in opts.arguments):
            raise UsageError
        given = dict(argument.split("=", 1) for argument in opts.arguments)
        return {"url" if "://" in args[0] else "name": args[0]} | given

    def try_recipe(self, trial: Trial, arguments: dict[str, Any]) -> TrialResult:
        """Run the recipe spider to its end, and set the exit status."""
        from eventcrawl.runner.launch import crawl_to_end
        from eventcrawl.runner.trials import TrialResult
        from eventcrawl.spiders.recipe import RecipeSpider

        assert self.crawler_process
        crawler = self.crawler_process.create_crawler(RecipeSpider)
        result = TrialResult(crawler)
        self.exitcode = crawl_to_end(self.crawler_process, crawler, arguments, trial)
        return result
