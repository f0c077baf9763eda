"""`crawl`: for our spiders, a short log and an exit status that tells whether the run failed."""

from __future__ import annotations

from argparse import Namespace

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.spiderloader import get_spider_loader

from eventcrawl.console.command import BaseCommand


class Command(BaseCommand, crawl.Command):
    usage = "[options] <spider>"
    summary = "Run a spider: recipe -a name=RECIPE, recipe -a url=URL, or site -a seeds=URL"
    takes_words = True
    requires_crawler_process = True

    def process_options(self, args: list[str], opts: Namespace) -> None:
        # It inspects every loaded module as it loads, which is cheapest before the others.
        import scrapy.core.downloader.contextfactory  # noqa: F401

        super().process_options(args, opts)
        if len(args) != 1:
            raise UsageError
        if _is_ours(get_spider_loader(self.settings).load(args[0])):
            self.settings.set("LOG_INSTALL_ROOT_HANDLER", False, priority="command")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.runner.launch import crawl_to_end
        from eventcrawl.runner.watchdog import exit_within_grace

        process = self.crawler_process
        assert process
        spider = process.spider_loader.load(args[0])
        if _is_ours(spider):
            self.exitcode = crawl_to_end(process, process.create_crawler(spider), opts.spargs)
            exit_within_grace(self.exitcode)
        else:  # a user's own spider gets Scrapy's log, signals and exit status
            crawl.Command.run(self, args, opts)


def _is_ours(spider: type[Spider]) -> bool:
    return any(base.__module__.startswith("eventcrawl.spiders.") for base in spider.__mro__)
