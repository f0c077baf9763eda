"""`eventcrawl rebuild`: derive every venue and event again."""

from __future__ import annotations

from argparse import Namespace

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors
from eventcrawl.console.output import (
    opened,
    say,
)


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Group all stored listings afresh, keeping ids and decisions"

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        with opened(self, args) as (store, now):
            changed = store.rebuild(now=now)
        say(f"Rebuilt; events changed: {changed:,}")
