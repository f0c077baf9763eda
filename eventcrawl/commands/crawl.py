"""`crawl`, with a short log and an exit status that tells the truth."""

from __future__ import annotations

from argparse import Namespace

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from eventcrawl.commands import reports_errors


class Command(crawl.Command):
    default_settings = {"LOG_INSTALL_ROOT_HANDLER": False}

    def short_desc(self) -> str:
        return "Run a spider: recipe -a name=RECIPE, recipe -a url=URL, or site -a seeds=URL"

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        # It inspects every loaded module as it loads, which is cheapest before the others.
        import scrapy.core.downloader.contextfactory  # noqa: F401

        from eventcrawl.runner.launch import crawl_to_end

        if len(args) != 1:
            raise UsageError
        assert self.crawler_process
        crawler = self.crawler_process.create_crawler(args[0])
        self.exitcode = crawl_to_end(self.crawler_process, crawler, opts.spargs)
