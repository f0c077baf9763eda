"""Properties of comparing and grouping, on synthetic records that often nearly match."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from eventcrawl.matching import (
    Verdict,
    choose_event,
    compare_events,
    compare_venues,
    group_events,
    group_venues,
    prepare_listing,
    prepare_venue,
    series_id,
)
from eventcrawl.model.listing import Movie
from tests.matching.records import at, listing, place

TITLES = ["Copper Owls", "Copper Owls + Moth", "Moth", "Moth: Part 1", "Moth: Part 2", "Pub Quiz"]
NAMES = ["Klub Lampa", "Lampa", "Lampa - Sala 1", "Lampa - Sala 2", "Lampy", "Kino Lampa", "TBA"]

places = st.builds(
    place,
    st.sampled_from(NAMES),
    st.none() | st.integers(0, 700),
    address=st.sampled_from([None, None, "Długa 5", "Krótka 9"]),
    place_id=st.sampled_from([None, None, None, "p1"]),
)
venues = st.builds(prepare_venue, st.sampled_from("abc"), places)
listings = st.builds(
    listing,
    st.from_regex(r"[a-d][0-9]", fullmatch=True),
    st.sampled_from(TITLES),
    st.sampled_from([None, "0:30", "17:00", "19:00", "20:00", "20:00", "21:00", "23:59"]),
    places,
    day=st.sampled_from([5, 5, 6]),
    moved_from=st.sampled_from([None, None, at("20:00")]),
    movie=st.sampled_from([None, None, None, Movie(title="Moth")]),
    acts=st.sampled_from([(), ["Moth"], ["Copper Owls"]]),
).map(prepare_listing)


@st.composite
def cases(draw):
    """Draw (compare, group, records, same, different) for venues or for events."""
    kinds = [(compare_venues, group_venues, venues), (compare_events, group_events, listings)]
    compare, group, record = draw(st.sampled_from(kinds))
    records = draw(st.lists(record, min_size=4, max_size=9, unique_by=lambda x: x.key))
    decisions = st.lists(
        st.sampled_from(list(combinations([x.key for x in records], 2))), max_size=2
    )
    return compare, group, records, draw(decisions), draw(decisions)


@given(cases(), st.randoms())
def test_order_changes_nothing(case, random):
    _, group, records, same, different = case
    flipped = ([(b, a) for a, b in reversed(pairs)] for pairs in (same, different))
    assert group(random.sample(records, len(records)), *flipped) == group(records, same, different)


@given(cases())
def test_verdicts_are_symmetric_and_keys_find_every_match(case):
    compare, _, records, _, _ = case
    for a, b in combinations(records, 2):
        assert compare(a, b) == compare(b, a)
        if compare(a, b).verdict is not Verdict.DIFFERENT:
            assert set(a.probes) & set(b.keys)
            assert set(b.probes) & set(a.keys)


@given(cases())
def test_decisions_are_honoured(case):
    _, group, records, same, different = case
    groups = group(records, same, different).groups
    assert sorted(key for keys in groups for key in keys) == sorted(x.key for x in records)
    assert not any(a in keys and b in keys for a, b in different for keys in groups)
    groups = group(records, same).groups
    assert all(any(a in keys and b in keys for keys in groups) for a, b in same)


@given(cases())
def test_a_group_depends_only_on_what_is_connected_to_it(case):
    compare, group, records, same, different = case
    component, reached = [], records[:1]
    while reached:
        component += reached
        reached = [
            b
            for b in records
            if b not in component
            and any(
                compare(a, b).verdict is Verdict.SAME or {(a.key, b.key), (b.key, a.key)} & {*same}
                for a in reached
            )
        ]
    assert set(group(component, same, different).groups) <= set(
        group(records, same, different).groups
    )


@settings(max_examples=200)
@given(st.lists(st.text(max_size=30) | st.text("ab 1,-(.st", max_size=30), min_size=6, max_size=6))
def test_any_text_is_matched_without_error(texts):
    rows = [
        listing(key, title, venue=place(name, address=address))
        for key, title, name, address in (("a", *texts[:3]), ("b", *texts[3:]))
    ]
    assert 0 <= compare_events(*map(prepare_listing, rows)).score <= 1
    assert len(series_id(choose_event(rows, {}), "v1")) == 16


def test_a_crowded_hour_brings_no_candidates():
    """Hundreds of unrelated events in one city at one hour share no key."""
    names = [
        first + second for first in "bcdfghklmnprtwz" for second in ("alo", "eku", "imo", "ora")
    ]
    records = [
        prepare_listing(
            listing(f"a{n}", f"Live Music: {x} {y}", venue=place(f"Klub {y} {x}ka {n}", n * 9))
        )
        for n, (x, y) in enumerate(list(combinations(names, 2))[::5])
    ]
    probes = set(records[0].probes)
    assert len(records) > 300
    assert sum(not probes.isdisjoint(record.keys) for record in records) < 15
