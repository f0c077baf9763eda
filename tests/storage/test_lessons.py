"""Lessons in a database: when they are drawn, and what a person can do about them."""

import random

import pytest

from eventcrawl.matching import learning
from eventcrawl.storage.decisions import corrections, review
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.explanation import explain_pair
from eventcrawl.storage.groups import lessons
from eventcrawl.storage.lookups import locations
from eventcrawl.storage.store import Store
from tests.storage.test_properties import content, derived
from tests.support.listings import DAY, FRIDAY, NOW, crawl, groups, listing, venue

SHOWS = ("Pub Quiz", "Copper Owls Quintet", "Velvet Orchard Revue")
QUIZ = ["blog:0", "hall:0"]
COLLECTIVE = venue("Moth Collective")


def season(source, place):
    return [
        listing(source, str(n), title, starts_at=FRIDAY + n * DAY, venue_data=place)
        for n, title in enumerate(SHOWS)
    ]


def repeated(source, title, dates, first=0):
    return [
        listing(source, f"{title[0]}{n}", title, starts_at=FRIDAY + (5 * n + first) * DAY)
        for n in range(dates)
    ]


@pytest.fixture
def taught(store):
    crawl(store, season("hall", venue()))
    crawl(store, season("blog", COLLECTIVE))
    assert QUIZ not in groups(store)
    assert store.learn(now=NOW)
    return store


def test_a_lesson_joins_stored_listings_and_explains_itself(taught):
    found = explain_pair(taught, *QUIZ)
    assert found.joined
    assert (
        "'harbour hall' and 'moth collective' host the same shows"
        " ('copper owl quintet' and 'velvet orchard revu')"
    ) in found.closest.reasons
    assert taught.rebuild(now=NOW) == 0


def test_later_listings_are_matched_by_stored_lessons(taught, database_url):
    later = {"title": "Karaoke", "starts_at": FRIDAY + 9 * DAY}
    pair = [listing("hall", "k", **later), listing("blog", "k", venue_data=COLLECTIVE, **later)]
    with Store.open(database_url) as other:
        first, second = other.write(pair, run_id=None, now=NOW)
    assert first.event_id == second.event_id


def test_a_lesson_goes_with_the_listings_that_taught_it(taught):
    for _ in range(2):
        crawl(taught, season("blog", COLLECTIVE)[:2])
    taught.learn(now=NOW)
    assert QUIZ not in groups(taught)


def test_a_person_overrules_a_lesson(taught):
    places = locations.id_of("hall", venue()), locations.id_of("blog", COLLECTIVE)
    for named in (QUIZ, places):
        corrections.split(taught, *named, now=NOW)
        taught.rebuild(now=NOW)
        assert QUIZ not in groups(taught)
        corrections.undo(taught, now=NOW)
        assert QUIZ in groups(taught)


def test_learning_waits_for_a_change_and_in_a_large_calendar_for_enough(taught, monkeypatch):
    passes = []
    monkeypatch.setattr(lessons, "learn", lambda each: passes.append(1) or learning.learn(each))
    monkeypatch.setattr(lessons, "LARGE_FROM", 5)
    monkeypatch.setattr(lessons, "LARGE_SHARE", 4)
    crawl(taught, season("hall", venue()))
    taught.learn(now=NOW)
    crawl(taught, [listing("guide")])
    taught.learn(now=NOW, sparing=True)
    assert not passes
    taught.learn(now=NOW)
    assert len(passes) == 1
    crawl(taught, season("guide", venue()))
    taught.learn(now=NOW, sparing=True)
    assert len(passes) == 2


@pytest.fixture
def doubted(store):
    """A series of four dates and a single date, each under two names."""
    crawl(store, repeated("hall", "Drag Bingo", 4) + repeated("hall", "Moth Brunch", 1, first=1))
    crawl(store, repeated("blog", "Drag Brunch", 4) + repeated("blog", "Moth Bingo", 1, first=1))
    return store


def questions(store, subject="event"):
    return review.doubtful_pairs(store, subject, NOW)


@pytest.mark.parametrize(("answer", "events"), [(corrections.merge, 6), (corrections.split, 10)])
def test_a_series_is_asked_about_once_and_first_and_the_answer_settles_it(doubted, answer, events):
    series, single = questions(doubted)
    assert (series.events, single.events) == (4, 1)
    decision = answer(doubted, series.a.group, series.b.group, now=NOW)
    assert questions(doubted) == [single]
    assert len(groups(doubted)) == events
    assert decision.id in explain_pair(doubted, "hall:D3", "blog:D3").closest.reasons[-1]
    assert doubted.rebuild(now=NOW) == 0

    crawl(doubted, repeated("hall", "Drag Bingo", 5)[4:] + repeated("blog", "Drag Brunch", 5)[4:])
    assert questions(doubted) == [single]
    corrections.undo(doubted, now=NOW)
    assert [each.events for each in questions(doubted)] == [5, 1]


def test_a_later_decision_is_an_exception_to_the_series(doubted):
    corrections.merge(doubted, "hall:D0", "blog:D0", now=NOW)
    corrections.split(doubted, "hall:D2", "blog:D2", now=NOW)
    joined = [group[0] for group in groups(doubted) if len(group) > 1]
    assert joined == ["blog:D0", "blog:D1", "blog:D3"]


def test_a_room_and_its_building_are_asked_about_once_a_show_is_listed_at_both(store):
    studio = venue("Harbour Hall, Room 2")
    crawl(store, [listing(), listing("blog", title="Paper Kites", venue_data=studio)])
    assert questions(store, "venue") == []
    crawl(store, [listing("blog", "2", venue_data=studio)])
    (question,) = questions(store, "venue")
    corrections.split(store, question.a.group, question.b.group, now=NOW)
    assert ["blog:2", "hall:1"] in groups(store)


def random_city(rng):
    titles = (*SHOWS, "Copper Owls", "Drag Bingo", "Drag Brunch", "Velvet Sunrise", "Granite Choir")
    names = ("Harbour Hall", "Harbour Hall Annexe", "Harbour", "Moth Collective", "Fenton", "TBA")
    links = (None, None, "https://tickets.example/1", "https://tickets.example/2")
    nights = [rng.sample(titles, 2) for _ in range(8)]
    return [
        listing(
            source,
            str(day),
            rng.choice([night[0], *night]),
            starts_at=FRIDAY + day * DAY,
            venue_data=venue(home if rng.random() < 0.8 else rng.choice(names)),
            ticket_url=rng.choice(links),
        )
        for source in ("hall", "guide", "blog", "radio")
        for home in [rng.choice(names)]
        for day, night in enumerate(nights)
    ]


@pytest.fixture
def quick_to_learn(monkeypatch):
    for name, value in (("FREQUENT_FROM", 2), ("MANY_TITLES", 7), ("CLASHES", 2)):
        monkeypatch.setattr(learning, name, value)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_neither_order_nor_passes_on_the_way_nor_a_rebuild_change_the_result(seed, quick_to_learn):
    rng = random.Random(seed)
    city = random_city(rng)
    with Store.open("sqlite://") as at_once, Store.open("sqlite://") as store:
        at_once.write(city, run_id=None, now=NOW)
        at_once.learn(now=NOW)
        assert at_once.database.read(lessons.stored_lessons).all

        arriving = random_city(rng)[::2] + rng.sample(city, len(city))  # some are then edited
        for start in range(0, len(arriving), 6):
            store.write(arriving[start : start + 6], run_id=None, now=NOW)
            store.learn(now=NOW)
        assert groups(store) == groups(at_once)

        for question in questions(store)[:3]:
            answer = rng.choice([corrections.merge, corrections.split])
            answer(store, question.a.reference, question.b.reference, now=NOW)
        before, revision = (derived(store), content(store)), calendar.revision(store)
        store.rebuild(now=NOW)
        assert (derived(store), content(store)) == before
        assert calendar.revision(store) == revision
