"""`lint`: check recipes and the calendar file without running or applying them."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say
from eventcrawl.model.failures import Cause, CrawlError

if TYPE_CHECKING:
    from eventcrawl.recipe.document import Document
    from eventcrawl.recipe.loading import Loaded


class Command(BaseCommand):
    usage = "[RECIPE...] [CALENDAR]"
    summary = "Check recipes, by slug, file or folder, or a calendar file; with none, check all"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--schema", action="store_true", help="print the JSON Schema instead")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.curation.calendar_file import is_calendar, read_document
        from eventcrawl.engine.lint import lint, lint_calendar
        from eventcrawl.recipe.catalog import Catalog, recipes_in
        from eventcrawl.recipe.loading import load_recipe
        from eventcrawl.recipe.schema import json_schema

        if opts.schema:
            print(json.dumps(json_schema(), indent=1))
            return
        catalog = Catalog(self.settings["EVENTCRAWL_RECIPES"])
        own = self.settings["EVENTCRAWL_CALENDAR"]
        files = [
            name for name in args or filter(None, [own]) if name == own or is_calendar(Path(name))
        ]
        names = [name for name in args if name not in files]
        locations = [at for name in names for at in recipes_in(Path(name)) or [catalog.find(name)]]
        locations = locations if args else list(catalog.recipes().values())
        paths = [Path(name).expanduser() for name in files]
        recipes = [(at, lint(at, catalog)) for at in locations]
        calendars = [(path, lint_calendar(path)) for path in paths]
        findings = [found for _, found in (*recipes, *calendars)]
        for each in findings:
            for line in (*each.errors, *(f"{warning} (warning)" for warning in each.warnings)):
                say(line)
        try:
            sound = (load_recipe(at, catalog) for at, found in recipes if not found.errors)
            documents = [read_document(path) for path, found in calendars if not found.errors]
            self._count([each for each in sound if each.recipe.rules], documents)
        except CrawlError as error:
            say(f"what the rules catch was not counted: {error} (warning)")
        broken = sum(bool(each.errors) for each in findings)
        print(f"{len(findings)} checked, {broken} with errors")
        self.exitcode = int(broken > 0)

    def _count(self, recipes: list[Loaded], files: list[Document]) -> None:
        if not (recipes or files):
            return
        from eventcrawl.console.rules import say_calendar, say_rules
        from eventcrawl.curation.calendar_file import load_calendar, source_rules
        from eventcrawl.operations.curation import tally
        from eventcrawl.storage.sql.database import Database
        from eventcrawl.storage.store import Store

        own = {
            x.recipe.slug: rules for x in recipes if (rules := source_rules(x.data, x.documents))
        }
        if (database := Database(self.settings["EVENTCRAWL_DATABASE_URL"])).is_absent:
            raise CrawlError(Cause.DATABASE, f"there is no database {database.name} yet")
        with Store.from_settings(self.settings) as store:
            if recipes:
                found = tally(store, None, own, self.now())
                for each in recipes:
                    say_rules(each.recipe.slug, own[each.recipe.slug].rules, each.documents, found)
            for document in files:
                calendar = load_calendar(document)
                say_calendar(calendar, document, tally(store, calendar, own, self.now()))
