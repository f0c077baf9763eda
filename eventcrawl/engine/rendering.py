"""Which endpoints need the browser."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from eventcrawl.engine.steps import Step
from eventcrawl.extract.page import Page
from eventcrawl.recipe.plan import Plan


class Rendering:
    """One that does not say gets plain HTTP, and one try in the browser if that lacks rows
    or leaves a field empty."""

    def __init__(self, plan: Plan) -> None:
        self._needs: dict[str, bool] = {}
        self._waiting: dict[str, list[Step]] = defaultdict(list)  # for the try's result
        self._trying: dict[str, Step] = {}
        self.with_blank_fields: set[str] = set()  # their rows are there before a script fills them
        for name, endpoint in plan.recipe.endpoints.items():
            if endpoint.render or endpoint.actions or name in plan.loaded.methods:
                self._needs[name] = True
            elif endpoint.render is False or endpoint.is_json or endpoint.is_post:
                self._needs[name] = False

    def prepare(self, step: Step) -> Step:
        needs = self._needs.get(step.endpoint) and step.role not in ("feed", "status", "join")
        return replace(step, render=True) if needs and not step.render else step

    def is_try(self, step: Step) -> bool:
        return self._trying.get(step.endpoint) is step

    def retry(self, step: Step, page: Page) -> list[Step] | None:
        """For a page that gave nothing: its steps in the browser, or None to accept the nothing."""
        needs = self._needs.get(step.endpoint)
        if step.render or needs is False or page.is_json or "<script" not in page.text.lower():
            return None
        if needs:
            return [replace(step, render=True)]
        if step.endpoint in self._trying:
            self._waiting[step.endpoint].append(step)
            return []
        self._trying[step.endpoint] = replace(step, render=True)
        return [self._trying[step.endpoint]]

    def fill_blanks(
        self, step: Step, page: Page, has_rows: bool, is_blank: bool
    ) -> list[Step] | None:
        """For a page of rows: the steps that take its place, or None to use it as it is."""
        if not has_rows and self.is_try(step) and step.endpoint in self.with_blank_fields:
            return self.give_up(step)
        again = self.retry(step, page) if is_blank and not step.chain.rows else None
        if again is not None:
            self.with_blank_fields.add(step.endpoint)
        return again

    def give_up(self, step: Step) -> list[Step]:
        """End a try that did worse than plain HTTP. Return the steps to be fetched without it."""
        return [replace(step, render=False), *self.learn(step, worked=False)]

    def learn(self, step: Step, *, worked: bool) -> list[Step]:
        """Note how a page did. Return the steps that waited for that, to be fetched again."""
        if self.is_try(step):
            del self._trying[step.endpoint]
            self._needs.setdefault(step.endpoint, worked)
            return self._waiting.pop(step.endpoint, [])
        if worked:
            self._needs.setdefault(step.endpoint, False)
        return []
