"""The reader of written places, the gazetteer, and the names of sites and feeds."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from eventcrawl.model.listing import VenueData
from eventcrawl.parsing.locations.gazetteer import find_city, towns_named
from eventcrawl.parsing.locations.organisers import lists_many_places, organisation
from eventcrawl.parsing.locations.reading import read_place, towns_meant
from eventcrawl.parsing.locations.venues import Locale, name_venue, reread_venue, settle_venue


def cases():
    for row in Path(__file__).with_name("written_places.txt").read_text("utf-8").splitlines():
        if row.startswith("["):
            city, country = (part.strip() or None for part in row[1:-1].split(","))
        elif row and not row.startswith("#"):
            text, expected = row.removeprefix("? ").split(" =>")
            fields = [part.strip() or None for part in expected.split("|")] + [None] * 4
            marks = [pytest.mark.xfail(strict=True)] if row.startswith("? ") else []
            written = text.replace("\\n", "\n")
            yield pytest.param(written, city, country, fields[:5], id=text, marks=marks)


CASES = list(cases())


@pytest.mark.parametrize(("text", "city", "country", "expected"), CASES)
def test_a_written_place(text, city, country, expected):
    place = read_place(text, country, towns_meant(city, country))
    assert [place.name, place.room, place.street, place.town, place.attendance] == expected


@pytest.mark.parametrize(
    ("text", "country", "expected"),
    [
        ("Owl Club, 4 Mill St, Pekin, Illinois 61554, USA", "US", ("IL", "61554", "US")),
        ("Owl Club, 4 Mill St, Elora, ON N0B 1S0", "US", ("ON", "N0B 1S0", "CA")),
        ("Owl Club, 4 Mill Lane, Otley LS21 3HN", "GB", (None, "LS21 3HN", None)),
        ("Il Gufo, Via Roma 1, 40026 Imola BO", "IT", ("BO", "40026", None)),
        ("Owl Club, 4 Main St, Peru", "US", (None, None, None)),
    ],
)
def test_region_postcode_and_country(text, country, expected):
    place = read_place(text, country)
    assert (place.region, place.postcode, place.country) == expected


@pytest.mark.parametrize(
    ("text", "home", "region"),
    [
        ("Owl Club, Springfield, MO", "Peoria, IL", "MO"),
        ("Owl Club, Springfield, 01103", "Peoria, IL", "MA"),
        ("Owl Club, Springfield", "Peoria, IL", "IL"),
        ("Owl Club, Springfield", "Eugene", "OR"),
        ("Owl Club, Springfield", None, None),
    ],
)
def test_of_towns_with_one_name_it_is_the_one_that_fits(text, home, region):
    town = read_place(text, "US", towns_meant(home, "US")).known_town
    assert (town and town.region) == region


@pytest.mark.parametrize(
    ("name", "town"),
    [
        ("Pekin Library", "Pekin"),
        ("Downtown Pekin", "Pekin"),
        ("Owl Tavern in North Pekin", "North Pekin"),
        ("Owl Brewing Pekin", "Pekin"),
        ("Owl Center - Morton Campus", "Morton"),
        ("Morton Arms", "Peoria"),
        ("Cafe Washington", "Peoria"),
        ("Owl Tavern Chicago", "Peoria"),
    ],
)
def test_a_neighbouring_town_in_a_name_is_assumed(name, town):
    venue = settle_venue(VenueData(name=""), Locale("Peoria, IL", "US"), written=name).venue
    assert (venue.name, venue.city.removesuffix(", IL"), venue.assumed) == (name, town, {"city"})


def test_a_sources_town_is_told_by_its_zone():
    zones = ("America/Los_Angeles", "America/New_York")
    assert [towns_meant("Portland", "US", zone)[0].region for zone in zones] == ["OR", "ME"]


def test_the_gazetteer_knows_villages_and_other_names():
    assert towns_named("Glen Ellen", "US")[0].population < 1000
    assert towns_named("St Albans", "GB") == towns_named("Saint Albans", "GB") != ()
    assert find_city("Krakau", "PL") == find_city("31-001 Kraków, Poland")
    assert find_city("Otley", "GB").centre is None


def test_only_the_sources_country_is_unpacked():
    script = """
from eventcrawl.parsing.locations import gazetteer, reading
before = gazetteer._table.cache_info().currsize
reading.read_place("Red Lion, 4 Mill Lane, Otley", "GB")
print(before, gazetteer._table.cache_info().currsize)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0", "1"]


PARTS = {
    "US": (["12 Elm St", "4400 N Harbor Road"], ["Pekin", "East Peoria"], "{}, IL 61554"),
    "GB": (["4 Mill Lane", "10-12 High Street"], ["Otley", "Hebden Bridge"], "{} LS21 3HN"),
    "AU": (["3/57 Swan St", "8 Marine Pde"], ["Richmond", "St Kilda"], "{} VIC 3121"),
    "DE": (["Lindenweg 3", "Berliner Straße 12a"], ["Vellmar", "Bad Wildungen"], "34246 {}"),
    "FR": (["4 rue du Moulin", "21 quai Vert"], ["Rezé", "Saint-Herblain"], "44400 {}"),
    "PL": (["ul. Długa 12/3", "al. Pokoju 7"], ["Wieliczka", "Nowy Sącz"], "32-020 {}"),
}


def test_a_place_put_together_in_any_style_comes_apart():
    chance = random.Random(12)
    for _ in range(400):
        country = chance.choice(list(PARTS))
        streets, towns, form = PARTS[country]
        name = chance.choice(["Lantern Hall", "The Tin Fox", "Café Owl", "St. Anne's Centre"])
        room = chance.choice([None, "Room 12", "Meeting Room B"])
        street, town = chance.choice(streets), chance.choice(towns)
        head = chance.sample([name, room], 2) if room else [name] * chance.choice([1, 2])
        gap = chance.choice([", ", ",", "\n", " - ", " | ", "<br>", "; "])
        text = gap.join([*head, street, form.format(town)])
        place = read_place(chance.choice(["{}", "<p>{}</p>", " {}, "]).format(text), country)
        assert (place.name, place.room, place.street, place.town) == (name, room, street, town), (
            text
        )


def test_any_text_gives_a_venue_with_a_clean_name():
    chance = random.Random(7)
    words = [word for case in CASES for word in case.values[0].split()] + [*"(),-/@<>&:.#"] * 20
    for _ in range(1500):
        text = " ".join(chance.choices(words, k=chance.randint(0, 12)))
        locale = Locale(*chance.choice(CASES).values[1:3])
        venue = settle_venue(VenueData(name=""), locale, written=text).venue
        name_venue(venue, None)
        assert any(map(str.isalnum, venue.name)) and "://" not in venue.name, text


@pytest.mark.parametrize("text", ["1 " * 50_000, "(" * 50_000, "a." * 50_000, "Room 1, " * 9000])
def test_an_endless_text_is_read_in_part(text):
    assert len(read_place(text, "US").name or "") <= 500


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Lantern Hall", "Lantern Hall"),
        ("Lantern Hall Events Calendar 2027", "Lantern Hall"),
        ("Upcoming events at Lantern Hall", "Lantern Hall"),
        ("Events | Lantern Hall", "Lantern Hall"),
        ("Lantern Hall - Public", "Lantern Hall"),
        ("Lantern Hall (Eventbrite)", "Lantern Hall"),
        ("Veranstaltungen Kulturhaus Eule", "Kulturhaus Eule"),
        ("Public Works Theatre", "Public Works Theatre"),
        ("Herald Theatre", "Herald Theatre"),
        *((title, None) for title in ("Upcoming Events", "hall.example", "ann@hall.example")),
        *((title, None) for title in ("Leeds Events", "What’s on in Otley?", "Visit Leeds")),
    ],
)
def test_the_organisation_in_a_title(title, expected):
    assert organisation(title, "GB", towns_meant("Leeds", "GB")) == expected


def test_a_guide_is_told_by_its_many_places():
    places = [f"Hall {n}" for n in range(12)]
    assert lists_many_places([*places, "", ""])
    assert not lists_many_places(places + [""] * 30)
    assert not lists_many_places(places + ["Hall 1"] * 30)


@pytest.mark.parametrize(
    ("name", "address", "expected"),
    [
        ("- 69 Mill Square Pekin IL 61554", None, ("69 Mill Square", "Pekin")),
        ("Owl Club", "4 Mill St, Morton, IL", ("Owl Club", "Morton")),
        ("4 Mill St", "4 Mill St, Morton, IL", ("4 Mill St", "Morton")),
        ("Room 2", "Owl Library", ("Owl Library", "Peoria")),
        ("Owl Club Events", None, ("Owl Club", "Peoria")),
        ("<span style='color: rgb(34", "34, 34), font-size: 15", ("TBA", "Peoria")),
        ("owlclub.example", None, ("TBA", "Peoria")),
    ],
)
def test_a_venue_that_was_cut_at_its_first_comma_is_read_again(name, address, expected):
    stored = VenueData(name=name, address=address, city="Peoria", country="US")
    venue = reread_venue(stored, "America/Chicago", written=True).venue
    assert (venue.name, venue.city) == expected
    assert venue.as_written == stored
