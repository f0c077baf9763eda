"""A step as an HTTP request."""

from __future__ import annotations

import json
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any
from urllib.parse import quote, urlencode

from eventcrawl.engine.steps import Step
from eventcrawl.extract.formats import events_calendar
from eventcrawl.model.failures import Rejected
from eventcrawl.parsing.links import origin, web_url
from eventcrawl.parsing.text import clean, shorten
from eventcrawl.recipe.endpoint_schema import Endpoint, Pagination
from eventcrawl.recipe.plan import Plan, is_auto
from eventcrawl.recipe.secrets import holds_secret, mask
from eventcrawl.recipe.templates import (
    Placeholder,
    as_text,
    fill,
    fill_data,
    fill_url,
    is_missing,
    split,
)


@dataclass(frozen=True, slots=True)
class StepRequest:
    url: str
    method: str
    headers: dict[str, str]
    body: str
    sent: Any  # the body's variable part, as data
    named: str  # the address as the recipe or a page gave it, by which a fixture knows it


def scope_of(plan: Plan, step: Step) -> dict[str, Any]:
    """The values that placeholders have at a step. Secrets are for requests alone."""
    pagination = plan.recipe.endpoints[step.endpoint].pagination
    start, stride = (pagination.start, pagination.step) if pagination else (1, 1)
    numbers = {"page": start + (step.number - 1) * stride, "page_zero": step.number - 1}
    return plan.values | step.window.values() | numbers | {"cursor": step.cursor} | step.bound


def build_request(plan: Plan, step: Step) -> StepRequest:
    """Raise Rejected if a row's link is not a web address."""
    endpoint = plan.recipe.endpoints[step.endpoint]
    templated = step.url is None or endpoint.is_post or endpoint.headers or plan.recipe.headers
    scope = scope_of(plan, step) | plan.secrets if templated else {}
    url, scraped = _address(plan, step, scope)
    sends_body = endpoint.is_post and step.role == "page"
    body, sent, headers = _body(endpoint, scope) if sends_body else ("", None, {})
    join = endpoint.fetched_joins.get(step.join)
    if endpoint.format_of(join) == "json" if join else endpoint.is_json:
        headers["Accept"] = "application/json"
    if plan.recipe.language:
        headers["Accept-Language"] = f"{plan.recipe.language}, *;q=0.5"
    foreign = scraped and origin(url) != origin(plan.recipe.base_url)
    for name, template in (plan.recipe.headers | endpoint.headers).items():
        value = fill(template, scope)
        if value is not None and not (foreign and holds_secret(as_text(value))):
            headers[name.title()] = clean(as_text(value))
    reads_itself = step.role != "link" and is_auto(plan.loaded, step.endpoint)
    asked = events_calendar.with_running_events(url, plan.context.now) if reads_itself else url
    return StepRequest(asked, "POST" if sends_body else "GET", headers, body, sent, url)


def fetch_key(plan: Plan, step: Step, request: StepRequest) -> str:
    """A hash that changes with the recipe, the arguments, the request or the row that led to it."""
    rows = [listing.to_json() for listing in step.untimed] or None
    place = [plan.context.timezone, plan.context.language, plan.context.city, plan.context.venue]
    sent = [request.url, request.body]
    parts = [plan.loaded.fingerprint, plan.params, place, *sent, step.bound, rows]
    written = mask(json.dumps(parts, sort_keys=True, default=str))
    return blake2b(written.encode(), digest_size=16).hexdigest()


def join_key(plan: Plan, step: Step) -> str:
    """A hash that changes with a joined page's address, or with how the page is read."""
    join = plan.recipe.endpoints[step.endpoint].fetched_joins[step.join]
    written = mask(json.dumps([step.url, join.model_dump_json(), plan.context.timezone]))
    return blake2b(written.encode(), digest_size=16).hexdigest()


def pagination_of(endpoint: Endpoint) -> Pagination | None:
    """`{page}` alone counts from 1, and a counter that the request never uses fetches one page."""
    pagination = endpoint.pagination
    if pagination and pagination.type in ("next_link", "cursor"):
        return pagination
    return (pagination or Pagination()) if endpoint.is_numbered else None


def _address(plan: Plan, step: Step, scope: dict[str, Any]) -> tuple[str, bool]:
    """Return the address, and whether a page rather than the recipe chose its host."""
    base, template = plan.recipe.base_url, plan.recipe.endpoints[step.endpoint].url
    head = next(iter(split(template)), "")
    from_row = isinstance(head, Placeholder) and head.path[0] in step.bound
    written = step.url or fill_url(template, scope)
    url = web_url(written, (step.came_from if from_row else "") or base + "/")
    if url is None or (from_row and written.startswith("#")):
        raise Rejected("bad_link", f"{shorten(written)!r} is not a web address")
    if step.url is None:
        url = _with_query(url, plan.recipe.endpoints[step.endpoint].query, scope)
    # An overridden base_url also takes the addresses that name the original one in full.
    original = plan.loaded.recipe.base_url
    if original != base and (url + "/").startswith((original + "/", original + "?")):
        url = base + url[len(original) :]
    return url.partition("#")[0] if not step.render else url, from_row or step.url is not None


def _with_query(url: str, query: dict[str, Any], scope: dict[str, Any]) -> str:
    given = {key: as_text(x) for key, x in fill_data(query, scope).items() if not is_missing(x)}
    address, mark, fragment = url.partition("#")
    added = urlencode(given, safe=":,*$", quote_via=quote)
    return f"{address}{'&' if '?' in address else '?'}{added}{mark}{fragment}" if added else url


def _body(endpoint: Endpoint, scope: dict[str, Any]) -> tuple[str, Any, dict[str, str]]:
    if endpoint.form is not None:
        filled = fill_data(endpoint.form, scope).items()
        form = {key: "" if value is None else as_text(value) for key, value in filled}
        return urlencode(form), form, {"Content-Type": "application/x-www-form-urlencoded"}
    if graphql := endpoint.graphql:
        sent = fill_data(graphql.variables, scope)
        name = {"operationName": graphql.operation_name} if graphql.operation_name else {}
        data: Any = {"query": graphql.query, "variables": sent} | name
    else:
        data = sent = fill_data(endpoint.json_body, scope)
    return json.dumps(data), sent, {"Content-Type": "application/json"}
