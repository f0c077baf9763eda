"""Every table. A new module here is found by itself; it needs a migration beside it."""

from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import MetaData

from eventcrawl.storage.tables.base import metadata


def all_tables() -> MetaData:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
