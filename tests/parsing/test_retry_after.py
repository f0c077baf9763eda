import time
from email.utils import formatdate

import pytest

from eventcrawl.parsing.retry_after import parse_retry_after


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        (b" 7 ", 7),
        ("1.5", 1.5),
        ("0", 0),
        ("9" * 5000, 1e9),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 0),
        ("Sunday, 06-Nov-94 08:49:37 GMT", 0),
        ("Sun Nov  6 08:49:37 1994", 0),
        ("Thu, 01 Jan 1970 00:00:00 GMT", 0),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 1e9),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_seconds_and_dates_are_read(header, seconds):
    assert parse_retry_after(header) == seconds


def test_a_date_to_come_gives_the_time_until_then():
    assert 500 < parse_retry_after(formatdate(time.time() + 600, usegmt=True)) <= 600


@pytest.mark.parametrize(
    "header", [None, "", "soon", "-5", "inf", "nan", "²", b"\xff", "1 Jan 99999 00:00:00 GMT"]
)
def test_anything_else_is_no_wait(header):
    assert parse_retry_after(header) is None
