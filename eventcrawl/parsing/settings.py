"""The values of settings. A wrong one raises CrawlError, naming the setting."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.durations import parse_duration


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


def count_setting(settings: Mapping[Any, Any], name: str, default: int) -> int:
    """Raise CrawlError unless the setting is a whole number from 1."""
    text = str(settings.get(name, default)).strip()
    if not (text.isdecimal() and len(text) < 16 and int(text) > 0):
        raise CrawlError(Cause.BAD_INPUT, f"{name}: {text!r} is not a whole number from 1")
    return int(text)
