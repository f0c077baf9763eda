"""The base class of every command."""

from __future__ import annotations

import sys
from abc import abstractmethod
from argparse import ArgumentParser, Namespace
from datetime import datetime
from io import TextIOWrapper
from typing import TYPE_CHECKING, ClassVar

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from eventcrawl.console.pipes import exit_on_closed_pipe
from eventcrawl.model.failures import CrawlError
from eventcrawl.model.instants import current_time

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


class BaseCommand(ScrapyCommand):
    """A subclass sets `summary` and writes `execute`.

    A CrawlError from `execute` becomes one line on standard error, and exit status 1.
    """

    summary: ClassVar[str]
    usage: ClassVar[str] = "[options]"
    takes_words: ClassVar[bool] = False
    """Whether `execute` reads the words that no declared option took. If not, they are refused."""

    needs_calendar: ClassVar[bool] = False
    """Whether a broken calendar file is an error. If not, it is only reported."""

    requires_crawler_process = False
    settings: Settings

    def add_own_options(self, parser: ArgumentParser) -> None:
        """Declare the options beyond Scrapy's global ones."""

    @abstractmethod
    def execute(self, args: list[str], opts: Namespace) -> None:
        """Do the work, and set `exitcode` if it is not 0."""

    def now(self) -> datetime:
        return current_time(self.settings["EVENTCRAWL_NOW"])

    def open_store(self) -> Store:
        """Open the database, with any edited rules in force."""
        from eventcrawl.storage.store import Store

        now, store = self.now(), Store.from_settings(self.settings)
        try:
            (store.curator.follow if self.needs_calendar else store.curator.keep_up)(now)
        except BaseException:
            store.close()
            raise
        return store

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.summary

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        self.add_own_options(parser)

    def run(self, args: list[str], opts: Namespace) -> None:
        if not self.takes_words:
            refuse_words(args)
        if isinstance(sys.stdout, TextIOWrapper):  # a terminal may lack a title's letters
            sys.stdout.reconfigure(errors="replace")
        with exit_on_closed_pipe():
            try:
                self.execute(args, opts)
            except CrawlError as error:
                print(f"error: {error}", file=sys.stderr)
                self.exitcode = 1


def refuse_words(words: list[str]) -> None:
    if words:
        raise UsageError(f"unexpected {' '.join(words)!r}")
