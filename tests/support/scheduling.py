"""Sources on the loopback site, and what the database and `status` say of them."""

import json
import threading
from contextlib import suppress
from datetime import datetime, timedelta

import psutil

from eventcrawl.model.instants import format_instant
from eventcrawl.storage.crawls.monitoring import read_runs
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables.operations import pulses
from tests.support.cli import NOW
from tests.support.commands import Commands
from tests.support.pages import list_recipe

PLACE = "timezone: Europe/Warsaw\ncity: Kraków\ncountry: PL\n"
INDEXED_RECIPE = (
    list_recipe("{link.url}", endpoint="for_each: {link: index}")
    + "  index:\n    url: /hall\n    render: false\n"
    + "    items: {container: .more, fields: {url: {attribute: href}}}\n"
)
HANGING = """
import time
from eventcrawl import BaseScraper

class Scraper(BaseScraper):
    async def events(self, page, params):
        await page.goto(params["base_url"] + "/stuck")
        time.sleep(600)  # blocks the run's own timer
"""


def later(**span):
    return format_instant(datetime.fromisoformat(NOW) + timedelta(**span))


class Sources:
    def __init__(self, cli, site, database_url=None):
        self.cli, self.site = cli, site
        self.url = database_url or f"sqlite:///{cli.folder / 'eventcrawl.db'}"
        cli.env["EVENTCRAWL_DATABASE_URL"] = self.url
        self.commands = Commands(cli.folder, self.url)
        self.commands.settings["EVENTCRAWL_RECIPES"] = cli.env["EVENTCRAWL_RECIPES"]

    def add(self, slug, reply=None, top="", *, text=None, base_url=None, **files):
        """Save a recipe that reads /slug, where the site answers `reply`."""
        if reply is not None:
            self.site[f"/{slug}"] = reply
        head = f"base_url: {base_url or self.site.url}\n{PLACE}{top}\n"
        return self.cli.recipe(slug, head + (text or list_recipe(f"/{slug}")), **files)

    def asked(self, slug):
        return [hit for hit in self.site.pages if hit.path == f"/{slug}"]

    def runs(self, slug):
        """Oldest first."""
        with Store.open(self.url) as store:
            return read_runs(store, slug, 100)[::-1]

    def outcomes(self, slug):
        return [run.report.cause or run.outcome for run in self.runs(slug)]

    def age_runs(self, *, hours):
        """Deadlines are on the real clock, so this stands in for waiting."""
        statement = pulses.update().values(began_at=pulses.c.began_at - 3600 * hours)
        with Store.open(self.url) as store:
            store.database.write(lambda db: db.execute(statement), lock=False)

    def status(self, now=NOW):
        result = self.commands("status", "--json", EVENTCRAWL_NOW=now)
        rows = {row["source"]: row for row in json.loads(result.stdout)}
        assert result.returncode == any(row["needs_attention"] for row in rows.values())
        return rows


class Gate:
    """A reply that is held back until the gate is opened."""

    def __init__(self, body):
        self.body = body
        self.open = threading.Event()

    def __call__(self, hit):
        self.open.wait(200)
        return self.body


def alive(processes):
    def lives(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if lives(process)]
