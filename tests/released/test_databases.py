"""A database that a release wrote opens whole, and goes on as it would have under that release."""

import pytest
from sqlalchemy import create_engine, text

from tests.released import databases
from tests.released.pins import read_table, within
from tests.released.places import (
    ONE_PLACE,
    READ_ON_OPENING,
    REREAD,
    with_one_id_a_place,
    without_town_centre,
)
from tests.released.upkeep import STEPS, Operator, carry_on
from tests.support.cli import Cli
from tests.support.commands import Commands, line
from tests.support.site import Site

each_release = pytest.mark.parametrize("data", databases.RELEASES, ids=lambda data: data.name)


@pytest.fixture(
    scope="module",
    params=[(data, kind) for data in databases.RELEASES for kind in ("sqlite", "postgresql")],
    ids=lambda pair: f"{pair[0].name}-{pair[1]}",
)
def both(request, tmp_path_factory):
    """What the release showed at each step, and what this code shows."""
    (data, kind), folder = request.param, tmp_path_factory.mktemp("released")
    url = f"sqlite:///{folder}/kept.db"
    if kind == "postgresql":
        url = request.getfixturevalue("postgres").new_database()
    databases.restore(data, url)
    released = read_table(data / f"{kind}.json")
    with Site() as site:
        operator = Operator(Cli(folder), site, url, Commands(folder))
        return released, carry_on(operator, data, released["job path"])


def test_the_database_holds_one_of_everything(both):
    released, _ = both
    events, decisions = released["events"], released["decisions"]
    assert {"hidden", "missing"} <= {event["withdrawn_because"] for event in events}
    assert any(event["merged_into"] for event in events)
    assert any(len(event["listings"]) > 2 for event in events)
    assert any("located_by" in event["venue_data"]["metadata"] for event in events)
    assert any(event["movie"] and event["movie"]["tmdb_id"] for event in events)
    assert {(each["kind"], each["targets"][0][:3]) for each in decisions} == {
        (kind, of) for kind in ("same", "different", "override", "hide") for of in ("evt", "ven")
    }
    assert any(each["revoked_at"] for each in decisions)
    assert released["review"]["held"] and released["pages"] and released["search"]


@pytest.mark.parametrize("part", ["decisions", "search", "found", "job", "pages"])
def test_it_opens_with_the_same(both, part):
    released, now = both
    assert within(now[part], released[part]) == released[part]


def test_its_events_are_the_same_but_for_a_guessed_category_or_a_place_now_read(both):
    """An event that gains either takes one new revision, so that subscribers hear of it."""
    released, now = ({event["id"]: event for event in each["events"]} for each in both)
    assert now.keys() == released.keys()
    newest = max(event["revision"] for event in released.values())
    guessed = {x for x in now if now[x]["provenance"].get("category") == "guess"}
    assert guessed and guessed != now.keys()
    for event_id, was in released.items():
        event = without_town_centre(now[event_id])
        gained = ["category"] if event_id in guessed else []
        assert not gained or was["category"] is None
        if place := READ_ON_OPENING.get(was["title"]):
            venue, was_at = event["venue_data"], was["venue_data"]["id"]
            assert (venue["name"], venue["room"], venue["city"]) == place
            assert venue["id"] == ONE_PLACE.get(was_at, was_at)
            gained += ["venue_data", "series_id"]
        if gained:
            assert event["revision"] > newest
            was = was | {name: event[name] for name in (*gained, "revision", "updated_at")}
            was["sequence"] += 1
        assert within(event, was) == was


def test_its_runs_and_held_listings_are_still_known(both):
    released, now = both
    facts = ("source", "state", "cause", "counts", "last_run_at", "next_run_at", "snoozed_until")
    was, is_ = ([{name: row[name] for name in facts} for row in x["status"]] for x in both)
    assert is_ == was
    assert within(now["review"]["held"], released["review"]["held"]) == released["review"]["held"]
    assert within(now["metrics"], released["metrics"]) == released["metrics"]


@pytest.mark.parametrize("step", STEPS)
def test_ids_decisions_and_changes_are_the_releases_after(both, step):
    released, now = (each[step] for each in both)
    assert with_one_id_a_place(now["events"]) == with_one_id_a_place(released["events"])
    unlike = set(now["since"]) ^ set(released["since"])
    assert {now["events"][event_id]["title"] for event_id in unlike} <= REREAD
    assert within(now["decisions"], released["decisions"]) == released["decisions"]


def test_fresh_pages_and_cached_lookups_are_not_asked_for_again(both):
    released, now = both
    assert [path for path in now["requests"] if path != "/api"] == released["requests"]
    reread = ("Otley", "Canal Road")
    assert [query for query in now["geocoded"] if not any(x in query for x in reread)] == []


@each_release
@pytest.mark.parametrize("outdated", [True, False])
def test_keys_of_an_earlier_keys_version_are_made_again(data, database_url, tmp_path, outdated):
    """The keys are spoilt as a change of formula would. Only the version tells the difference."""
    databases.restore(data, database_url)
    commands = Commands(tmp_path, database_url)
    before = commands.events()
    engine = create_engine(database_url.replace("postgresql:", "postgresql+psycopg2:"))
    with engine.begin() as connection:
        for table in ("listing_keys", "venue_keys"):
            connection.execute(text(f"UPDATE {table} SET key = -1 - key"))
        if outdated:
            connection.execute(
                text("UPDATE state SET value = value - 1 WHERE name = 'keys_version'")
            )
    engine.dispose()
    assert commands.events() == before

    [choir] = (event for event in before if event["title"] == "Northern Lights Choir")
    place = {name: choir["venue_data"][name] for name in ("name", "address", "city", "country")}
    same = {name: choir[name] for name in ("title", "starts_at", "timezone")}
    commands.load([line(source="newcomer", venue=place, **same)])
    [event] = commands.events("--source", "newcomer")
    assert (event["id"] == choir["id"]) is outdated
    assert (event["venue_data"]["id"] == choir["venue_data"]["id"]) is outdated
