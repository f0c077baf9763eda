"""A `join` with a `url`: rows wait for the further pages that complete them."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from eventcrawl.engine.paging import MAX_PAGES
from eventcrawl.engine.refusals import REFUSALS
from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.rows import join_rows, joiner
from eventcrawl.engine.steps import Entry, Output, Receipt, Step
from eventcrawl.extract.challenges import challenge_error
from eventcrawl.extract.items import Item, extract_items
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import web_url
from eventcrawl.recipe.endpoint_schema import Join
from eventcrawl.recipe.plan import Plan
from eventcrawl.recipe.templates import fill_url, is_complete

AT_ONCE = 4
"""Joined pages are asked for a few at a time, so that a site that refuses them is soon left be."""

JoinedRows = list[dict[str, Any]]
_Key = tuple[str, str, str]  # the endpoint, the join and the address


@dataclass(eq=False)
class _Held:
    """A page's rows, waiting for their joins, which are made in the recipe's order."""

    step: Step
    base: str
    items: list[Item]
    scope: dict[str, Any]
    use: Callable[[list[Item]], Iterator[Output]]
    names: list[str]
    awaited: set[_Key] = field(default_factory=set)
    receipt: Receipt = field(default_factory=Receipt)
    is_whole: bool = True


class Joins:
    """Each address is asked for once in a run, however many rows name it."""

    def __init__(self, plan: Plan, reporter: Reporter) -> None:
        self._plan = plan
        self._reporter = reporter
        self._answers: dict[_Key, JoinedRows | None] = {}  # None if the page was not read
        self._earlier: dict[_Key, JoinedRows] = {}  # from a run too long ago to be trusted
        self._waiting: dict[_Key, list[_Held]] = defaultdict(list)
        self._queue: deque[Step] = deque()
        self._under_way = 0
        self._requests: Counter[tuple[str, str]] = Counter()
        self._failed: dict[tuple[str, str], Cause] = {}

    def join_of(self, step: Step) -> Join:
        return self._plan.recipe.endpoints[step.endpoint].fetched_joins[step.join]

    def hold(
        self,
        step: Step,
        base: str,
        items: list[Item],
        scope: dict[str, Any],
        use: Callable[[list[Item]], Iterator[Output]],
    ) -> Iterator[Output]:
        """Pass a page's rows to `use` once they have their joins. `base` is for their links."""
        names = list(self._plan.recipe.endpoints[step.endpoint].fetched_joins)
        yield from self._advance(_Held(step, base, items, scope, use, names))
        yield from self._next_steps()

    def read(self, step: Step, page: Page) -> JoinedRows:
        """Return a joined page's rows. Raise CrawlError if it is a wall or in the wrong format."""
        form = self._plan.recipe.endpoints[step.endpoint].format_of(join := self.join_of(step))
        if form == "auto":
            from eventcrawl.extract.page_reader import read_page

            reading = read_page(page, replace(self._plan.context, url=page.url))
            rows = [listing.to_json() for listing in reading.listings]
        else:
            base_url = self._plan.recipe.base_url
            items = extract_items(page, join, json=form == "json", base_url=base_url)
            rows = [item.values for item in items if not item.lacks]
        is_bare = not any(any(row.values()) for row in rows)
        if is_bare and (error := challenge_error(page.url, page.text)):
            raise error
        return rows

    def spare(self, step: Step, earlier: JoinedRows | None) -> list[Output] | None:
        """Return what goes on if the step's page is not to be asked for, or None if it is.

        `earlier` is what it gave in an earlier run, which stands in if it cannot be read.
        """
        if earlier is not None:
            self._earlier[_key(step)] = earlier
        kind = step.endpoint, step.join
        self._requests[kind] += 1
        is_over = self._requests[kind] > (self._plan.recipe.max_pages or MAX_PAGES)
        if self._failed.get(kind) in REFUSALS or (is_over and self.join_of(step).optional):
            return self.without(step)
        return None

    def answer(self, step: Step, rows: JoinedRows | None) -> list[Output]:
        key = _key(step)
        self._answers[key] = rows
        self._under_way -= 1
        outputs: list[Output] = []
        for held in self._waiting.pop(key):
            held.awaited.remove(key)
            if not held.awaited:
                outputs += self._advance(held)
        return [*outputs, *self._next_steps()]

    def news_of(self, step: Step) -> JoinedRows | None:
        """Return the rows that the step's page gave in this run, if it was read."""
        rows = self._answers.get(_key(step))
        return None if rows is self._earlier.get(_key(step)) else rows

    def on_failure(self, step: Step, error: CrawlError) -> list[Output]:
        """Raise the error unless the join is optional."""
        if not self.join_of(step).optional:
            raise error
        if error.cause is Cause.NOT_FOUND:
            return self.answer(step, [])
        kind = step.endpoint, step.join
        if kind not in self._failed:
            self._reporter.warn(f"rows go without their joined {step.join}: {error}")
        if self._failed.get(kind) not in REFUSALS:
            self._failed[kind] = error.cause
        return self.without(step)

    def without(self, step: Step) -> list[Output]:
        return self.answer(step, self._earlier.get(_key(step)))

    def _next_steps(self) -> Iterator[Step]:
        while self._queue and self._under_way < AT_ONCE:
            self._under_way += 1
            yield self._queue.popleft()

    def _advance(self, held: _Held) -> Iterator[Output]:
        while held.names:
            keys = [self._key_for(held, item) for item in held.items]
            unread = [key for key in dict.fromkeys(keys) if key and key not in self._answers]
            if unread:
                self._await(held, unread)
                return
            self._apply(held, held.names.pop(0), keys)
        is_whole = held.is_whole and not any(item.lacks for item in held.items)
        for output in held.use(held.items):
            if isinstance(output, Entry) and is_whole:
                output.fetch = held.receipt.fetch
            yield output

    def _await(self, held: _Held, keys: list[_Key]) -> None:
        held.awaited = set(keys)
        for key in keys:
            if key not in self._waiting:
                step = replace(held.step, role="join", join=key[1], url=key[2], render=False)
                self._queue.append(replace(step, receipt=held.receipt))
            self._waiting[key].append(held)

    def _key_for(self, held: _Held, item: Item) -> _Key | None:
        """A row that lacks a part of the address, as with an unset param, joins nothing."""
        name = held.names[0]
        template = self._plan.recipe.endpoints[held.step.endpoint].fetched_joins[name].url or ""
        scope = held.scope | item.joined | {"item": item.values} | self._plan.secrets
        if item.lacks or not is_complete(template, scope):
            return None
        base = held.base if template.startswith("{") else self._plan.recipe.base_url + "/"
        url = web_url(fill_url(template, scope), base)
        return (held.step.endpoint, name, url) if url else None

    def _apply(self, held: _Held, name: str, keys: list[_Key | None]) -> None:
        join = self._plan.recipe.endpoints[held.step.endpoint].fetched_joins[name]
        answers = {key: self._answers[key] if key else [] for key in keys}
        finders = {key: joiner(join, rows or []) for key, rows in answers.items()}
        held.is_whole &= None not in answers.values()
        for item, key in zip(held.items, keys, strict=True):
            join_rows(item, name, join, finders[key], held.scope)
        if not join.optional:  # the run has failed, or is a trial, so these are no bad rows
            pairs = zip(held.items, keys, strict=True)
            held.items = [item for item, key in pairs if answers[key] is not None]


def _key(step: Step) -> _Key:
    return step.endpoint, step.join, step.url or ""
