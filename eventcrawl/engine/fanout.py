"""`for_each`: a request for every combination of days, values and other endpoints' rows."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from eventcrawl.engine.steps import Step
from eventcrawl.recipe.plan import Plan


class Binding(NamedTuple):
    values: dict[str, Any]
    came_from: str = ""
    session: str | None = None


class Fanout:
    """Rows arrive in any order; each is combined with all that came before it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._rows: dict[tuple[str, str], list[Binding]] = defaultdict(list)
        self._seen: set[int] = set()

    def roots(self) -> Iterator[Step]:
        for name in self._plan.endpoints:
            if not self._plan.recipe.parents(name):
                yield from self._steps(name, {})

    def add(
        self, step: Step, row: dict[str, Any], joined: dict[str, Any], url: str
    ) -> Iterator[Step]:
        """Take one row of `step`, and yield the requests that it completes."""
        recipe = self._plan.recipe
        mark = hash((step.endpoint, step.session, repr(row), repr(step.bound)))
        if mark in self._seen:
            return
        self._seen.add(mark)
        for child in recipe.children(step.endpoint):
            for key, parent in recipe.parents(child).items():
                if parent == step.endpoint and child in self._plan.endpoints:
                    binding = Binding(step.bound | joined | {key: row}, url, step.session)
                    if len(recipe.parents(child)) > 1:
                        self._rows[child, key].append(binding)
                    yield from self._steps(child, {key: binding})

    def _steps(self, name: str, fixed: dict[str, Binding]) -> Iterator[Step]:
        plan = self._plan
        endpoint = plan.recipe.endpoints[name]
        options = [
            [fixed[key]] if key in fixed else self._options(name, key) for key in endpoint.for_each
        ]
        jumps = plan.last_page(name) and (endpoint.is_numbered or name in plan.loaded.methods)
        for bindings in product(*options):
            bound = {key: value for binding in bindings for key, value in binding.values.items()}
            session = next(filter(None, (binding.session for binding in bindings)), None)
            if endpoint.session:
                session = f"{name} {json.dumps(bound, default=str, sort_keys=True)}"
            yield Step(
                endpoint=name,
                window=plan.window,
                bound=bound,
                came_from=next(filter(None, (binding.came_from for binding in bindings)), ""),
                number=(plan.page or 1) if jumps else 1,
                session=session,
            )

    def _options(self, name: str, key: str) -> list[Binding]:
        if key in self._plan.recipe.parents(name):
            return self._rows[name, key]
        source = self._plan.recipe.endpoints[name].for_each[key]
        window = self._plan.window
        values = (
            source
            if isinstance(source, list)
            else window.days()
            if source == "days"
            else window.months()
        )
        return [Binding({key: value}) for value in values]
