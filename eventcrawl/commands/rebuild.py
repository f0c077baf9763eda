"""`rebuild`: derive every venue and event again."""

from __future__ import annotations

from argparse import Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say


class Command(BaseCommand):
    summary = "Group all stored listings afresh, keeping ids and decisions"

    def execute(self, args: list[str], opts: Namespace) -> None:
        now = self.now()
        with self.open_store() as store:
            changed = store.rebuild(now=now)
        say(f"Rebuilt; events changed: {changed:,}")
