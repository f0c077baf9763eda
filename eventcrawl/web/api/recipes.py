"""Recipes as routes: one page of one endpoint, in the unified response."""

from __future__ import annotations

import asyncio
import logging
import os
from time import monotonic
from typing import Annotated, Any

from fastapi import Query, Request, Response

from eventcrawl.engine.checks import load_checked
from eventcrawl.engine.steps import PagingState
from eventcrawl.model.api import API_VERSION
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.document import suggestion
from eventcrawl.recipe.plan import make_plan
from eventcrawl.recipe.schema import Recipe
from eventcrawl.runner.tasks import scrape
from eventcrawl.web.access import Caller
from eventcrawl.web.api.parameters import api_router
from eventcrawl.web.errors import Json, Refusal, invalid
from eventcrawl.web.service import Asker, Served, Service, service_of
from eventcrawl.web.trials import ask_worker

logger = logging.getLogger(__name__)

MAX_VALUE_LENGTH = 2000
CACHED_PAGES = 200

router = api_router("recipes")

_CODES = {
    Cause.UNKNOWN_RECIPE: (404, "SITE_NOT_FOUND"),
    Cause.UNKNOWN_ENDPOINT: (400, "CAPABILITY_NOT_SUPPORTED"),
    Cause.BAD_INPUT: (400, "INVALID_PARAMS"),
    Cause.TIMEOUT: (504, "SCRAPE_TIMEOUT"),
    Cause.DEADLINE: (504, "SCRAPE_TIMEOUT"),
    **dict.fromkeys(
        (Cause.INTERNAL, Cause.BAD_RECIPE, Cause.MISSING_SECRET, Cause.DATABASE, Cause.LOST),
        (500, "INTERNAL_ERROR"),
    ),
}
# Whatever a recipe calls its params, these would choose a file or a host.
_NEVER = ("name", "replay", "base_url", "endpoint")


@router.get("/recipes")
def recipes(service: Served, _: Asker) -> dict[str, Any]:
    """Every enabled recipe with its endpoints. One that cannot be loaded has an `error`."""
    catalog, found = Catalog(service.settings["EVENTCRAWL_RECIPES"]), []
    for slug, location in catalog.recipes().items():
        try:
            recipe = load_checked(location, catalog).recipe
        except CrawlError as error:
            problem = {"code": error.cause, "message": error.message}
            found.append({"name": slug, "slug": slug, "endpoints": [], "error": problem})
        else:
            found += [_entry(slug, recipe)] if recipe.enabled else []
    return {"api_version": API_VERSION, "recipes": found}


@router.get("/recipes/{slug}/{endpoint}")
async def run_recipe(
    slug: str,
    endpoint: str,
    request: Request,
    service: Served,
    caller: Asker,
    page: Annotated[str, Query(description="From 1.")] = "1",
    q: str = "",
) -> Response:
    """The recipe's own params go in the query too. A failure has the same shape, with `error`."""
    began, status, headers = monotonic(), 200, None
    site: dict[str, Any] = {"name": slug, "slug": slug, "url": None}
    number, scraped, problem = 1, _Scraped([], PagingState(), service), None
    try:
        given = dict(request.query_params) | {"page": page or "1"}
        number = await asyncio.to_thread(_check, service, site, endpoint, given)
        scraped = await _scrape(
            request, caller, given | {"name": site["slug"], "endpoint": endpoint}
        )
    except Exception as error:
        refusal = _refusal(error)
        status, headers, problem = refusal.status, refusal.headers, refusal.problem
    answer = {
        "api_version": API_VERSION,
        "site": site,
        "endpoint": endpoint,
        "query": q or None,
        "items": scraped.items,
        "pagination": {
            "current_page": number,
            "has_next": scraped.paging.has_next,
            "has_prev": number > 1,
            "total_pages": scraped.paging.total_pages,
            "total_items": scraped.paging.total_items,
        },
        "metadata": {
            "scraped_at": scraped.at,
            "response_time_ms": round(1000 * (monotonic() - began)),
            "item_count": len(scraped.items),
            "cached": scraped.made < began,
        },
        "error": problem,
    }
    return Json(answer, status, headers)


class _Scraped:
    def __init__(self, rows: list[dict[str, Any]], paging: PagingState, service: Service) -> None:
        self.items = [_item(dict(row)) for row in rows]
        self.paging = paging
        self.at, self.made = format_instant(service.now()), monotonic()


_cache: dict[tuple[tuple[str, str], ...], _Scraped] = {}


async def _scrape(request: Request, caller: Caller, arguments: dict[str, str]) -> _Scraped:
    service, key = service_of(request), tuple(sorted(arguments.items()))
    if key in _cache and monotonic() < _cache[key].made + service.recipe_cache:
        return _cache[key]
    rows, paging = await ask_worker(request, caller, service.scrape_timeout, scrape, arguments)
    scraped = _Scraped(rows, paging, service)
    if service.recipe_cache:
        if len(_cache) >= CACHED_PAGES:
            del _cache[next(iter(_cache))]
        _cache[key] = scraped
    return scraped


def _check(service: Service, site: dict[str, Any], endpoint: str, given: dict[str, str]) -> int:
    """Fill in `site` and return the page's number. A slug is looked up, never used as a path."""
    catalog = Catalog(service.settings["EVENTCRAWL_RECIPES"])
    slug, known = site["slug"].lower(), catalog.recipes()
    if slug not in known:
        message = f"no recipe is named {shorten(slug)!r}; {suggestion(shorten(slug), known)}"
        raise CrawlError(Cause.UNKNOWN_RECIPE, message)
    loaded = load_checked(known[slug], catalog)
    if not loaded.recipe.enabled:
        raise CrawlError(Cause.UNKNOWN_RECIPE, f"{slug} is disabled")
    site |= {"name": loaded.recipe.name, "slug": slug, "url": loaded.recipe.base_url}
    allowed = {"page", "q", *_params(loaded.recipe)}
    for name, value in given.items():
        if name not in allowed:
            raise invalid(shorten(name), f"there is no such parameter; {suggestion(name, allowed)}")
        if len(value) > MAX_VALUE_LENGTH:
            raise invalid(name, f"it is over {MAX_VALUE_LENGTH} characters")
    return make_plan(loaded, given | {"endpoint": endpoint}, service.now(), os.environ).page or 1


def _params(recipe: Recipe) -> list[str]:
    return [name for name in recipe.all_params() if name not in _NEVER and name[0] != "_"]


def _entry(slug: str, recipe: Recipe) -> dict[str, Any]:
    endpoints = [
        {
            "name": name,
            "path": f"/recipes/{slug}/{name}",
            "description": endpoint.description,
            "requires_query": endpoint.requires_query,
            "params": {
                key: param.model_dump(exclude_defaults=True)
                for key, param in (recipe.params | endpoint.params).items()
                if key in _params(recipe)
            },
        }
        for name, endpoint in recipe.endpoints.items()
    ]
    site = {"name": recipe.name, "slug": slug, "url": recipe.base_url}
    return site | {"description": recipe.description, "endpoints": endpoints, "error": None}


def _item(fields: dict[str, Any]) -> dict[str, Any]:
    title, url = (fields.pop(name, None) for name in ("title", "url"))
    url = fields.get("source_url") if url is None else url
    return {"title": _text(title), "url": _text(url), "fields": fields}


def _text(value: Any) -> str | None:
    return None if value is None else str(value)


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if not isinstance(error, CrawlError):
        logger.error("A recipe's route crashed", exc_info=error)
        error = CrawlError(Cause.INTERNAL, "the server failed; see its log")
    status, code = _CODES.get(error.cause, (502, "SCRAPE_FAILED"))
    return Refusal(status, code, error.message, {"cause": error.cause})
