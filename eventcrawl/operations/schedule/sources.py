"""Recipes as sources to schedule, each with the sets of arguments that it runs with."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from time import monotonic

from eventcrawl.engine.checks import load_checked
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.catalog import Catalog, RecipeFile, at_path
from eventcrawl.recipe.loading import Loaded
from eventcrawl.recipe.plan import Plan, gives_listings, make_plan
from eventcrawl.storage.crawls.runs import scope_of
from eventcrawl.storage.sql.encoding import digest, dump

RESCAN_SECONDS = 5
SHIPPED_NOTE = (
    "Recipes in EVENTCRAWL_RECIPES are scheduled. A shipped recipe is not, unless you name it, as"
    " in `eventcrawl schedule NAME`, or save a recipe there that says `extends: NAME`."
)


@dataclass(frozen=True)
class Slot:
    """One set of arguments, which has its own runs and its own time to be due."""

    arguments: dict[str, str]
    plan: Plan

    @cached_property
    def key(self) -> str:
        return digest(dump(sorted(self.arguments.items())))[:8]

    @cached_property
    def scope(self) -> str:
        return scope_of(self.plan.recipe.slug, self.plan.params)

    @cached_property
    def label(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.arguments.items())


@dataclass(frozen=True)
class Source:
    """A recipe file. One that is broken or off has no slots, and says why."""

    slug: str
    location: RecipeFile
    loaded: Loaded | None = None
    slots: list[Slot] = field(default_factory=list)
    problem: CrawlError | None = None  # with the recipe, or with one set of arguments
    why_off: str = ""
    saved_at: float = 0.0  # on the real clock


class SourceFinder:
    """Finds the user's recipes, and shipped ones by name. Files are read again as they change."""

    def __init__(self, folders: str | Iterable[str] | None) -> None:
        self.catalog = Catalog(folders)
        self.own: dict[str, Source] = {}
        self._shipped: dict[str, RecipeFile] = {}
        self._read: dict[str, tuple[object, Source]] = {}
        self._folder_stamps: object = None
        self._scanned_at = 0.0

    def refresh(self, *, force: bool = False) -> None:
        """A new or removed recipe is seen at once, an edit within a few seconds."""
        stamps = [_stamp(folder) for folder in self.catalog.folders]
        recent = monotonic() - self._scanned_at < RESCAN_SECONDS
        if recent and stamps == self._folder_stamps and not force:
            return
        try:
            locations = self.catalog.recipes()
        except OSError as error:
            message = f"cannot read the recipes in {error.filename}: {error.strerror}"
            raise CrawlError(Cause.BAD_INPUT, message) from None
        own: dict[str, Source] = {}
        sources = [self._source(at) for at in locations.values() if not at.shipped]
        # Of two files with one slug, the one that is named after it keeps it.
        for source in sorted(sources, key=lambda source: source.slug != source.location.slug):
            if twin := own.get(source.slug):
                message = f"{source.location.file}: slug: {twin.location.file} has it too"
                problem = CrawlError(Cause.BAD_RECIPE, message)
                source = Source(source.location.slug, source.location, problem=problem)
            own[source.slug] = source
        self.own = own
        self._shipped = {slug: at for slug, at in locations.items() if at.shipped}
        self._folder_stamps, self._scanned_at = stamps, monotonic()

    def folder_problem(self) -> str | None:
        """Describe a recipe folder that is missing, whose sources would stop in silence."""
        missing = next((folder for folder in self.catalog.folders if not folder.is_dir()), None)
        return f"EVENTCRAWL_RECIPES names {missing}, which is no folder" if missing else None

    def shipped(self, slug: str) -> Source | None:
        return self._source(self._shipped[slug]) if slug in self._shipped else None

    def find(self, name: str) -> Source:
        """Find a recipe by its slug or its file's name. If there is none, `problem` says so."""
        wanted = name.strip().lower()
        by_file = (each for each in self.own.values() if each.location.slug == wanted)
        if source := self.own.get(wanted) or next(by_file, None) or self.shipped(wanted):
            return source
        try:
            self.catalog.find(name)
            message = f"{name} is a path; put the recipe in a folder of EVENTCRAWL_RECIPES"
        except CrawlError as error:
            message = error.message
        problem = CrawlError(Cause.UNKNOWN_RECIPE, message)
        return Source(name, RecipeFile(name, Path(name)), problem=problem)

    def at(self, path: str) -> Source | None:
        location = at_path(Path(path))
        return self._source(location) if location else None

    def _source(self, location: RecipeFile) -> Source:
        stamps, source = self._read.get(str(location.file), (None, None))
        if source is None or stamps != _stamps(source):
            source = _read(location, self.catalog)
            # A broken recipe may be mended by a change to a parent, whose file is not known.
            broken = source.loaded is None
            self._read[str(location.file)] = None if broken else _stamps(source), source
        return source


def _read(location: RecipeFile, catalog: Catalog) -> Source:
    try:
        loaded = load_checked(location, catalog)
    except CrawlError as error:
        return Source(location.slug, location, problem=error)
    except (Exception, SystemExit) as error:  # a scraper.py can do anything as it is imported
        problem = CrawlError(Cause.BAD_RECIPE, f"{location.file}: {error!r}")
        return Source(location.slug, location, problem=problem)
    recipe = loaded.recipe
    saved_at = 0.0 if location.shipped else (_stamp(str(location.file)) or 0) / 1e9
    source = Source(recipe.slug, location, loaded, saved_at=saved_at)
    if not recipe.enabled:
        return replace(source, why_off="paused, by `enabled: false` in its recipe")
    if not any(gives_listings(loaded, name) for name in recipe.endpoints):
        return replace(source, why_off="its recipe has no `event`, so a run would store nothing")
    # The real secrets need only be set where the run happens.
    secrets = {name: f"unread-secret-{name}" for name in recipe.secrets}
    slots, problems = {}, []
    for number, given in enumerate(recipe.schedule or [{}], 1):
        arguments = {name: str(value) for name, value in given.items()}
        try:
            slot = Slot(arguments, make_plan(loaded, arguments, datetime.now(UTC), secrets))
            if not slot.plan.gives_listings:
                raise CrawlError(Cause.BAD_INPUT, "that endpoint has no `event`")
            slots[slot.key] = slot
        except CrawlError as error:
            place = f"schedule, set {number}" if recipe.schedule else "add a `schedule`"
            problems.append(CrawlError(Cause.BAD_RECIPE, f"{location.file}: {place}: {error}"))
    return replace(source, slots=list(slots.values()), problem=next(iter(problems), None))


def _stamps(source: Source) -> list[int | None]:
    names = [document.name for document in source.loaded.documents] if source.loaded else []
    scripts = [f"{name.rpartition(os.sep)[0]}{os.sep}scraper.py" for name in names]
    return [_stamp(name) for name in names + scripts]


def _stamp(path: str | Path) -> int | None:
    try:
        return Path(path).stat().st_mtime_ns
    except OSError:
        return None
