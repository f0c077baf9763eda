"""Imported once by the fork server, so that no local run pays for Python's start-up.

Nothing here may start a reactor, a thread or a connection: every run inherits this state.
"""

from __future__ import annotations

import gc
from importlib import import_module

from scrapy.utils.misc import load_object, walk_modules_iter
from scrapy.utils.project import get_project_settings

_COMPONENT_TABLES = (
    "DOWNLOAD_HANDLERS DOWNLOADER_MIDDLEWARES SPIDER_MIDDLEWARES ITEM_PIPELINES EXTENSIONS"
).split()
# What a run imports only when it gets there. The browser is left out: few sources need it.
_LAZY = """
    eventcrawl.operations.local eventcrawl.spiders.loader eventcrawl.spiders.recipe
    eventcrawl.spiders.running eventcrawl.storage.store eventcrawl.storage.liveness
    eventcrawl.engine.auto eventcrawl.extract.plain
    sqlalchemy.dialects.sqlite sqlalchemy.dialects.postgresql sqlite3 psycopg2.extras
    twisted.internet.asyncioreactor scrapy.core.scheduler scrapy.core.downloader
""".split()


def _preload() -> None:
    settings = get_project_settings()
    for table in _COMPONENT_TABLES:
        for key, value in settings.getwithbase(table).items():
            if value is not None:
                load_object(value if isinstance(value, str) else key)
    list(walk_modules_iter("eventcrawl.extract.readers"))
    for name in _LAZY:
        import_module(name)
    gc.freeze()


_preload()
