"""Every line of when_spellings.txt is a case."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from eventcrawl import parse_when

NOW = datetime(2026, 9, 14, 10, tzinfo=UTC)


def cases():
    lines = Path(__file__).with_name("when_spellings.txt").read_text("utf-8").splitlines()
    place = []
    for line in lines:
        if line.startswith("["):
            place = [None if word == "?" else word for word in line.strip("[]").split()]
        elif line and not line.startswith("#"):
            yield pytest.param(*place, *line.split(" => "), id=f"{place[0]}:{line}")


def describe(when, zone):
    if when is None:
        return "-"
    pattern = "%Y-%m-%d" if when.all_day else "%Y-%m-%d %H:%M"
    ends = [end.astimezone(ZoneInfo(zone)) for end in (when.starts_at, when.ends_at) if end]
    return " / ".join(end.strftime(pattern).removeprefix("2026-") for end in ends)


@pytest.mark.parametrize(("language", "country", "zone", "text", "expected"), list(cases()))
def test_spelling(language, country, zone, text, expected):
    when = parse_when(text, timezone=zone, language=language, country=country, now=NOW)
    assert describe(when, zone) == expected
