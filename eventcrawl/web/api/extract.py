"""Extracting from given addresses, and proposing a recipe for one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from typing import Annotated, Any, Literal, cast

from fastapi import Request, Response
from pydantic import Field

from eventcrawl.engine.site import options as kinds
from eventcrawl.engine.site.options import (
    PlaceOptions,
    ReadingOptions,
    SiteOptions,
    Url,
    checked_url,
)
from eventcrawl.model.api import (
    API_VERSION,
    OPTIONAL_FIELDS,
    CrawledPage,
    Extraction,
    Problem,
    Proposal,
)
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.tasks import proposal_of
from eventcrawl.web.access import Caller
from eventcrawl.web.api.live import CrawlStream, LiveCrawl, accepts_stream, crawling
from eventcrawl.web.api.parameters import api_router
from eventcrawl.web.disconnects import while_connected
from eventcrawl.web.errors import Json, invalid
from eventcrawl.web.service import Asker
from eventcrawl.web.trials import try_address

router = api_router("extracting")

_OVER_QUOTA: Problem = {
    "code": "quota_exceeded",
    "message": "today's quota does not reach this far",
}


class _Wanted(ReadingOptions):
    format: Annotated[Literal["markdown", "html", "events"], kinds.AnyCase] = Field(
        "markdown", description="`html` fills `content`."
    )


class ExtractRequest(_Wanted):
    url: Url


class BatchRequest(_Wanted):
    urls: Annotated[list[str], kinds.AsUrls] = Field(min_length=1, max_length=kinds.MAX_SEEDS)
    result_mode: Annotated[Literal["pages", "stream"], kinds.AnyCase] | None = None


class ProposeRequest(PlaceOptions):
    url: Url


class ExtractionBatch:
    """Gives each address exactly one answer, even if it is repeated or cannot be fetched."""

    def __init__(self, urls: list[str], asked: _Wanted) -> None:
        self._urls = urls
        self._fields = [{"html": "content"}.get(asked.format, asked.format), *(asked.include or ())]
        self._waiting: dict[str, list[int]] = defaultdict(list)
        self._refused: dict[int, Problem] = {}
        for index, url in enumerate(urls):
            try:
                self._waiting[checked_url(url)].append(index)
            except ValueError as error:
                self._refused[index] = {"code": Cause.BAD_INPUT, "message": str(error)}
        given = {name: getattr(asked, name) for name in ReadingOptions.model_fields}
        given |= {"include": [*self._fields, "title", "metadata"], "seeds": list(self._waiting)}
        self.options = SiteOptions.model_construct(**given, depth=0)

    async def gather(self, request: Request, caller: Caller) -> list[Extraction]:
        """Return the answers in the order asked."""
        answers, why = {}, None
        if self._waiting:
            async with crawling(request, caller, self.options) as crawl:
                answers = dict(pair for page in await crawl.gather() for pair in self._from(page))
            why = crawl.stats()["error"]
        answers.update(self._rest(why))
        return [answers[index] for index in range(len(self._urls))]

    async def lines(self, crawl: LiveCrawl, patience: float | None) -> AsyncIterator[Any]:
        async for page in crawl.pages(patience):
            for _, answer in self._from(page) if page else [(0, None)]:
                yield answer
        for _, answer in self._rest(crawl.stats()["error"]):
            yield answer

    def _from(self, page: CrawledPage) -> Iterator[tuple[int, Extraction]]:
        for index in self._waiting.pop(page["url"]):
            yield index, self._answer(index, cast(dict[str, Any], page), self._problem(page))

    def _rest(self, why: Problem | None) -> Iterator[tuple[int, Extraction]]:
        unreached = {index: why or _OVER_QUOTA for each in self._waiting.values() for index in each}
        for index, problem in (self._refused | unreached).items():
            yield index, self._answer(index, {}, problem)

    def _answer(self, index: int, page: dict[str, Any], problem: Problem | None) -> Extraction:
        facts = {
            name: page[name] for name in page if name not in (*OPTIONAL_FIELDS, "url", "depth")
        }
        answer = {
            "api_version": API_VERSION,
            "url": self._urls[index],
            **{name: page.get(name) for name in self._fields if name in OPTIONAL_FIELDS},
            "metadata": {"title": page.get("title"), **page.get("metadata", {}), **facts},
            "error": problem,
        }
        return cast(Extraction, answer)

    @staticmethod
    def _problem(page: CrawledPage) -> Problem | None:
        if failure := page["fetch_error"] or page["parse_error"]:
            code, _, message = failure.partition(": ")
            return {"code": code, "message": message}
        if page["charset"] is None:
            return {"code": Cause.WRONG_FORMAT, "message": f"{page['mime']} has no text to read"}
        return None


@router.post("/extract", response_model=Extraction)
async def extract(asked: ExtractRequest, request: Request, caller: Asker) -> Response:
    """One page. If it cannot be had, the answer is still 200, and `error` says why."""
    (answer,) = await while_connected(
        request, ExtractionBatch([asked.url], asked).gather(request, caller)
    )
    return Json(answer)


@router.post("/extract/batch", response_model=list[Extraction])
async def extract_batch(asked: BatchRequest, request: Request, caller: Asker) -> Response:
    """An array in the order asked, or a stream in the order ready."""
    batch = ExtractionBatch(asked.urls, asked)
    if asked.result_mode == "pages" or not (asked.result_mode or accepts_stream(request)):
        return Json(await while_connected(request, batch.gather(request, caller)))
    if not batch.options.seeds:
        raise invalid("urls", "none is an http or https address")
    return CrawlStream(request, caller, batch.options, batch.lines)


@router.post("/propose", response_model=Proposal)
async def propose(asked: ProposeRequest, request: Request, caller: Asker) -> Response:
    """The events at an address, and the shortest recipe that reads them. Nothing is stored."""
    try:
        found = await try_address(request, caller, asked.model_dump(), proposal_of)
    except CrawlError as error:
        problem = {"code": error.cause, "message": error.message}
        found = {"recipe": None, "events": [], "error": problem, "confidence": 0, "warnings": []}
    return Json({"api_version": API_VERSION, "url": asked.url} | found)
