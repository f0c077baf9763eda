"""What geocoders and TMDB add to stored venues and films."""

from eventcrawl.exporters.fields import exact_position
from eventcrawl.model.listing import Movie
from eventcrawl.storage.events import calendar
from eventcrawl.storage.listings import movies
from eventcrawl.storage.lookups import locations
from eventcrawl.storage.lookups.locations import Location
from eventcrawl.storage.store import Store
from tests.support.listings import DAY, FRIDAY, NOW, events, listing, put, venue

QUAY = Location(
    latitude=50.06101, longitude=19.93702, place_id="p1", origin="photon", expires_at=NOW + DAY
)


def locate_all(store):
    locations.attach(store, dict.fromkeys(locations.unlocated(store, NOW), QUAY), now=NOW)


def test_a_location_outlasts_crawls_and_rebuilds_until_it_expires(store):
    put(store, listing(), listing("blog", title="Quiz Night", venue_data=venue("TBA")))
    assert list(locations.unlocated(store, NOW).values()) == [venue()]
    locate_all(store)
    put(store, listing(description="Edited"))
    assert (store.rebuild(now=NOW), locations.expire(store, now=NOW)) == (0, 0)
    place = events(store)[0]["venue_data"]
    assert (place["latitude"], place["metadata"]) == (50.06101, {"located_by": "photon"})
    assert locations.unlocated(store, NOW) == {}

    since = calendar.revision(store)
    assert locations.expire(store, now=NOW + DAY) == 1
    (line,) = calendar.changes(store, since)
    assert (exact_position(line["venue_data"]), line["venue_data"]["place_id"]) == (None, "p1")
    assert len(locations.unlocated(store, NOW)) == 1


def test_one_place_id_joins_two_venues(store):
    put(store, listing(), listing("blog", title="Quiz", venue_data=venue("Hala Portowa")))
    assert len({line["venue_data"]["id"] for line in events(store)}) == 2
    locate_all(store)
    assert len({line["venue_data"]["id"] for line in events(store)}) == 1


def test_a_location_is_dropped_when_its_venue_moves_house(store):
    put(store, listing(venue_data=venue(external_id="v", address="Quay Street 1")))
    locate_all(store)
    put(store, listing(venue_data=venue(external_id="v", address="Mill Lane 9")))
    assert exact_position(events(store)[0]["venue_data"]) is None


def test_required_coordinates_withhold_an_event_until_it_has_them(database_url):
    with Store.open(database_url, require_coordinates=True) as store:
        put(store, listing())
        (withheld,) = calendar.changes(store, 0)
        assert (events(store), withheld["withdrawn_because"]) == ([], "no_coordinates")
        locate_all(store)
        assert list(calendar.changes(store, withheld["revision"])) == events(store) != []


def test_showtimes_share_their_film_and_gain_its_tmdb_match(store):
    film = Movie(title="Dunes", year=2026)
    showtimes = [listing("hall", str(n), starts_at=FRIDAY + n * DAY, movie=film) for n in range(2)]
    put(store, *showtimes)
    ((movie_id, unmatched),) = movies.unmatched_movies(store, NOW).items()
    assert unmatched == film
    movies.match_movie(store, movie_id, 42, {"title": "Dunes"}, now=NOW)
    showtimes[0].sold_out = True
    put(store, *showtimes)
    assert [(x["movie_id"], x["movie"]["tmdb_id"]) for x in events(store)] == [(movie_id, 42)] * 2
    assert (movies.unmatched_movies(store, NOW), store.rebuild(now=NOW)) == ({}, 0)
