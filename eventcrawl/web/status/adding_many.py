"""Add a list of sources. They are tried in the background, while a page shows how far that is."""

from __future__ import annotations

import asyncio
import logging
from dataclasses import dataclass, field

from starlette.datastructures import UploadFile
from starlette.responses import Response

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.sources.adding import TRIAL_SECONDS, Addition, SourceAdder
from eventcrawl.operations.sources.first_look import FirstLook, first_look
from eventcrawl.operations.sources.prospects import Prospect, read_prospects
from eventcrawl.operations.sources.recipe_files import NO_FOLDER
from eventcrawl.runner import tasks
from eventcrawl.web.access import note
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.trials import run_task

logger = logging.getLogger(__name__)

SIDE_BY_SIDE = 2  # the server's other workers stay free
REFRESH_SECONDS = 2
_DEFAULTS = ("city", "country", "timezone")


@dataclass
class AddedList:
    prospects: list[Prospect]
    ignored: list[str]  # headings
    results: list[Addition] = field(default_factory=list)
    is_over: bool = False


def show_form(visit: Visit) -> Response:
    return _form(visit, "")


async def begin(visit: Visit) -> Response:
    state, upload = visit.state, visit.form.get("file")
    name, content = "the list", "".join(visit.fields("list")).encode(errors="replace")
    if isinstance(upload, UploadFile) and upload.filename:
        name, content = "the file", await upload.read()
    try:
        if not visit.monitor.finder.catalog.folders:
            raise CrawlError(Cause.BAD_INPUT, NO_FOLDER)
        defaults = {key: visit.field(key) for key in _DEFAULTS}
        added = AddedList(*await asyncio.to_thread(read_prospects, content, name, defaults))
    except CrawlError as error:
        return _form(visit, error.message)
    if not added.prospects:
        return _form(visit, "Paste some addresses, or choose a file.")
    if state.adding and not state.adding.done():
        return _form(visit, "Another list is being tried. Send this one when that has ended.")
    note(visit.request, urls=[each.url.partition("?")[0] for each in added.prospects[:100]])
    state.adding = asyncio.create_task(_add(visit, added, bool(visit.field("pause_doubtful"))))
    return visit.redirect(address("add-many", state.lists.put(added)))


def show_progress(visit: Visit) -> Response:
    if (added := visit.state.lists.get(visit.path("key"))) is None:
        raise refusal(404, "This report is no longer kept. What it saved is under Sources.")
    is_over = added.is_over
    response = visit.page("added.html", added=added, is_over=is_over, results=list(added.results))
    if not is_over:
        response.headers["Refresh"] = str(REFRESH_SECONDS)
    return response


async def _add(visit: Visit, added: AddedList, pause_doubtful: bool) -> None:
    service, caller = visit.state.service, visit.caller
    assert caller

    async def look(arguments: dict[str, str]) -> FirstLook:
        try:
            found: FirstLook = await run_task(
                service, caller, TRIAL_SECONDS, tasks.try_recipe, arguments, first_look
            )
        except Refusal as error:
            raise CrawlError(Cause.BAD_INPUT, error.message) from None
        return found

    try:
        adder = await asyncio.to_thread(
            SourceAdder, visit.monitor, visit.now, pause_doubtful=pause_doubtful, guarded=True
        )
        async for addition in adder.add_all(added.prospects, look, SIDE_BY_SIDE):
            added.results.append(addition)
    except Exception:
        logger.exception("Adding a list of sources failed")
    finally:
        added.is_over = True


def _form(visit: Visit, problem: str) -> Response:
    values = {name: visit.field(name) or visit.state.place.get(name, "") for name in _DEFAULTS}
    text, status = "".join(visit.fields("list")), 400 if problem else 200
    return visit.page("add_many.html", status=status, asked=values, text=text, problem=problem)
