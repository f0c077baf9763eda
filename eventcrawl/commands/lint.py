"""`lint`: check recipes without running them."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcrawl.console.command import BaseCommand


class Command(BaseCommand):
    usage = "[RECIPE...]"
    summary = "Check recipes, by slug, file or folder; with none, check them all"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--schema", action="store_true", help="print the JSON Schema instead")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.engine.lint import lint
        from eventcrawl.parsing.text import printable
        from eventcrawl.recipe.catalog import Catalog, recipes_in
        from eventcrawl.recipe.schema import json_schema

        if opts.schema:
            print(json.dumps(json_schema(), indent=1))
            return
        catalog = Catalog(self.settings["EVENTCRAWL_RECIPES"])
        locations = [at for name in args for at in recipes_in(Path(name)) or [catalog.find(name)]]
        locations = locations or list(catalog.recipes().values())
        broken = 0
        for location in locations:
            errors, warnings = lint(location, catalog)
            broken += bool(errors)
            for line in (*errors, *(f"{warning} (warning)" for warning in warnings)):
                print(printable(line))
        print(f"{len(locations)} checked, {broken} with errors")
        self.exitcode = int(broken > 0)
