"""Starts and ends as the source wrote them: a date, a wall time, or a time with an offset."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

Moment = date | datetime

_ISO = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[T ] ?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?"
    r"(?: ?(Z|UTC)|(?: (?=\+))?([+-])(\d\d?):?(00|30|45))?)?"
)
_EPOCH = re.compile(r"(?:new Date\(|/Date\()?(\d{9,10}|\d{12,13})(?:\.\d+)?(?:[+-]\d{4})?(?:\)/?)?")
_MAIL_DATE = re.compile(
    r"[A-Z][a-z]{2},? \w{1,3} \w{1,3} \d{4} \d\d:\d\d:\d\d (?:GMT|UTC?|[+-]\d{4})"
)
_DURATION = re.compile(
    r"\+?P(?:0Y)?(?:0M)?(?:(\d{1,3})W)?(?:(\d{1,4})D)?"
    r"(?:T(?:(\d{1,5})H)?(?:(\d{1,6})M)?(?:(\d{1,8})S)?)?"
)
_CLOCK = re.compile(
    r"T?(\d\d?)[:.](\d\d)(?::\d\d(?:\.\d+)?)?\s?(?:([ap])\.?m\.?)?(?:Z|[+-]\d\d:?\d\d)?", re.I
)


def read_moment(value: Any) -> Moment | None:
    """Read what a program wrote, keeping its offset. None for anything else, such as prose."""
    if isinstance(value, date):
        return value
    text = str(value).strip() if type(value) in (str, int, float) else ""
    try:
        moment = _read(text) if 8 < len(text) < 80 else None
    except (ValueError, OverflowError):
        return None
    return moment if moment and 1900 < moment.year < 2200 else None


def read_duration(text: str | None) -> timedelta | None:
    match = _DURATION.fullmatch((text or "").strip().upper())
    if not match:
        return None
    weeks, days, hours, minutes, seconds = (int(part or 0) for part in match.groups())
    return timedelta(days, seconds, 0, 0, minutes, hours, weeks) or None


def read_clock(text: str | None) -> time | None:
    """Read a field that holds only a time of day."""
    match = _CLOCK.fullmatch((text or "").strip())
    if not match:
        return None
    hour, minute = int(match[1]), int(match[2])
    if match[3] and hour <= 12:
        hour = hour % 12 + (12 if match[3] in "pP" else 0)
    return time(hour, minute) if hour < 24 and minute < 60 else None


def day_of(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _read(text: str) -> Moment | None:
    if len(text) in (19, 20, 25) and text[10] == "T" and text[13] == text[16] == ":":
        return datetime.fromisoformat(text).replace(microsecond=0)
    if match := _ISO.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
        if match[4] is None:
            return date(year, month, day)
        if match[8] == "-" and " " in text and match[6] is None:  # 19:00-22:00 is a range
            return None
        offset = f"{match[8]}{match[9]:0>2}:{match[10]}" if match[8] else "Z" if match[7] else ""
        wall = datetime(year, month, day, hour, minute, second)
        return datetime.fromisoformat(wall.isoformat() + offset)
    if match := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(match[1][:-3] if len(match[1]) > 10 else match[1]), UTC)
    if _MAIL_DATE.match(text):
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text.replace("GMT+", "+").replace("GMT-", "-"))
    return None
