from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcrawl.lookups.config import GEOCODERS
from eventcrawl.lookups.services import google_places, tmdb
from eventcrawl.lookups.services.base import WrongReply
from eventcrawl.lookups.services.geocoding import search_text
from eventcrawl.model.listing import VenueData
from tests.support import lookups as synthetic
from tests.support.lookups import REPLIES, place

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("name", GEOCODERS)
def test_a_hit_and_an_empty_reply(name):
    (hit,) = GEOCODERS[name].read(REPLIES[name](place()))
    assert (hit.latitude, hit.longitude, hit.names) == (50.06891, 19.93812, ("Klub Pod Lipami",))
    assert hit.address.startswith("Długa 12")
    assert "Kraków" in hit.towns
    assert GEOCODERS[name].read(REPLIES[name]()) == []


@pytest.mark.parametrize("name", GEOCODERS)
def test_an_error_or_an_impossible_place_is_not_an_empty_reply(name):
    for reply in ({"error": "busy"}, "ok", REPLIES[name](place(latitude=120))):
        with pytest.raises(WrongReply):
            GEOCODERS[name].read(reply)


@given(st.sampled_from([*GEOCODERS, "tmdb"]), json_values, st.data())
def test_any_value_in_any_field_is_read_or_refused(name, value, data):
    if name == "tmdb":
        read, reply = tmdb.read, synthetic.tmdb(synthetic.film(1, "Ogród", 2020))
    else:
        read, reply = GEOCODERS[name].read, REPLIES[name](place())
    inner = reply
    while True:
        key = data.draw(
            st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner))))
        )
        if not isinstance(inner[key], dict | list):
            break
        inner = inner[key]
    inner[key] = value
    with suppress(WrongReply):
        assert len(read(reply)) == 1


@pytest.mark.parametrize(
    ("address", "town"),
    [
        ("1 High St, London N1 6XE, UK", "London"),
        ("Kade 6, 1017 SG Amsterdam, Nederland", "Amsterdam"),
        ("Via Lunga, 2, 20121 Milano MI, Italia", "Milano"),
        ("1 Main St, San Luis Obispo, CA 93401, USA", "San Luis Obispo"),
        ("Dlouhá 3, 110 00 Praha 1-Staré Město, Česko", "Praha"),
        ("31-146 Kraków, Polska", "Kraków"),
    ],
)
def test_the_town_is_found_in_googles_address(address, town):
    reply = synthetic.google_places(place())
    reply["places"][0]["formattedAddress"] = address
    assert town in google_places.read(reply)[0].towns


def test_what_is_searched_for():
    venue = VenueData(name="Ul Kultury", address="ul. Długa 12, Kraków", city="Kraków")
    assert search_text(venue, tolerant=True) == "Ul Kultury, Długa 12, Kraków"
    assert search_text(venue, tolerant=False) == "Ul Kultury, Kraków"
    venue.name = ""
    assert search_text(venue, tolerant=False) == "Długa 12, Kraków"
