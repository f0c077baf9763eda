"""Pausing, removing, restoring and erasing a source."""

import json
from dataclasses import replace

import pytest
from scrapy.settings import Settings
from sqlalchemy import select

from eventcrawl.model.listing import Movie, Performer
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.sources.recipe_files import recipe_versions
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables import all_tables
from tests.support.commands import Commands
from tests.support.listings import DAY, FRIDAY, NOW, begin, crawl, events, listing, venue
from tests.support.pages import list_recipe

RECIPE = list_recipe(top="# ours\nname: Harbour Hall\nbase_url: https://hall.example\n")
SHARED = listing(description="Zebrafish notes", venue_data=venue("The Harbour Hall"))
OWN = listing(
    external_id="2",
    title="Zebrafish Night",
    starts_at=FRIDAY + DAY,
    venue_data=venue("Zebrafish Cellar", address="Zebrafish 1"),
    performers=[Performer(name="Zebrafish Trio")],
    movie=Movie(title="Zebrafish"),
)


@pytest.fixture
def store(database_url):
    with Store.open(database_url) as store:
        yield store


@pytest.fixture
def run(cli, store, database_url):
    """Two sources that share one event, which has the id of the hall's listing."""
    cli.recipe("hall", RECIPE)
    crawl(store, [SHARED, OWN])
    crawl(store, [listing("guide", description="Okapi notes")])
    run = Commands(cli.folder, database_url)
    run.settings["EVENTCRAWL_RECIPES"] = cli.env["EVENTCRAWL_RECIPES"]
    return run


def states(run):
    return {row["source"]: row["state"] for row in json.loads(run("status", "--json").stdout)}


def facts(store):
    stamps = ("revision", "sequence", "updated_at")
    return [{key: x[key] for key in x if key not in stamps} for x in events(store)]


def everything(store):
    tables = all_tables().sorted_tables
    return store.database.read(
        lambda db: str([db.execute(select(x)).all() for x in tables])
    ).lower()


def test_a_removed_source_leaves_and_comes_back_as_it_was(run, store):
    watching = Monitor(store, Settings(run.settings))
    before, health = facts(store), states(run)
    assert len(watching.sources(NOW)) == 2
    counted = "1 event would leave the calendar; other sources list 1 more"
    assert counted in run("remove", "harbour HALL", "--dry-run").stdout
    assert facts(store) == before

    assert run("remove", "hall").returncode == 0
    [shared] = events(store)
    assert (shared["id"], shared["description"]) == (before[0]["id"], "Okapi notes")
    assert shared["venue_data"]["name"] == "Harbour Hall"
    assert shared["venue_data"]["id"] == before[0]["venue_data"]["id"]
    assert run.events("--since", 0)[-1]["withdrawn_because"] == "source_removed"
    assert list(states(run)) == [row.slug for row in watching.sources(NOW)] == ["guide"]
    assert "removed already" in run("remove", "hall").stderr
    assert store.rebuild(now=NOW) == 0

    assert run("remove", "hall", "--undo").returncode == 0
    assert facts(store) == before and states(run) == health
    assert len(watching.sources(NOW)) == 2
    assert (run.folder / "recipes/hall/recipe.yaml").read_text() == RECIPE


def test_a_removed_source_no_longer_cancels_a_show(run, store):
    crawl(store, [replace(SHARED, status="cancelled"), OWN])
    assert events(store)[0]["status"] == "cancelled"
    run("remove", "hall")
    assert events(store)[0]["status"] == "scheduled"


def test_erasing_leaves_no_word_and_keeps_the_ids(run, store):
    crawl(store, [listing("blog", title="Zebrafish unplugged", starts_at=FRIDAY + 5 * DAY)])
    run("merge", "hall:1", "blog:1")  # so that a merged event has a line of its own
    shared, own = events(store)
    for source in ("blog", "hall"):
        assert "zebrafish" in everything(store)
        assert run("remove", source, "--erase").returncode == 0
    assert "zebrafish" not in everything(store) and not events(store, text="zebrafish")
    [kept] = events(store)
    assert (kept["id"], kept["venue_data"]["id"]) == (shared["id"], shared["venue_data"]["id"])
    assert {x["id"]: x["change"] for x in run.events("--since", 1)}[own["id"]] == "removed"
    assert store.rebuild(now=NOW) == 0
    assert "cannot be undone" in run("remove", "hall", "--undo").stderr

    run("remove", "guide", "--erase")
    assert "okapi" not in everything(store) and 'harbour hall"' not in everything(store)
    for form in ("ics", "csv"):
        assert run("export", "-o-", "--since=0", "--format", form).returncode == 0
    crawl(store, [OWN], now=NOW + DAY)
    [again] = events(store)
    assert (again["id"], again["venue_data"]) == (own["id"], own["venue_data"])
    assert list(states(run)) == ["hall"]


def test_a_source_that_is_running_or_extended_stays(run, store, cli):
    heir = cli.recipe("annex", "extends: hall\n")
    assert "annex cannot run without" in run("remove", "hall").stderr
    heir.unlink()
    begin(store, "hall", deadline_at=NOW + DAY)
    assert "hall is running" in run("remove", "hall").stderr
    assert len(events(store)) == 2 and (run.folder / "recipes/hall/recipe.yaml").exists()
    assert "did you mean hall?" in run("remove", "hal").stderr


def test_a_paused_source_is_not_run_and_keeps_its_events(run, store):
    file, before = run.folder / "recipes/hall/recipe.yaml", facts(store)
    assert run("pause", "hall").returncode == 0
    assert states(run)["hall"] == "off" and facts(store) == before
    source = Monitor(store, Settings(run.settings))
    source.reload()
    assert not source.finder.find("hall").slots
    assert "paused already" in run("pause", "hall").stdout

    run("resume", "hall")
    assert states(run)["hall"] != "off" and file.read_text().startswith("# ours")
    paused, first = recipe_versions(source.finder.find("hall").location)
    assert "enabled: false" in paused.text and first.text == RECIPE
    assert "has no recipe" in run("pause", "guide").stderr
