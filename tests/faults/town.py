"""A synthetic town: a guide with pages of shows, a box office that sells some, and a database."""

import json
import random
import sqlite3
import threading
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

import psycopg2

from eventcrawl.storage.events import calendar
from eventcrawl.storage.store import Store
from tests.support.cli import NOW

FIRSTS = "Amber Quiet Neon Paper Velvet Iron Glass Midnight Copper Wild Salt Ochre".split()
SECONDS = "Żurawie Sokoły Łabędzie Jaskółki Źrebaki Gęsi Wróble Żubry Świerszcze Ćmy".split()
HALLS = ["Stara Zajezdnia", "Klub Żak", "Teatr Łaźnia", "Filharmonia", "Piwnica Pod Różą"]

RECIPE = """
base_url: {url}
timezone: Europe/Warsaw
city: Kraków
country: PL
priority: {priority}
endpoints:
  shows:
    url: /{slug}?page={{page}}
    render: false
    items:
      container: .show
      fields:
        id: {{attribute: data-id}}
        title: h2
        hall: .hall
        when: time
    event:
      external_id: "{{item.id}}"
      title: "{{item.title}}"
      when: "{{item.when}}"
      venue_data: "{{item.hall}}"
"""


@dataclass
class Show:
    id: int
    title: str
    hall: str
    start: datetime

    def __str__(self):
        return (
            f'<div class="show" data-id="{self.id}"><h2>{self.title}</h2>'
            f'<p class="hall">{self.hall}</p><time>{self.start:%Y-%m-%d %H:%M}</time></div>\n'
        )


def page(shows, head=""):
    rows = "".join(map(str, shows))
    return f"<!doctype html><html><head>{head}</head><body><main>{rows}</main></body></html>"


class Town:
    """Serves its sources on `site`, and runs commands through `forks`."""

    def __init__(self, site, forks, *, seed=0, pages=3, rows=10):
        self.site, self.forks, self.pages, self.rows = site, forks, pages, rows
        self.feed = forks.folder / "feed.jsonl"
        self._random = random.Random(seed)
        site.server.handle_error = lambda *_: None  # killed crawls reset their connections
        self.shows = {"guide": [self._invent(number) for number in range(pages * rows)]}
        self.shows["tickets"] = [Show(**vars(show)) for show in self.shows["guide"][::3]]
        for slug, priority in (("guide", 40), ("tickets", 80)):
            forks.recipe(slug, RECIPE.format(url=site.url, slug=slug, priority=priority))
            site[f"/{slug}"] = self.answer

    def answer(self, hit):
        return page(self.on_page(int(hit.query["page"]), hit.path[1:]))

    def on_page(self, number, slug="guide"):
        return self.shows[slug][(number - 1) * self.rows : number * self.rows]

    def break_page(self, number, reply):
        """Have `reply(hit)` answer for one page of the guide."""
        self.site["/guide"] = lambda hit: (
            reply if hit.query["page"] == str(number) else self.answer
        )(hit)

    def hold_page(self, number):
        """Return two events: the page has been asked for, and it may be sent."""
        asked, released = threading.Event(), threading.Event()

        def reply(hit):
            asked.set()
            released.wait(120)
            return self.answer(hit)

        self.break_page(number, reply)
        return asked, released

    def next_day(self):
        """The guide moves, cancels, drops and adds shows."""
        shows = self.shows["guide"]
        for show in self._random.sample(shows, len(shows) // 3):
            show.start += timedelta(days=self._random.choice([1, 7]))
        for show in self._random.sample(shows, len(shows) // 10):
            show.title = f"CANCELLED: {show.title}"
        for place in self._random.sample(range(len(shows)), len(shows) // 10):
            shows[place] = self._invent(len(shows) + place)

    def start(self, database, *options, slug="guide", feed=None, env=None, **more):
        self.feed.unlink(missing_ok=True)
        args = ["crawl", "recipe", "-a", f"name={slug}", *(feed or ["-O", self.feed]), *options]
        env = {"EVENTCRAWL_DATABASE_URL": database.url} | (env or {})
        return self.forks.start(*args, env=env, **more)

    def crawl(self, database, *options, **more):
        return self.start(database, *options, **more).wait()

    def fill(self, database):
        for slug in ("tickets", "guide"):
            ended = self.crawl(database, slug=slug)
            assert ended.status == 0, ended.log
        return database

    def lines(self):
        """The feed's complete lines."""
        content = self.feed.read_bytes() if self.feed.exists() else b""
        return [json.loads(line) for line in content.split(b"\n")[:-1]]

    def _invent(self, number):
        pick = self._random.choice
        start = datetime(2027, 3, 10, pick([17, 20])) + timedelta(days=number // len(HALLS))
        return Show(number, f"{pick(FIRSTS)} {pick(SECONDS)}", HALLS[number % len(HALLS)], start)


class Database:
    """An empty database, or a copy: a file in `folder`, or one on `postgres` if that is given."""

    def __init__(self, folder, postgres=None, template=None):
        self.folder, self.postgres, self.name = folder, postgres, f"faults_{uuid4().hex}"
        self.path = folder / f"{self.name}.db"
        if postgres:
            self.url = f"postgresql://test@127.0.0.1:{postgres.port}/{self.name}"
            source = template.name if template else "template0"
            self.administer(f"CREATE DATABASE {self.name} TEMPLATE {source}")
            return
        self.url = f"sqlite:///{self.path}"
        if template:
            with closing(template.connect()) as old, closing(self.connect()) as new:
                old.backup(new)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.postgres:
            self.administer(f"DROP DATABASE {self.name} WITH (FORCE)")
        for file in self.folder.glob(f"{self.name}.db*"):
            file.unlink()

    def copy(self):
        return Database(self.folder, self.postgres, self)

    def connect(self):
        return psycopg2.connect(self.url) if self.postgres else sqlite3.connect(self.path)

    def administer(self, statement):
        with closing(psycopg2.connect(self.url.replace(self.name, "postgres"))) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def rows(self, query):
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall()

    def last_run(self):
        """Its outcome and cause."""
        return self.rows("SELECT outcome, cause FROM runs ORDER BY id DESC LIMIT 1")[0]

    def doubted(self):
        """The listings that are withdrawn, or on their way to it."""
        return self.rows(
            "SELECT public_id, gone_at IS NULL FROM listings JOIN sightings ON listing_id = id"
            " WHERE missed_run_id IS NOT NULL OR held_at IS NOT NULL UNION"
            " SELECT public_id, false FROM listings WHERE gone_at IS NOT NULL ORDER BY 1"
        )

    def events(self):
        """Every event as it is exported, but for the counters of how often it was written."""
        counters = {"revision": 0, "sequence": 0}
        with Store.open(self.url) as store:
            return {each["id"]: each | counters for each in calendar.changes(store, 0)}

    def state(self):
        listings = self.rows("SELECT public_id, hash FROM listings ORDER BY 1")
        return self.events(), listings, self.doubted()

    def check(self, lines):
        """It opens, its events follow from its listings, and it has these feed lines."""
        with Store.open(self.url) as store:
            # This takes the writer's lock, so a commit that was on its way has landed.
            assert store.rebuild(now=datetime.fromisoformat(NOW)) == 0, "events were half written"
        if not self.postgres:
            assert self.rows("PRAGMA integrity_check") == [("ok",)]
        stored = [json.loads(payload) for (payload,) in self.rows("SELECT payload FROM listings")]
        listings = {(each["source"], each["external_id"]): each for each in stored}
        events = self.events()
        for line in lines:
            listing = {key: value for key, value in line.items() if key != "event_id"}
            assert listings.get((line["source"], line["external_id"])) == listing, f"lost: {line}"
            assert line["event_id"] in events, f"no such event: {line}"


def assert_failed(ended, cause):
    assert (ended.status, "Traceback" in ended.log) == (1, False), ended.log
    assert f"failed ({cause})" in ended.log, ended.log
