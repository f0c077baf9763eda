"""Everything that can be said against a recipe or the calendar file without running it."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from eventcrawl.curation.calendar_file import (
    CalendarError,
    CalendarFile,
    load_calendar,
    read_document,
)
from eventcrawl.curation.geography import find_town
from eventcrawl.engine.checks import rule_errors, selector_problems
from eventcrawl.model.failures import CrawlError
from eventcrawl.parsing.countries import zone_of_country
from eventcrawl.recipe.catalog import Catalog, RecipeFile
from eventcrawl.recipe.document import RecipeProblem, describe_problems
from eventcrawl.recipe.loading import Loaded, RecipeError, load_recipe
from eventcrawl.recipe.plan import gives_listings, make_plan
from eventcrawl.recipe.window import WINDOW_NAMES


class Findings(NamedTuple):
    errors: list[str]
    warnings: list[str]


def lint(location: RecipeFile, catalog: Catalog) -> Findings:
    """Each finding reads `file:line: key: fix`."""
    try:
        loaded = load_recipe(location, catalog)
    except CrawlError as error:
        return Findings(error.lines if isinstance(error, RecipeError) else [error.message], [])
    errors = loaded.describe([*selector_problems(loaded), *_schedule_problems(loaded)])
    errors += rule_errors(loaded)
    return Findings(errors, loaded.describe(_doubts(loaded, location)))


def lint_calendar(path: Path) -> Findings:
    try:
        calendar = load_calendar(document := read_document(path))
    except CalendarError as error:
        return Findings(error.lines, [])
    return Findings([], describe_problems(_calendar_doubts(calendar), [document]))


def _calendar_doubts(calendar: CalendarFile) -> Iterator[RecipeProblem]:
    for town in calendar.area.towns if calendar.area and calendar.setting.country else ():
        if find_town(town, calendar.setting) is None:
            yield RecipeProblem(
                ("area", "towns"), f"no one town is known as {town!r}; is it spelt right?"
            )
    for number, rule in enumerate(calendar.rules):
        if rule.when and rule.when.title[1:] == () and "," in "".join(rule.when.title):
            path = ("rules", number, "when", "title")
            yield RecipeProblem(path, "this is one phrase; write several as [one, another]")


def _schedule_problems(loaded: Loaded) -> Iterator[RecipeProblem]:
    secrets = {name: f"lint-{name}" for name in loaded.recipe.secrets}
    for number, arguments in enumerate(loaded.recipe.schedule):
        try:
            make_plan(loaded, arguments, datetime.now(UTC), secrets)
        except CrawlError as error:
            yield RecipeProblem(("schedule", number), error.message)


def _doubts(loaded: Loaded, location: RecipeFile) -> Iterator[RecipeProblem]:
    recipe = loaded.recipe
    if location.folder and recipe.slug != location.slug:
        yield RecipeProblem(
            ("slug",), f"it is run as {location.slug} but stored as {recipe.slug}; rename one"
        )
    for name, endpoint in recipe.endpoints.items():
        pagination = endpoint.pagination
        if name in loaded.methods or pagination is None:
            continue
        if pagination.limit and endpoint.request_names & WINDOW_NAMES:  # it is split by days
            continue
        lacking = {"cursor": "cursor" not in endpoint.request_names, "next_link": False}
        if lacking.get(pagination.type, not endpoint.is_numbered):
            word = "{cursor}" if pagination.type == "cursor" else "{page}"
            yield RecipeProblem(
                ("endpoints", name, "pagination"),
                f"the request has no {word}, so only one page is read",
            )
    events = [e.event or {} for name, e in recipe.endpoints.items() if gives_listings(loaded, name)]
    settable = str(recipe.all_params())
    zone = recipe.timezone or (recipe.country and zone_of_country(recipe.country))
    if not zone and "timezone" not in settable and not all("timezone" in event for event in events):
        yield RecipeProblem((), "add timezone, or times without an offset will be rejected")
    if (
        not recipe.city
        and "city" not in settable
        and not all("city" in str(event) for event in events)
    ):
        yield RecipeProblem((), "add city, or rows that name none will be rejected")
