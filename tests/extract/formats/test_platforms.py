"""The Events Calendar's and Squarespace's replies."""

import pytest

from tests.support.reading import listings, local, one


def tribe(**more):
    event = {
        "id": 7,
        "title": "Owl &#038; Wren",
        "start_date": "2027-07-02 20:00:00",
        "end_date": "2027-07-02 22:00:00",
        "utc_start_date": "2027-07-02 20:00:00",
        "timezone": "Europe/Berlin",
        "image": False,
        "venue": [],
    }
    return {"events": [event | more], "total_pages": 1}


def test_the_events_calendar():
    venue = {"id": 3, "venue": "Attic", "address": "Ring 1", "geo_lat": 52.5, "geo_lng": 13.4}
    listing = one(tribe(venue=venue, cost="€8 – €12", categories=[{"name": "Jazz"}]))
    assert (listing.external_id, listing.title, listing.category) == ("7", "Owl & Wren", "Jazz")
    assert (listing.min_price, listing.max_price, listing.image_url) == (8, 12, None)
    assert (listing.venue_data.name, listing.venue_data.external_id) == ("Attic", "3")
    assert listing.metadata["reader"] == "events-calendar"


@pytest.mark.parametrize("zone", ["UTC", "UTC+0", "UTC+1", "", "Europe/Berlin"])
def test_the_typed_time_beats_a_wordpress_offset(zone):
    assert one(tribe(timezone=zone)).starts_at.hour == 18


def test_an_all_day_run():
    reply = tribe(all_day=True, start_date="2027-07-02 00:00:00", end_date="2027-07-04 23:59:59")
    listing = one(reply)
    assert (local(listing), listing.to_json()["ends_at"]) == ("2027-07-02", "2027-07-03T22:00:00Z")


def test_squarespace():
    unset = {"markerLat": 40.7207559, "markerLng": -74.0007613, "addressTitle": ""}
    item = {
        "id": "x1",
        "title": "Owl",
        "fullUrl": "/e/owl",
        "startDate": 1804273200588,
        "location": unset,
    }
    past = item | {"id": "x0", "startDate": 1704273200000}
    listing = one({"website": {"siteTitle": "Big Hall"}, "upcoming": [item], "past": [past]})
    assert (listing.external_id, listing.to_json()["starts_at"]) == ("x1", "2027-03-05T19:00:00Z")
    assert (listing.venue_data.name, listing.venue_data.latitude) == ("Big Hall", None)
    assert listing.source_url == "https://hall.example/e/owl"


def test_a_squarespace_blog_has_no_events():
    post = {"id": "p", "title": "News", "fullUrl": "/blog/news", "publishOn": 1804273200588}
    assert listings({"website": {}, "items": [post]}) == []
