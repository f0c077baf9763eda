"""Finding spiders. Every recipe is one, which gives each its own logs and feeds in scrapyd."""

from __future__ import annotations

import builtins
from typing import Self

from scrapy import Request, Spider
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from eventcrawl.recipe.catalog import Catalog

SPIDERS = {
    "recipe": "eventcrawl.spiders.recipe.RecipeSpider",
    "site": "eventcrawl.spiders.site.SiteSpider",
}


class Loader:
    """Imports only the spider asked for, and reads no recipe until it runs."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls(Catalog(settings["EVENTCRAWL_RECIPES"]))

    def load(self, spider_name: str) -> type[Spider]:
        spider: type[Spider] = load_object(SPIDERS.get(spider_name, SPIDERS["recipe"]))
        if spider_name in SPIDERS:
            return spider
        return type(spider.__name__, (spider,), {"name": spider_name, "recipe_name": spider_name})

    def list(self) -> builtins.list[str]:
        return sorted({*SPIDERS, *self._catalog.recipes()})

    def find_by_request(self, request: Request) -> builtins.list[str]:
        return []
