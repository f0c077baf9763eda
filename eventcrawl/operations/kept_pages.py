"""Reading pages that a run or a trial kept, as a run of some recipe would. No request is sent."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from eventcrawl.engine.checks import selector_problems
from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.requests import build_request
from eventcrawl.engine.steps import Entry, Step
from eventcrawl.engine.walk import Walk
from eventcrawl.extract.page import Page
from eventcrawl.extract.unify import unify
from eventcrawl.extract.validate import validate
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import FailedResponse
from eventcrawl.recipe.catalog import Catalog, RecipeFile
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.loading import load_document
from eventcrawl.recipe.plan import make_plan


def as_page(kept: FailedResponse) -> Page:
    return Page(kept.body.encode(), kept.url, "text/html; charset=utf-8")


@dataclass(frozen=True)
class KeptPages:
    """A source's first page, and some of those that its rows lead to."""

    first: Page
    location: RecipeFile
    catalog: Catalog
    now: datetime
    details: Sequence[Page] = ()
    arguments: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict)

    def read_with(self, recipe: str) -> list[Listing]:
        """Return the valid listings that a recipe's text gives. Raise CrawlError if it cannot."""
        document = Document.parse(recipe.encode(), str(self.location.file))
        loaded = load_document(document, self.location, self.catalog)
        loaded.refuse(selector_problems(loaded))
        plan = make_plan(loaded, self.arguments, self.now, self.secrets)
        walk, waiting = Walk(plan, Reporter()), {page.url: page for page in self.details}
        first = next(walk.start())
        outputs = walk.on_page(first, self.first) if isinstance(first, Step) else []
        listings = []
        for output in outputs:
            if isinstance(output, Step) and output.role in ("feed", "time"):
                outputs += walk.on_failure(output, CrawlError(Cause.NOT_FOUND, "not kept"), "")
            elif isinstance(output, Step) and waiting:
                if page := waiting.pop(build_request(plan, output).url, None):
                    outputs += walk.on_page(output, page)
            elif isinstance(output, Entry):
                try:
                    listing = output.listing or unify(output.draft, output.context)
                    validate(listing, self.now)
                except Rejected:
                    continue
                listings.append(listing)
        return listings
