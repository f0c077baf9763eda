"""Durations as people type them (`500ms`, `7d`, `1h 30m`) and as programs do (`PT1H30M`)."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import timedelta
from functools import cache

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
_MONTHS_OR_YEARS = re.compile(r"^[^T]*[1-9][\d.,]*[YM]")
_LONGEST = timedelta(days=10_000)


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


def read_iso_duration(text: str | None) -> timedelta | None:
    """Read an ISO 8601 duration of up to 10,000 days; None for anything else.

    Months and years are not read: they have no one length, and `P90M` is a slip for `PT90M`.
    """
    written = (text or "").strip().upper()
    if len(written) > 40 or not written.startswith(("P", "+P")) or _MONTHS_OR_YEARS.match(written):
        return None
    try:
        length = _iso_duration_reader()(written)
    except ValueError:
        return None
    return timedelta(length.days, length.seconds) if length <= _LONGEST else None


@cache
def _iso_duration_reader() -> Callable[[str], timedelta]:
    from pydantic import TypeAdapter  # slow to import, and few pages give a duration

    return TypeAdapter(timedelta).validate_python
