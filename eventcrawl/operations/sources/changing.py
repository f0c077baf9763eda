"""Changing one of the user's sources with no text editor. Each change keeps the earlier version."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from eventcrawl.curation.calendar_file import source_rules
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import Source
from eventcrawl.operations.sources.prospects import Prospect
from eventcrawl.operations.sources.recipe_files import recipe_text, recipe_versions, replace_recipe
from eventcrawl.parsing.countries import zone_of_country
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.block import spell_keys
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.editing import with_keys
from eventcrawl.recipe.schema import PLACE_NAMES

EDITABLE = ("name", *PLACE_NAMES, "tags", "priority", "every")
"""The keys that a form may set. None of them names an address, a file or a script."""

_NOT_OF_READING = ("description", "enabled", "priority", "every", "rate_limit", "tags", "rules")


def own_source(monitor: Monitor, slug: str) -> Source:
    """Return a source whose recipe the user keeps, or raise CrawlError."""
    monitor.reload()
    if source := monitor.finder.own.get(slug):
        return source
    raise CrawlError(Cause.BAD_INPUT, f"{shorten(slug)} has no recipe of yours to change")


def details_of(source: Source) -> dict[str, str]:
    """Return the EDITABLE keys as a form shows them."""
    data = source.loaded.data if source.loaded else {}
    given = {key: data.get(key, "") for key in EDITABLE}
    return {
        key: ", ".join(map(str, x)) if isinstance(x, list) else str(x) for key, x in given.items()
    }


def with_details(source: Source, typed: Mapping[str, str]) -> str:
    """Return the recipe's text with those of the EDITABLE keys that are given. Empty clears one."""
    keys: dict[str, Any] = {key: typed[key] or None for key in EDITABLE if key in typed}
    if typed.keys() & {"city", "country"} and "timezone" not in typed:
        place = {key: x for key, x in (details_of(source) | dict(typed)).items() if x}
        place.pop("timezone", None)
        Prospect("", place).check_place()
        implied = Prospect("", place).place
        if zone := implied.get("timezone") or zone_of_country(implied.get("country")):
            keys |= {"timezone": zone, "country": implied["country"]}  # the place decides
    if keys.get("tags"):
        keys["tags"] = Prospect("", {"tags": keys["tags"]}).tags
    if (keys.get("priority") or "").isdecimal():
        keys["priority"] = int(keys["priority"])
    return with_keys(recipe_text(source.location), keys)


def with_reading(source: Source, proposed: str, name: str) -> str:
    """Return a proposed recipe as this source's, with what it said of anything but its reading."""
    if source.loaded is None or source.loaded.methods or source.loaded.recipe.secrets:
        problem = "is broken, has a script or has a key, so its recipe must be edited as a file"
        raise CrawlError(Cause.BAD_INPUT, f"{source.slug} {problem}")
    own = spell_keys(source.loaded.documents[0].data)
    kept = {key: own[key] for key in _NOT_OF_READING if key in own}
    return with_keys(proposed, {"name": name, "slug": source.slug, "guarded": True} | kept)


def version_text(source: Source, number: str) -> str:
    """Return an earlier version, paused only if the source is now."""
    for version in recipe_versions(source.location):
        if str(version.number) == number:
            is_paused = source.loaded and not source.loaded.recipe.enabled
            return with_keys(version.text, {"enabled": False if is_paused else None})
    raise CrawlError(Cause.BAD_INPUT, f"{source.slug} has no version {shorten(number)!r}")


def save_text(monitor: Monitor, source: Source, text: str, *, replacing: str) -> None:
    """Give a source a checked text, unless its recipe has changed since it was `replacing`."""
    if recipe_text(source.location) != replacing:
        raise CrawlError(Cause.BAD_INPUT, f"the recipe of {source.slug} has changed since then")
    document = Document.parse(text.encode(), str(source.location.file))
    source_rules(spell_keys(document.data), [document])
    replace_recipe(monitor.finder.catalog, source.location, text)
    monitor.reload()
