"""The schema of a recipe's top level."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, PositiveInt
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from eventcrawl.parsing.countries import country_code, zone_name
from eventcrawl.parsing.links import web_url
from eventcrawl.recipe.block import Block, Duration
from eventcrawl.recipe.endpoint_schema import Endpoint, Params, Scalar

PLACE_NAMES = ("timezone", "language", "city", "country", "venue")


def _slug(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", slug := text.strip().lower()):
        raise ValueError(f"{text!r} must be letters a to z, digits, _ and -")
    return slug


def _base_url(text: str) -> str:
    if (url := web_url(text)) is None:
        raise ValueError(f"{text!r} must start with https:// or http://")
    if "@" in url.split("/")[2]:
        raise ValueError(
            "a name and password in an address are not sent; name an environment variable "
            "under `secrets`, and use it in an Authorization header"
        )
    return url.rstrip("/")


def _zone(text: str) -> str:
    if (zone := zone_name(text)) is None:
        raise ValueError(f"{text!r} is not a time zone such as Europe/Warsaw")
    return zone


def _country(text: str) -> str:
    if (code := country_code(text)) is None:
        raise ValueError(f"{text!r} is not a country code such as PL")
    return code


def _language(text: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}([-_][a-z0-9]{2,4})*", code := text.strip().lower()):
        raise ValueError(f"{text!r} is not a language code such as pl")
    return re.split("[-_]", code)[0]


def _share(given: Any) -> float:
    text = str(given).strip()
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ValueError(f"{given!r} is not a share such as 80%")
    return share


Zone = Annotated[str, AfterValidator(_zone)]
Language = Annotated[str, AfterValidator(_language)]
Country = Annotated[str, AfterValidator(_country)]
Share = Annotated[float, BeforeValidator(_share, json_schema_input_type=str | float)]


class Expect(Block):
    min_events: NonNegativeInt = 0
    filled: dict[str, Share] = Field({}, description="The least share of listings with a field.")
    max_rejected: Share | None = Field(None, description="The greatest share of rejected rows.")


class Recipe(Block):
    """How to read one source."""

    name: str = ""
    slug: Annotated[str, AfterValidator(_slug)] = Field(
        "", description="Default: the folder's name."
    )
    base_url: Annotated[str, AfterValidator(_base_url)]
    description: str = ""
    also_at: list[str] = Field([], description="Other addresses by which `add` knows the source.")
    offers: list[str] = Field([], description="Feeds that its page offers, for `add` to know.")
    terms: str | None = Field(None, description="A note on the site's terms, logged by each run.")
    extends: str | None = Field(None, description="The platform or recipe that this builds on.")
    enabled: bool = True
    guarded: bool = Field(False, description="Reach only the addresses that the API's crawls may.")
    subscription: bool = Field(
        False, description="Fetch one iCalendar address, at most hourly, without robots.txt."
    )
    priority: int = Field(30, ge=0, le=100, description="The higher source supplies a field.")
    rate_limit: Duration | None = Field(None, description="The pause between requests to a host.")
    timeout: Duration | None = Field(None, description="For one request.")
    deadline: Duration = Field(timedelta(minutes=10), description="For the whole run.")
    freshness: Duration | None = Field(None, description="How long a detail page is trusted.")
    every: Duration = Field(timedelta(days=1), description="How often the schedule runs it.")
    schedule: list[dict[str, Scalar]] = Field([], description="Sets of arguments, one run each.")
    max_pages: PositiveInt | None = Field(None, description="For each paged request.")
    days_ahead: int = Field(60, ge=0, le=730)
    timezone: Zone | None = None
    language: Language | None = None
    city: str | None = None
    country: Country | None = None
    venue: str | None = Field(None, description="For rows that name none.")
    tags: list[str] | str = Field([], description="Given to every event that the source lists.")
    rules: list[dict[str, Any]] = Field([], description="As in the calendar file.")
    headers: dict[str, str] = {}
    params: Params = {}
    secrets: list[str] = Field([], description="Environment variables, usable as placeholders.")
    expect: Expect = Field(default_factory=Expect)
    endpoints: dict[str, Endpoint] = Field(min_length=1)

    def parents(self, name: str) -> dict[str, str]:
        """Map the names in an endpoint's `for_each` to the endpoints that feed them."""
        sources = self.endpoints[name].for_each.items()
        return {key: src for key, src in sources if isinstance(src, str) and src in self.endpoints}

    def children(self, name: str) -> list[str]:
        return [other for other in self.endpoints if name in self.parents(other).values()]

    def lineage(self, name: str) -> list[str]:
        """Return the endpoint and all that it depends on."""
        names = [name]
        for current in names:
            names += [parent for parent in self.parents(current).values() if parent not in names]
        return names

    def all_params(self) -> Params:
        endpoints = self.endpoints.values()
        return self.params | {key: param for e in endpoints for key, param in e.params.items()}


def json_schema() -> dict[str, Any]:
    """Return the JSON Schema for editors. No key is required, since any may be inherited."""
    schema = Recipe.model_json_schema(schema_generator=_Brief)
    del schema["required"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


class _Brief(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])
