"""Add a source: try an address, show its events, and save the recipe that the server proposed."""

from __future__ import annotations

import secrets
import shutil
from pathlib import Path
from typing import Any

from starlette.responses import Response

from eventcrawl.engine.checks import load_checked
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.catalog import FILE_NAMES, Catalog, RecipeFile
from eventcrawl.recipe.editing import renamed
from eventcrawl.recipe.schema import PLACE_NAMES
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.trial_summary import summarise
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.trials import try_address

_FIELDS = ("url", *PLACE_NAMES)


def show_form(visit: Visit) -> Response:
    return _page(visit, dict.fromkeys(_FIELDS, "") | visit.state.place)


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
    return visit.redirect(address("add", visit.state.trials.put(found | {"asked": asked})))


def show_trial(visit: Visit) -> Response:
    found = _trial(visit)
    obstacle = _obstacle(visit.monitor.finder.catalog, found["slug"])
    return _page(visit, found["asked"], found=found, obstacle=obstacle)


def save(visit: Visit) -> Response:
    found = _trial(visit)
    if not found["recipe"]:
        raise refusal(400, "No events were found at that address, so there is no recipe to save.")
    name = shorten(visit.field("name") or found["name"], 200)
    recipe = renamed(found["recipe"], name)
    file = save_recipe(visit.monitor.finder.catalog, found["slug"], recipe)
    visit.monitor.reload()
    notice = f"Saved as {file}."
    if visit.field("run"):
        try:
            visit.monitor.run_now(found["slug"], visit.now)
        except CrawlError as error:
            notice += f" It was not started: {error}."
    # The next source is most likely in the same city.
    visit.state.place = {name: found["asked"][name] for name in PLACE_NAMES}
    return visit.redirect(address("sources", found["slug"]), notice)


def _trial(visit: Visit) -> dict[str, Any]:
    if found := visit.state.trials.get(visit.path("trial")):
        return found
    raise refusal(404, "This preview is no longer kept. Go to Add a source and try it again.")


def _page(visit: Visit, asked: dict[str, str], *, status: int = 200, **values: Any) -> Response:
    values = {"problem": "", "found": None} | values
    return visit.page("add.html", status=status, asked=asked, **values)


def _obstacle(catalog: Catalog, slug: str) -> str | None:
    """Return why a recipe cannot be saved, or None if it can."""
    if not catalog.folders:
        return (
            "There is no folder to save recipes in. Set EVENTCRAWL_RECIPES to one, for this server"
            " and for the schedule, and start them again."
        )
    taken = catalog.recipes().get(slug)
    return f"This address is a source already, in {taken.file}." if taken else None


def save_recipe(catalog: Catalog, slug: str, recipe: str) -> Path:
    """Write SLUG/recipe.yaml in the first folder, whole or not at all, and never over another."""
    if message := _obstacle(catalog, slug):
        raise CrawlError(Cause.BAD_INPUT, message)
    folder = catalog.folders[0] / slug
    draft = folder.with_name(f".{secrets.token_hex(8)}")  # the catalog skips dotted names
    try:
        draft.mkdir(parents=True)
        file = draft / FILE_NAMES[0]
        file.write_text(recipe, encoding="utf-8")
        load_checked(RecipeFile(slug, file), catalog)
        draft.rename(folder)  # fails if a folder with anything in it got there first
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"Cannot write {folder}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder / FILE_NAMES[0]
