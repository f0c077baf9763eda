"""The calendar file, which says what this calendar is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, ValidationError, field_validator

from eventcrawl.curation.appearance import Appearance
from eventcrawl.curation.area import Area
from eventcrawl.curation.filter_values import Setting
from eventcrawl.curation.filters import Filter
from eventcrawl.curation.geography import District, Outlines
from eventcrawl.curation.rules import Rule, SourceRules
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.countries import country_code, country_of_zone, zone_name
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.block import Block, spell_key
from eventcrawl.recipe.document import Document, describe_problems
from eventcrawl.recipe.problems import problems_of
from eventcrawl.recipe.schema import Country, Language, Zone

Model = TypeVar("Model", bound=Block)

_MAX_FEED_NAME = 80


class CalendarError(CrawlError):
    """Rules that cannot be read. `lines` has each problem as `file:line: key: fix`."""

    def __init__(self, lines: list[str]) -> None:
        more = f" (and {len(lines) - 1} more; see `eventcrawl lint`)" if lines[1:] else ""
        super().__init__(Cause.BAD_INPUT, lines[0] + more)
        self.lines = lines


def _site_url(text: str) -> str:
    if (url := web_url(text)) is None or re.search("[?#]", url):
        raise ValueError(f"{text!r} must be like https://whatson.example")
    return url.rstrip("/")


def _all_named(outlines: tuple[District, ...]) -> tuple[District, ...]:
    for number, outline in enumerate(outlines, 1):
        if not outline.name:
            raise ValueError(f"outline {number} has no name; give it the property `name`")
    return outlines


def feed_key(name: str) -> str:
    """Return a feed's name as it stands in files and addresses."""
    return name if re.fullmatch("[a-z0-9][a-z0-9_-]*", name) else fold(name).replace(" ", "-")


class CalendarRules(Block):
    """The keys of the calendar file that change events."""

    area: Area | None = None
    neighbourhoods: Annotated[Outlines, AfterValidator(_all_named)] = ()
    rules: tuple[Rule, ...] = ()


class CalendarFile(CalendarRules):
    name: str = ""
    url: Annotated[str, AfterValidator(_site_url)] | None = None
    timezone: Zone | None = None
    language: Language | None = None
    country: Country | None = None
    site: Appearance = Field(default_factory=Appearance)
    feeds_as_written: dict[str, Filter] = Field({}, alias="feeds")

    @field_validator("feeds_as_written")
    @classmethod
    def _have_own_keys(cls, feeds: dict[str, Filter]) -> dict[str, Filter]:
        seen: dict[str, str] = {}
        for name in feeds:
            if not 0 < len(key := feed_key(name)) <= _MAX_FEED_NAME:
                raise ValueError(f"{name!r} cannot name a file; use 1 to {_MAX_FEED_NAME} letters")
            if seen.setdefault(key, name) != name:
                raise ValueError(f"{seen[key]!r} and {name!r} would share a file; rename one")
        return feeds

    @cached_property
    def feeds(self) -> dict[str, Filter]:
        """By `feed_key`."""
        return {feed_key(name): feed for name, feed in self.feeds_as_written.items()}

    @cached_property
    def feed_titles(self) -> dict[str, str]:
        return {feed_key(name): name for name in self.feeds_as_written}

    @property
    def setting(self) -> Setting:
        return setting_in(self.model_dump(include={"timezone", "country", "language"}))


def read_calendar(path: str | Path) -> CalendarFile:
    """Return the checked file, or raise CalendarError."""
    return load_calendar(read_document(Path(path)))


def read_document(path: Path) -> Document:
    try:
        return Document.read(path)
    except CrawlError as error:
        raise CalendarError([error.message]) from None


def parse_document(text: str, name: str) -> Document:
    try:
        return Document.parse(text.encode(errors="replace"), name)
    except CrawlError as error:
        raise CalendarError([error.message]) from None


def load_calendar(
    document: Document, files: list[Path] | None = None, *, within: tuple[Path, ...] = ()
) -> CalendarFile:
    """Check a parsed file. `files` gathers those that it names, even if it is refused.

    With `within`, it may name only those files and what is in those folders.
    """
    data = {key: value for key, value in document.data.items() if value is not None}
    setting = replace(setting_in(data, Path(document.name).parent, files), within=within)
    return validated(CalendarFile, data, setting, [document])


def is_calendar(path: Path) -> bool:
    """Whether a file is a calendar file rather than a recipe, by its keys."""
    try:
        keys = set(map(spell_key, read_document(path).data))
    except CalendarError:
        return False
    own = {"area", "neighbourhoods", "rules", "feeds", "site", "url"}
    return bool(keys & own) and keys.isdisjoint(("base_url", "endpoints", "extends"))


def source_rules(data: dict[str, Any], documents: Sequence[Document]) -> SourceRules | None:
    """Return the rules and tags of a recipe's data, if it has any, or raise CalendarError."""
    own = {key: data[key] for key in ("tags", "rules") if data.get(key)}
    return validated(SourceRules, own, setting_in(data), documents) if own else None


def setting_in(
    data: dict[str, Any], folder: Path = Path(), files: list[Path] | None = None
) -> Setting:
    """Return the setting of a calendar file or a recipe that is yet to be checked."""
    top = {spell_key(key): value for key, value in data.items() if isinstance(value, str)}
    zone = zone_name(top.get("timezone"))
    country = country_code(top.get("country")) or (country_of_zone(zone) if zone else None)
    language = re.split("[-_]", top.get("language", "").strip().lower())[0]
    known = language if language.isalpha() else None
    return Setting(zone, country, known, folder, [] if files is None else files)


def validated(
    model: type[Model], data: Any, setting: Setting, documents: Sequence[Document]
) -> Model:
    """Check what was written in the documents, or raise CalendarError."""
    try:
        return model.model_validate(data, context=setting)
    except ValidationError as error:
        raise CalendarError(describe_problems(problems_of(error, model), documents)) from None
