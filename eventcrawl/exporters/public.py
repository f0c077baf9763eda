"""What the public may see of an export line. A field that is not named here is left out."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from eventcrawl.exporters.fields import GONE, exact_position
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import printable
from eventcrawl.recipe.secrets import MASK

Line = dict[str, Any]

_STAMPS = ("id", "status", "revision", "sequence", "updated_at")
_FACTS = (
    "starts_at ends_at timezone all_day previous_starts_at sold_out online is_free min_price"
    " max_price currency category tags series_id notice"
).split()
_VENUE_TEXTS = ("id", "name", "room", "address", "neighbourhood", "city", "country")
_MOVIE_FACTS = ("title", "original_title", "year", "runtime", "tmdb_id")

_LINK_IN_TEXT = re.compile(r"(?:https?|webcals?)://[^\s<>\"]*[^\s<>\".,;:!?)]", re.I)
_HOST = re.compile(r"(?<=://)[^/?#]*")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
# Whoever has a calendar feed's address can read all of it, private entries included.
_FEED = re.compile(r"^webcal|\.ic(?:s|al)\b|[/?&=]ical(?:endar)?(?:[/?&=#]|$)", re.I)
_KEY_NAME = re.compile(
    r"(?:key|token|secret|passw(?:or)?d|passcode|signature|credential|session_?id)s?$"
    r"|(?:^|[_.-])(?:auth|authorization|jwt|pass|pwd|sid|sig)$",
    re.I,
)
_NUMBERED = re.compile(r"(?:key|sid)=\d{1,8}$", re.I)  # a show's number, too short for a secret
_PARAMETER = re.compile(r"([?&#;])([^?&#;=]*)=[^&#;]*")


class Extent(NamedTuple):
    """How much of a source's own work is shown."""

    excerpt: int  # characters of a description
    images: bool


def public_line(line: Mapping[str, Any], extent: Extent) -> Line:
    """Of an event that has left the calendar, the result tells only that it has."""
    public = {name: line[name] for name in _STAMPS}
    if line["status"] in GONE:
        return public | {"merged_into": line["merged_into"]}
    venue, movie = line["venue_data"], line["movie"]
    latitude, longitude = exact_position(venue) or (None, None)
    return {
        **public,
        "title": _text(line["title"]),
        **{name: line.get(name) for name in _FACTS},
        "venue_data": {
            **{name: _text(venue.get(name)) for name in _VENUE_TEXTS},
            "latitude": latitude,
            "longitude": longitude,
        },
        "description": cut(_text(line["description"]) or "", extent.excerpt) or None,
        "source_url": public_link(line["source_url"]),
        "ticket_url": public_link(line["ticket_url"]),
        "image_url": public_link(line["image_url"]) if extent.images else None,
        "performers": [{"name": _text(act["name"])} for act in line["performers"]],
        "movie": movie and {name: movie[name] for name in _MOVIE_FACTS},
        "listings": [
            {"source": each["source"], "source_url": public_link(each["source_url"])}
            for each in line["listings"]
        ],
    }


def public_link(link: str | None) -> str | None:
    """Return an http or https address without its login and keys. A calendar feed's is None."""
    if not link or _FEED.search(_HOST.sub("", link, count=1)) or not (url := web_url(link)):
        return None
    if "@" in url:
        url = _LOGIN.sub("", url, count=1)
    if "=" in url and (kept := _PARAMETER.sub(_unless_key, url)) != url:
        url = re.sub(r"(?<=[?&#;])[&;]+|[?&#;]+(?=#|$)", "", kept)
    return None if MASK in url else url


def cut(text: str, length: int) -> str:
    """Return at most `length` characters, ending at a sentence or a word if one is near."""
    if len(text) <= length:
        return text
    start = text[:length]
    sentence = max(start.rfind(end) for end in (". ", "! ", "? ", ".\n", "!\n", "?\n", "。"))
    if sentence > length * 0.6:
        return start[: sentence + 1]
    word = max(start.rfind(" "), start.rfind("\n"))
    return start and start[: word if word > length * 0.6 else -1].rstrip(" ,;:–-") + "…"


def _unless_key(parameter: re.Match[str]) -> str:
    is_named_so = _KEY_NAME.search(unquote(parameter[2])) and not _NUMBERED.search(parameter[0])
    is_key = MASK in parameter[0] or is_named_so
    return parameter[1] if is_key else parameter[0]


def _text(text: str | None) -> str | None:
    if text and "://" in text:
        text = _LINK_IN_TEXT.sub(lambda link: public_link(link[0]) or "…", text)
    return text and printable(text)
