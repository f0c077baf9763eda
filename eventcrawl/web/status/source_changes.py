"""The forms that edit, repair, pause and remove a source, and bring back an earlier version."""

from __future__ import annotations

from datetime import datetime

from starlette.responses import Response

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.schedule.sources import Source
from eventcrawl.operations.sources import changing, removing
from eventcrawl.operations.sources.recipe_files import recipe_text, recipe_versions
from eventcrawl.recipe.editing import diff_of
from eventcrawl.web.status.confirming import MANY, Unconfirmed, is_confirmed, is_revising
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.sources import address_of, source_asked
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.status.wording import counted

_OF_EVENTS = frozenset(("timezone", "language", "city", "country", "venue", "tags", "priority"))


def show_form(visit: Visit) -> Response:
    return _page(visit, _own(visit))


def edit(visit: Visit) -> Response:
    source, edits = _own(visit), visit.edits(changing.EDITABLE)
    if is_revising(visit):
        return _page(visit, source)
    if not edits:
        return visit.redirect(address("sources", source.slug), "Nothing was changed.")
    try:
        text = changing.with_details(source, edits)
        if edits.keys() & _OF_EVENTS:
            ask_if_many(visit, source, "Save the changes")
        return replace_text(visit, source, text, f"Saved {visit.name_of(source.slug)}.")
    except CrawlError as error:
        if error.cause is not Cause.BAD_RECIPE and error.cause is not Cause.BAD_INPUT:
            raise
        # The message begins with the file and the line, which the form has no use for.
        return _page(visit, source, error.message.split(": ", 1)[-1])


def apply_repair(visit: Visit) -> Response:
    repair = visit.monitor.repair_for(source_asked(visit))
    if repair is None or repair.key != visit.field("repair"):
        raise refusal(400, "That repair is no longer on offer. Open the source again.")
    return replace_text(visit, _own(visit), repair.text, "The repair is applied.", run=True)


def restore_version(visit: Visit) -> Response:
    source = _own(visit)
    text = changing.version_text(source, visit.required("number"))
    ask_if_many(visit, source, "Bring it back")
    return replace_text(visit, source, text, "The earlier version is back.")


def pause(visit: Visit) -> Response:
    monitor, name = visit.monitor, source_asked(visit).name
    slug, _ = removing.set_paused(monitor, visit.path("slug"), True)

    def way_back(_: datetime) -> str:
        removing.set_paused(monitor, slug, False)
        return f"{name} is no longer paused."

    notice = f"{name} is paused. Its events stay as they were last read."
    return visit.redirect(visit.back, notice, undo=way_back)


def resume(visit: Visit) -> Response:
    removing.set_paused(visit.monitor, visit.path("slug"), False)
    return visit.redirect(visit.back, f"{source_asked(visit).name} is no longer paused.")


def remove(visit: Visit) -> Response:
    monitor = visit.monitor
    plan = removing.plan_removal(monitor, visit.path("slug"), visit.now)
    if not is_confirmed(visit):
        facts = [f"{counted(plan.share.leaving, 'event')} would leave the calendar."]
        if plan.share.staying:
            facts.append(f"{counted(plan.share.staying, 'event')} would stay, as others list them.")
        raise Unconfirmed(f"Remove {plan.name}?", "Remove it", facts)
    gone = removing.remove_source(monitor, plan.slug, visit.now)
    notice = f"{gone.name} is removed, and {counted(gone.share.leaving, 'event')} with it."
    return visit.redirect(
        "/", notice, undo=lambda now: _back(removing.restore_source(monitor, gone.slug, now))
    )


def restore(visit: Visit) -> Response:
    restored = removing.restore_source(visit.monitor, visit.path("slug"), visit.now)
    return visit.redirect("/", _back(restored))


def ask_if_many(visit: Visit, source: Source, button: str) -> None:
    plan = removing.plan_removal(visit.monitor, source.slug, visit.now)
    if (count := plan.share.leaving + plan.share.staying) >= MANY and not is_confirmed(visit):
        fact = f"It lists {counted(count, 'coming event')}, which may change with it."
        raise Unconfirmed(f"Change {plan.name}?", button, [fact])


def replace_text(
    visit: Visit, source: Source, text: str, notice: str, *, run: bool = False
) -> Response:
    """Give a source a new recipe, and lead to its page."""
    monitor, before = visit.monitor, recipe_text(source.location)
    changing.save_text(monitor, source, text, replacing=before)

    def way_back(_: datetime) -> str:
        changing.save_text(monitor, source, before, replacing=text)
        return "The source is as it was. Its events follow at its next run."

    notice += f" {start(visit, source.slug)}" if run else " Its events follow at its next run."
    return visit.redirect(address("sources", source.slug), notice, undo=way_back)


def start(visit: Visit, slug: str) -> str:
    """Run a source now if it can run, and say which."""
    try:
        visit.monitor.run_now(slug, visit.now)
    except CrawlError as error:
        return f"It was not started: {error}."
    return "It is starting."


def _back(restored: removing.Removal) -> str:
    return f"{restored.name} is back, with {counted(restored.share.leaving, 'event')} of its own."


def _own(visit: Visit) -> Source:
    return changing.own_source(visit.monitor, source_asked(visit).slug)


def _page(visit: Visit, source: Source, problem: str = "") -> Response:
    text = recipe_text(source.location)
    # What a recipe says may be for the operator's eyes only, so no token that only reads gets here.
    versions = [(x, diff_of(text, x.text, source.slug)) for x in recipe_versions(source.location)]
    return visit.page(
        "source_edit.html",
        status=400 if problem else 200,
        source=source,
        url=address_of(visit, source.slug),
        values=visit.shown(changing.details_of(source)),
        versions=[(version, diff) for version, diff in versions if diff],
        problem=problem,
    )
