"""Every listing here is synthetic."""

import pytest

from eventcrawl.matching import (
    VenueRulings,
    Verdict,
    compare_events,
    group_events,
    prepare_listing,
    venue_key,
)
from eventcrawl.matching.blocking import MAX_HOLDERS, candidates
from eventcrawl.model.listing import Movie
from tests.matching.records import at, grouped, listing, place


def compare(a, b):
    return compare_events(prepare_listing(a), prepare_listing(b))


def screening(key, film, clock="18:00", cinema="Cinema City Bonarka", **movie):
    return listing(key, f"{film} at {cinema}", clock, cinema, movie=Movie(title=film, **movie))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Copper Owls", "COPPER OWLS + Tin Foxes + DJ Moth"),
        ("Moth", "Moth + support"),
        ("Koncert Moth", "Moth in Concert"),
        ("Moth", "Moth w/ Tin Foxes"),
        ("Copper Owls", "Night Shift presents: Copper Owls"),
        ("Copper Owls", "[CANCELLED] Copper Owls"),
        ("Copper Owls", "SOLD OUT: Copper Owls"),
        ("Copper Owls", "Copper Owls at Klub Lampa"),
        ("Moth @ Lampa", "Moth | Kraków"),
        ("Copper Owls: The Long Way Home Tour 2027", "Copper Owls, Tin Foxes"),
        ("Koncert: Żółte Ćmy", "Zolte Cmy live"),
        ("Мідні Сови", "Midni Sovy"),
        ("M.O.T.H.", "Moth"),
        ("Dune: Part Two", "Dune Part 2"),
        ("Pub Quiz", "PubQuiz"),
        ("Open Stage Moth", "Open Stage Moth #7"),
        ("L'Ombre", "ANNULÉ : Ombre"),
        ("Daria Kos", "Koncert Darii Kos"),
        ("銅梟演唱會", "【完売】銅梟"),
        ("Żółte Ćmy", "Zolte Cmy, vendég: Tin Foxes"),
        ("!!!", "!!!"),
        ("Lampa", "Lampa"),
    ],
)
def test_titles_of_one_show_join(a, b):
    pair = listing("a", a), listing("b", b, venue="Lampa")
    assert grouped(*pair) == "a+b", compare(*pair)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Copper Owls", "Tin Foxes"),
        ("Copper Owls at Klub Lampa", "Tin Foxes at Klub Lampa"),
        ("Night Shift presents: Copper Owls", "Night Shift presents: Tin Foxes"),
        ("Live Music: Anna Kos", "Live Music: Piotr Lis"),
        ("Koncert", "Wystawa"),
        ("Jazz Night", "Comedy Night"),
        ("Live Music", "Live Comedy"),
        ("Drag Bingo", "Drag Brunch"),
        ("Christmas Market", "Christmas Concert"),
        ("Planning Commission Meeting", "Arts Commission Meeting"),
        ("Kids Yoga", "Kids Art Class"),
        ("Dance Workshop", "Art Workshop"),
        ("Wieczór jazzowy", "Wieczór karaoke"),
        ("Copper Owls", "Parking: Copper Owls"),
        ("Copper Owls", "Parcheggio Copper Owls"),
        ("Мідні Сови", "Паркування: Мідні Сови"),
        ("銅梟", "銅梟 駐車券"),
        ("Copper Owls", "Pre-concert talk: Copper Owls"),
        ("Copper Owls", "Copper Owls Watch Party"),
        ("Owl Story", "Owl Story 2"),
        ("Moth", "Moth II"),
        ("Moth", "Moth: Part Two"),
        ("Moth (Hindi)", "Moth (Tamil)"),
        ("Atelier de poterie pour enfants", "Atelier de poterie pour adultes"),
        ("Copper Owls", "Copper Owls | VIP Packages"),
        ("Copper Owls", "Copper Owls - Baggage Storage"),
        ("Copper Owls", "Copper Owls Afterparty"),
        ("Angels Over Town, Part 1", "Angels Over Town, Part II"),
        ("Moth Fest Day One", "Moth Fest: Day 2"),
        ("Sezon burz, część 1", "Sezon burz, część 2"),
        ("Robot Story 2", "Robot Story 3"),
        ("Men's Basketball vs Elm State", "Women's Basketball vs Elm State"),
        ("Salsa Cubana for beginners", "Salsa Cubana: advanced"),
        ("The Dark Knight", "The Dark Tower"),
        ("Mozart Requiem", "Verdi Requiem"),
        ("Heat A", "Heat B"),
        ("Moth Fest - Friday", "Moth Fest - Saturday"),
        ("Copper Owls", "Copper Owls - Suites"),
        ("!!!", "???"),
    ],
)
def test_other_things_at_one_venue_and_time_stay_apart(a, b):
    pair = listing("a", a), listing("b", b)
    assert grouped(*pair) == "a b", compare(*pair)


def test_an_inflected_venue_in_the_title_is_ignored():
    pair = (
        listing("a", "Ćma w Kwadracie", venue="Klub Kwadrat"),
        listing("b", "Ćma", venue="Kwadrat"),
    )
    assert "same title" in compare(*pair).reasons


@pytest.mark.parametrize(
    ("clock", "expected"), [("19:00", "a+b"), ("18:00", "a+b"), ("17:30", "a b"), ("14:00", "a b")]
)
def test_doors_join_show_time_but_a_matinee_does_not(clock, expected):
    assert grouped(listing("a", clock="20:00"), listing("b", clock=clock)) == expected


def test_two_hours_by_day_or_at_a_cinema_go_to_review():
    assert compare(listing("a", clock="11:00"), listing("b", clock="13:00")).verdict == "doubtful"
    shows = listing("a", clock="19:00", venue="Kino Lampa"), listing("b", venue="Kino Lampa")
    assert compare(*shows).verdict == "doubtful"


def test_doors_join_a_show_with_added_support():
    assert grouped(listing("a", "Moth", "19:00"), listing("b", "Moth + Tin Foxes")) == "a+b"


def test_starts_either_side_of_midnight_join():
    assert grouped(listing("a", clock="23:59"), listing("b", clock="0:00", day=6)) == "a+b"


def test_a_show_that_is_over_before_the_other_starts_is_another():
    assert grouped(listing("a", clock="18:00", ends_at=at("19:00")), listing("b")) == "a b"


def test_early_and_late_shows_pair_off():
    shows = [
        listing(source + clock[:2], clock=clock) for source in "ab" for clock in ("19:00", "20:30")
    ]
    assert grouped(*shows) == "a19+b19 a20+b20"


def test_a_chain_of_near_starts_does_not_stretch_a_group():
    shows = listing("a", clock="17:00"), listing("b", clock="18:30"), listing("c", clock="20:15")
    grouping = group_events(map(prepare_listing, shows))
    assert grouped(*shows) == "a+b c"
    assert "starts are too far apart" in grouping.refused[0].reasons[-1]


def test_a_date_only_listing_joins_one_show_and_bridges_none():
    assert grouped(listing("a"), listing("b", clock=None)) == "a+b"
    assert grouped(listing("a"), listing("b", clock=None, day=6)) == "a b"
    assert grouped(listing("a", clock="14:00"), listing("b"), listing("c", clock=None)) == "a+c b"


@pytest.mark.parametrize(
    ("title", "a", "b"),
    [
        ("The Long Way Home Again", "Cinema City Bonarka", "Cinema City Zakopianka"),
        ("The Long Way Home Again", place("Multikino", 0), place("Multikino", 3000)),
        ("The Long Way Home Again", place("Lampa"), place("Lampa", city="Gdańsk")),
        ("Hamlet", "Hangar 12", "Hangar 14"),
        ("Yoga", "Old Mill Room 1", "Old Mill Room 2"),
        ("Hamlet", "Teatr Stary", "Teatr Bagatela"),
        ("Hamlet", "Alchemia", "Singer"),
        ("Pub Quiz", "Alchemia", "Singer"),
        ("Open Mic Night", "TBA", "TBA"),
        ("Morning Yoga", "Online", "Online"),
        ("Techno", "TBA", "TBA"),
    ],
)
def test_one_title_at_two_places_stays_apart(title, a, b):
    assert grouped(listing("a", title, venue=a), listing("b", title, venue=b)) == "a b"


@pytest.mark.parametrize("venue", ["TBA", "Kraków", "Klub Lampa - Sala Górna", "Długa Street 5"])
def test_a_distinctive_title_joins_where_one_venue_is_vague(venue):
    assert grouped(listing("a"), listing("b", venue=venue)) == "a+b"


def test_a_performer_joins_a_row_whose_venue_is_a_tour_name():
    rows = [
        listing(key, "Moth", venue=venue, acts=["Moth"])
        for key, venue in (("a", "Lampa"), ("b", "Long Way Home 2027"))
    ]
    assert grouped(*rows) == "a+b"


def test_one_quiz_at_many_pubs_does_not_fill_the_review_queue():
    pubs = ["Alchemia", "Singer", "Pub Lampa", "Pub Kwadrat"]
    rows = [listing(f"{source}{pub}", "Pub Quiz", venue=pub) for source in "ab" for pub in pubs]
    grouping = group_events(map(prepare_listing, rows))
    assert (len(grouping.groups), grouping.doubtful) == (4, [])


def test_a_placeholder_venue_bridges_no_two_places():
    venues = {"a": place("Lampa", 0), "b": place("Singer", 4000), "c": "TBA"}
    assert grouped(*(listing(key, venue=venue) for key, venue in venues.items())) == "a+c b"


def test_translations_and_performers_join_titles_with_no_word_in_common():
    polish = listing("a", "Jezioro łabędzie", title_translations={"en": "Swan Lake"})
    assert grouped(polish, listing("b", "Swan Lake")) == "a+b"
    tour = listing("a", "The Long Way Home", acts=["Copper Owls"])
    assert grouped(tour, listing("b", clock="19:00", acts=["Copper Owls"])) == "a+b"


def test_only_an_exact_double_joins_within_a_source():
    assert grouped(listing("a1"), listing("a2")) == "a1+a2"
    assert grouped(listing("a1"), listing("a2", clock="20:30")) == "a1 a2"
    assert grouped(listing("a1"), listing("a2", "Copper Owls for children")) == "a1 a2"
    halls = [listing(f"a{hall}", metadata={"auditorium": hall}) for hall in (1, 2)]
    assert grouped(*halls) == "a1 a2"


def test_a_full_bill_joins_a_source_with_a_row_for_each_act():
    rows = listing("a1", acts=["Copper Owls"]), listing("a2", "Tin Foxes", acts=["Tin Foxes"])
    assert compare(*rows).verdict is Verdict.DOUBTFUL
    assert grouped(*rows, listing("b", "Copper Owls + Tin Foxes")) == "a1+a2+b"


def test_a_chain_and_an_aggregator_list_one_screening():
    chain = screening("a", "Zimna rzeka", cinema="Cinema City Kraków - Bonarka")
    assert grouped(chain, screening("b", "Zimna Rzeka")) == "a+b"
    assert grouped(chain, listing("b", "Zimna rzeka", "18:00", "Cinema City Bonarka")) == "a+b"
    assert grouped(chain, screening("b", "Cold River", original_title="Zimna rzeka")) == "a+b"
    assert grouped(screening("a", "Lód", tmdb_id=7), screening("b", "Ice", tmdb_id=7)) == "a+b"


@pytest.mark.parametrize(
    "other",
    [
        screening("b", "Gorące lato"),
        screening("b", "Zimna rzeka 2"),
        screening("b", "Zimna wojna"),
        screening("b", "Zimna rzeka", "18:30"),
        screening("b", "Zimna rzeka", cinema="Cinema City Zakopianka"),
        screening("b", "Zimna rzeka", tmdb_id=8),
    ],
)
def test_other_screenings_stay_apart(other):
    assert grouped(screening("a", "Zimna rzeka", tmdb_id=7), other) == "a b"


def test_versions_and_halls_pair_off():
    def groups(**films):
        return grouped(*(screening(key, f"Zimna rzeka {film}") for key, film in films.items()))

    assert groups(a="2D", b="3D") == "a b"
    assert groups(a="dubbing", b="napisy") == "a b"
    assert groups(a="3D", b="") == "a+b"
    assert groups(a1="ukraiński dubbing", a2="", b="") == "a1 a2+b"
    assert groups(a1="", a2="", b="") == "a1+b a2"
    assert groups(a1="", a2="", b1="", b2="") == "a1+b1 a2+b2"


def test_a_festival_joins_itself_and_swallows_no_part():
    def festival(key, title="Moth Festival"):
        return listing(key, title, None, ends_at=at("0:00", day=8))

    assert grouped(festival("a"), festival("b", "Moth Festival 2027")) == "a+b"
    assert grouped(festival("a"), listing("b", "Moth Festival", None)) == "a+b"
    assert grouped(festival("a"), listing("b", "Moth Festival: Copper Owls")) == "a b"
    assert grouped(festival("a"), listing("b", "Moth Festival: Copper Owls", None)) == "a b"
    assert grouped(festival("a"), listing("b", "Moth Festival")) == "a b"


def test_a_moved_show_stays_with_sources_at_either_time():
    moved = listing("a", day=19, moved_from=at("20:00"))
    assert grouped(moved, listing("b", clock="19:00")) == "a+b"
    assert grouped(moved, listing("b"), listing("c", day=19)) == "a+b+c"


def test_a_show_moved_onto_a_second_date_does_not_merge_the_two():
    moved = listing("a", day=6, moved_from=at("20:00"))
    assert grouped(moved, listing("b5"), listing("b6", day=6)) == "a+b6 b5"


@pytest.mark.parametrize("junk", ["soon", 7, "2027-03-05", "0001-01-01T00:00:00+14:00"])
def test_an_unreadable_previous_start_is_ignored(junk):
    assert (
        grouped(listing("a", day=9, metadata={"previous_starts_at": junk}), listing("b")) == "a b"
    )


def test_a_persons_venue_decisions_reach_events():
    def rulings(kind, a, b, groups):
        keys = venue_key("a", a.venue_data), venue_key("b", b.venue_data)
        decisions = {"same": [], "different": [], kind: [keys]}
        return VenueRulings(**decisions, group_of=dict(zip(keys, groups, strict=True)))

    a, b = listing("a", "Pub Quiz", venue="Alchemia"), listing("b", "Pub Quiz", venue="Singer")
    assert grouped(a, b, venues=rulings("same", a, b, (1, 1))) == "a+b"
    a, b = listing("a"), listing("b")
    assert grouped(a, b, venues=rulings("different", a, b, (1, 2))) == "a b"


def test_a_merge_brings_both_whole_events_along():
    early = listing("a1", clock="14:00"), listing("b1", clock="14:00")
    assert grouped(*early, listing("a2"), listing("c"), same=[("b1", "c")]) == "a1+a2+b1+c"


def test_a_split_holds_against_a_bridge():
    assert grouped(*map(listing, "abc"), different=[("a", "b")]) == "a+c b"


def test_reasons_name_the_evidence():
    comparison = compare(
        listing("a", clock="19:00"), listing("b", "Copper Owls + Moth", venue="Lampa")
    )
    assert comparison.reasons == (
        "titles share 'copper owl'",
        "titles differ in 'moth'",
        "same venue: 'Klub Lampa' and 'Lampa'",
        "starts 60 minutes apart",
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [("7pm show", "9pm"), ("19:00", "9 p.m."), ("kl. 19.00", "kl. 21.00"), ("19h", "21h")],
)
def test_titles_that_name_their_own_hours_are_two_shows(first, second):
    early, late = (
        listing("a", f"Moth ({first})", "19:00"),
        listing("b", f"Moth ({second})", "21:00"),
    )
    assert grouped(early, late) == "a b"


def test_one_title_that_names_its_hour_sets_nothing_apart():
    early = listing("a", "Moth (7pm show)", "19:00")
    assert grouped(early, listing("b", "Moth", "21:00")) == "a+b"


def test_two_teams_with_other_opponents_are_not_joined_through_a_city():
    a = listing("a", "Upper Vistula Women's Soccer at Tarnów", venue="Kraków")
    b = listing("b", "Upper Vistula State Women's Soccer vs Radom", venue="TBA")
    assert grouped(a, b) == "a b"


@pytest.mark.parametrize("film", [None, Movie(title="Copper Owls")])
def test_a_crowd_of_one_title_is_matched_by_venue_in_few_comparisons(film):
    crowd = [
        listing(f"{source}{number}", venue=f"Lampa {number}", movie=film)
        for number in range(MAX_HOLDERS)
        for source in "ab"
    ]
    records = {each.external_id: prepare_listing(each) for each in crowd}
    assert len(list(candidates(records))) == MAX_HOLDERS
    assert grouped(*crowd).count("+") == MAX_HOLDERS


def test_a_source_may_state_its_previous_start_in_local_time():
    moved = listing("a", day=19, metadata={"previous_starts_at": "2027-03-05T20:00"})
    assert grouped(moved, listing("b")) == "a+b"


@pytest.mark.parametrize(("latitude", "expected"), [(33.8, Verdict.SAME), (50.4, Verdict.DOUBTFUL)])
def test_a_position_on_another_continent_does_not_part_one_show(latitude, expected):
    def at_the_hall(key, latitude):
        hall = place("Sowa Cultural Centre", latitude=latitude, longitude=19.9)
        return listing(key, "Copper Owls: The Long Way Home", "19:00", hall)

    assert compare(at_the_hall("a:1", 50.06), at_the_hall("b:1", latitude)).verdict is expected
