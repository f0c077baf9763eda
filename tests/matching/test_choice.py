"""Every listing here is synthetic."""

import pytest

from eventcrawl.matching import choose_event, choose_venue, performer_key, series_id, venue_key
from eventcrawl.model.listing import Movie, Performer
from eventcrawl.parsing.categories import CATEGORIES, category_of
from tests.matching.records import at, listing, place

PRIORITIES = {"a": 90, "b": 50, "c": 10}


def choose(*listings):
    event = choose_event(listings, PRIORITIES)
    assert event == choose_event(reversed(listings), PRIORITIES)
    return event


def test_each_field_comes_from_the_most_trusted_listing_that_has_it():
    best = listing("a", "Owls", source_url="https://a.example/1", title_translations={"pl": "Sowy"})
    other = listing("b", description="Loud.", title_translations={"pl": "Sówki", "de": "Eulen"})
    event = choose(best, other)
    assert (event.chosen.title, event.chosen.description) == ("Owls", "Loud.")
    assert (event.provenance["title"], event.provenance["description"]) == ("a", "b")
    assert "image_url" not in event.provenance
    assert event.chosen.title_translations == {"pl": "Sowy", "de": "Eulen"}
    assert [link["source_url"] for link in event.listings] == ["https://a.example/1", None]
    assert event.conflicts == {}
    assert (best.description, best.title_translations) == (None, {"pl": "Sowy"})


def test_prices_stay_together():
    event = choose(
        listing("a", currency="EUR"),
        listing("b", min_price=50.0, currency="PLN"),
        listing("c", is_free=True, max_price=9.0),
    ).chosen
    assert (event.min_price, event.max_price, event.currency) == (50.0, None, "PLN")
    assert not event.is_free


def test_an_end_is_borrowed_only_from_the_same_start():
    assert choose(listing("a"), listing("b", ends_at=at("23:00"))).chosen.ends_at == at("23:00")
    event = choose(listing("a"), listing("b", clock="19:00", ends_at=at("19:45")))
    assert event.chosen.ends_at is None
    assert [claim["starts_at"][11:16] for claim in event.conflicts["time"]] == ["19:00", "18:00"]


def test_a_timed_start_beats_a_date_and_is_no_conflict():
    event = choose(listing("a", clock=None), listing("c"))
    assert (event.chosen.starts_at, event.chosen.all_day) == (at("20:00"), False)
    assert (event.provenance["starts_at"], event.conflicts) == ("c", {})


@pytest.mark.parametrize("status", ["cancelled", "postponed"])
def test_any_source_can_call_a_show_off(status):
    event = choose(listing("a"), listing("c", status=status))
    assert (event.chosen.status, event.provenance["status"]) == (status, "c")
    assert [claim["status"] for claim in event.conflicts["status"]] == ["scheduled", status]


@pytest.mark.parametrize(
    "stale", [listing("a"), listing("a", clock="19:00"), listing("a", clock=None)]
)
def test_a_move_at_any_source_beats_the_old_time(stale):
    event = choose(stale, listing("c", day=19, moved_from=at("20:00")))
    assert (event.chosen.starts_at, event.previous_starts_at) == (at("20:00", 19), at("20:00"))
    assert "time" in event.conflicts


def test_a_new_date_ends_a_postponement_but_not_a_cancellation():
    moved = listing("c", day=19, moved_from=at("20:00"), status="rescheduled")
    assert choose(listing("a", status="postponed"), moved).chosen.status == "rescheduled"
    assert choose(listing("a", status="cancelled"), moved).chosen.status == "cancelled"


def test_a_real_venue_beats_a_placeholder():
    event = choose(listing("a", venue="TBA"), listing("b"))
    assert event.venue_key == venue_key("b", place("Klub Lampa"))


@pytest.mark.parametrize(
    ("title", "category", "last_day", "expected"),
    [
        ("Moth Festival", None, 28, True),
        ("Moth", "Festiwale", 7, True),
        ("Moth", None, 7, True),
        ("Moth Festival", None, 5, False),
        ("Moths in Art", "Wystawy", 9, False),
        ("Moths", None, 30, False),
    ],
)
def test_umbrellas(title, category, last_day, expected):
    row = listing("a", title, None, category=category, ends_at=at("0:00", last_day))
    assert choose(row).umbrella is expected


def test_a_club_night_is_no_umbrella():
    assert not choose(listing("a", "Moth Fest", "22:00", ends_at=at("10:00", 6))).umbrella


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Koncerty", "concerts"),
        ("MusicEvent", "concerts"),
        ("ChildrensEvent", "family"),
        ("VisualArtsEvent", "arts"),
        ("Arts & Theatre", "theatre"),
        ("Stand-up", "comedy"),
        ("Film Festival", "festivals"),
        ("Führungen", "education"),
        ("Miscellaneous", None),
    ],
)
def test_categories(text, expected):
    assert category_of(text) == expected


def test_every_category_maps_to_itself():
    assert tuple(map(category_of, CATEGORIES)) == CATEGORIES


def test_a_known_category_beats_an_unknown_one():
    assert (
        choose(listing("a", category="Inne"), listing("b", category="Musik")).chosen.category
        == "concerts"
    )
    assert choose(listing("a", category="Inne")).chosen.category == "other"
    assert (
        choose(listing("a", category="Comedy", movie=Movie(title="Lód"))).chosen.category == "film"
    )


def test_repeats_share_a_series():
    def series(title, venue_id="v1", **fields):
        return series_id(choose(listing("a", title, **fields)), venue_id)

    assert series("Owl Quiz #12") == series("Owl quiz #13", day=12) == series("Owl Quiz, 19 March")
    assert series("Owl Quiz") == series("Owl Quiz at Klub Lampa: Week 3")
    assert series("Owl Quiz") not in (series("Owl Quiz", "v2"), series("Fox Quiz"))
    assert series("Symphony No. 5") != series("Symphony No. 9")
    films = [series("Showtime", movie=Movie(title=film)) for film in ("Lód", "Lod 3D", "Lód 2")]
    assert films[0] == films[1] != films[2]


def test_a_venue_takes_its_best_position():
    venue = choose_venue(
        [
            ("a", place("Klub Lampa", latitude=50.04, longitude=19.95)),
            ("b", place("Lampa", address="Długa 5", latitude=0.0, longitude=0.0)),
            ("c", place("Lampa Club", 0)),
        ],
        PRIORITIES,
    )
    assert venue.chosen == place("Klub Lampa", 0, address="Długa 5")
    assert [venue.provenance[field] for field in ("name", "address", "latitude")] == list("abc")
    nowhere = choose_venue([("a", place("Lampa", latitude=0.0, longitude=0.0))], PRIORITIES)
    assert nowhere.chosen.latitude is None


def test_a_performer_is_known_by_id_then_by_name():
    def key(name, external_id=None):
        return performer_key(Performer(name=name, external_id=external_id))

    assert key("Ćma") == key("CMA") != key("Ćma", "1") == key("Moth", "1")
    assert key("!!!") != key("???")
