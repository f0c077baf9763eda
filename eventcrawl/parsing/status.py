"""Cancelled, postponed and sold out, as titles and badges say them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from eventcrawl.model.listing import Status

_STATUS: dict[str, Status] = {
    "cancelled": "cancelled",
    "canceled": "cancelled",
    "postponed": "postponed",
    "rescheduled": "rescheduled",
}
_MARK = re.compile(r"\[?(cancell?ed|postponed|rescheduled|sold out)\]? ?[-:] (.+)", re.I)


@dataclass(frozen=True, slots=True)
class Marked:
    title: str
    status: Status | None = None
    sold_out: bool = False


def split_status(title: str, language: str | None = None) -> Marked:
    match = _MARK.fullmatch(title)
    if not match:
        return Marked(title)
    return Marked(match[2], _STATUS.get(match[1].lower()), match[1].lower() == "sold out")


def read_status(text: str, language: str | None = None) -> Marked:
    word = text.lower().rpartition("/")[2].removeprefix("event").strip()
    return Marked("", _STATUS.get(word), word in ("sold out", "soldout"))


def says_no_events(text: str) -> bool:
    return "no upcoming events" in text.lower()
