"""The synthetic pages under tests/pages, and how what is read differs from what they show."""

import json
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path
from zoneinfo import ZoneInfo

from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.model.context import Context

FOLDER = Path(__file__).parents[1] / "pages"
NOW = datetime(2027, 2, 20, 9, tzinfo=UTC)
URL = "https://hall.example/programme"
ZONE = "Europe/Paris"


def context(language="en", country="GB"):
    place = {"timezone": ZONE, "country": country, "city": "Town", "venue": "Town Hall"}
    return Context(source="hall", now=NOW, url=URL, language=language, **place)


@dataclass(frozen=True)
class PageCase:
    """A folder of tests/pages. The fields after `expected` are the keys of its case.toml."""

    name: str
    html: bytes
    expected: list[dict]
    language: str = "en"
    country: str = "GB"
    has_past_events: bool = False
    veto: str | None = None
    known_miss: str | None = None

    @classmethod
    def load(cls, name):
        folder = FOLDER / name
        lines = (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()
        options = folder / "case.toml"
        keys = tomllib.loads(options.read_text(encoding="utf-8")) if options.exists() else {}
        expected = [json.loads(line) for line in lines if line.strip()]
        return cls(name, (folder / "input.html").read_bytes(), expected, **keys)

    def page(self):
        return Page(self.html, URL, "text/html; charset=utf-8")

    def context(self):
        return context(self.language, self.country)

    def read(self):
        return read_page(self.page(), self.context())

    def errors(self, reading):
        """Return a line for each listing that is missing, extra or wrong in an expected field."""
        errors = []
        for want, got in zip_longest(self.expected, map(described, reading.listings)):
            got = got and {key: got[key] for key in ("title", "start", *(want or ()))}
            if got != want:
                errors.append(f"expected {want}, read {got}")
        if not self.has_past_events:
            errors += [f"read and rejected {r.row}: {r.reason}" for r in reading.rejections]
        return errors


def all_cases():
    folders = (path.parent for path in FOLDER.glob("*/*") if path.parent.name != "__pycache__")
    return [PageCase.load(folder.name) for folder in sorted(set(folders))]


def described(listing):
    """Return a listing in the terms of expected.jsonl."""

    def local(moment):
        form = "%Y-%m-%d" if listing.all_day else "%Y-%m-%d %H:%M"
        return moment and moment.astimezone(ZoneInfo(ZONE)).strftime(form)

    times = {"start": local(listing.starts_at), "end": local(listing.ends_at)}
    return listing.to_json() | times | {"venue": listing.venue_data.name}
