"""Finding spiders. Every recipe is one, which gives each its own logs and feeds in scrapyd."""

from __future__ import annotations

import builtins
import sys
from functools import cached_property
from pathlib import Path
from typing import Self

from scrapy import Request, Spider
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoader
from scrapy.utils.misc import load_object

from eventcrawl.recipe.catalog import Catalog

SPIDERS = {
    "recipe": "eventcrawl.spiders.recipe.RecipeSpider",
    "site": "eventcrawl.spiders.site.SiteSpider",
}


class Loader:
    """Finds this project's spiders, the recipes, and a user's own spiders in SPIDER_MODULES.

    It imports only the project's spider that is asked for, and reads no recipe until it runs.
    """

    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._catalog = Catalog(settings["EVENTCRAWL_RECIPES"])

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls(settings)

    def load(self, spider_name: str) -> type[Spider]:
        """A name that no spider has is a recipe's. Raise UsageError if it means two things."""
        if spider_name in self._users.list():
            if spider_name in SPIDERS or spider_name in self._catalog.recipes():
                raise UsageError(
                    f"SPIDER_MODULES: the name {spider_name!r} is taken by a recipe or a built-in"
                    " spider; give your spider another",
                    print_help=False,
                )
            return self._users.load(spider_name)
        spider: type[Spider] = load_object(SPIDERS.get(spider_name, SPIDERS["recipe"]))
        if spider_name in SPIDERS:
            return spider
        return type(spider.__name__, (spider,), {"name": spider_name, "recipe_name": spider_name})

    def list(self) -> builtins.list[str]:
        return sorted({*SPIDERS, *self._catalog.recipes(), *self._users.list()})

    def find_by_request(self, request: Request) -> builtins.list[str]:
        return self._users.find_by_request(request)

    @cached_property
    def _users(self) -> SpiderLoader:
        # Scrapy looks beside scrapy.cfg, which a user of the installed program does not have.
        if self._settings.getlist("SPIDER_MODULES") and str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        try:
            return SpiderLoader.from_settings(self._settings)
        except (ImportError, SyntaxError) as error:
            raise UsageError(f"SPIDER_MODULES: {error}", print_help=False) from None
