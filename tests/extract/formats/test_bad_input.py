"""Hostile and damaged input ends in listings, in nothing, or at a named limit."""

import json
import random
import re

import pytest

from eventcrawl.extract.discovery import find_feeds, find_next, site_name
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.platforms import known_platforms
from tests.support import format_samples as samples
from tests.support.reading import calendar, event, json_ld, page_of, reading, starts, vevent

START = "DTSTART:20270305T200000"
SCOPE = '<div itemscope itemtype="https://schema.org/Event">'


def series(count, *lines):
    return calendar(*(vevent(*lines, uid=number) for number in range(count)))


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=SECONDLY",
        "FREQ=MINUTELY;BYSECOND=61",
        "FREQ=DAILY;INTERVAL=0",
        "FREQ=HOURLY;BYSETPOS=2",
        "FREQ=HOURLY;BYMINUTE=0,10,20",
        "FREQ=MONTHLY;BYDAY=99MO",
        "FREQ=WEEKLY;BYDAY=XX",
        "FREQ=WEEKLY;WKST=XX",
        "COUNT=3",
    ],
)
def test_an_impossible_rule_is_rejected_alone(rule):
    result = reading(calendar(vevent(START, f"RRULE:{rule}"), vevent(START, uid="b")))
    assert [rejection.reason for rejection in result.rejections] == ["bad_recurrence"]
    assert [listing.external_id for listing in result.listings] == ["b"]


def test_a_rule_that_never_matches_leaves_the_first_date():
    assert starts(series(1, START, "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")) == [
        "2027-03-05 20:00"
    ]


PAST_A_LIMIT = {
    "occurrences": lambda: series(40, START, "RRULE:FREQ=HOURLY"),
    "steps": lambda: series(99, START, "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"),
    "descriptions": lambda: series(2, START, "RRULE:FREQ=HOURLY", "DESCRIPTION:" + "x" * 40_000),
    "listed dates": lambda: series(1, START, "RDATE:" + "20270306," * 100_001),
    "20,000 events": lambda: series(20_001, START),
    "dated records": lambda: [{"title": "x", "dates": ["2027-03-05"] * 20_001}],
    "too deep": lambda: "[" * 100_000,
    "levels deep": lambda: json_ld('{"startDate":' * 300 + "1" + "}" * 300),
    "200 levels": lambda: "<script>x=" + "{a:" * 9000 + "'2027-03-05'" + "}" * 9000 + "</script>",
    "nests event properties": lambda: (SCOPE + '<div itemprop="name">') * 50 + "<b>x</b>" * 2000,
    "limit for RSS": lambda: "<rss>" + "<a>" * 60_000,
    "20 MB": lambda: b" " * (21 << 20),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_limit_is_named(limit):
    with pytest.raises(CrawlError, match=limit) as raised:
        reading(PAST_A_LIMIT[limit]())
    assert raised.value.cause is Cause.TOO_LARGE


# Each of these once took time in the square of its size, or raised.
@pytest.mark.parametrize(
    "script",
    [
        "x={a:b};" * 60_000,
        '__NUXT__=(function(a){return {a:1}}("' + '\\"' * 100_000,
        "x={a:'2027-03-05' /* " * 20_000,
    ],
    ids=["literals", "quotes", "comments"],
)
def test_scripts_that_hold_no_data(script):
    assert starts(f'<script>"2027-03-05"; {script}</script>') == []


def test_a_series_that_is_its_own_parent():
    node = event() | {"@id": "#a", "subEvent": {"@id": "#a"}, "superEvent": {"@id": "#a"}}
    assert starts(json_ld(node)) == ["2027-03-05 20:00"]


ODD_VALUES = [
    None, True, 0, -1, 1e308, float("nan"), 10**30, "", " ", "#", "\0", "\ud800", "x" * 3000,
    [], {}, [[]], [None], [{}], {"@id": []}, {"@value": {}}, {"name": 5},
    "0001-01-01T00:00:00+14:00",
    "9999-12-31", "2027-02-30", "2027-03-28T02:30", "2027-03-05T20:00+99:00", "24:00", "PT99999H",
    "http://[", "UTC", "Europe", "2027-03-05", "2027-03-05T00:00:00Z", "20:00", "²",
]  # fmt: skip
ODD_TEXT = [
    '"', "'", "\\", "<", ">", "&", ";", ":", ",", "=", "/", "{", "[", "}", "]", "\n", "\r\n ", "\0",
    "-", "9999", "0", "Z", "/*", "//", "²", "&#xFFFFFFFF;", "<![CDATA[", "<!--", "END:VEVENT\n",
]  # fmt: skip


def with_odd_values(value, rng):
    if rng.random() < 0.06:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {k: with_odd_values(v, rng) for k, v in value.items() if rng.random() > 0.04}
    return [with_odd_values(v, rng) for v in value] if isinstance(value, list) else value


def with_odd_text(text, rng):
    words = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(words))
        words[at : at + rng.randint(0, 1)] = [rng.choice([*ODD_TEXT, "", rng.choice(words)])]
    return "".join(words)


def damaged(sample, rng):
    if isinstance(sample, str):
        return with_odd_text(sample, rng)
    text = json.dumps(with_odd_values(sample, rng))
    return rng.choice([text, json_ld(text), f"<script>var events = {text}</script>"])


def check_damaged(name, seed):
    rng = random.Random(seed)
    body = damaged(samples.ALL[name], rng)
    result = reading(
        body, timezone=rng.choice(["Europe/Berlin", None]), country=rng.choice(["US", None])
    )
    ids = [listing.external_id for listing in result.listings]
    assert len(set(ids)) == len(ids)
    for row in [x.to_json() for x in result.listings] + [x.row for x in result.rejections]:
        json.dumps(row, allow_nan=False, ensure_ascii=False).encode()
    page = page_of(body)
    assert site_name(page)
    feeds = find_feeds(page, known_platforms(Catalog()))
    assert all(link.startswith("http") for link in [*feeds, find_next(page) or "http"])


@pytest.mark.parametrize("name", samples.ALL)
def test_damaged_input_never_raises(name):
    assert reading(samples.ALL[name]).listings
    for seed in range(80):
        check_damaged(name, seed)
