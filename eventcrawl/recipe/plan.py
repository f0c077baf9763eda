"""A recipe and one run's arguments, resolved into what to fetch."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.countries import zone_of_country
from eventcrawl.parsing.links import origin, web_url
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.document import suggestion
from eventcrawl.recipe.loading import Loaded, load_data
from eventcrawl.recipe.params import resolve_params
from eventcrawl.recipe.platforms import Platform, known_platforms
from eventcrawl.recipe.problems import problems_of
from eventcrawl.recipe.schema import PLACE_NAMES, Recipe
from eventcrawl.recipe.secrets import read_secrets
from eventcrawl.recipe.templates import placeholders_in
from eventcrawl.recipe.window import WINDOW_NAMES, Window

POLICY_ARGUMENTS = ("base_url", "rate_limit", "max_pages", "days_ahead", "freshness", "deadline")
CHOICE_ARGUMENTS = ("endpoint", "page", "q")


@dataclass(frozen=True, kw_only=True)
class Plan:
    loaded: Loaded
    recipe: Recipe  # with the arguments applied
    values: dict[str, Any]  # for placeholders
    secrets: dict[str, str]
    targets: list[str]  # the endpoints whose rows are the run's output
    page: int | None  # fetch only this page
    window: Window
    context: Context
    params: dict[str, str]  # what tells this run's listings from the same source's others
    catalog: Catalog = field(default_factory=Catalog)

    @cached_property
    def platforms(self) -> list[Platform]:
        return known_platforms(self.catalog)

    @cached_property
    def endpoints(self) -> list[str]:
        needed = {name for target in self.targets for name in self.recipe.lineage(target)}
        return [name for name in self.recipe.endpoints if name in needed]

    @cached_property
    def gives_listings(self) -> bool:
        return any(gives_listings(self.loaded, name) for name in self.targets)

    @cached_property
    def is_event_recipe(self) -> bool:
        """Whether it gives listings. If not, text stays verbatim and a missing field fails."""
        return any(gives_listings(self.loaded, name) for name in self.recipe.endpoints)

    @property
    def uses_window(self) -> bool:
        endpoints = [self.recipe.endpoints[name] for name in self.endpoints]
        names = {name for endpoint in endpoints for name in endpoint.request_names}
        by_day = any(src in ("days", "months") for e in endpoints for src in e.for_each.values())
        return by_day or not names.isdisjoint(WINDOW_NAMES)

    def last_page(self, name: str) -> int | None:
        """Return the chosen page if this is the endpoint that it applies to, else None."""
        paged = (other for other in self.endpoints if _is_paged(self.loaded, other))
        return self.page if name == next(paged, self.endpoints[0]) else None

    def shows(self, name: str, number: int) -> bool:
        """Whether a page's rows are output. Pages before the chosen one are only passed through."""
        return self.page is None or self.last_page(name) in (None, number)


def _is_paged(loaded: Loaded, name: str) -> bool:
    endpoint = loaded.recipe.endpoints[name]
    return endpoint.pagination is not None or endpoint.is_numbered or name in loaded.methods


def is_auto(loaded: Loaded, name: str) -> bool:
    """Whether the automatic readers take an endpoint: it has no selectors, script or children."""
    endpoint = loaded.recipe.endpoints[name]
    bare = not (endpoint.items or endpoint.is_json or loaded.recipe.children(name))
    return name not in loaded.methods and (endpoint.format == "auto" or bare)


def gives_listings(loaded: Loaded, name: str) -> bool:
    return loaded.recipe.endpoints[name].event is not None or is_auto(loaded, name)


def recipe_for_url(address: str, follow: str | None = None) -> Loaded:
    """The recipe that a bare address stands for. Its slug is the same on every run."""
    url = web_url(address if "://" in address else f"https://{address}")
    try:
        parts = urlsplit(url or "")
        host, _ = parts.hostname, parts.port
    except ValueError:
        host = None
    if url is None or not host:
        raise CrawlError(Cause.BAD_INPUT, f"url={address} is not an http, https or webcal address")
    name = host.removeprefix("www.")
    rest = re.sub(r"^[^/]*//(www\.)?", "", url.partition("#")[0]).rstrip("/")
    tag = blake2b(rest.encode(), digest_size=3).hexdigest()
    endpoint = {
        "url": url.replace("{", "%7B").replace("}", "%7D"),
        "format": "auto",
        "follow": follow,
    }
    slug = f"{fold(name).replace(' ', '_')[:80]}_{tag}"
    data = {"name": name, "slug": slug, "base_url": origin(url), "endpoints": {"events": endpoint}}
    return replace(load_data(data, "-a url"), is_address=True)


def make_plan(
    loaded: Loaded, arguments: Mapping[str, Any], now: datetime, environment: Mapping[str, str]
) -> Plan:
    """Return the plan of one run. Raise CrawlError for a bad argument or a missing secret."""
    given = {key: value for key, value in arguments.items() if value not in (None, "")}
    targets = _targets(loaded, given.get("endpoint"), given.get("q"))
    params = dict(loaded.recipe.params)
    for name in (name for target in targets for name in loaded.recipe.lineage(target)):
        params |= loaded.recipe.endpoints[name].params
    values = resolve_params(params, given)
    known = {*POLICY_ARGUMENTS, *CHOICE_ARGUMENTS, *PLACE_NAMES, *values}
    if unknown := sorted(given.keys() - known):
        raise CrawlError(
            Cause.BAD_INPUT,
            f"{unknown[0]} is no argument of this recipe; {suggestion(unknown[0], known)}",
        )
    if loaded.recipe.subscription and (changed := sorted(given.keys() & params.keys())):
        message = f"a subscription fetches only the address in its recipe; leave out {changed[0]}"
        raise CrawlError(Cause.BAD_INPUT, message)
    chosen = {key: value for key, value in (given | values).items() if value is not None}
    recipe = _override(loaded.recipe, chosen)
    place = {name: getattr(recipe, name) for name in PLACE_NAMES}
    zone = recipe.timezone or (recipe.country and zone_of_country(recipe.country)) or "UTC"
    scope = {key: str(chosen[key]) for key in (*values, "endpoint", "q", "city") if key in chosen}
    return Plan(
        loaded=loaded,
        recipe=recipe,
        values=values | place | {"base_url": recipe.base_url, "query": given.get("q", "")},
        secrets=read_secrets(recipe.secrets, environment),
        targets=targets,
        page=_page(given.get("page")),
        window=Window.ahead(now, recipe.days_ahead, zone),
        context=Context(source=recipe.slug, now=now, **place),
        params=scope | {key: place[key] for key in _asked_by_place(recipe) if place[key]},
    )


def _asked_by_place(recipe: Recipe) -> set[str]:
    endpoints = recipe.endpoints.values()
    templates = [[*e.templates, e.items and e.items.where] for e in endpoints]
    return {p.path[0] for p in placeholders_in(templates)} & set(PLACE_NAMES)


def _override(recipe: Recipe, chosen: dict[str, Any]) -> Recipe:
    changes = {key: chosen[key] for key in (*POLICY_ARGUMENTS, *PLACE_NAMES) if key in chosen}
    try:
        checked = Recipe.model_validate(
            {"base_url": recipe.base_url, "endpoints": {"_": {}}} | changes
        )
    except ValidationError as error:
        problem = problems_of(error, Recipe)[0]
        raise CrawlError(Cause.BAD_INPUT, f"{problem.path[0]}: {problem.message}") from None
    update = {key: getattr(checked, key) for key in changes}
    # A run that asks for part of the source cannot be held to the whole source's count.
    if chosen.keys() & {"page", "max_pages", "days_ahead"}:
        update["expect"] = recipe.expect.model_copy(update={"min_events": 0})
    return recipe.model_copy(update=update)


def _targets(loaded: Loaded, chosen: str | None, query: str | None) -> list[str]:
    recipe = loaded.recipe
    if chosen is not None and chosen not in recipe.endpoints:
        raise CrawlError(
            Cause.UNKNOWN_ENDPOINT,
            f"{recipe.slug} has no endpoint {chosen!r}; {suggestion(chosen, recipe.endpoints)}",
        )

    def searches(name: str) -> bool:
        return any(recipe.endpoints[other].requires_query for other in recipe.lineage(name))

    names = [chosen] if chosen else list(recipe.endpoints)
    listing = [name for name in names if gives_listings(loaded, name)]
    names = listing or [name for name in names if chosen or not recipe.children(name)]
    fitting = [name for name in names if searches(name) == bool(query)]
    if not fitting and not query:
        raise CrawlError(Cause.BAD_INPUT, f"the endpoint {names[0]} needs a query; give q")
    names = fitting or names
    return (
        names
        if listing
        else [name for name in names if name in ("read", "search")][:1] or names[:1]
    )


def _page(given: Any) -> int | None:
    if given is None:
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,5}", str(given)):
        raise CrawlError(Cause.BAD_INPUT, f"page={given} must be a whole number from 1")
    return int(given)
