"""What `preview`, `propose` and `record` share: a crawl whose results the command keeps."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy import signals as scrapy_signals
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from eventcrawl.model import signals

if TYPE_CHECKING:
    from eventcrawl.engine.steps import Entry
    from eventcrawl.spiders.recipe import RecipeSpider
    from eventcrawl.spiders.trial import Trial

SETTINGS = {"LOG_INSTALL_ROOT_HANDLER": False, "FEEDS": {}}


class Tried(NamedTuple):
    spider: RecipeSpider
    entries: list[Entry]
    lines: list[dict[str, Any]]  # the feed


def add_arguments_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-a",
        dest="arguments",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an argument, as for crawl (may be repeated)",
    )


def read_arguments(args: list[str], opts: Namespace) -> dict[str, Any]:
    """The one positional argument is a recipe, or an address if it looks like one."""
    if len(args) != 1 or not all("=" in argument for argument in opts.arguments):
        raise UsageError
    given = dict(argument.split("=", 1) for argument in opts.arguments)
    return {"url" if "://" in args[0] else "name": args[0]} | given


def try_crawl(command: ScrapyCommand, trial: Trial, arguments: dict[str, Any]) -> Tried:
    """Run the recipe spider to its end, and set the command's exit status."""
    from eventcrawl.runner.launch import crawl_to_end
    from eventcrawl.spiders.recipe import RecipeSpider

    entries: list[Entry] = []
    lines: list[dict[str, Any]] = []

    def keep_entry(entry: Entry) -> None:
        entries.append(entry)

    def keep_line(item: dict[str, Any]) -> None:
        lines.append(item)

    assert command.crawler_process
    crawler = command.crawler_process.create_crawler(RecipeSpider)
    crawler.signals.connect(keep_entry, signals.entry_accepted)
    crawler.signals.connect(keep_line, scrapy_signals.item_scraped)
    command.exitcode = crawl_to_end(command.crawler_process, crawler, arguments, trial)
    assert isinstance(crawler.spider, RecipeSpider)
    return Tried(crawler.spider, entries, lines)
