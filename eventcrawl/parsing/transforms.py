"""The transforms that a recipe's field may name."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Literal
from urllib.parse import urljoin

from eventcrawl.parsing.text import strip_html

Transform = Literal[
    "strip", "strip_html", "regex_int", "regex_float", "iso_date", "day_before", "absolute_url"
]

_DATE_FORMATS = ("%Y/%m/%d", "%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d.%m.%Y")


def apply_transform(name: Transform, text: str, base_url: str) -> str | int | float:
    """Raise ValueError if the text does not hold what the transform looks for."""
    match name:
        case "strip":
            return text.strip()
        case "strip_html":
            return strip_html(text)
        case "regex_int":
            return int(_find(r"-?\d{1,30}", text))
        case "regex_float":
            return float(_find(r"-?\d{1,30}(?:\.\d+)?", text))
        case "iso_date":
            return _date(text.strip()).date().isoformat()
        case "day_before":
            return date.fromordinal(_date(text.strip()).toordinal() - 1).isoformat()
        case "absolute_url":
            return urljoin(base_url, text.strip())


def _find(pattern: str, text: str) -> str:
    if match := re.search(pattern, text):
        return match[0]
    raise ValueError("no number")


def _date(text: str) -> datetime:
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return datetime.fromisoformat(text)
