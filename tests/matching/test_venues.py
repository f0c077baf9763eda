"""Every venue here is synthetic."""

import pytest

from eventcrawl.matching import Verdict, compare_venues, group_venues, prepare_venue, venue_key
from eventcrawl.matching.street_addresses import compare_addresses, parse_address
from tests.matching.records import place

CENTRE = {"latitude": 50.06143, "longitude": 19.93658}


def compare(a, b):
    return compare_venues(prepare_venue("a", a), prepare_venue("b", b))


def group_names(*venues):
    records = [prepare_venue(source, venue) for source, venue in zip("abcd", venues, strict=False)]
    return " ".join("+".join(key[0] for key in group) for group in group_venues(records).groups)


ONE_PLACE = {
    "generic word": (place("Klub Studio"), place("Studio")),
    "generic word, placed": (place("Klub Studio", 0), place("Studio", 120)),
    "translated kind": (place("Teatr Łaźnia Nowa"), place("Laznia Nowa Theatre")),
    "city in another language": (place("Lampa", city="Cracow"), place("Lampa", city="Krakau")),
    "city in the name": (place("Tauron Arena Kraków"), place("TAURON Arena, Cracow")),
    "chain and aggregator": (
        place("Cinema City Kraków - Bonarka", 0, address="ul. Kamieńskiego 11"),
        place("Cinema City Bonarka"),
    ),
    "chain's mall": (
        place("Cinema City Kraków - Galeria Kazimierz", 0),
        place("Cinema City Kazimierz"),
    ),
    "script": (
        place("Клуб Атлас", city="Київ", country="UA"),
        place("Atlas", city="Kiev", country="UA"),
    ),
    "city in its own script": (
        place("Lampa", city="東京", country="JP"),
        place("Lampa", city="Tokyo", country="JP"),
    ),
    "kind in another script": (place("Музей Лампа"), place("Lampa Museum")),
    "adjective of the city": (place("Krakowski Lampion"), place("Lampion")),
    "elision": (place("L'Ombre"), place("Ombre")),
    "article last": (place("Lampa, The"), place("The Lampa")),
    "acronym beside the name": (place("Galeria Nowej Lampy (GNL)"), place("Galeria Nowej Lampy")),
    "wrongly decoded": (place("Café Décor", 0), place("CafÃ© DÃ©cor", 15)),
    "other vowels": (place("Harbourfront Centre"), place("Harborfront Center")),
    "umlaut": (place("Münchner Brücke"), place("Muenchner Bruecke")),
    "joined words": (place("Green Mantle", 0), place("Greenmantle", 40)),
    "misspelt": (place("Alchemia", 0), place("Alchemya", 30)),
    "acronym": (
        place("Nowohuckie Centrum Kultury", address="al. Jana Pawła II 232"),
        place("NCK", address="Jana Pawła II 232, 31-913 Kraków"),
    ),
    "null island": (place("Lampa", latitude=0.0, longitude=0.0), place("Lampa", 0)),
    "rounded": (place("Lampa", latitude=50.04, longitude=19.96), place("Lampa", 0)),
    "city centre": (place("Klub Lampa", **CENTRE), place("Lampa", 0)),
    "two positions": (place("Teatr Groteska", 0), place("Teatr Groteska", 330)),
    "wrong position": (
        place("Lampa", 0, address="Długa 5"),
        place("Lampa", 900, address="ul. Długa 5"),
    ),
    "suburb": (place("Lampa", 0, city="Podgórze"), place("Klub Lampa", 20)),
    "place id": (place("Hala Wisły", place_id="p1"), place("TS Wisła", place_id="p1")),
    "patron": (place("Teatr im. Jana Sowińskiego"), place("Teatr Sowińskiego")),
    "two generic words": (place("Klub Muzyczny Zaułek"), place("Zaułek")),
    "one room": (place("ICE - Sala Teatralna"), place("ICE Kraków Sala Teatralna")),
}

TWO_PLACES = {
    "neighbours": (place("Alchemia", 0), place("Singer", 5)),
    "one address": (place("Alchemia", address="Estery 5"), place("Singer", address="Estery 5")),
    "one house name": (place("Kino Pod Baranami", 0), place("Piwnica Pod Baranami", 10)),
    "kinds": (place("Teatr Bagatela"), place("Hotel Bagatela")),
    "branches by name": (place("Cinema City Bonarka"), place("Cinema City Zakopianka")),
    "branches by position": (place("Multikino", 0), place("Multikino", 3000)),
    "branches by address": (place("Empik", address="Długa 5"), place("Empik", address="Krótka 9")),
    "long name, two addresses": (
        place("Copper Owl Tea Leaf", address="Długa 5"),
        place("Copper Owl Tea Leaf", address="Długa 90"),
    ),
    "lettered halls": (place("Hall A", 0), place("Hall B", 0)),
    "parts of a complex": (place("Citadel Hall", 0), place("Citadel Theatre", 0)),
    "chain and branch": (place("Multikino"), place("Multikino Stary Browar")),
    "cities": (place("Klub Studio"), place("Klub Studio", city="Warszawa")),
    "countries": (
        place("Odeon", city="Perth", country="GB"),
        place("Odeon", city="Perth", country="AU"),
    ),
    "rooms": (place("ICE Sala Teatralna", 0), place("ICE Sala Audytoryjna", 0)),
    "numbered rooms": (place("Old Mill Room 1", 0), place("Old Mill Room 2", 0)),
    "numbered names": (place("Hangar 12", 0), place("Hangar 14", 20)),
    "room and building": (place("Manggha", 0), place("Manggha - Sala Kameralna", 0)),
    "both at the centre": (place("Lampa", **CENTRE), place("Kwadrat", **CENTRE)),
    "two sides of a street": (
        place("Empik", address="100 Queen St W"),
        place("Empik", address="100 Queen Street East"),
    ),
    "its car park": (place("Lampa Stadium", 0), place("Lampa Stadium Car Park", 20)),
    "a bare room": (place("Meeting Room 2"), place("Meeting Room 2")),
    "two museums": (place("Kos Museum of Art", 0), place("Kos Museum of Natural History", 20)),
    "namesakes": (place("Elm Senior High School"), place("Oak Senior High School")),
}


@pytest.mark.parametrize("case", ONE_PLACE)
def test_spellings_of_one_place_join(case):
    assert group_names(*ONE_PLACE[case]) == "a+b", compare(*ONE_PLACE[case])


@pytest.mark.parametrize("case", TWO_PLACES)
def test_two_places_stay_apart(case):
    assert group_names(*TWO_PLACES[case]) == "a b", compare(*TWO_PLACES[case])


@pytest.mark.parametrize(
    "name",
    [
        "TBA",
        "T.B.A.",
        "TBA - Kraków warehouse",
        "Venue to be announced",
        "Secret Location",
        "Online",
        "Online event",
        "General Use",
        "Różne miejsca",
        "Lieu à confirmer",
        "Luogo da definire",
        "Місце уточнюється",
        "会場未定",
        "Location will be emailed to attendees",
        "Kraków",
        "Krakau",
        "Krakow, Poland",
        "???",
    ],
)
def test_nothing_merges_through_a_placeholder(name):
    venue = place(name, 0, place_id="p1")
    assert prepare_venue("a", venue).placeholder
    assert group_names(venue, venue) == "a b"


@pytest.mark.parametrize("name", ["Secret Garden", "Zoom Club", "Kraków Arena", "東京ドーム"])
def test_a_real_name_is_no_placeholder(name):
    assert not prepare_venue("a", place(name)).placeholder


def test_a_bare_name_joins_one_branch_and_bridges_none():
    branches = place("Empik", 0), place("Empik", 2000)
    assert group_names(*branches, place("Empik")) == "a+c b"


def test_a_chain_of_near_positions_does_not_stretch_a_group():
    assert group_names(*(place("Teatr Sztuk", north) for north in (0, 280, 560))).count("+") == 1


def test_a_room_and_its_building_go_to_review():
    comparison = compare(*TWO_PLACES["room and building"])
    assert comparison.verdict is Verdict.DOUBTFUL
    assert "one is a room of the other" in comparison.reasons


@pytest.mark.parametrize("other", ["Owlworks Cellar", "Owlworks Ballroom"])
def test_two_rooms_at_one_address_are_not_one_venue(other):
    a, b = (place(name, address="4 Mill Lane") for name in ("Owlworks Main Hall", other))
    assert compare(a, b).verdict is not Verdict.SAME


def test_a_source_that_gives_two_ids_means_two_places_unless_the_names_are_equal():
    def verdict(name):
        first = prepare_venue("a", place("Klub Lampa", 0, external_id="1"))
        return compare_venues(first, prepare_venue("a", place(name, 9, external_id="2"))).verdict

    assert verdict("Klub Lampa") is Verdict.SAME
    assert verdict("Lampa") is Verdict.DOUBTFUL


def test_a_venue_key_follows_the_external_id_else_the_description():
    def key(name, *north, **fields):
        return venue_key("a", place(name, *north, **fields))

    assert key("Lampa", external_id="7") == key("Nowa Lampa", 50, external_id="7")
    assert key("Lampa") == key(" LAMPA ")
    assert len({key("Empik"), key("Empik", 0), key("Empik", address="Długa 5")}) == 3
    assert key("TBA - barn", external_id="7") != key("TBA - boat", external_id="7")


def test_venue_keys_never_change():
    assert venue_key("a", place("Lampa", external_id="7")) == "a:d8cc0cbfeb7fd9b463df"
    assert venue_key("a", place("Lampa", 0, address="Długa 5")) == "a:c744c0e3926721225d38"


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("12 High St, Leeds LS1 4AB", "High Street, 12", "same"),
        ("ul. Józefa Dietla 44/3, 31-039 Kraków", "Dietla 44", "same"),
        ("Mühlenstraße 10", "Muehlenstr. 10, 45657 Essen", "same"),
        ("Old Mill, 40 E Third Street Dayton", "40 East 3rd St", "same"),
        ("12 High St", "High Street", "same street"),
        ("12 High St", "14 High St", "other number"),
        ("12 High St", "12 Low Road", "other street"),
        ("Room 12", "12 High St", "unknown"),
        ("31-039 Kraków", "Dietla 44", "unknown"),
    ],
)
def test_addresses(a, b, expected):
    assert compare_addresses(parse_address(a), parse_address(b)) == expected


NAMES_OR_PLACEHOLDERS = [
    "Zoom",
    "Live",
    "Hybrid",
    "Secret Place",
    "Meeting Place",
    "Stream",
    "Venue",
]
WHEREABOUTS = {"address": {"address": "ul. Długa 7"}, "coordinates": {"north": 0}}


@pytest.mark.parametrize("where", WHEREABOUTS)
@pytest.mark.parametrize("name", NAMES_OR_PLACEHOLDERS)
def test_a_real_venue_named_like_a_placeholder_joins_itself(name, where):
    venue = place(name, **WHEREABOUTS[where])
    assert group_names(venue, venue) == "a+b", compare(venue, venue)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"address": "Kraków"},
        {"address": "https://meet.example/j/81234"},
        {"address": "Meeting ID 812 3456"},
        {"address": "Online", "north": 0},
        {"address": "TBA", "north": 0},
        {"latitude": 50.1, "longitude": 19.9},
        {"latitude": 0, "longitude": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", ["Zoom", "Secret Place"])
def test_such_a_name_with_no_real_place_is_a_placeholder(name, fields):
    assert prepare_venue("a", place(name, **fields)).placeholder


@pytest.mark.parametrize(
    "name",
    [
        *("Online", "Virtual", "Zoom Meeting", "Via Zoom", "Live Stream", "Hybrid event"),
        *("Secret Venue", "Lieu secret", "Geheimer Ort", "No venue", "Various places", "Digitalt"),
    ],
)
def test_the_organisers_address_makes_no_placeholder_real(name):
    assert prepare_venue("a", place(name, 0, address="ul. Długa 7")).placeholder


def test_a_real_zoom_joins_neither_another_nor_an_online_meeting():
    real = place("Zoom", 0, address="ul. Długa 7")
    assert group_names(real, place("Zoom", 3000, address="ul. Polna 2"), place("Zoom")) == "a b c"
