"""Imported once by the fork server, so that no local run pays for Python's start-up.

Nothing here may start a reactor, a thread or a connection: every run inherits this state.
"""

from __future__ import annotations

import gc
from datetime import UTC, datetime
from importlib import import_module

from scrapy.utils.misc import load_object, walk_modules_iter
from scrapy.utils.project import get_project_settings

from eventcrawl.extract.unify import unify
from eventcrawl.recipe.plan import make_plan, recipe_for_url

_COMPONENT_TABLES = "DOWNLOADER_MIDDLEWARES SPIDER_MIDDLEWARES ITEM_PIPELINES EXTENSIONS".split()
# What a run imports only when it gets there. The browser is left out: few sources need it.
_LAZY = """
    eventcrawl.runner.forks eventcrawl.spiders.loader eventcrawl.spiders.recipe
    eventcrawl.runner.launch eventcrawl.storage.store eventcrawl.storage.crawls.liveness
    eventcrawl.engine.auto eventcrawl.extract.plain eventcrawl.lookups.passes
    eventcrawl.storage.lookups.cache scrapy.dupefilters scrapy.pqueues scrapy.squeues email.policy
    sqlalchemy.dialects.sqlite sqlalchemy.dialects.postgresql sqlite3 psycopg2.extras
    twisted.internet.asyncioreactor scrapy.core.scheduler scrapy.core.downloader
""".split()


def _preload() -> None:
    settings = get_project_settings()
    for table in _COMPONENT_TABLES:
        for component in settings.getwithbase(table):  # Scrapy imports even those that are off
            load_object(component)
    for handler in filter(None, settings.getwithbase("DOWNLOAD_HANDLERS").values()):
        load_object(handler)
    list(walk_modules_iter("eventcrawl.extract.formats"))
    for name in _LAZY:
        import_module(name)
    _warm_up()
    gc.freeze()


def _warm_up() -> None:
    """The recipe's validators and the parsers' patterns are built when they are first used."""
    place = {"timezone": "Europe/London", "country": "GB"}
    plan = make_plan(recipe_for_url("example.invalid"), place, datetime.now(UTC), {})
    unify({"title": "A show", "when": "5 March 2027, 8pm", "price": "£5"}, plan.context)


_preload()
