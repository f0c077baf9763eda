"""`lint`: check recipes without running them."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[RECIPE...]"

    def short_desc(self) -> str:
        return "Check recipes, by slug, file or folder; with none, check them all"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--schema", action="store_true", help="print the JSON Schema instead")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.engine.lint import lint
        from eventcrawl.parsing.text import printable
        from eventcrawl.recipe.catalog import Catalog, recipes_in
        from eventcrawl.recipe.schema import json_schema

        if opts.schema:
            print(json.dumps(json_schema(), indent=1))
            return
        assert self.settings is not None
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
