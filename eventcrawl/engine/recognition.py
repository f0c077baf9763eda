"""A bare address on a known platform, or one that embeds a platform's widget, and its recipe."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventcrawl.engine.checks import selector_problems
from eventcrawl.engine.reporter import Reporter
from eventcrawl.extract.discovery import kind_of, site_name
from eventcrawl.extract.sightings import Sighting, find_sightings
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.catalog import RecipeFile
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.loading import Loaded, load_document
from eventcrawl.recipe.plan import Plan
from eventcrawl.recipe.schema import PLACE_NAMES
from eventcrawl.recipe.templates import apply_mapping

if TYPE_CHECKING:
    from eventcrawl.engine.auto import Found

logger = logging.getLogger(__name__)

OWN_LIST = 3
"""With so many rows of plain HTML, a page is a list of its own, whatever it also embeds."""


@dataclass(frozen=True)
class Recognised:
    """A platform's recipe for the address: the `lines` that say so."""

    lines: dict[str, Any]
    name: str | None  # of the source, if its page or address tells it
    notes: tuple[str, ...]  # for whoever keeps the recipe
    lacks_key: bool = False


class Recogniser:
    """Gives the plan that takes over from an address's own. `plan_for` adds the run's arguments."""

    def __init__(self, plan: Plan, reporter: Reporter, plan_for: Callable[[Loaded], Plan]) -> None:
        self.result: Recognised | None = None
        self._plan = plan
        self._reporter = reporter
        self._plan_for = plan_for
        self._address = plan.recipe.endpoints["events"].url
        self._platforms = plan.platforms

    def by_address(self) -> Plan | None:
        found = next(find_sightings(self._platforms, self._address, None, feeds=False), None)
        return found and self._adopt(found, self._address, None)

    def by_page(self, found: Found) -> Plan | None:
        """A widget waits for the page's feeds, and gives way to the page's own list."""
        page = found.page
        if self.result or kind_of(page) != "html":
            return None
        seen = [
            sighting
            for address in dict.fromkeys((page.url, self._address))
            for sighting in find_sightings(self._platforms, address, page, feeds=False)
        ]
        own = [each for each in seen if not each.sign.widget]
        if not own and found.feeds:
            return None
        chosen = next(iter(own or seen), None) if own or not _lists_its_own(found) else None
        said = chosen and _lines(chosen, page.url)
        for other in () if own else seen:
            if (lines := _lines(other, page.url)) != said:
                self._reporter.warn(
                    f"the page also embeds {other.platform.name}, which was not read;"
                    f" add a source with {_in_words(lines)}"
                )
        return chosen and self._adopt(chosen, page.url, site_name(page))

    def _adopt(self, sighting: Sighting, address: str, site: str | None) -> Plan | None:
        recipe, platform = self._plan.recipe, sighting.platform
        if self._plan.catalog.hides_platform(platform.slug):
            return None
        lines = _lines(sighting, address)
        data = {key: getattr(recipe, key) for key in ("name", "slug", *PLACE_NAMES)}
        data = {key: value for key, value in data.items() if value} | lines
        location = RecipeFile(recipe.slug, Path(platform.file))
        loaded = load_document(Document(platform.file, data), location, self._plan.catalog)
        loaded.refuse(selector_problems(loaded))
        needs = [
            f"It needs {key} in the environment. {platform.key or ''}".strip()
            for key in loaded.recipe.secrets
        ]
        notes = tuple(filter(None, (*needs, platform.note)))
        self.result = Recognised(lines, _name(sighting, site), notes)
        if loaded.recipe.secrets and "base_url" in data:
            message = f"{platform.file}: a page may not choose the base_url that gets a secret"
            raise CrawlError(Cause.BAD_RECIPE, message)
        try:
            plan = self._plan_for(loaded)
        except CrawlError as error:
            if error.cause is not Cause.MISSING_SECRET:
                raise
            advice = f"to read this from {platform.name}, {error}. {platform.key or ''}".strip()
            self.result = replace(self.result, lacks_key=True)
            self._reporter.warn(advice)
            self._reporter.blame(CrawlError(error.cause, advice))
            return None
        logger.info("Reading %s with %s", address, _in_words(lines))
        return plan


def _lists_its_own(found: Found) -> bool:
    listings = found.reading.listings
    return len(listings) >= OWN_LIST or any(x.metadata.get("reader") != "plain" for x in listings)


def _lines(sighting: Sighting, address: str) -> dict[str, Any]:
    sign, values = sighting.sign, sighting.values
    params = dict(values) if sign.params is None else apply_mapping(sign.params, values)
    base_url = web_url(params.pop("base_url"), address) if "base_url" in params else None
    lines = {"extends": sighting.platform.slug, "base_url": base_url and base_url.rstrip("/")}
    return {key: value for key, value in (lines | {"params": params}).items() if value}


def _name(sighting: Sighting, site: str | None) -> str | None:
    """A platform's own name is no source's."""
    if site and fold(site) != fold(sighting.platform.name):
        return site
    written = sighting.values.get(sighting.platform.named_by or "", "")
    return re.sub(r"[-_.]+", " ", written).title() or None


def _in_words(lines: Mapping[str, Any]) -> str:
    return " and ".join(f"`{key}: {value}`" for key, value in lines.items())
