"""Add a source: try an address, show its events, and save the recipe that the server proposed."""

from __future__ import annotations

import asyncio
from typing import Any

from starlette.responses import Response

from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.sources.adding import SourceAdder
from eventcrawl.operations.sources.first_look import FirstLook, first_look
from eventcrawl.operations.sources.prospects import prospect_for
from eventcrawl.operations.sources.recipe_files import NO_FOLDER
from eventcrawl.recipe.schema import PLACE_NAMES
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.trials import try_address

_FIELDS = ("url", *PLACE_NAMES)


def show_form(visit: Visit) -> Response:
    return _page(visit, dict.fromkeys(_FIELDS, "") | visit.state.place)


async def try_it(visit: Visit) -> Response:
    asked = {name: visit.field(name) for name in _FIELDS}
    if not asked["url"]:
        return _page(visit, asked, status=400, problem="Paste an address first.")
    prospect = prospect_for(asked["url"], asked)
    if prospect.problem:
        return _page(visit, asked, status=400, problem=prospect.problem)
    assert visit.caller
    given = await asyncio.to_thread(lambda: SourceAdder(visit.monitor).arguments(prospect))
    try:
        found = await try_address(visit.request, visit.caller, given, first_look)
    except (CrawlError, Refusal) as error:
        status = error.status if isinstance(error, Refusal) else 400
        return _page(visit, asked, status=status, problem=error.message)
    return visit.redirect(address("add", visit.state.trials.put({"found": found, "asked": asked})))


def show_trial(visit: Visit) -> Response:
    asked, found = _trial(visit)
    obstacle = None if visit.monitor.finder.catalog.folders else NO_FOLDER
    if source := SourceAdder(visit.monitor).source_at(found.addresses):
        obstacle = f"This address is a source already, in {source.location.file}."
    return _page(visit, asked, found=found, obstacle=obstacle)


def save(visit: Visit) -> Response:
    asked, found = _trial(visit)
    prospect = prospect_for(asked["url"], asked | {"name": visit.field("name")})
    added = SourceAdder(visit.monitor).save(prospect, found)
    if added.outcome == "failed":
        raise refusal(400, added.reasons[0])
    if added.outcome == "already":
        raise refusal(400, f"This address is a source already, in {added.file}.")
    visit.monitor.reload()
    notice = f"Saved as {added.file}."
    if visit.field("run"):
        try:
            visit.monitor.run_now(added.slug, visit.now)
        except CrawlError as error:
            notice += f" It was not started: {error}."
    # The next source is most likely in the same city.
    visit.state.place = {name: asked[name] for name in PLACE_NAMES}
    return visit.redirect(address("sources", added.slug), notice)


def _trial(visit: Visit) -> tuple[dict[str, str], FirstLook]:
    if kept := visit.state.trials.get(visit.path("trial")):
        return kept["asked"], kept["found"]
    raise refusal(404, "This preview is no longer kept. Go to Add a source and try it again.")


def _page(visit: Visit, asked: dict[str, str], *, status: int = 200, **values: Any) -> Response:
    values = {"problem": "", "found": None} | values
    return visit.page("add.html", status=status, asked=asked, **values)
