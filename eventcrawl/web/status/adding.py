"""Add a source: try an address, show its events, and save the recipe that the server proposed."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from eventcrawl.model.failures import CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.references import PLACE_NAMES
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status import saving
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.trial import summarise
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.trials import try_address

_FIELDS = ("url", *PLACE_NAMES)


def show_form(visit: Visit) -> Response:
    return _page(visit, dict.fromkeys(_FIELDS, "") | visit.memory.place)


async def try_it(visit: Visit) -> Response:
    asked = {name: visit.field(name) for name in _FIELDS}
    if not asked["url"]:
        return _page(visit, asked, status=400, problem="Paste an address first.")
    assert visit.caller
    given = {name: value for name, value in asked.items() if value}
    try:
        found = await try_address(visit.request, visit.caller, given, summarise)
    except (CrawlError, Refusal) as error:
        status = error.status if isinstance(error, Refusal) else 400
        return _page(visit, asked, status=status, problem=error.message)
    return visit.redirect(address("add", visit.memory.trials.put(found | {"asked": asked})))


def show_trial(visit: Visit) -> Response:
    found = _trial(visit)
    obstacle = saving.obstacle(visit.monitor.roster.catalog, found["slug"])
    return _page(visit, found["asked"], found=found, obstacle=obstacle)


def save(visit: Visit) -> Response:
    found = _trial(visit)
    if not found["recipe"]:
        raise refusal(400, "No events were found at that address, so there is no recipe to save.")
    name = shorten(visit.field("name") or found["name"], 200)
    recipe = saving.named(found["recipe"], name)
    file = saving.save_recipe(visit.monitor.roster.catalog, found["slug"], recipe)
    visit.monitor.reload()
    notice = f"Saved as {file}."
    if visit.field("run"):
        try:
            visit.monitor.run_now(found["slug"], visit.now)
        except CrawlError as error:
            notice += f" It was not started: {error}."
    # The next source is most likely in the same city.
    visit.memory.place = {name: found["asked"][name] for name in PLACE_NAMES}
    return visit.redirect(address("sources", found["slug"]), notice)


def _trial(visit: Visit) -> dict[str, Any]:
    if found := visit.memory.trials.get(visit.path("trial")):
        return found
    raise refusal(404, "This preview is no longer kept. Go to Add a source and try it again.")


def _page(visit: Visit, asked: dict[str, str], *, status: int = 200, **values: Any) -> Response:
    values = {"problem": "", "found": None} | values
    return visit.page("add.html", status=status, asked=asked, **values)
