"""A written place on its way through `import` and `export`."""

import pytest

from tests.support.commands import Commands, line

WRITTEN = "Sala 2, Dom Kultury Sowa, ul. Długa 12, 32-020 Wieliczka"


@pytest.fixture
def run(tmp_path):
    return Commands(tmp_path)


@pytest.mark.parametrize("key", ["written", "name"])
def test_an_imported_place_is_read(run, key):
    run.load([line(venue_data={key: WRITTEN, "country": "PL"})])
    [event] = run.events()
    venue = [event["venue_data"][name] for name in ("name", "room", "address", "city")]
    assert venue == ["Dom Kultury Sowa", "Sala 2", "ul. Długa 12, 32-020 Wieliczka", "Wieliczka"]


def test_an_event_has_its_towns_coordinates_but_not_as_its_own(run):
    run.load([line(venue={"city": "Wieliczka"})])
    [event] = run.events()
    venue = event["venue_data"]
    assert (venue["latitude"], venue["longitude"]) == pytest.approx((49.99, 20.06), abs=0.01)
    assert venue["metadata"] == {"approximate": True}
    assert run.events(EVENTCRAWL_REQUIRE_COORDINATES="1") == []
    assert "GEO" not in run("export", "-o", "-", "--format", "ics").stdout


def test_a_towns_coordinates_do_not_become_exact_by_import(run):
    run.load([line()])
    [event] = run.events()
    run.load([line(source="copy", title="Rejs", venue_data=event["venue_data"])])
    assert len(run.events()) == 2
    assert run.events(EVENTCRAWL_REQUIRE_COORDINATES="1") == []


@pytest.mark.parametrize("venue", [{"name": "Zoom"}, {"city": "Nibylandia"}])
def test_an_event_online_or_in_an_unknown_town_has_no_coordinates(run, venue):
    run.load([line(venue=venue)])
    [event] = run.events()
    assert event["venue_data"]["latitude"] is None
    assert event["online"] is ("name" in venue)
