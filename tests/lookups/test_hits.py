import json

import pytest

from eventcrawl.lookups.config import GEOCODERS
from eventcrawl.lookups.services.geocoding import building, choose_hit
from eventcrawl.model.listing import VenueData
from tests.support.lookups import REPLIES, place

ELSEWHERE = {"street": "Wielicka", "number": "200", "latitude": 50.02113}


def chosen(places, service="nominatim", **venue):
    wanted = VenueData(**{"name": "Klub Pod Lipami", "city": "Kraków", "country": "PL"} | venue)
    return choose_hit(wanted, GEOCODERS[service].read(REPLIES[service](*places)))


@pytest.mark.parametrize(
    ("places", "venue"),
    [
        ([place()], {"name": "POD LIPAMI", "city": "Cracow"}),
        ([place(name="Fryzjer Anna", **ELSEWHERE), place()], {}),
        ([place(**ELSEWHERE), place()], {"address": "ul. Długa 12/3"}),  # a chain's branch
        ([place(), place(latitude=50.06899)], {}),  # a building and its door
        ([place(name="")], {"address": "Długa 12"}),
        ([place(city="Wieliczka")], {"address": "Długa 12, 32-020 Wieliczka"}),
    ],
)
def test_the_right_hit_is_taken(places, venue):
    assert chosen(places, **venue).latitude == 50.06891


@pytest.mark.parametrize(
    ("places", "venue"),
    [
        ([place(city="Tarnów")], {}),
        ([place(city="Tarnów")], {"address": "Długa 12"}),
        ([place(country="US")], {}),
        ([place(name="Klub Pod Dębami")], {}),
        ([place(name="Studio Fryzur Anna")], {"name": "Studio"}),
        ([place(name="Apteka Pod Lipami")], {}),
        ([place(name="Kraków", kind=("boundary", "administrative"))], {}),
        ([place(name="Pod Lipami", kind=("highway", "residential"))], {}),
        ([place(), place(**ELSEWHERE)], {}),
        ([place(**ELSEWHERE)], {"address": "Długa 12"}),
        ([place(name="", number="3")], {"address": "Długa 12/3"}),
        ([place(name="", number="")], {"address": "Długa 12"}),
    ],
)
def test_a_wrong_or_ambiguous_hit_is_no_match(places, venue):
    assert chosen(places, **venue) is None


def test_a_neighbour_at_the_address_lends_its_position_but_not_its_place_id():
    assert chosen([place()], "google_places", address="Długa 12").place_id == "ChIJsynthetic"
    hit = chosen([place(name="Fryzjer Anna")], "google_places", address="Długa 12")
    assert (hit.latitude, hit.place_id) == (50.06891, None)


def test_a_room_is_looked_up_as_its_building():
    assert building(VenueData(name="Teatr Nad Rzeką – Duża Scena")).name == "Teatr Nad Rzeką"
    assert building(VenueData(name="Rock, Paper, Scissors")).name == "Rock, Paper, Scissors"


@pytest.mark.parametrize("case", ["nominatim/venue_hamburg", "photon/museums_paris"])
def test_each_recorded_place_is_found_in_its_city_and_in_no_other(corpus, case):
    reply = json.loads((corpus / "sources" / case / "input.json").read_bytes())
    hits = GEOCODERS[case.partition("/")[0]].read(reply)
    assert hits
    for hit in hits:
        assert choose_hit(VenueData(name=hit.names[0], city=hit.towns[0]), hits) == hit
        assert choose_hit(VenueData(name=hit.names[0], city="Kraków"), hits) is None


WESTMINSTER = place(city="City of Westminster", country="GB", latitude=51.5009, longitude=-0.1774)
BROOKLYN = place(city="Brooklyn", country="US", latitude=40.6782, longitude=-73.9442)
SUBURB = place(city="Newtown", country="AU", latitude=-33.95, longitude=151.1)


@pytest.mark.parametrize(
    ("service", "hit", "venue", "is_taken"),
    [
        ("nominatim", WESTMINSTER, {"city": "London"}, True),
        ("nominatim", place(city="City of New York", country="US"), {"city": "New York"}, True),
        ("nominatim", place(city="City of Edinburgh", country="GB"), {"city": "Edinburgh"}, True),
        ("photon", place(city="Greater London", country="GB"), {"city": "London"}, True),
        ("google_places", BROOKLYN, {"city": "New York", "address": "Długa 12"}, True),
        ("google_places", SUBURB, {"city": "Sydney", "address": "Długa 12"}, True),
        ("google_places", SUBURB, {"city": "Sydney"}, False),
        ("nominatim", WESTMINSTER, {"city": "Leeds", "address": "Długa 12"}, False),
        ("nominatim", WESTMINSTER, {"city": "London", "name": "Other Hall"}, False),
    ],
)
def test_a_city_under_its_official_name_or_its_boroughs(service, hit, venue, is_taken):
    assert bool(chosen([hit], service, country=hit["country"], **venue)) is is_taken


@pytest.mark.parametrize(("kind", "is_taken"), [("city", True), ("town", False)])
def test_a_district_stands_for_its_city_but_not_for_its_towns(kind, is_taken):
    [result] = REPLIES["nominatim"](place(country="GB", city=""))
    result["address"] |= {kind: "Elsewhere", "state_district": "Greater London"}
    venue = VenueData(name="Klub Pod Lipami", city="London", country="GB")
    assert bool(choose_hit(venue, GEOCODERS["nominatim"].read([result]))) is is_taken
