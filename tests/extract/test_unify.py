import json
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcrawl.extract.unify import unify
from eventcrawl.extract.validate import validate
from eventcrawl.identity.ids import assign_ids
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import Listing

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
CONTEXT = Context(
    source="s",
    now=NOW,
    url="https://hall.example/",
    timezone="Europe/Warsaw",
    city="Kraków",
    country="PL",
)
DRAFT = {"title": "Amber Foxes", "starts_at": "2027-03-05T20:00", "venue_data": "Hall"}


def listing(context=CONTEXT, **changes):
    made = unify(DRAFT | changes, context)
    validate(made, NOW)
    return made


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, {"starts_at": "2027-03-05T19:00:00Z", "ends_at": None, "status": "scheduled"}),
        ({"starts_at": 1804273200000}, {"starts_at": "2027-03-05T19:00:00Z"}),
        ({"timezone": "america/new_york"}, {"starts_at": "2027-03-06T01:00:00Z"}),
        ({"ends_at": "02:00"}, {"ends_at": "2027-03-06T01:00:00Z"}),
        ({"ends_at": "2027-03-05"}, {"ends_at": None}),
        (
            {"starts_at": "2027-02-01", "ends_at": "2027-03-01"},
            {"all_day": True, "ends_at": "2027-02-28T23:00:00Z"},
        ),
        ({"title": "Rock &amp; Roll\0 – SOLD OUT"}, {"title": "Rock & Roll", "sold_out": True}),
        ({"status": "Canceled"}, {"status": "cancelled"}),
        ({"price": "wstęp wolny"}, {"is_free": True, "min_price": None, "currency": "PLN"}),
        (
            {"min_price": "30", "max_price": 20},
            {"min_price": 20, "max_price": 30, "is_ticketed": True},
        ),
        ({"is_free": "yes", "min_price": 5}, {"is_free": True, "min_price": None}),
        (
            {"source_url": "a b", "ticket_url": "javascript:x()"},
            {"source_url": "https://hall.example/a%20b", "ticket_url": None},
        ),
    ],
)
def test_drafts(changes, expected):
    line = listing(**changes).to_json()
    assert {key: line[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"title": " "}, "no_title"),
        ({"title": {"en": "x"}}, "bad_value"),
        ({"starts_at": None}, "no_date"),
        ({"starts_at": "Spring"}, "unreadable_date"),
        ({"timezone": "Mars/Olympus"}, "bad_timezone"),
        ({"starts_at": "2027-02-28T20:00"}, "past"),
        ({"starts_at": "2029-04-01T20:00"}, "too_far_ahead"),
        ({"ends_at": "2027-03-03T20:00"}, "ends_before_start"),
        ({"min_price": -1}, "bad_price"),
    ],
)
def test_rejections(changes, reason):
    with pytest.raises(Rejected) as rejection:
        listing(**changes)
    assert rejection.value.reason == reason


def test_wall_time_with_no_zone_is_refused_unless_the_place_settles_it():
    nowhere = replace(CONTEXT, timezone=None, country="US")
    with pytest.raises(Rejected, match="no_timezone"):
        listing(nowhere)
    venue = {"name": "Hall", "latitude": "34.05", "longitude": "-118.25"}
    assert listing(nowhere, venue_data=venue).timezone == "America/Los_Angeles"


def test_a_derived_id_holds_no_more_than_it_must():
    def ids(*changes):
        listings = [listing(**change) for change in changes]
        assign_ids(listings, CONTEXT.url)
        return [each.external_id for each in listings]

    later, next_week = {"starts_at": "2027-03-05T22:00"}, {"starts_at": "2027-03-12T20:00"}
    link = {"source_url": "/a?utm_source=x"}
    assert ids(link) == ids(next_week | {"title": "Renamed", "source_url": "/a"})
    assert ids(link, link | next_week) == ids(link | later, link | next_week)
    assert ids({}) == ids(later) != ids(next_week)
    assert len(set(ids({}, {}, later))) == 2


TEXT = st.text(st.characters(exclude_categories=()), max_size=12)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["name", "title", "latitude", "id"]) | TEXT, inner, max_size=3
        )
    ),
    max_leaves=4,
)


@given(
    st.dictionaries(st.sampled_from([*Listing.__slots__, "when", "price"]), ANYTHING, max_size=3)
)
def test_any_draft_is_rejected_or_becomes_storable_json(changes):
    with suppress(Rejected):
        made = listing(**changes)
        text = json.dumps(made.to_json(), ensure_ascii=False, allow_nan=False)
        assert b"\\u0000" not in text.encode()
        assert Listing.from_json(json.loads(text)) == made


def test_listings_at_one_place_do_not_share_its_venue():
    draft = {"title": "Quiz", "when": "5 March 2027, 8pm", "venue_data": {"written": "Owl Bar"}}
    first = unify(draft, CONTEXT).venue_data
    first.name, first.metadata["seen"] = "Fox Bar", True
    second = unify(draft, CONTEXT).venue_data
    assert second.name == "Owl Bar" and "seen" not in second.metadata
