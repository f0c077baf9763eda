import json
from dataclasses import replace
from datetime import timedelta

import pytest

from eventcrawl.matching import Verdict, compare_events, prepare_listing
from eventcrawl.model.failures import CrawlError
from eventcrawl.storage.decisions import decision_files, review
from eventcrawl.storage.decisions.corrections import hide, history, merge, override, split, undo
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.explanation import explain, explain_pair
from eventcrawl.storage.store import Store
from tests.support.listings import DAY, FRIDAY, NOW, events, groups, listing, put, venue

TRIO = [listing(source) for source in ("hall", "guide", "blog")]
UNLIKE = [listing(), listing("blog", title="Quiz Night", starts_at=FRIDAY + DAY)]


def ids(store):
    return [line["id"] for line in events(store)]


def exported(store):
    return "".join(json.dumps(decision_files.to_json(x)) + "\n" for x in history(store))


@pytest.fixture
def scratch():
    with Store.open("sqlite://") as store:
        yield store


def test_a_merge_outlasts_crawls_and_rebuilds_and_its_undo_restores_both_ids(store):
    older, newer = put(store, *UNLIKE)
    merge(store, newer, older, now=NOW)
    assert put(store, listing("blog", title="Pub Quiz")) == [older]
    assert store.rebuild(now=NOW) == 0
    assert (ids(store), calendar.event(store, newer)["merged_into"]) == ([older], older)
    undo(store, now=NOW)
    assert ids(store) == [older, newer]
    assert [x.revoked_at for x in history(store)] == [NOW]


def test_each_way_to_name_a_split(store):
    event_id = put(store, *TRIO)[0]
    for names, expected in [
        (["blog:1"], [["blog:1"], ["guide:1", "hall:1"]]),
        (["hall:1"], [["blog:1", "guide:1"], ["hall:1"]]),
        ([event_id, "guide:1"], [["blog:1", "hall:1"], ["guide:1"]]),
        ([f" {event_id.upper()} "], [["blog:1"], ["guide:1"], ["hall:1"]]),
    ]:
        decision = split(store, *names, now=NOW)
        assert groups(store) == expected
        assert explain(store, "hall:1").line["id"] == event_id
        undo(store, decision.id, now=NOW)
        assert ids(store) == [event_id]


def test_the_newer_of_two_contrary_decisions_holds(store):
    put(store, *TRIO)
    split(store, "blog:1", now=NOW)
    merge(store, "blog:1", "hall:1", now=NOW - DAY)  # on a clock that is behind
    assert len(groups(store)) == 1
    split(store, "guide:1", now=NOW)
    assert groups(store) == [["blog:1", "hall:1"], ["guide:1"]]
    undo(store, now=NOW)
    undo(store, "hall:1", now=NOW)
    assert groups(store) == [["blog:1"], ["guide:1", "hall:1"]]


def test_merging_two_venues_joins_their_events_and_splitting_parts_them(store):
    put(store, listing(), listing("blog", venue_data=venue("Zakłady Mechaniczne")))
    first, second = (line["venue_data"]["id"] for line in events(store))
    merge(store, first, second, now=NOW)
    assert groups(store) == [["blog:1", "hall:1"]]
    assert len(events(store, venue=second)) == 1
    undo(store, now=NOW)
    assert [line["venue_data"]["id"] for line in events(store)] == [first, second]

    put(store, listing("guide"))
    split(store, first, now=NOW)
    assert groups(store) == [["blog:1"], ["guide:1"], ["hall:1"]]


def test_an_override_wins_over_sources_and_stays_with_the_id_after_a_split(store):
    event_id = put(store, *TRIO[1:])[0]
    fields = {"Title": " Orchard  Live ", "starts_at": "2027-03-05 21:00", "min_price": "40"}
    override(store, event_id, fields | {"description": ""}, now=NOW)
    put(store, listing(description="Hall's", is_free=True))
    (line,) = events(store, text="live")
    assert (line["title"], line["starts_at"]) == ("Orchard Live", "2027-03-05T20:00:00Z")
    assert (line["description"], line["is_free"], line["min_price"]) == (None, False, 40)
    assert line["provenance"]["title"] == "override"
    split(store, "blog:1", now=NOW)
    titles = {line["id"] == event_id: line["title"] for line in events(store)}
    assert titles == {True: "Orchard Live", False: "Velvet Orchard"}


def test_a_venue_can_be_overridden_and_hidden_with_all_its_events(store):
    put(store, *UNLIKE)
    venue_id = events(store)[0]["venue_data"]["id"]
    override(store, venue_id, {"name": "Dock", "latitude": "50.1", "longitude": "-19"}, now=NOW)
    assert [x["venue_data"]["longitude"] for x in events(store, venue="dock")] == [-19, -19]
    hide(store, venue_id, now=NOW)
    put(store, listing("guide", starts_at=FRIDAY + 9 * DAY))
    assert events(store) == []
    undo(store, now=NOW)
    assert len(events(store)) == 3


def test_a_hidden_event_stays_hidden_when_another_source_lists_it(store):
    (event_id,) = put(store, listing("blog"))
    hide(store, event_id, now=NOW, reason="private party")
    put(store, listing())
    assert (events(store), calendar.event(store, event_id)["withdrawn_because"]) == ([], "hidden")


def test_a_wrong_request_names_its_fault_and_changes_nothing(store):
    (event_id,) = put(store, listing())
    venue_id = events(store)[0]["venue_data"]["id"]
    for correct, arguments, message in [
        (merge, ["evt_\x00", event_id], "nothing stored is called 'evt_"),
        (merge, [event_id, "hall:1"], "both name the same event"),
        (merge, [event_id, venue_id], "two events or two venues"),
        (split, [event_id], "has only one listing"),
        (undo, [], "no decision is in force"),
        (undo, ["dec_1"], "is not stored"),
        (override, [event_id, {"titel": "x"}], "did you mean title"),
        (override, [event_id, {"title": " "}], "must be some text"),
        (override, [event_id, {"starts_at": "5/3/27"}], "a local time such as"),
        (override, [event_id, {"ends_at": "2027-03-01T10:00"}], "before the start"),
        (override, [event_id, {"status": "withdrawn"}], "one of scheduled"),
        (override, [event_id, {"category": "qqq"}], "concerts"),
        (override, [event_id, {"ticket_url": "javascript:go()"}], "http or https"),
        (override, [event_id, {"min_price": "nan"}], "a number"),
        (override, [event_id, {"min_price": "9", "max_price": "5"}], "above max_price"),
        (override, [venue_id, {"latitude": "50"}], "together"),
    ]:
        with pytest.raises(CrawlError, match=message):
            correct(store, *arguments, now=NOW)
    assert (history(store), calendar.revision(store)) == ([], 1)


def test_decisions_loaded_into_an_empty_database_apply_as_listings_arrive(store, scratch):
    everything = [*TRIO, listing("blog", "2", "Quiz"), listing("blog", "3", "Yoga")]
    put(scratch, *everything)
    split(scratch, "guide:1", now=NOW)
    merge(scratch, "hall:1", "blog:2", now=NOW)
    override(scratch, "hall:1", {"title": "Żółw", "starts_at": "2027-03-06"}, now=NOW)
    hide(scratch, "blog:3", now=NOW)
    content = exported(scratch).encode()
    assert decision_files.load(store, content, "d.jsonl", now=NOW) == (4, 4)
    put(store, *reversed(everything))
    assert groups(store) == groups(scratch) == [["blog:1", "blog:2", "hall:1"], ["guide:1"]]
    assert (events(store)[1]["title"], events(store)[1]["all_day"]) == ("Żółw", True)

    undo(scratch, now=NOW)
    assert decision_files.load(store, exported(scratch).encode(), "d.jsonl", now=NOW) == (4, 1)
    assert decision_files.load(store, content, "d.jsonl", now=NOW) == (4, 0)
    assert (history(store), groups(store)) == (history(scratch), groups(scratch))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_decisions_file_may_be_saved_on_windows(scratch, encoding):
    put(scratch, *TRIO)
    hide(scratch, "hall:1", now=NOW, reason="żart")
    content = (exported(scratch) + "\n").replace("\n", "\r\n").encode(encoding)
    with Store.open("sqlite://") as other:
        decision_files.load(other, content, "d.jsonl", now=NOW)
        assert history(other) == history(scratch)


def test_a_bad_line_is_named_and_nothing_is_loaded(scratch):
    good = {"id": "dec_1", "kind": "hide", "targets": ["evt_" + "0" * 16], "made_at": "2027-03-01"}
    for line, message in [
        ("{", "not one JSON object"),
        ("[" * 100_000, "not one JSON object"),
        (json.dumps(good | {"kind": ["hide"]}), "kind must be"),
        (json.dumps(good | {"kind": "same"}), "others must be"),
        (json.dumps(good | {"revoked": True}), "no key 'revoked'"),
        (json.dumps(good | {"made_at": None}), "made_at must be"),
        (json.dumps(good | {"kind": "override", "fields": {"source": "x"}}), "cannot be set"),
    ]:
        with pytest.raises(CrawlError, match=f"d.jsonl, line 2: .*{message}"):
            decision_files.load(scratch, f"{json.dumps(good)}\n{line}".encode(), "d.jsonl", now=NOW)
    assert history(scratch) == []


def test_explain_gives_listings_joins_refusals_and_decisions(store):
    put(store, *TRIO, listing("blog", "2", "Quiz", starts_at=FRIDAY + 9 * DAY))
    decision = split(store, "blog:1", now=NOW)
    found = explain(store, "guide:1")
    assert [(x.reference, x.last_seen_at) for x in found.members] == [
        ("hall:1", NOW),
        ("guide:1", NOW),
    ]
    assert [bool(link.reasons) for link in found.joins] == [True]
    assert {link.b.reference for link in found.near} == {"blog:1"}
    assert found.decisions == [decision]

    assert explain_pair(store, "hall:1", "guide:1").joined
    refused = explain_pair(store, "hall:1", "blog:1")
    assert (refused.joined, refused.decisions) == (False, [decision])
    assert "a person split them" in refused.grouping[0].reasons[-1]
    assert explain_pair(store, "hall:1", "blog:2").closest.verdict is Verdict.DIFFERENT
    assert len(explain(store, found.line["venue_data"]["id"]).members) == 3


def doubtful_pair(store):
    """Store two listings that matching doubts, found by search so that its weights may change."""
    first = listing()
    for title in ("Velvet Orchard", "Velvet Orchard Afterparty", "Orchard Sessions", "Velvet Sky"):
        for place in ("Harbour Hall", "Harbour Loft", "TBA", "Copper Room"):
            for minutes in (0, 60, 120):
                start = FRIDAY + timedelta(minutes=minutes)
                second = listing("blog", title=title, starts_at=start, venue_data=venue(place))
                if compare_events(*map(prepare_listing, (first, second))).verdict == "doubtful":
                    return put(store, first, second)
    raise AssertionError("no pair is doubtful")


def test_a_doubtful_pair_waits_until_it_is_answered_or_over(store):
    pair = doubtful_pair(store)
    (link,) = review.doubtful_pairs(store, "event", NOW)
    assert [link.a.group, link.b.group] == pair == ids(store)
    assert review.doubtful_pairs(store, "event", FRIDAY + DAY) == []
    for answer in (merge, split):
        answer(store, *pair, now=NOW)
        assert review.doubtful_pairs(store, "event", NOW) == []
        undo(store, now=NOW)
        assert review.doubtful_pairs(store, "event", NOW) == [link]


def test_a_corrected_title_keeps_an_event_in_its_series(store):
    first, _ = put(store, listing(), listing(external_id="2", starts_at=FRIDAY + 7 * DAY))
    override(store, first, {"title": "Opening Night"}, now=NOW)
    assert len({line["series_id"] for line in events(store)}) == 1


def corrected(store, *changes, series=False):
    for fields in changes:
        override(store, "hall:1", fields, now=NOW, series=series)
    line = events(store)[0]
    return line["starts_at"][5:16], line["ends_at"] and line["ends_at"][5:16]


@pytest.mark.parametrize("end", ["23:00", "2027-03-05T23:00"])
def test_an_end_that_was_set_by_hand_moves_with_the_start_too(store, end):
    put(store, listing(ends_at=FRIDAY + timedelta(hours=2)))
    moved = corrected(store, {"ends_at": end}, {"starts_at": "2027-03-02T20:00"})
    assert moved == ("03-02T19:00", "03-02T22:00")
    assert corrected(store, {"ends_at": "22:00"}) == ("03-02T19:00", "03-02T21:00")


def test_a_run_of_days_keeps_its_last_one_when_it_is_given_a_time(store):
    first = FRIDAY + timedelta(hours=4)
    put(store, listing(starts_at=first, ends_at=first + 8 * DAY, all_day=True))
    assert corrected(store, {"starts_at": "10:00"}) == ("03-06T09:00", "03-14T22:59")


def test_a_series_time_is_questioned_on_the_date_that_its_source_moves(store):
    second = listing(external_id="2", starts_at=FRIDAY + 7 * DAY)
    put(store, listing(), second)
    corrected(store, {"starts_at": "19:00"}, series=True)
    assert review.outdated_corrections(store, NOW) == []
    put(store, replace(second, starts_at=second.starts_at - timedelta(hours=5)))
    [line] = review.outdated_corrections(store, NOW)
    assert [x["starts_at"][8:16] for x in line["conflicts"]["time"]] == ["12T14:00", "12T18:00"]
