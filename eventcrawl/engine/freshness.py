"""When stored listings may stand in for a request."""

from __future__ import annotations

from datetime import datetime, timedelta

from eventcrawl.engine.calls import pagination_of
from eventcrawl.engine.steps import Step
from eventcrawl.model.listing import Listing
from eventcrawl.recipe.plan import Plan

IMMINENT = timedelta(hours=72)
"""Cancellations come late, so a page is read again when its event is this near."""


def stands_alone(plan: Plan, step: Step) -> bool:
    """Whether a step's reply can give nothing but listings, so that they may replace it."""
    endpoint = plan.recipe.endpoints[step.endpoint]
    leads_on = plan.recipe.children(step.endpoint) or pagination_of(endpoint) or endpoint.follow
    return step.role == "time" or (step.endpoint in plan.targets and not leads_on)


def is_detail(plan: Plan, step: Step) -> bool:
    """Whether a row led to the step, and would change if there were news."""
    sources = plan.recipe.endpoints[step.endpoint].for_each
    return step.role == "time" or len(sources) == len(plan.recipe.parents(step.endpoint)) == 1


def can_skip(plan: Plan, step: Step, stored: list[Listing], now: datetime) -> bool:
    """A page that lists different shows is an index, whatever led to it, and is always read."""
    coming = [listing for listing in stored if listing.over_at > now]
    return (
        is_detail(plan, step)
        and len({listing.title for listing in coming}) == 1
        and all(listing.starts_at > now + IMMINENT for listing in coming)
    )
