"""What today's code makes of the sample, as flat tables from a name to a value."""

import ast
import json
import sqlite3
import tomllib
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from eventcrawl import matching
from eventcrawl.curation.categories import WEIGHTS_FILE
from eventcrawl.engine.requests import build_request, fetch_key
from eventcrawl.engine.steps import Step
from eventcrawl.identity.ids import assign_ids
from eventcrawl.matching.learning import traits_of
from eventcrawl.matching.weights import EVENT_WEIGHTS, VENUE_WEIGHTS
from eventcrawl.model.run import RunStart
from eventcrawl.parsing.names import words
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.plan import make_plan, recipe_for_url
from eventcrawl.storage.store import Store
from tests.released import sample
from tests.released.pins import digest
from tests.support.cli import ROOT
from tests.support.commands import Commands, line

NOW = sample.show("", "01 09:00").starts_at
STORED_IDS = {
    "listings": "SELECT public_id FROM listings ORDER BY id",
    "venue keys": "SELECT key FROM venue_listings ORDER BY id",
    "venues": "SELECT public_id FROM venue_listings ORDER BY id",
    "films": "SELECT id FROM movies ORDER BY id",
    "performers": "SELECT name_key || ' ' || coalesce(id_key, '') FROM performers ORDER BY id",
    "run scope": "SELECT scope FROM runs",
}
SCHEMA = "SELECT version_num FROM eventcrawl_version"
GUESSING_SECTIONS = {"categories", "language", "notices", "stated_prices", "topics", "topic_places"}
EVENTS = "SELECT json_array(line, terms) FROM events ORDER BY id"


def schema_revision():
    return _stored(next(iter(sample.SCENES)))[SCHEMA][0]


def ids():
    """Return what stored rows, decisions and subscribers' calendars are tied to."""
    found = {f"fold: {text[:40]}": fold(text) for text in sample.TEXTS}
    for name, page in sample.PAGES.items():
        listings = [replace(listing) for listing in page]
        assign_ids(listings, sample.PAGE_URL)
        found[f"page: {name}"] = [listing.external_id for listing in listings]
    for address in sample.ADDRESSES:
        plan = make_plan(recipe_for_url(address), {"city": "Leeds", "country": "GB"}, NOW, {})
        step = Step(endpoint="events", window=plan.window, bound={"row": {"title": "Łódź"}})
        found[f"slug: {address}"] = plan.recipe.slug
        found[f"fetch key: {address}"] = fetch_key(plan, step, build_request(plan, step))
    for scene in sample.SCENES:
        for name, query in STORED_IDS.items():
            if values := _stored(scene)[query]:
                found[f"{scene}: {name}"] = values
    return found | _imported_ids()


def derived():
    """Return what `rebuild` works out: index keys, verdicts, groups and search terms."""
    found = {f"words: {text[:40]}": " ".join(words(text)) for text in sample.TEXTS}
    for scene in sample.SCENES:
        listings = _listings(scene)
        events = [matching.prepare_listing(listing) for listing in listings]
        venues = [matching.prepare_venue(each.source, each.venue_data) for each in listings]
        for n, (event, venue) in enumerate(zip(events, venues, strict=True)):
            found[f"{scene}: keys of event {n}"] = _keys(event)
            found[f"{scene}: keys of venue {n}"] = _keys(venue)
        for a, b in combinations(range(len(listings)), 2):
            event = matching.compare_events(events[a], events[b])
            venue = matching.compare_venues(venues[a], venues[b])
            found[f"{scene}: pair {a} {b}"] = (
                f"events {event.verdict} {event.score:.4f}, venues {venue.verdict} {venue.score:.4f}"
            )
        found[f"{scene}: traits"] = digest([traits_of(event) for event in events])
        for text, terms in map(json.loads, _stored(scene)[EVENTS]):
            event = json.loads(text)
            members = " ".join(sorted(each["external_id"] for each in event["listings"]))
            found[f"{scene}: group {members}"] = [event["id"], event["series_id"], terms]
    return found | _matching_data()


def _matching_data():
    """Return digests of the data that matching and guessing read: a sample can miss a word."""
    parsing = ROOT / "eventcrawl" / "parsing"
    lists = defaultdict(set)
    for file in (parsing / "words").glob("*.toml"):
        for section, entries in tomllib.loads(file.read_text(encoding="utf-8-sig")).items():
            for key, phrases in entries.items():
                lists[section] |= {f"{key}: {x.strip()}" for x in phrases.split(",") if x.strip()}
    readers = [*(ROOT / "eventcrawl" / "matching").rglob("*.py"), parsing / "names.py"]
    readers.append(parsing / "locations" / "placeholders.py")
    asked_for = {text for file in readers for text in _first_arguments(file)}
    sections = sorted(lists.keys() & asked_for | GUESSING_SECTIONS)
    model = (ROOT / "eventcrawl" / "curation" / WEIGHTS_FILE).read_text(encoding="utf-8")
    with ZipFile(parsing / "locations" / "gazetteer.zip") as gazetteer:
        tables = {x.filename: x.CRC for x in gazetteer.infolist() if x.filename.endswith(".tsv")}
    return {
        "word lists": sections,
        **{f"word lists: [{section}]": digest(sorted(lists[section])) for section in sections},
        "cities": digest(tables),
        "weights of categories": digest([row for row in model.splitlines() if row[0] != "#"]),
        "weights of events": digest(EVENT_WEIGHTS),
        "weights of venues": digest(VENUE_WEIGHTS),
    }


def _first_arguments(file):
    """A word list is asked for by its section, as in `word_set("titles", "noise")`."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        match node:
            case ast.Call(func=ast.Name(), args=[ast.Constant(value=str(text)), *_]):
                yield text


def _listings(scene):
    """A listing that names no source has one of its own."""
    return [
        replace(listing, source=listing.source or f"source_{n}", external_id=str(n))
        for n, listing in enumerate(sample.SCENES[scene])
    ]


@cache
def _stored(scene):
    """Store a scene in a new database, and return the answer to each query."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "scene.db"
        with Store.open(f"sqlite:///{path}") as store:
            params = {"area": 7, "town": scene}
            start = RunStart(source="hall", name="Hall", priority=50, started_at=NOW, params=params)
            store.begin_run(start)
            store.write(_listings(scene), run_id=None, now=NOW)
        with closing(sqlite3.connect(path)) as database:
            queries = (*STORED_IDS.values(), SCHEMA, EVENTS)
            return {query: [row[0] for row in database.execute(query)] for query in queries}


def _imported_ids():
    lines = {
        "a bare line": line(None),
        "an address": line(None, title="Müller & Söhne", venue={"address": "ul. Długa 7"}),
        "a link": line(None, title="???", source_url="https://guide.example/7"),
        "a number as its id": line(81, title="Copper Owls"),
    }
    with TemporaryDirectory() as folder:
        commands = Commands(Path(folder))
        commands.load(each | {"source": f"s{n}"} for n, each in enumerate(lines.values()))
        stored = {x["source"]: x for event in commands.events() for x in event["listings"]}
    return {f"import: {name}": stored[f"s{n}"]["external_id"] for n, name in enumerate(lines)}


def _keys(record):
    keys, probes = sorted(record.keys), sorted(record.probes)
    return f"{len(keys)} keys, {len(probes)} probes, {digest([keys, probes])}"
