"""Imported once by the fork server, so that no fork or worker pays for Python's start-up.

Nothing here may leave a reactor, a thread or a connection open: every child inherits this state.
"""

from __future__ import annotations

import gc
from dataclasses import replace
from datetime import UTC, datetime
from importlib import import_module
from pkgutil import iter_modules

from scrapy.utils.misc import load_object
from scrapy.utils.project import get_project_settings

from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.extract.unify import unify
from eventcrawl.recipe.plan import make_plan, recipe_for_url
from eventcrawl.recipe.platforms import known_platforms
from eventcrawl.storage.store import Store

_PACKAGES = """
    curation download engine exporters extensions extract identity lookups matching middlewares
    model parsing pipelines recipe runner spiders storage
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
# Another country's towns and address words cost each of its runs some 30 ms.
_PLACES = (
    ("US", "Austin", "America/Chicago"),
    ("DE", "Bonn", "Europe/Berlin"),
    ("PL", "Opole", "Europe/Warsaw"),
    ("GB", "Leeds", "Europe/London"),
)
_CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
DTSTART:20270305T200000
RRULE:FREQ=WEEKLY;COUNT=2
SUMMARY:Tin Foxes with Owl Trio
DESCRIPTION:<p>An evening in the garden, free to all. Tickets cost $5.</p>
LOCATION:A Hall, Room 1, 4 Mill Lane, {city}
END:VEVENT
BEGIN:VEVENT
UID:2
DTSTART:20270305T200000
SUMMARY:Tin Foxes
CATEGORIES:Music
LOCATION:The Hall
END:VEVENT
END:VCALENDAR
"""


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
    """Take a few listings through reading and storing, which build much at first use."""
    now = datetime(2027, 3, 1, tzinfo=UTC)
    with Store.open("sqlite://") as store:
        for country, city, zone in _PLACES:
            place = {"timezone": zone, "country": country, "city": city}
            plan = make_plan(recipe_for_url("example.invalid"), place, now, {})
            feed = Page(_CALENDAR.format(city=city).encode())
            listings = read_page(feed, replace(plan.context, source=country)).listings
            store.write(listings, run_id=None, now=now)
    unify({"title": "A show", "when": "5 March 2027, 8pm", "price": "£5"}, plan.context)
    known_platforms(plan.catalog)


_preload()
