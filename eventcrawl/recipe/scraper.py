"""The interface of a recipe's scraper.py, and loading it."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from eventcrawl.model.failures import Cause, CrawlError

Method = Callable[[Any, dict[str, Any]], Awaitable[Any]]


@dataclass
class ScrapeResult:
    """One page of items. While `has_next` is true the method is called for the next page."""

    items: list[dict[str, Any]] = field(default_factory=list)
    current_page: int = 1
    has_next: bool = False
    has_prev: bool = False
    total_pages: int | None = None
    total_items: int | None = None


class BaseScraper:
    """Subclass it as `Scraper`. A method named after an endpoint replaces that endpoint's YAML.

    It gets a blank Playwright page, and `page`, `query` and the recipe's values in `params`.
    """

    async def read(self, page: Any, params: dict[str, Any]) -> ScrapeResult:
        raise NotImplementedError

    async def search(self, page: Any, params: dict[str, Any]) -> ScrapeResult:
        raise NotImplementedError

    def supports_read(self) -> bool:
        return type(self).read is not BaseScraper.read

    def supports_search(self) -> bool:
        return type(self).search is not BaseScraper.search


def load_methods(code: str, path: str, endpoints: list[str]) -> dict[str, Method]:
    """Run scraper.py and return its method for each endpoint that has one."""
    module = ModuleType(f"eventcrawl_scraper_{abs(hash(path))}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    try:
        exec(compile(code, path, "exec"), vars(module))
        scraper = vars(module)["Scraper"]() if "Scraper" in vars(module) else None
    except Exception as error:
        raise CrawlError(Cause.BAD_RECIPE, f"{path}: {type(error).__name__}: {error}") from error
    if scraper is None:
        raise CrawlError(
            Cause.BAD_RECIPE, f"{path}: define `class Scraper(eventcrawl.BaseScraper)`"
        )
    methods = {}
    for endpoint in endpoints:
        name = endpoint.replace("-", "_")
        written = getattr(type(scraper), name, None)
        if written is None or written is getattr(BaseScraper, name, None):
            continue
        if not inspect.iscoroutinefunction(written):
            raise CrawlError(
                Cause.BAD_RECIPE, f"{path}: make it `async def {name}(self, page, params)`"
            )
        methods[endpoint] = getattr(scraper, name)
    return methods
