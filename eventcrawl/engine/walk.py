"""The walk through a plan: each reply, or failure, gives entries and further steps."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from eventcrawl.engine import paging
from eventcrawl.engine.fanout import Fanout
from eventcrawl.engine.follower import Follower
from eventcrawl.engine.joins import Joins
from eventcrawl.engine.refusals import REFUSALS, Refusals
from eventcrawl.engine.rendering import Rendering
from eventcrawl.engine.reporter import DETAIL_PAGES_KEPT, Reporter, evidence_of
from eventcrawl.engine.requests import build_request, scope_of
from eventcrawl.engine.rows import (
    badge_for_children,
    entries_of,
    has_blank_field,
    read_items,
    why_no_rows,
)
from eventcrawl.engine.steps import Entry, Output, PagingState, Step
from eventcrawl.extract.badges import Badges
from eventcrawl.extract.challenges import challenge_error
from eventcrawl.extract.draft_values import storable
from eventcrawl.extract.items import Item
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError, Rejected, TooSoon
from eventcrawl.model.run import FailedResponse
from eventcrawl.parsing.links import origin
from eventcrawl.recipe.plan import Plan, is_auto
from eventcrawl.recipe.secrets import mask
from eventcrawl.recipe.templates import fill_data

if TYPE_CHECKING:
    from eventcrawl.engine.auto import AutoReader, Found
    from eventcrawl.engine.recognition import Recogniser

logger = logging.getLogger(__name__)

_ABSENT = {Cause.NOT_FOUND: "page_not_found", Cause.ROBOTS: "robots_txt"}
_NO_ITEMS = CrawlError(Cause.EMPTY, "scraper.py gave no items")


class Walk:
    """Does no I/O. Each step that it hands out comes back to `on_page`, `on_failure` or `without`.

    A `model` step, which needs `has_model`, comes back to `on_reading`.
    With `raw`, rows come out as they were extracted, even if the endpoint has an `event`.
    `max_depth` bounds `follow`. A `first_look` takes a search's first rows, however many it has.
    """

    def __init__(
        self,
        plan: Plan,
        reporter: Reporter,
        *,
        raw: bool = False,
        max_depth: int | None = None,
        first_look: bool = False,
        recogniser: Recogniser | None = None,
        has_model: bool = False,
    ) -> None:
        self.refusals = Refusals()  # among the pages of endpoints that follow links
        self.plan = plan
        self.rendering = Rendering(plan)
        self.paging = PagingState()  # of the last page read
        self.joins = Joins(plan, reporter)
        self._reporter = reporter
        self._raw = raw
        self._splits = plan.page is None and not first_look
        self._recogniser = recogniser
        self._has_model = has_model
        self._fanout = Fanout(plan)
        self._followers = {
            name: Follower(endpoint.follow, plan.recipe.max_pages, max_depth, reporter)
            for name, endpoint in plan.recipe.endpoints.items()
            if endpoint.follow
        }

    @cached_property
    def auto(self) -> AutoReader:
        from eventcrawl.engine.auto import AutoReader

        return AutoReader(self.plan, self._reporter)

    def start(self) -> Iterator[Output]:
        if self._recogniser and (platform := self._recogniser.by_address()):
            yield platform
        else:
            yield from self._fanout.roots()

    def read(self, step: Step, page: Page) -> Found | None:
        """Do the slow part of `on_page`: parse the page, and find its events if no selectors do.

        It changes nothing but the page's caches, so it may run on another thread.
        """
        endpoint = self.plan.recipe.endpoints[step.endpoint]
        if step.role == "join":
            return None
        with _walls_named(page):
            if is_auto(self.plan.loaded, step.endpoint):
                return self.auto.read(step, page)
            if endpoint.items and step.endpoint not in self.plan.loaded.methods:
                _ = page.data if endpoint.is_json else page.tree
        return None

    def on_page(self, step: Step, page: Page, found: Found | None = None) -> list[Output]:
        """Raise CrawlError if the page is a block, an error or the wrong format.

        `found` is what `read` returned, if it has been called.
        """
        found = found or self.read(step, page)
        if self._reporter.first_page is None:
            self._reporter.first_page = evidence_of(page)
        elif step.came_from and len(kept := self._reporter.detail_pages) < DETAIL_PAGES_KEPT:
            self._keep_if_detail(step, page, kept)
        if step.role == "join":
            with _walls_named(page):
                return self.joins.answer(step, self.joins.read(step, page))
        if step.role == "time":
            return [*self.auto.timed(step, found)]
        if step.role == "status" and found:
            return [*self.auto.statuses.on_page(step, page, found.reading.listings)]
        with _walls_named(page):
            outputs = [*(self._on_auto(found) if found else self._on_rows(step, page))]
        if follower := self._followers.get(step.endpoint):
            self.refusals.note(None)
            entries = [output for output in outputs if isinstance(output, Entry)]
            others = [output for output in outputs if not isinstance(output, Entry)]
            return [*others, *follower.on_page(step, page, entries)]
        return outputs

    def on_failure(self, step: Step, error: CrawlError, url: str) -> list[Output]:
        """Return what can go on without the step. Raise the error if it fails the run."""
        reporter = self._reporter
        is_extra = step.role in ("feed", "time", "status")
        is_own_site = origin(url) == origin(self.plan.recipe.base_url)
        if isinstance(error, TooSoon) and (is_own_site or not is_extra):
            raise error
        if step.role == "join":
            return self.joins.on_failure(step, error)
        if step.role == "status":
            return [*self.auto.statuses.on_failure(step, error)]
        if is_extra:
            logger.info("Going on without %s: %s", url, error)
            if step.fallback and error.cause is Cause.ROBOTS:
                self.auto.note_refused_feed(step.fallback, error, url)
            unanswered = error.cause in (Cause.TIMEOUT, Cause.CONNECTION, Cause.RATE_LIMITED)
            if step.role == "feed" and unanswered:
                reporter.leave_gap(f"the page's feed could not be read: {error}")
            return [*self._on_auto(step.fallback)] if step.fallback else self.without(step)
        if self.rendering.is_try(step) and error.cause is not Cause.BLOCKED:
            if step.endpoint in self.rendering.with_blank_fields:
                reporter.warn(f"a field is empty on {url}, and the browser failed: {error}")
                return [*self.rendering.give_up(step)]
            why = f"no rows on {url}, and the browser could not try it: {error}"
            reporter.found_nothing(CrawlError(Cause.NO_MATCH, why))
            return [*self.rendering.learn(step, worked=False)]
        if step.role == "link":
            self.refusals.note(error)
            if error.cause in REFUSALS and not self.refusals.must_stop:
                reporter.miss_refused_page(error)
                return [*self.rendering.learn(step, worked=False), *self.without(step)]
        endpoint = self.plan.recipe.endpoints[step.endpoint]
        counted = (
            step.url is None
            and step.cursor is None
            and not (endpoint.pagination and endpoint.pagination.total)
        )
        if error.cause is Cause.NOT_FOUND and step.number > 1 and step.chain.rows and counted:
            return []  # many sites end a numbered list with a 404
        if (
            error.cause in _ABSENT
            and step.number == 1
            and (step.role == "link" or endpoint.for_each)
        ):
            reporter.reject(Rejected(_ABSENT[error.cause], error.message), url, step.bound)
            return self.without(step, exists=False)
        if error.cause is Cause.ROBOTS and is_auto(self.plan.loaded, step.endpoint):
            raise self.auto.with_advice(error, url)
        raise error

    def without(self, step: Step, *, exists: bool = True) -> list[Output]:
        """Return what waited for a step whose page will not be read, whether or not it `exists`."""
        if step.role == "time":
            return [*self.auto.timed(step, None)]
        if step.role == "status":
            return [*self.auto.statuses.without(step)]
        if step.role == "join":
            return self.joins.without(step)
        if step.role == "link":
            return self._followers[step.endpoint].without(step, exists=exists)
        return []

    def on_reading(self, found: Found) -> list[Output]:
        """Return what a page gives once its reading is final. Raise CrawlError if it is a block."""
        step, reading = found.step, found.reading
        if reading.listings or reading.rejections:
            outputs = [*self.rendering.learn(step, worked=True), *self.auto.outputs(found)]
            self.paging = PagingState(self.auto.has_next)
            return outputs
        if step.role == "link":
            _refuse_challenge(found.page)
            return []
        why = self.auto.why_nothing(found)
        if (again := self._look_again(step, found.page, why)) is not None:
            return [*again]
        self._reporter.found_nothing(why)
        return [*self.rendering.learn(step, worked=False)]

    def _on_auto(self, found: Found) -> Iterator[Output]:
        step = found.step
        if step.fallback and not self.auto.covers(found, step.fallback):
            yield from self._on_auto(step.fallback)
        elif platform := self._platform_of(found):
            yield platform
        elif found.feeds:
            yield self.auto.try_feed(found)
        elif self._has_model and self.auto.suits_a_model(found):
            yield replace(step, role="model", fallback=found)
        else:
            yield from self.on_reading(found)

    def _platform_of(self, found: Found) -> Plan | None:
        is_first = found.step.role == "page" and found.step.number == 1
        return self._recogniser.by_page(found) if self._recogniser and is_first else None

    def _keep_if_detail(self, step: Step, page: Page, kept: list[FailedResponse]) -> None:
        """Keep a page for a repair, under the address by which a row leads to it."""
        if step.role == "page" and self.plan.recipe.parents(step.endpoint):
            kept.append(replace(evidence_of(page), url=mask(build_request(self.plan, step).url)))

    def _on_rows(self, step: Step, page: Page) -> Iterator[Output]:
        plan, reporter = self.plan, self._reporter
        endpoint = plan.recipe.endpoints[step.endpoint]
        scope = scope_of(plan, step)
        scripted = step.endpoint in plan.loaded.methods
        if scripted:
            items, total = [Item(row) for row in page.data["items"]], page.data["total_items"]
        else:
            items = read_items(page, endpoint, scope, verbatim=not plan.is_event_recipe)
            total = paging.total_rows(page, endpoint)
        if self._splits and (halves := paging.split_window(step, endpoint, total, reporter)):
            yield from halves
            return
        worked = not all(item.lacks for item in items)
        is_blank = (
            worked and not scripted and has_blank_field(items, endpoint, plan.is_event_recipe)
        )
        if (again := self.rendering.fill_blanks(step, page, worked, is_blank)) is not None:
            yield from again
            return
        if not worked:
            why = _NO_ITEMS if scripted else why_no_rows(page, endpoint, total)
            if (again := self._look_again(step, page, why)) is not None:
                yield from again
                return
            if not items and not step.chain.rows:
                reporter.found_nothing(why)
        yield from self.rendering.learn(step, worked=worked and not is_blank)

        following = None
        if paging.brings_news(step, (item.values for item in items)):
            if scripted:
                following = replace(step, number=step.number + 1) if page.data["has_next"] else None
            else:
                following = paging.next_step(step, page, endpoint, total)
        elif step.number > 1:
            items = []
        if following is None and plan.page is None and not scripted:
            paging.check_count(step, endpoint, total, reporter)
        yield from paging.within_cap(following, plan, reporter)
        if plan.shows(step.endpoint, step.number):
            self.paging = PagingState(
                following is not None, total, page.data["total_pages"] if scripted else None
            )
            yield from self._use(step, page, items, scope)

    def _look_again(self, step: Step, page: Page, why: CrawlError) -> list[Step] | None:
        """For a page that gave nothing: raise if it is a wall, or return its try in the browser."""
        _refuse_challenge(page)
        if why.cause is Cause.NO_MATCH and not step.chain.rows:
            return self.rendering.retry(step, page)
        return None

    def _use(
        self, step: Step, page: Page, items: list[Item], scope: dict[str, Any]
    ) -> Iterator[Output]:
        plan, reporter = self.plan, self._reporter
        endpoint = plan.recipe.endpoints[step.endpoint]
        wanted = [item for item in items if item.wanted]
        if items and not wanted and endpoint.items and endpoint.items.where:
            where = fill_data(endpoint.items.where, scope)
            reporter.found_nothing(CrawlError(Cause.NO_MATCH, f"no row on {page.url} has {where}"))
        base = (
            page.url if endpoint.is_json or step.endpoint in plan.loaded.methods else page.base_url
        )
        pass_on = partial(self._pass_on, step, page, base, scope)
        if endpoint.fetched_joins and not (self._raw and endpoint.event):
            yield from self.joins.hold(step, base, wanted, scope, pass_on)
        else:
            yield from pass_on(wanted)

    def _pass_on(
        self, step: Step, page: Page, base: str, scope: dict[str, Any], wanted: list[Item]
    ) -> Iterator[Output]:
        plan, reporter = self.plan, self._reporter
        endpoint = plan.recipe.endpoints[step.endpoint]
        is_target = step.endpoint in plan.targets
        maps = is_target and endpoint.event is not None and not self._raw
        reporter.report.counts["rows"] += len(wanted) * is_target
        context = replace(plan.context, url=base)
        is_html = not (endpoint.is_json or step.endpoint in plan.loaded.methods)
        has_badges = is_html and plan.is_event_recipe and not self._raw
        badges = Badges(page, endpoint.items, context) if has_badges and endpoint.items else None
        for item in wanted:
            if not item.lacks:
                handed_down = item.joined | ({} if maps else badge_for_children(item, badges, step))
                yield from self._fanout.add(step, item.values, handed_down, base)
            elif not plan.is_event_recipe:
                raise CrawlError(Cause.NO_MATCH, f"on {page.url}, {item.lacks}; is it `optional`?")
            elif not maps:
                reporter.reject(Rejected("missing_field", item.lacks), page.url, item.values)
        if maps:
            event = endpoint.event or {}
            yield from entries_of(wanted, event, scope, context, page.url, reporter, badges)
        elif is_target:
            rows = [mask(storable(item.values | item.joined)) for item in wanted if not item.lacks]
            reporter.report.counts["processed"] += len(rows)
            yield from rows


def _refuse_challenge(page: Page) -> None:
    if error := challenge_error(page.url, page.text):
        raise error


@contextmanager
def _walls_named(page: Page) -> Iterator[None]:
    """Report a page in the wrong format as a block, if it is a bot wall's."""
    try:
        yield
    except CrawlError as error:
        if error.cause is Cause.WRONG_FORMAT:
            _refuse_challenge(page)
        raise
