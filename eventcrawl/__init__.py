"""Turn the web's event listings into one correct calendar.

The names in `__all__` are the public Python interface; everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eventcrawl.client import ApiError, Client
    from eventcrawl.extract.page_reader import read_events
    from eventcrawl.parsing.dates import parse_when
    from eventcrawl.parsing.prices import parse_price
    from eventcrawl.recipe.scraper import BaseScraper, ScrapeResult

__all__ = [
    "ApiError",
    "BaseScraper",
    "Client",
    "ScrapeResult",
    "parse_price",
    "parse_when",
    "read_events",
]
__version__ = "0.1.0"

_HOMES = {
    "ApiError": "client",
    "BaseScraper": "recipe.scraper",
    "Client": "client",
    "ScrapeResult": "recipe.scraper",
    "parse_price": "parsing.prices",
    "parse_when": "parsing.dates",
    "read_events": "extract.page_reader",
}


def __getattr__(name: str) -> Any:
    # Imported on first use: every command loads this package, and few need these.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
