"""Add a source, or read one afresh: try an address, show its events, and save its recipe."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import induce
from eventcrawl.model.context import Context
from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.kept_pages import KeptPages
from eventcrawl.operations.sources import changing
from eventcrawl.operations.sources.adding import SourceAdder
from eventcrawl.operations.sources.choosing import FieldChoices
from eventcrawl.operations.sources.first_look import FirstLook, look_with_page, with_listings
from eventcrawl.operations.sources.prospects import Prospect, prospect_for
from eventcrawl.operations.sources.recipe_files import NO_FOLDER
from eventcrawl.parsing.countries import country_code, zone_name
from eventcrawl.recipe.catalog import RecipeFile
from eventcrawl.recipe.schema import PLACE_NAMES
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.source_changes import ask_if_many, replace_text, start
from eventcrawl.web.status.sources import address_of
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.trials import try_address

_FIELDS = ("url", *PLACE_NAMES)
_REMEMBERED = ("city", "country")  # the next source is most likely in the same city


@dataclass(frozen=True, kw_only=True)
class TriedAddress:
    """What the server keeps of a look, so that a form only has to name it."""

    asked: dict[str, str]
    source: str  # the slug of the source that is being read afresh, if any
    first: FirstLook
    found: FirstLook  # with the `chosen` fields
    choices: FieldChoices | None
    chosen: dict[str, str] = field(default_factory=dict)
    name: str = ""


def show_form(visit: Visit) -> Response:
    asked = dict.fromkeys(_FIELDS, "") | visit.state.place
    if slug := visit.query("source"):
        details = changing.details_of(changing.own_source(visit.monitor, slug))
        asked = {name: details.get(name, "") for name in _FIELDS} | {"url": address_of(visit, slug)}
    return _page(visit, asked, slug)


async def try_it(visit: Visit) -> Response:
    return await _look(visit, visit.field("source"), "")


def show_trial(visit: Visit) -> Response:
    tried = _tried(visit)
    twin = SourceAdder(visit.monitor, visit.now).source_like(tried.found)
    obstacle = None if visit.monitor.finder.catalog.folders else NO_FOLDER
    twin_slug = twin.slug if twin and twin.slug != tried.source else None
    return _page(visit, tried.asked, tried.source, tried=tried, twin=twin_slug, obstacle=obstacle)


async def save(visit: Visit) -> Response:
    """Save what is on the screen. If that is not what was looked at, look again first."""
    tried = _tried(visit)
    unsaved = (
        ""
        if visit.field("look")
        else "You changed something, so this is a new look. Check it, and save."
    )
    if any(visit.fields(name) and visit.field(name) != tried.asked[name] for name in _FIELDS):
        return await _look(visit, tried.source, unsaved)
    if not unsaved and tried.first.recipe is None:
        return await _look(visit, tried.source, "")
    now = await run_in_threadpool(_with_choices, visit, tried)
    if not unsaved or now.chosen != tried.chosen:
        return visit.redirect(address("add", visit.state.trials.put(now)), unsaved)
    return await run_in_threadpool(_save, visit, now)


def _save(visit: Visit, tried: TriedAddress) -> Response:
    if tried.found.recipe is None:
        raise refusal(400, tried.found.message or "No events were found, so nothing was saved.")
    if tried.source:
        source = changing.own_source(visit.monitor, tried.source)
        text = changing.with_reading(source, tried.found.recipe, tried.name)
        ask_if_many(visit, source, "Save the source")
        return replace_text(visit, source, text, "Saved.", run=bool(visit.field("run")))
    prospect = prospect_for(tried.asked["url"], tried.asked | {"name": tried.name})
    added = SourceAdder(visit.monitor, visit.now, guarded=True).save(prospect, tried.found)
    if added.outcome == "failed":
        raise refusal(400, added.reasons[0])
    if added.outcome == "already":
        notice = "That address is this source already, so nothing was saved."
    else:
        notice = f"Saved. {start(visit, added.slug)}" if visit.field("run") else "Saved."
        visit.state.place = {name: tried.asked[name] for name in _REMEMBERED}
    return visit.redirect(address("sources", added.slug), notice)


async def _look(visit: Visit, source: str, notice: str) -> Response:
    asked = {name: visit.field(name) for name in _FIELDS}
    prospect = prospect_for(asked["url"], asked)
    if problem := prospect.problem if asked["url"] else "Paste an address first.":
        return await run_in_threadpool(_page, visit, asked, source, problem=problem)
    assert visit.caller
    given = {"url": prospect.url} | await asyncio.to_thread(lambda: prospect.place)
    try:
        found = await try_address(visit.request, visit.caller, given, look_with_page)
    except (CrawlError, Refusal) as error:
        status = error.status if isinstance(error, Refusal) else 400
        return await run_in_threadpool(
            _page, visit, asked, source, status=status, problem=error.message
        )
    choices = await run_in_threadpool(_choices, visit, prospect, found)
    tried = TriedAddress(asked=asked, source=source, first=found, found=found, choices=choices)
    tried = await run_in_threadpool(_with_choices, visit, tried)
    return visit.redirect(address("add", visit.state.trials.put(tried)), notice)


def _choices(visit: Visit, prospect: Prospect, found: FirstLook) -> FieldChoices | None:
    if not (found.page and found.recipe):
        return None
    place, page = prospect.place, _page_of(found)
    zone, country = zone_name(place.get("timezone")), country_code(place.get("country"))
    language = place.get("language")
    context = Context(
        source="", now=visit.now, url=page.url, timezone=zone, country=country, language=language
    )
    with suppress(CrawlError):  # too large to search
        if induced := induce(page, context):
            return FieldChoices(found.recipe, page, induced, language)
    return None


def _with_choices(visit: Visit, tried: TriedAddress) -> TriedAddress:
    """Return the look with the name and the fields that the form gives."""
    first, choices = tried.first, tried.choices
    # The name and the choices on the screen belong to the address that was last looked at.
    earlier = visit.state.trials.get(visit.request.path_params.get("trial", ""))
    is_same = earlier is not None and earlier.asked["url"] == tried.asked["url"]
    name = (
        visit.field("name") * is_same
        or (tried.source and visit.name_of(tried.source))
        or first.name
    )
    chosen = {}
    if choices and is_same:
        chosen = choices.known({x: visit.field(f"choose_{x}") for x in choices.candidates})
    elif choices and (source := visit.monitor.finder.own.get(tried.source)) and source.loaded:
        chosen = choices.known(choices.made_in(source.loaded.data))
    found = first
    if choices and chosen and first.page:
        recipe = choices.recipe_with(chosen, tried.asked["venue"] or name)
        location = RecipeFile("proposal", Path("proposal.yaml"))
        pages = KeptPages(_page_of(first), location, visit.monitor.finder.catalog, visit.now)
        found = with_listings(first, recipe, pages.read_with(recipe))
    return replace(tried, found=found, chosen=chosen, name=name)


def _page_of(look: FirstLook) -> Page:
    return Page(look.page, look.addresses[-1], "text/html; charset=utf-8")


def _tried(visit: Visit) -> TriedAddress:
    if kept := visit.state.trials.get(visit.path("trial")):
        return kept
    raise refusal(404, "This preview is no longer kept. Go to Add a source and try it again.")


def _page(visit: Visit, asked: dict[str, str], source: str, **values: Any) -> Response:
    status = values.pop("status", 400 if values.get("problem") else 200)
    values = {"problem": "", "tried": None} | values
    return visit.page("add.html", status=status, asked=asked, source=source, **values)
