"""Matching by what the rest of the calendar shows. Every listing here is synthetic."""

from itertools import product

import pytest

from eventcrawl.matching import (
    Lessons,
    VenueRulings,
    Verdict,
    compare_events,
    compare_venues,
    group_venues,
    prepare_listing,
    prepare_venue,
    venue_key,
)
from eventcrawl.matching.learning import learn, traits_of
from eventcrawl.matching.lessons import NO_LESSONS, Topic
from tests.matching.records import at, grouped, listing, place

BLURB = (
    "Seven musicians from three countries perform forgotten harbour ballads, collected between"
    " sailors, dockers and their families during twenty winters along the northern coast."
)
SHOWS = ("Copper Owls Quintet", "Velvet Orchard Revue", "Paper Kites Cabaret")


def lessons_of(*listings):
    return Lessons(learn([traits_of(prepare_listing(each)) for each in listings]))


def season(source, venue, titles=SHOWS):
    return [
        listing(f"{source}{n}", title, venue=venue, day=10 + n) for n, title in enumerate(titles)
    ]


def leeds(name, **fields):
    return place(name, **{"city": "Leeds", "country": "GB"} | fields)


def assumed(name, *parts, **fields):
    return leeds(name, metadata={"assumed": list(parts)}, **fields)


def venue_verdict(a, b, lessons=NO_LESSONS):
    return compare_venues(prepare_venue("a", a), prepare_venue("b", b), lessons).verdict


def test_an_organiser_and_its_hall_share_even_a_routine_night():
    lessons = lessons_of(*season("a", "Moth Collective"), *season("b", "Klub Lampa"))
    pair = listing("a", "Pub Quiz", venue="Moth Collective"), listing("b", "Pub Quiz")
    assert grouped(*pair) == "a b"
    assert grouped(*pair, lessons=lessons) == "a+b"
    reasons = compare_events(*map(prepare_listing, pair), lessons=lessons).reasons
    assert any("host the same shows" in reason for reason in reasons)
    assert venue_verdict(*(x.venue_data for x in pair), lessons) is Verdict.DIFFERENT


@pytest.mark.parametrize(
    "titles",
    [("Pub Quiz", "Karaoke Night"), ("Scotland v Portugal", "Ireland vs Norway"), SHOWS[:1]],
)
def test_routine_nights_relayed_matches_and_one_show_make_no_two_names_one_place(titles):
    lessons = lessons_of(*season("a", "The Fenton", titles), *season("b", "The Skyrack", titles))
    assert not lessons.find(Topic.ONE_PLACE, "fenton", "skyrack")
    both = lessons_of(*season("a", "The Fenton"), *season("b", "The Skyrack"))
    assert both.find(Topic.ONE_PLACE, "fenton", "skyrack")


def test_a_longer_name_with_the_same_shows_is_the_same_venue():
    names = leeds("Lantern Square"), leeds("Historic Lantern Square")
    assert venue_verdict(*names) is not Verdict.SAME
    lessons = lessons_of(*season("a", names[0]), *season("b", names[1]))
    assert venue_verdict(*names, lessons) is Verdict.SAME


def test_like_names_with_other_shows_at_the_same_hour_are_not_joined():
    names = leeds("Lantern Yard"), leeds("Lantern Yard Annexe")
    others = ("Granite Choir", "Saffron Poets", "Midnight Tango")
    lessons = lessons_of(*season("a", names[0]), *season("b", names[1], others))
    assert venue_verdict(*names) is Verdict.SAME
    assert venue_verdict(*names, lessons) is Verdict.DOUBTFUL


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (leeds("Wharfe County"), leeds("Museum of Wharfe County")),
        (leeds("Otley Jazz"), leeds("Otley Plaza")),
        (leeds("Lantern River Railbikes"), leeds("Lantern River Vineyards")),
        (leeds("Lantern Village"), leeds("Moth Jewellers at Lantern Village")),
        (leeds("Brickworks", room="Main Hall"), leeds("Brickworks", room="Cellar")),
        (assumed("CBA", "name"), leeds("Chris Beck Arena")),
    ],
)
def test_names_that_only_overlap_are_two_venues(a, b):
    assert venue_verdict(a, b) is not Verdict.SAME


def test_initials_do_not_bridge_two_names():
    names = ("CBA", "Chris Beck Arena", "Congregation Beth Ami")
    grouping = group_venues(prepare_venue(str(n), leeds(name)) for n, name in enumerate(names))
    assert sorted(map(len, grouping.groups)) == [1, 2]


def test_a_house_number_parts_a_chain_but_not_a_well_known_name():
    def verdict(name, number=210):
        return venue_verdict(*(leeds(name, address=f"{n} Quay Street") for n in (4, number)))

    assert verdict("Lantern Theatre") is Verdict.SAME
    assert verdict("Lantern Centre for the Arts", 64) is Verdict.SAME
    assert verdict("Lantern Coffee", 64) is not Verdict.SAME


def test_at_one_hall_a_headliner_is_enough():
    tour = listing("a", "Tin Foxes: The Long Way Tour", "19:00")
    assert grouped(tour, listing("b", "Tin Foxes w/ Owl Trio", "20:00")) == "a+b"
    assert grouped(tour, listing("b", "Tin Foxes w/ Owl Trio", "20:00", "Moth Arena")) == "a b"


def test_a_word_is_evidence_only_while_it_is_rare():
    pair = listing("a", "Marimba Sunrise Gathering"), listing("b", "Candlelit Marimba Recital")
    words = ["".join(letters) for letters in product("bdfgklmnp", "aeiou", "rstvz", "aeiou")]
    filler = [listing(f"c{n}", word, day=1 + n % 28) for n, word in enumerate(words[:520])]
    series = [listing(f"d{n}", f"Marimba {word}", day=n + 1) for n, word in enumerate(words[:8])]
    assert grouped(*pair, lessons=lessons_of(*filler)) == "a+b"
    assert grouped(*pair, lessons=lessons_of(*filler, *series)) == "a b"
    assert grouped(*pair) == "a b"  # a small calendar cannot tell


def test_a_shared_link_counts_unless_it_is_many_shows():
    link = "https://tickets.example/e/417"
    pair = (
        listing("a", "Quiet Reading Time", ticket_url=f"{link}?utm_source=a"),
        listing("b", "Silent Book Club", source_url=link),
    )
    others = [listing(f"b{n}", title, day=9, source_url=link) for n, title in enumerate(SHOWS)]
    assert grouped(*pair, lessons=lessons_of(*pair)) == "a+b"
    assert grouped(*pair, lessons=lessons_of(*pair, *others)) == "a b"


@pytest.mark.parametrize("copy", [BLURB, "Tonight only! " + " ".join(BLURB.split()[::-1])])
def test_a_copied_description_counts_unless_it_is_the_sources_stock_text(copy):
    pair = (
        listing("a", "Harbour Ballads Revisited", description=BLURB),
        listing("b", "Seven Voices", description=copy),
    )
    others = [listing(f"a{n}", title, day=9, description=BLURB) for n, title in enumerate(SHOWS)]
    assert grouped(*pair, lessons=lessons_of(*pair)) == "a+b"
    assert grouped(*pair, lessons=lessons_of(*pair, *others)) == "a b"


def test_one_title_at_many_places_is_many_events_and_no_vague_listing_gathers_them():
    pubs = ("The Fenton", "The Skyrack", "The Adelphi", "Duck and Drake", "TBA")
    title = "Northern Lights Charity Singalong Marathon"
    shown = [listing(key, title, venue=pub) for key, pub in zip("abcde", pubs, strict=True)]
    groups = grouped(*shown, lessons=lessons_of(*shown)).split()
    assert len(groups) >= 4
    assert grouped(*shown[:2], lessons=lessons_of(*shown[:2])) == "a+b"


def test_an_assumed_town_or_name_parts_nothing():
    stated = listing("a", venue=leeds("Lantern Hall", city="Otley"))
    assert grouped(stated, listing("b", venue=leeds("Lantern Hall"))) == "a b"
    assert grouped(stated, listing("b", venue=assumed("Lantern Hall", "city"))) == "a+b"
    assert grouped(stated, listing("b", venue=assumed("Moth Society", "city", "name"))) == "a+b"


def test_an_assumed_name_does_not_make_a_routine_title_one_event():
    pair = listing("a", "Pub Quiz"), listing("b", "Pub Quiz", venue=place("Moth Society"))
    pair[1].venue_data.metadata["assumed"] = ["name"]
    assert grouped(*pair) == "a b"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (place("Lantern Hall", room="Studio"), "a+b"),
        (place("Lantern Hall Studio"), "a+b"),
        (place("Lantern Hall Podgórze"), "a b"),
    ],
)
def test_splitting_a_room_from_its_building_leaves_their_show_whole(other, expected):
    pair = listing("a", venue="Lantern Hall"), listing("b", venue=other)
    keys = tuple(venue_key(each.source, each.venue_data) for each in pair)
    rulings = VenueRulings(different=[keys], group_of={key: key for key in keys})
    assert grouped(*pair) == "a+b"
    assert grouped(*pair, venues=rulings) == expected


def test_equal_ends_count():
    def score(end):
        pair = listing("a", ends_at=at("22:00")), listing("b", "Copper Owls Duo", ends_at=at(end))
        return compare_events(*map(prepare_listing, pair)).score

    assert score("22:00") > score("23:00")


def test_a_link_to_the_shows_page_outweighs_a_box_office_given_as_its_hall():
    page = "https://playhouse.example/shows/paper-sentry"
    playhouse, hall = leeds("Playhouse", address="4 Mill St"), leeds("Owl Hall", address="9 Fox Rd")
    seller = listing("a", "Paper Sentry", venue=playhouse, source_url=page)
    guide = listing("b", "Paper Sentry", venue=hall, ticket_url=page)
    unlinked = listing("c", "Paper Sentry", venue=hall)
    assert grouped(seller, unlinked) == "a c"
    assert grouped(seller, guide, unlinked) == "a+b+c"
    later = listing("b", "Paper Sentry", "21:00", venue=hall, ticket_url=page)
    on_tour = listing("b", "Paper Sentry", venue=leeds("Owl Hall", city="York"), ticket_url=page)
    assert grouped(seller, later) == grouped(seller, on_tour) == "a b"
