"""What a recipe with `subscription: true` may be: one plain request for one named calendar."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from datetime import timedelta

from eventcrawl.recipe.document import RecipeProblem
from eventcrawl.recipe.schema import Recipe

INTERVAL = timedelta(hours=1)
"""The least time between two fetches of one calendar."""

_ONE_ADDRESS = "a subscription fetches one iCalendar address, as a calendar program would"
_FURTHER_WORK = (
    "for_each follow pagination items actions render json_body form graphql requires_query".split()
)


def subscription_problems(recipe: Recipe, scripted: Collection[str]) -> Iterator[RecipeProblem]:
    if recipe.every < INTERVAL:
        yield RecipeProblem(("every",), "a subscription is fetched at most hourly; give 1h or more")
    if len(recipe.endpoints) > 1 or scripted:
        fix = "remove scraper.py" if scripted else "give each calendar a recipe of its own"
        yield RecipeProblem(("subscription",), f"{_ONE_ADDRESS}; {fix}")
    params = recipe.all_params()
    fixed = {"base_url", *recipe.secrets}
    fixed |= {name for name, param in params.items() if param.default is not None}
    for name, endpoint in recipe.endpoints.items():
        keys = [key.removesuffix("_body") for key in _FURTHER_WORK if getattr(endpoint, key)]
        for key in keys + ["format"] * (endpoint.format in ("html", "json")):
            yield RecipeProblem(("endpoints", name, key), f"{_ONE_ADDRESS}; remove this")
        for placeholder in sorted(endpoint.request_names - fixed):
            fix = f"write the address in the recipe, in place of {{{placeholder}}}"
            yield RecipeProblem(("subscription",), f"{_ONE_ADDRESS}; {fix}")
        if "user-agent" in map(str.lower, recipe.headers | endpoint.headers):
            yield RecipeProblem(
                ("headers",), "a subscription keeps the usual User-Agent; remove it"
            )
