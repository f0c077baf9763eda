from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import event, select

from eventcrawl.matching import blocking
from eventcrawl.model.listing import Movie, Performer
from eventcrawl.storage.events import calendar
from eventcrawl.storage.tables.claims import listings, performers
from tests.support.listings import (
    DAY,
    FRIDAY,
    NOW,
    begin,
    crawl,
    events,
    groups,
    listing,
    programme,
    put,
    venue,
)


def write(store, *batch, now=NOW, **options):
    return store.write(batch, run_id=begin(store), now=now, **options)


def rows(store, table):
    return store.database.read(lambda db: db.execute(select(table).order_by(table.c.id)).all())


def test_a_listing_is_created_then_unchanged_then_updated_under_one_id(store):
    (created,) = write(store, listing())
    (unchanged,) = write(store, listing())
    (updated,) = write(store, listing(description="With strings"))
    assert [x.change for x in (created, unchanged, updated)] == ["created", "unchanged", "updated"]
    assert [x.venue_created for x in (created, unchanged, updated)] == [True, False, False]
    (line,) = events(store)
    assert {created.event_id, unchanged.event_id, updated.event_id} == {line["id"]}
    assert (line["description"], line["revision"], line["sequence"]) == ("With strings", 2, 1)


def test_public_ids_are_fixed_for_ever(store):
    assert put(store, listing()) == ["evt_311832a630bd9ce0"]


def test_a_stored_listing_reads_back_equal(store):
    full = listing(
        ends_at=FRIDAY + DAY,
        performers=[Performer(name="Ida Żak", external_id="7")],
        movie=Movie(title="Dunes", year=2026),
        metadata={"nested": [1, {"é": None}]},
    )
    write(store, full)
    assert store.listings("hall", ["absent", "1"]) == [full]


def test_a_second_source_keeps_the_id_and_the_higher_priority_gives_the_fields(store):
    first, second = put(
        store,
        listing("blog", description="Blog's words", image_url="https://blog.example/a.png"),
        listing("hall", description="Hall's words"),
    )
    (line,) = events(store)
    assert first == second == line["id"]
    assert (line["description"], line["image_url"]) == (
        "Hall's words",
        "https://blog.example/a.png",
    )


def test_a_new_priority_takes_effect_without_a_changed_listing(store):
    put(store, listing("blog", description="Blog's"), listing("hall", description="Hall's"))
    begin(store, "blog", priority=99)
    assert events(store)[0]["description"] == "Blog's"


def test_when_an_edit_joins_two_events_the_older_id_survives_until_they_part(store):
    older, newer = put(store, listing("blog", title="Quiz Night"), listing("hall"))
    assert put(store, listing("blog")) == [older]
    pointer = calendar.event(store, newer)
    assert (pointer["status"], pointer["merged_into"], pointer["listings"]) == ("merged", older, [])
    put(store, listing("blog", title="Quiz Night"))
    assert {line["id"] for line in events(store)} == {older, newer}


def test_a_moved_show_keeps_its_id_and_its_previous_start(store):
    (before,) = write(store, listing())
    (moved,) = write(store, listing(starts_at=FRIDAY + DAY))
    write(store, listing(starts_at=FRIDAY + DAY, description="An edit after the move"))
    (line,) = events(store)
    assert (moved.event_id, moved.shift_minutes) == (before.event_id, 1440)
    assert line["starts_at"] == "2027-03-06T19:00:00Z"
    assert line["previous_starts_at"] == "2027-03-05T19:00:00Z"


def test_gaining_a_time_or_rolling_on_to_the_next_date_is_not_a_move(store):
    midnight = FRIDAY - timedelta(hours=20)
    write(store, listing(starts_at=midnight, all_day=True))
    (timed,) = write(store, listing())
    assert (timed.shift_minutes, events(store)[0]["previous_starts_at"]) == (0, None)
    (rolled,) = write(store, listing(starts_at=FRIDAY + 7 * DAY), now=FRIDAY + DAY)
    assert (rolled.shift_minutes, events(store)[0]["previous_starts_at"]) == (0, None)


def test_the_later_of_two_versions_in_a_batch_is_stored(store):
    twice = listing(description="first"), listing(description="second")
    assert [x.change for x in write(store, *twice)] == ["created", "unchanged"]
    assert [x.change for x in write(store, *twice)] == ["unchanged", "unchanged"]
    assert [line["description"] for line in events(store)] == ["second"]


def test_metadata_in_another_order_is_no_change(store):
    write(store, listing(metadata={"a": 1, "b": 2}))
    assert write(store, listing(metadata={"b": 2, "a": 1}))[0].change == "unchanged"


@pytest.mark.parametrize(
    "text",
    ["a\x00b", "a\ud800b", "%s ? :x '; --\\u0000", "".join(f"{n**3:x}" for n in range(3000))],
    ids=["nul", "surrogate", "sql", "long"],
)
def test_any_text_in_any_field_is_stored(store, text):
    odd = listing(
        text[:100],  # a source's name has a limit
        text,
        text,
        venue_data=venue(text, city=text, external_id=text, place_id=text),
        performers=[Performer(name=text, external_id=text)],
        movie=Movie(title=text, external_id=text),
        metadata={text: text, 3: float("nan"), "price": Decimal("1.5")},
    )
    crawl(store, [odd, listing()])
    assert [x.change for x in write(store, odd)] == ["unchanged"]
    assert len(events(store)) == 2
    assert store.listings(text[:100], [text])[0].title.encode()
    assert store.rebuild(now=NOW) == 0


def test_metadata_is_cut_off_at_a_depth_that_can_be_read_back(store):
    nested = []
    for _ in range(230):
        nested = [nested]
    write(store, listing(metadata={"deep": nested, "wide": [[1]] * 500}))
    assert events(store)[0]["metadata"]["wide"] == [[1]] * 500


def test_a_replayed_listing_is_seen_but_not_fetched(store):
    write(store, *programme(2))
    write(store, *programme(2), now=NOW + DAY, replayed={"0"})
    clocks = [(row.fetched_at, row.last_seen_at) for row in rows(store, listings)]
    assert clocks == [(NOW, NOW + DAY), (NOW + DAY, NOW + DAY)]


def test_a_batch_costs_the_same_number_of_statements_whatever_its_size(store):
    statements = []
    event.listen(store.engine, "before_cursor_execute", lambda *_: statements.append(1))

    def cost(batch):
        run_id = begin(store)
        statements.clear()
        store.write(batch, run_id=run_id, now=NOW)
        return len(statements)

    shows = programme(111)
    cost(shows[:1])
    assert cost(shows[1:11]) == cost(shows[11:])
    assert cost(shows) <= 5


def test_a_venue_described_in_two_ways_settles_on_one(store):
    plain = listing(venue_data=venue(external_id="v"), starts_at=FRIDAY + DAY)
    located = listing(
        external_id="2", venue_data=venue(external_id="v", latitude=50.061, longitude=19.937)
    )
    put(store, plain, located)
    revision = calendar.revision(store)
    put(store, located, plain)
    assert calendar.revision(store) == revision
    assert [line["venue_data"]["latitude"] for line in events(store)] == [50.061, 50.061]


@pytest.mark.parametrize("external_id", ["v", None])
def test_a_corrected_venue_keeps_its_id_and_loses_the_old_details(store, external_id):
    before = venue(external_id=external_id, address="Quay Street 1, rear door")
    put(store, listing(venue_data=before))
    venue_id = events(store)[0]["venue_data"]["id"]
    put(store, listing(venue_data=replace(before, address="Quay Street 1")))
    after = events(store)[0]["venue_data"]
    assert (after["id"], after["address"]) == (venue_id, "Quay Street 1")


def test_what_one_source_knows_of_a_venue_reaches_its_other_events(store):
    put(store, listing())
    there = venue(latitude=50.061, longitude=19.937)
    put(store, listing("guide", title="Quiz Night", starts_at=FRIDAY + DAY, venue_data=there))
    assert groups(store) == [["guide:1"], ["hall:1"]]
    first, second = (line["venue_data"] for line in events(store))
    assert first == second
    assert first["latitude"] == 50.061


def test_performers_are_one_per_external_id_then_name_within_a_source(store):
    def bill(source, number, name, external_id=None):
        act = Performer(name=name, external_id=external_id)
        put(store, listing(source, str(number), performers=[act]))

    bill("hall", 1, "Ida Żak")
    bill("hall", 2, "IDA ZAK", "7")  # the same name gains an id
    bill("hall", 3, "Ida Żak Trio", "7")  # renamed
    bill("hall", 4, "Ida Żak Trio", "8")  # a namesake
    bill("hall", 5, "ida żak trio")
    bill("guide", 1, "Ida Żak Trio", "7")
    found = [(row.source, row.name, row.external_id) for row in rows(store, performers)]
    assert found == [
        ("hall", "Ida Żak Trio", "7"),
        ("hall", "Ida Żak Trio", "8"),
        ("guide", "Ida Żak Trio", "7"),
    ]


def test_a_key_that_becomes_crowded_and_free_again_is_regrouped(store, monkeypatch):
    monkeypatch.setattr(blocking, "MAX_HOLDERS", 2)
    put(store, listing(), listing("guide", venue_data=venue("TBA")))
    assert groups(store) == [["guide:1", "hall:1"]]
    put(store, listing("blog", venue_data=venue("Copper Room")))
    assert groups(store) == [["blog:1"], ["guide:1"], ["hall:1"]]
    put(store, listing("blog", title="Quiz", venue_data=venue("Copper Room")))
    assert groups(store) == [["blog:1"], ["guide:1", "hall:1"]]
