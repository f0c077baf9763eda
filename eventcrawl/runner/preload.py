"""Imported once by the fork server, so that no fork or worker pays for Python's start-up.

Nothing here may start a reactor, a thread or a connection: every child inherits this state.
"""

from __future__ import annotations

import gc
from datetime import UTC, datetime
from importlib import import_module
from pkgutil import iter_modules

from scrapy.utils.misc import load_object
from scrapy.utils.project import get_project_settings

from eventcrawl.extract.unify import unify
from eventcrawl.model.draft import Draft
from eventcrawl.recipe.plan import make_plan, recipe_for_url

_PACKAGES = """
    curation download engine exporters extensions extract lookups matching middlewares model parsing
    pipelines recipe runner spiders storage
""".split()
# Few crawls need the browser or a migration, and their libraries are slow to import.
_LEFT_OUT = ("eventcrawl.download.browser", "eventcrawl.storage.migrations")
# What the libraries themselves import only when it is first used.
_LIBRARIES = """
    email.policy psycopg2.extras sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite sqlite3
""".split()
_CLASS_SETTINGS = """
    DOWNLOADER DUPEFILTER_CLASS SCHEDULER SCHEDULER_MEMORY_QUEUE SCHEDULER_PRIORITY_QUEUE
    TWISTED_REACTOR
""".split()
_COMPONENT_SETTINGS = "DOWNLOADER_MIDDLEWARES SPIDER_MIDDLEWARES ITEM_PIPELINES EXTENSIONS".split()


def _preload() -> None:
    settings = get_project_settings()
    for name in _CLASS_SETTINGS:
        load_object(settings[name])
    for name in _COMPONENT_SETTINGS:
        for component in settings.getwithbase(name):  # Scrapy imports even those that are off
            load_object(component)
    for name in _LIBRARIES:
        import_module(name)
    for name in _PACKAGES:
        _import_all(f"eventcrawl.{name}")
    _warm_up()
    gc.freeze()


def _import_all(name: str) -> None:
    if name not in _LEFT_OUT:
        for module in iter_modules(getattr(import_module(name), "__path__", ())):
            _import_all(f"{name}.{module.name}")


def _warm_up() -> None:
    """Build the recipe's validators and the parsers' patterns, which are made at first use."""
    place = {"timezone": "Europe/London", "country": "GB"}
    plan = make_plan(recipe_for_url("example.invalid"), place, datetime.now(UTC), {})
    draft: Draft = {"title": "A show", "when": "5 March 2027, 8pm", "price": "£5"}
    unify(draft | {"venue_data": {"written": "A Hall, Room 1, 4 Mill Lane, Leeds"}}, plan.context)


_preload()
