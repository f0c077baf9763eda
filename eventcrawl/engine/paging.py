"""Whether a page has a next one, and how to ask for it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.requests import pagination_of
from eventcrawl.engine.steps import Step
from eventcrawl.extract.dom import select_in_page, visible_text
from eventcrawl.extract.items import search_json
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.links import web_url
from eventcrawl.recipe.endpoint_schema import Endpoint
from eventcrawl.recipe.plan import Plan

MAX_PAGES = 200


def total_rows(page: Page, endpoint: Endpoint) -> int | None:
    if not (endpoint.pagination and endpoint.pagination.total):
        return None
    found = _find(page, endpoint, endpoint.pagination.total, ("value", "content"))
    number = re.search(r"-?\d{1,12}", re.sub(r"(?<=\d)[\s,.](?=\d{3})", "", str(found)))
    if number and int(number[0]) < 0:
        raise CrawlError(Cause.API_ERROR, f"{page.url} counts {number[0]} rows; check the request")
    return int(number[0]) if number else None


def split_window(
    step: Step, endpoint: Endpoint, total: int | None, reporter: Reporter
) -> list[Step]:
    """If a search has more rows than its pages can reach, ask for each half of its days."""
    limit = endpoint.pagination and endpoint.pagination.limit
    if not limit or step.number > 1 or total is None or total <= limit:
        return []
    halves = step.window.halves()
    if not halves:
        reporter.leave_gap(
            f"{step.window.first} alone has more than the {limit} rows that can be read"
        )
    return [replace(step, window=half, chain=type(step.chain)()) for half in halves]


def brings_news(step: Step, rows: Iterable[Any]) -> bool:
    """Count a page's rows into its chain, and say whether any is new to it."""
    hashes = [hash(repr(row)) for row in rows]
    known = len(step.chain.seen)
    step.chain.seen.update(hashes)
    if len(step.chain.seen) == known:
        return False
    step.chain.rows += len(hashes)
    return True


def next_step(step: Step, page: Page, endpoint: Endpoint, total: int | None) -> Step | None:
    """The step after a page that had rows, as the endpoint's pagination says."""
    pagination = pagination_of(endpoint)
    if pagination is None:
        return None
    reachable = min(filter(None, (total, pagination.limit)), default=None)
    if reachable is not None and step.chain.rows >= reachable:
        return None
    if pagination.more and _find(page, endpoint, pagination.more, ()) in (None, False):
        return None
    if pagination.type == "next_link":
        link = _find(page, endpoint, pagination.selector or "", ("href",))
        return follow_link(step, web_url(link, page.base_url) if isinstance(link, str) else None)
    if pagination.type == "cursor":
        cursor = _find(page, endpoint, pagination.selector or "", ("data-cursor", "value"))
        if cursor in (None, "", step.cursor):
            return None
        return replace(step, number=step.number + 1, cursor=cursor)
    return replace(step, number=step.number + 1)


def follow_link(step: Step, url: str | None) -> Step | None:
    if url is None or hash(url) in step.chain.seen:
        return None
    step.chain.seen.add(hash(url))
    return replace(step, role="page", number=step.number + 1, url=url, fallback=None)


def within_cap(following: Step | None, plan: Plan, reporter: Reporter) -> list[Step]:
    """Return the next page's step, unless the run has had as many pages as it may."""
    if following is None:
        return []
    cap = plan.recipe.max_pages or MAX_PAGES
    if following.number <= (plan.last_page(following.endpoint) or cap):
        return [following]
    if plan.page is None:
        reporter.leave_gap(f"stopped at max_pages ({cap}) with more to read")
    return []


def check_count(step: Step, endpoint: Endpoint, total: int | None, reporter: Reporter) -> None:
    """Note a list that ended before the number of rows that it announced."""
    limit = endpoint.pagination and endpoint.pagination.limit
    if total is not None and step.chain.rows < min(total, limit or total):
        reporter.leave_gap(f"the list ended after {step.chain.rows} of its {total} rows")


def _find(page: Page, endpoint: Endpoint, selector: str, attributes: tuple[str, ...]) -> Any:
    if endpoint.is_json:
        return search_json(selector, page.data)
    for node in select_in_page(page.tree, selector)[:1]:
        values = (node.attributes.get(name) for name in attributes)
        return next(filter(None, values), None if "href" in attributes else visible_text(node))
    return None
