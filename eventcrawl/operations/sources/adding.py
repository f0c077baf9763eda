"""Making sources of addresses: each is tried, and its recipe is saved unless it has one."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import Source
from eventcrawl.operations.sources.first_look import FirstLook, first_look, marks_of
from eventcrawl.operations.sources.prospects import Prospect
from eventcrawl.operations.sources.recipe_files import (
    NO_FOLDER,
    recipe_text,
    replace_recipe,
    save_recipe,
)
from eventcrawl.parsing.links import address_key, web_url
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.editing import with_keys
from eventcrawl.recipe.schema import PLACE_NAMES
from eventcrawl.recipe.templates import fill_url, placeholders_in
from eventcrawl.runner import tasks
from eventcrawl.runner.pool import Pool
from eventcrawl.storage.crawls.monitoring import scope_listings
from eventcrawl.storage.listings.removals import stored_sources

SIDE_BY_SIDE = 8
TRIAL_SECONDS = 120

Look = Callable[[dict[str, str]], Awaitable[FirstLook]]
"""Tries `url` with the other arguments of a crawl. It may raise CrawlError."""

_SAME_SHARE = 0.8  # of their events, for a page and a feed that it offers to be one source
_MAX_SLUG = 60
_MOST_OFFERS = 5


@dataclass(frozen=True, slots=True)
class Addition:
    """What became of a prospect. A doubtful one is saved too."""

    prospect: Prospect
    outcome: Literal["saved", "doubtful", "already", "failed"]
    slug: str = ""  # of the new source, or of the one that it is already
    name: str = ""
    file: Path | None = None
    events: int = 0  # on its first page
    reasons: list[str] = field(default_factory=list)  # the doubts, or why it failed
    cause: str | None = None


class SourceAdder:
    """Saves sources in the first recipe folder. Use a new one for each list.

    With `pause_doubtful`, a doubtful source waits for a person to resume it. With `guarded`, as
    for addresses that come from a form, the sources stay behind the address guard.
    """

    def __init__(
        self,
        monitor: Monitor,
        now: datetime,
        *,
        pause_doubtful: bool = False,
        guarded: bool = False,
    ) -> None:
        self._now, self._guarded = now, guarded
        self._monitor = monitor
        self._finder = monitor.finder
        self._pause_doubtful = pause_doubtful
        self._looks: dict[str, FirstLook] = {}  # of the sources saved here, by slug
        self._slugs: dict[str, str] = {}  # by the key of each address
        self._read_sources()

    def source_at(self, addresses: Sequence[str]) -> Source | None:
        """Return the source that is known by one of these addresses."""
        slugs = (self._slugs.get(address_key(address)) for address in addresses)
        return next(filter(None, (self._finder.own.get(slug or "") for slug in slugs)), None)

    async def add_all(
        self, prospects: Sequence[Prospect], look: Look, side_by_side: int = SIDE_BY_SIDE
    ) -> AsyncIterator[Addition]:
        """Yield what became of each, in their order. A host is tried for one at a time."""
        if not self._finder.catalog.folders:
            raise CrawlError(Cause.BAD_INPUT, NO_FOLDER)
        places = asyncio.Semaphore(side_by_side)
        hosts: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

        async def try_one(prospect: Prospect) -> FirstLook | CrawlError:
            async with hosts[address_key(prospect.url).partition("/")[0]], places:
                try:
                    return await look(self.arguments(prospect))
                except CrawlError as error:
                    return error

        trials: dict[tuple[str, ...], asyncio.Task[FirstLook | CrawlError]] = {}
        for each in prospects:
            if not (each.problem or self.source_at([each.url]) or _trial_key(each) in trials):
                trials[_trial_key(each)] = asyncio.create_task(try_one(each))
        try:
            for each in prospects:
                if each.problem:
                    yield _failed(each, Cause.BAD_INPUT, each.problem)
                elif source := self.source_at([each.url]):
                    yield _already(each, source)
                elif isinstance(found := await trials[_trial_key(each)], CrawlError):
                    yield _failed(each, found.cause, found.message)
                else:
                    yield await asyncio.to_thread(self.save, each, found)
        finally:
            for trial in trials.values():
                trial.cancel()

    def arguments(self, prospect: Prospect) -> dict[str, str]:
        """Return the arguments with which to try a prospect."""
        return {"url": prospect.url} | prospect.place

    def source_like(self, look: FirstLook) -> Source | None:
        """Return the source that a tried address is already: by address, or as a page's feed."""
        return self.source_at(look.addresses) or self._source_with_events_of(look)

    def save(self, prospect: Prospect, look: FirstLook) -> Addition:
        """Save the recipe of a prospect that has been tried, unless it is a source already."""
        try:
            if source := self.source_like(look):
                if source.slug in self._looks:
                    self._note_address(source, prospect.url)
                return _already(prospect, source)
            if look.recipe is None:
                return _failed(prospect, look.cause, look.message or "no events were found")
            return self._save(prospect, look, look.recipe)
        except CrawlError as error:
            return _failed(prospect, error.cause, error.message)

    def _save(self, prospect: Prospect, look: FirstLook, proposed: str) -> Addition:
        name = prospect.details.get("name") or look.name
        slug, doubts = self._free_slug(name), list(look.doubts)
        if (other := self.source_at(look.feeds)) and other.slug not in self._looks:
            doubts.append(f"It offers the feed that {other.slug} reads, and may repeat its events.")
        category = prospect.details.get("category")
        keys = {
            "name": name,
            "slug": slug,
            "enabled": False if doubts and self._pause_doubtful else None,
            "also_at": look.addresses if look.addresses[1:] or "\nextends:" in proposed else None,
            "offers": look.feeds[:_MOST_OFFERS] or None,
            "guarded": self._guarded or None,
            "tags": prospect.tags or None,
            "rules": [{"category": category}] if category else None,
        }
        notes = "".join(f"# Doubtful: {' '.join(doubt.split())}\n" for doubt in doubts)
        file = save_recipe(self._finder.catalog, slug, notes + with_keys(proposed, keys))
        self._looks[slug] = look
        self._read_sources()
        outcome: Literal["saved", "doubtful"] = "doubtful" if doubts else "saved"
        return Addition(prospect, outcome, slug, name, file, look.count, doubts)

    def _free_slug(self, name: str) -> str:
        stem = fold(name).replace(" ", "_")[:_MAX_SLUG].strip("_") or "source"
        taken = self._finder.catalog.recipes().keys() | self._finder.own.keys()
        stored = stored_sources(self._monitor.store).values()
        taken |= {each.slug for each in stored if not each.removed_at}  # such as an imported one
        slugs = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        return next(slug for slug in slugs if slug not in taken)

    def _source_with_events_of(self, look: FirstLook) -> Source | None:
        """Return the page that offers this feed, or the feed that this page offers."""
        for slug, source in self._finder.own.items():
            offers = source.loaded.recipe.offers if source.loaded else []
            is_feed = _share_one(offers, look.addresses)
            if not (is_feed or _share_one(look.feeds, addresses_of(source))):
                continue
            marks = self._looks[slug].marks if slug in self._looks else self._stored_marks(source)
            # A feed may go on past its page's end, but a page with more events is another source.
            needed = min(len(look.marks), len(marks)) if is_feed else len(look.marks)
            if needed and len(look.marks & marks) >= _SAME_SHARE * needed:
                return source
            if not marks and len(offers if is_feed else look.feeds) == 1:  # it has yet to run
                return source
        return None

    def _stored_marks(self, source: Source) -> frozenset[tuple[str, str]]:
        store, scopes = self._monitor.store, (slot.scope for slot in source.slots)
        return marks_of(x for each in scopes for x in scope_listings(store, each, self._now, 2000))

    def _note_address(self, source: Source, url: str) -> None:
        """Let the next list know this address without trying it."""
        if source.loaded and not self.source_at([url]):
            addresses = [*source.loaded.recipe.also_at, url]
            text = with_keys(recipe_text(source.location), {"also_at": addresses})
            replace_recipe(self._finder.catalog, source.location, text)
            self._read_sources()

    def _read_sources(self) -> None:
        self._monitor.reload()
        sources = self._finder.own.values()
        self._slugs = {address_key(url): x.slug for x in sources for url in addresses_of(x)}


@asynccontextmanager
async def operator_look(settings: BaseSettings) -> AsyncIterator[Look]:
    """Give a Look for addresses from the operator's own command line, which need no guard."""
    pool = Pool(settings, 2 * SIDE_BY_SIDE, guarded=False)  # one that timed out lingers a while

    async def look(arguments: dict[str, str]) -> FirstLook:
        async with pool.run(tasks.try_recipe, arguments, first_look, browser=True) as worker:
            try:
                async with asyncio.timeout(TRIAL_SECONDS):
                    found: FirstLook = await worker.result()
            except TimeoutError:
                raise CrawlError(Cause.TIMEOUT, f"not done after {TRIAL_SECONDS}s") from None
        return found

    try:
        yield look
    finally:
        await pool.close()


def addresses_of(source: Source) -> Iterator[str]:
    """Yield the addresses that a source reads as they stand, and those that it is also at."""
    if source.loaded:
        recipe = source.loaded.recipe
        yield from recipe.also_at
        values = {name: param.default for name, param in recipe.all_params().items()}
        values["base_url"] = recipe.base_url
        for template in (endpoint.url for endpoint in recipe.endpoints.values()):
            if all(each.value(values) is not None for each in placeholders_in(template)):
                yield web_url(fill_url(template, values), recipe.base_url + "/") or ""


def _trial_key(prospect: Prospect) -> tuple[str, ...]:
    return address_key(prospect.url), *(prospect.details.get(name, "") for name in PLACE_NAMES)


def _share_one(addresses: Iterable[str], others: Iterable[str]) -> bool:
    return not set(map(address_key, addresses)).isdisjoint(map(address_key, others))


def _already(prospect: Prospect, source: Source) -> Addition:
    name = source.loaded.recipe.name if source.loaded else source.slug
    return Addition(prospect, "already", source.slug, name, Path(str(source.location.file)))


def _failed(prospect: Prospect, cause: str | None, message: str) -> Addition:
    return Addition(prospect, "failed", reasons=[message], cause=cause and str(cause))
