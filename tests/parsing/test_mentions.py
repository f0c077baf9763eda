from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcrawl.parsing.dates import find_mentions, parse_listed_days

NOW = datetime(2027, 2, 20, tzinfo=UTC)


def listed(*texts, years=()):
    rows = parse_listed_days(texts, timezone="UTC", country="US", now=NOW, years=years)
    return [[f"{when.starts_at:%F %R}" for when in row] for row in rows]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("We meet on March 9, 2027 in Room 12 at the mill", ["March 9, 2027"]),
        ("Meeting 61 - June 16th, 2027 - agenda", ["June 16th, 2027"]),
        ("Call 555 0100 about ordinance 12.4", []),
        ("See https://hall.example/2027/03/09", []),
    ],
)
def test_only_dates_and_times_are_mentions(line, found):
    assert [each.text for each in find_mentions(line, "en", "US")] == found


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("March 13 & 20, 2027, 2pm", ["2027-03-13 14:00", "2027-03-20 14:00"]),
        ("December 30 and January 6, 2028, 7pm", ["2027-12-30 19:00", "2028-01-06 19:00"]),
        ("March 13, 2pm and March 20, 7pm", ["2027-03-13 14:00", "2027-03-20 19:00"]),
    ],
)
def test_a_row_may_list_several_days(text, starts):
    assert listed(text) == [starts]


def test_a_heading_gives_the_year_unless_the_weekday_denies_it():
    assert listed("March 10", years=(2026,)) == [["2026-03-10 00:00"]]
    assert listed("Wednesday, March 10", years=(2026,)) == [["2027-03-10 00:00"]]


WORDS = st.lists(st.sampled_from(["Owl", "Trio", "meets", "hall", "quiz"]), max_size=4).map(
    " ".join
)


@given(WORDS, st.dates(date(2027, 3, 1), date(2029, 1, 1)), WORDS)
def test_a_date_is_found_whole_among_any_words(before, day, after):
    written = f"{day:%A, %B} {day.day}, {day.year}"
    (mention,) = find_mentions(f"{before} {written} {after}".strip(), "en", "US")
    assert (mention.text, mention.has_year, mention.has_weekday) == (written, True, True)
    assert listed(mention.text) == [[f"{day} 00:00"]]


PIECES = ["5", "31", "2027", "March", "Fri", "7pm", "19:30", "&", "-", ",", "(", ")", "and", "x"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_mentions_are_stretches_of_the_line_in_order(line):
    end = 0
    for mention in find_mentions(line, "en", "US"):
        assert end <= mention.start < mention.end
        assert line[mention.start : mention.end] == mention.text
        end = mention.end
    assert all(each >= "2026" for each in listed(line)[0])


def test_late_in_its_year_a_list_runs_into_the_next():
    november = NOW.replace(month=11)
    texts = ["5 December", "6 January", "12 January"]
    rows = parse_listed_days(texts, timezone="UTC", now=november, years=(2027,))
    assert [when.starts_at.year for (when,) in rows] == [2027, 2028, 2028]
