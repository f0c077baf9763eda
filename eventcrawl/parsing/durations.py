"""Durations with a unit: `500ms`, `2s`, `10m`, `48h`, `7d`, `1h 30m`."""

from __future__ import annotations

import re
from datetime import timedelta

from eventcrawl.model.failures import Cause, CrawlError

_SECONDS = {
    name: seconds
    for names, seconds in {
        "ms millisecond milliseconds": 0.001,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86400,
        "w week weeks": 604800,
    }.items()
    for name in names.split()
}
_PART = r"(\d{1,6}(?:\.\d{1,6})?)\s*([a-z]+)\s*"


def parse_duration(text: object) -> timedelta:
    """Raise ValueError unless `text` is zero or has a unit."""
    if isinstance(text, timedelta):
        return text
    written = str(text).strip().lower()
    if written == "0":
        return timedelta()
    parts = re.findall(_PART, written) if re.fullmatch(f"(?:{_PART}){{1,4}}", written) else []
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError(
            f"{text!r} is not a duration; give a unit, as in 500ms, 2s, 10m, 48h or 7d"
        )
    return timedelta(seconds=sum(float(number) * _SECONDS[unit] for number, unit in parts))


def duration_setting(name: str, value: object) -> timedelta:
    """Read a setting. A bare number is seconds, or from 1000 up for a timeout, milliseconds."""
    text = str(value).strip()
    if re.fullmatch(r"\d{1,9}(\.\d+)?", text):
        is_milliseconds = name.endswith("_TIMEOUT") and float(text) >= 1000
        return timedelta(seconds=float(text) / (1000 if is_milliseconds else 1))
    try:
        return parse_duration(text)
    except ValueError as error:
        raise CrawlError(Cause.BAD_INPUT, f"{name}: {error}") from None
