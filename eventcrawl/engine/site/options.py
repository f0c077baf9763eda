"""What a site crawl may be asked for. The same words serve `-a`, a query string and JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import SchemaError, SchemaValidator, core_schema

from eventcrawl.engine.frontier import Boundary, normal_url
from eventcrawl.model.api import OPTIONAL_FIELDS, CrawledPage
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.countries import country_code, zone_name
from eventcrawl.parsing.links import MAX_URL_LENGTH
from eventcrawl.parsing.settings import count_setting
from eventcrawl.parsing.text import shorten

MAX_SEEDS = 1000
MAX_CONTENT_BYTES = 20 * 1024 * 1024
DEFAULT_FIELDS = ("title", "links")


def matcher(pattern: str) -> Callable[[str], bool]:
    """Callers write the patterns, so they run on pydantic's engine, which takes linear time."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
    except SchemaError:
        raise ValueError(
            f"{shorten(pattern)!r} is not a regular expression, or it looks around or refers back"
        ) from None


def checked_url(text: str) -> str:
    """Raise ValueError for what cannot be crawled. A fragment stays only if it is a route."""
    if len(text) > MAX_URL_LENGTH:
        raise ValueError(f"an address has at most {MAX_URL_LENGTH} characters")
    if re.match(r"[^/]*//[^/?#]*@", text):
        raise ValueError("an address must not hold a user name or password")
    if not re.match(r"(?i)\s*(https?|webcals?)://", text) or not (url := normal_url(text)):
        raise ValueError(f"{shorten(text)!r} is not an http or https address")
    fragment = text.strip().partition("#")[2]
    return f"{url}#{fragment}" if re.fullmatch(r"[/!][!-~]{1,500}", fragment) else url


def _pattern(text: str) -> str:
    matcher(text)
    return text


def _field_name(text: str) -> str:
    if (name := text.lower()) not in CrawledPage.__annotations__:
        raise ValueError(f"{shorten(text)!r} is no field; choose from {', '.join(OPTIONAL_FIELDS)}")
    return name


def _names(given: Any) -> Any:
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        return given
    return ",".join(texts).replace(",", " ").split()


def _urls(given: Any) -> Any:
    """A comma separates only where another address begins, since one may hold commas itself."""
    if not isinstance(given, str):
        return given
    parts = re.split(r"(?i)[,\s](?=https?://)|\n", given)
    return [url for part in parts if (url := part.strip(", \t\r"))]


def _known(find: Callable[[str], str | None], example: str) -> AfterValidator:
    def check(text: str) -> str:
        if (found := find(text)) is None:
            raise ValueError(f"{shorten(text)!r} is not {example}")
        return found

    return AfterValidator(check)


def _language(text: str) -> str | None:
    code = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w{2,4}){0,2}", text.strip().lower())
    return code[1] if code else None


def _no_boolean(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("it must be a whole number")
    return given


def _scope(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    try:
        return json.loads(given) if given.lstrip().startswith("{") else {"within": given}
    except (ValueError, RecursionError):
        raise ValueError("it must be host, domain, path, any, or a JSON object") from None


AnyCase = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)
AsList = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
AsUrls = BeforeValidator(_urls)
Whole = Annotated[int, BeforeValidator(_no_boolean)]
Url = Annotated[str, AfterValidator(checked_url)]
Pattern = Annotated[str, Field(max_length=500), AfterValidator(_pattern)]
Patterns = Annotated[list[Pattern], AsList, Field(max_length=20)]
FieldNames = Annotated[list[Annotated[str, AfterValidator(_field_name)]], BeforeValidator(_names)]
Name = Annotated[str, Field(max_length=200)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_unset(cls, given: Any) -> Any:
        """Null, and an empty `-a depth=`, mean the default."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in (None, "")}


class Scope(Options):
    """Which links are followed. Seeds are always fetched."""

    within: Annotated[Literal["host", "domain", "path", "any"], AnyCase] = "host"
    allow: Patterns = Field([], description="If any is given, an address must match one.")
    deny: Patterns = []

    def boundary(self) -> Boundary:
        allow, deny = [*map(matcher, self.allow)], [*map(matcher, self.deny)]

        def wants(url: str) -> bool:
            allowed = not allow or any(matches(url) for matches in allow)
            return allowed and not any(matches(url) for matches in deny)

        return Boundary(self.within, wants)


class PlaceOptions(Options):
    """Stands in for what a page's events leave unsaid."""

    timezone: Annotated[Name, _known(zone_name, "a zone such as Europe/Warsaw")] | None = None
    language: Annotated[Name, _known(_language, "a language code such as pl")] | None = None
    city: Name | None = None
    country: Annotated[Name, _known(country_code, "a country code such as PL")] | None = None


class ReadingOptions(PlaceOptions):
    include: FieldNames | None = Field(None, description=f"Of {', '.join(OPTIONAL_FIELDS)}.")
    max_content_bytes: Whole = Field(1024 * 1024, ge=1, le=MAX_CONTENT_BYTES)
    render: bool = False


class ScopedOptions(ReadingOptions):
    seeds: Annotated[list[Url], AsUrls] = Field(min_length=1, max_length=MAX_SEEDS)
    scope: Annotated[Scope, BeforeValidator(_scope)] = Scope()
    depth: Whole | None = Field(None, ge=0, le=10**6, description="Links away from a seed.")
    max_pages: Whole | None = Field(None, ge=1)
    exclude: FieldNames = []


class SiteOptions(ScopedOptions):
    """All that the spider takes."""

    details_only: bool = False
    detail_pattern: Pattern | None = None
    save: bool = False

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """Raise CrawlError, naming the argument."""
        try:
            return cls.model_validate(dict(arguments))
        except ValidationError as error:
            raise CrawlError(Cause.BAD_INPUT, describe(error.errors()[0])[1]) from None

    @property
    def wanted(self) -> frozenset[str]:
        """The optional fields to compute."""
        chosen = DEFAULT_FIELDS if self.include is None else self.include
        return frozenset(chosen).intersection(OPTIONAL_FIELDS).difference(self.exclude)


def describe(error: Mapping[str, Any]) -> tuple[str, str]:
    """Return the field that one of pydantic's errors is about, and a message that names it."""
    field = shorten(".".join(part for part in error["loc"] if isinstance(part, str)))
    said = {"missing": "it is required", "extra_forbidden": "there is no such parameter"}
    message = said.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    return field, f"{field}: {message}"


def most_pages(settings: Mapping[Any, Any]) -> int:
    return count_setting(settings, "EVENTCRAWL_MAX_PAGES", 100_000)
