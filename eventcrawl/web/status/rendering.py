"""The templates and the static files, read as package resources so that a zipped egg works."""

from __future__ import annotations

from functools import cache
from hashlib import blake2b
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.links import host_name, web_url
from eventcrawl.parsing.text import printable, shorten
from eventcrawl.storage.decisions.claims import outdated_fields
from eventcrawl.web.status import wording

_PACKAGE = "eventcrawl.web.status"
_MEDIA_TYPES = {"site.css": "text/css", "icon.svg": "image/svg+xml"}
_WORDING = (
    "advice assignments clock corrected counted day duration label moment place price relative"
    " sentence until utc when whereabouts"
).split()


class Asset(NamedTuple):
    body: bytes
    media_type: str
    version: str  # in its address, so that browsers may keep it for ever


@cache
def assets() -> dict[str, Asset]:
    bodies = {name: (files(_PACKAGE) / "static" / name).read_bytes() for name in _MEDIA_TYPES}
    return {
        name: Asset(body, _MEDIA_TYPES[name], blake2b(body, digest_size=4).hexdigest())
        for name, body in bodies.items()
    }


def address(*parts: object, **query: object) -> str:
    """Return the path of a page under /site/. Empty query values are left out."""
    path = "/site/" + "/".join(quote(str(part), safe="") for part in parts) if parts else "/"
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


def render(template: str, values: dict[str, Any]) -> str:
    # A lone surrogate in scraped text cannot be sent, and a control character should not be.
    return printable(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {name: getattr(wording, name) for name in _WORDING}
    environment.filters |= {
        "host": host_name,
        "instant": format_instant,
        "number": "{:,}".format,
        "shorten": shorten,
        "web_url": web_url,
    }
    environment.globals |= {
        "address": address,
        "assets": assets(),
        "outdated_fields": outdated_fields,
        "labelled": lambda keys: {key: wording.label(key) for key in keys},
    }
    return environment
