"""Pausing and resuming a source, removing it, and taking a removal back."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import Source
from eventcrawl.operations.sources import recipe_files
from eventcrawl.parsing.text import fold, shorten
from eventcrawl.recipe.document import suggestion
from eventcrawl.recipe.editing import with_keys
from eventcrawl.storage.listings import removals
from eventcrawl.storage.listings.removals import SourceShare


@dataclass(frozen=True, slots=True)
class Removal:
    """What a removal takes, or what its undoing brings back."""

    slug: str
    name: str
    share: SourceShare
    recipe: Path | None  # where its recipe is now, if it is one of the user's


def set_paused(monitor: Monitor, name: str, paused: bool) -> tuple[str, bool]:
    """Write or take out `enabled: false`. Return the slug, and whether that changed anything.

    A paused source is not crawled and raises no alert. Its events stay as they were last read.
    """
    slug, source = _find(monitor, name)
    if source is None:
        problem = f"{slug} has no recipe in EVENTCRAWL_RECIPES to pause or resume"
        raise CrawlError(Cause.BAD_INPUT, f"{problem}; `eventcrawl remove` takes its events off")
    if source.loaded and source.loaded.recipe.enabled != paused:
        return slug, False
    if source.problem and not source.loaded:
        raise source.problem
    text = with_keys(
        recipe_files.recipe_text(source.location), {"enabled": False if paused else None}
    )
    recipe_files.replace_recipe(monitor.finder.catalog, source.location, text)
    monitor.reload()
    return slug, True


def plan_removal(monitor: Monitor, name: str, now: datetime) -> Removal:
    """Count what `remove_source` would take, and change nothing."""
    slug, source = _find(monitor, name)
    stored = removals.stored_sources(monitor.store).get(slug)
    title = source.loaded.recipe.name if source and source.loaded else stored and stored.name
    file = Path(str(source.location.file)) if source else None
    return Removal(slug, title or slug, removals.share_of(monitor.store, slug, now), file)


def remove_source(monitor: Monitor, name: str, now: datetime, *, erase: bool = False) -> Removal:
    """Withdraw a source's listings, and set its recipe aside. `erase` cannot be undone."""
    plan = plan_removal(monitor, name, now)
    source = monitor.finder.own.get(plan.slug)
    stored = removals.stored_sources(monitor.store).get(plan.slug)
    if not source and stored and stored.removed_at and (stored.erased or not erase):
        raise CrawlError(Cause.BAD_INPUT, f"{plan.slug} is removed already")
    if source and (heirs := _heirs(monitor, source)):
        problem = f"{', '.join(heirs)} cannot run without the recipe of {plan.slug}"
        raise CrawlError(Cause.BAD_INPUT, f"{problem}; change `extends` there, or pause this one")
    # The recipe goes first, so that no run can begin after the look for one.
    kept = recipe_files.set_aside(source.location, plan.slug) if source else None
    try:
        monitor.refresh(now)
        if any(run.source == plan.slug for run in monitor.history.running):
            message = f"{plan.slug} is running, and would store its events again; try when it ends"
            raise CrawlError(Cause.BAD_INPUT, message)
        removals.withdraw_source(monitor.store, plan.slug, plan.name, now, erase=erase)
    except BaseException:
        if kept:
            recipe_files.put_back(kept)
        raise
    finally:
        monitor.reload()
    return Removal(plan.slug, plan.name, plan.share, kept)


def restore_source(monitor: Monitor, name: str, now: datetime) -> Removal:
    """Take back a source's last removal: its recipe, and its events with their ids."""
    slug, source = _find(monitor, name)
    stored = removals.stored_sources(monitor.store).get(slug)
    if source or not (stored and stored.removed_at):
        raise CrawlError(Cause.BAD_INPUT, f"{slug} is not removed, or has been added again")
    kept = recipe_files.last_set_aside(monitor.finder.catalog, slug)
    if stored.erased:
        where = f"; its recipe is in {kept}" if kept else ""
        raise CrawlError(Cause.BAD_INPUT, f"{slug} was erased, which cannot be undone{where}")
    if kept:
        recipe_files.put_back(kept)
    removals.restore_source(monitor.store, slug, now)
    return plan_removal(monitor, slug, now)


def _find(monitor: Monitor, name: str) -> tuple[str, Source | None]:
    """Return the slug for a slug or a name as typed, and the user's recipe if it has one."""
    monitor.reload()
    own = monitor.finder.own
    names = {slug: each.name for slug, each in removals.stored_sources(monitor.store).items()}
    names |= {slug: each.loaded.recipe.name if each.loaded else slug for slug, each in own.items()}
    wanted = fold(name)
    found = (
        [slug for slug in names if slug == name]
        or [slug for slug in names if slug.lower() == name.strip().lower()]
        or [slug for slug, title in names.items() if wanted and wanted == fold(title)]
    )
    if len(found) == 1:
        return found[0], own.get(found[0])
    fix = shorten(suggestion(shorten(name), found or names), 200)
    problem = "several sources are" if found else "no source is"
    raise CrawlError(Cause.BAD_INPUT, f"{problem} named {shorten(name)!r}; {fix}")


def _heirs(monitor: Monitor, source: Source) -> list[str]:
    file = str(source.location.file)
    return [
        slug
        for slug, each in monitor.finder.own.items()
        if each.loaded and any(parent.name == file for parent in each.loaded.documents[1:])
    ]
