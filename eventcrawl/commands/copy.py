"""`copy`: move the database between SQLite and PostgreSQL."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say


class Command(BaseCommand):
    usage = "--to DATABASE_URL"
    summary = "Copy everything to an empty database, with the same ids and revisions"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--to", metavar="DATABASE_URL", required=True, help="an empty database")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.copying import copy_database

        with self.open_store() as store:
            copied = copy_database(store, opts.to)
        rows = f"{sum(copied.rows.values()):,} rows in {len(copied.rows)} tables"
        say(f"Copied and checked {rows}, up to revision {copied.revision}.")
        say(f"To use {copied.target}, set EVENTCRAWL_DATABASE_URL to it.")
        if copied.is_behind:
            fix = "stop the schedule and the server, and copy again to an empty database"
            print(f"warning: the source is in use, so the copy may lag; {fix}", file=sys.stderr)
