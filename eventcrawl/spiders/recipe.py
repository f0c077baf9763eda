"""The spider that runs every recipe, and bare addresses too."""

from __future__ import annotations

import logging
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from eventcrawl.download.browser.job import RenderJob
from eventcrawl.download.responses import error_for_exception, error_for_status, header, page_of
from eventcrawl.engine import freshness
from eventcrawl.engine.refusals import REFUSALS
from eventcrawl.engine.reporter import evidence_of
from eventcrawl.engine.requests import StepRequest, build_request, fetch_key, scope_of
from eventcrawl.engine.steps import Entry, Output, Step
from eventcrawl.engine.walk import Walk
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.run import FailedResponse
from eventcrawl.recipe.plan import Plan, is_auto
from eventcrawl.recipe.secrets import mask
from eventcrawl.recipe.templates import fill
from eventcrawl.spiders import setup
from eventcrawl.spiders.asked_pages import AskedPages
from eventcrawl.spiders.base import ProjectSpider
from eventcrawl.spiders.joined_pages import JoinedPages
from eventcrawl.spiders.run import Run
from eventcrawl.spiders.trial import Trial

if TYPE_CHECKING:
    from eventcrawl.engine.recognition import Recogniser
    from eventcrawl.recipe.fixture import FixtureFolder
    from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

# After one of these, further requests would be rude or useless.
_STOPS = REFUSALS | {Cause.DATABASE}


class RecipeSpider(ProjectSpider):
    """Raises CrawlError as it is built if the recipe, an argument or the database is wrong.

    A runner adds the arguments `_job` (the job's id), `_recipe` (`name`, which stock scrapyd
    refuses) and `_source` (the slug to blame if the recipe does not load). A Trial is passed by
    position, so that no `-a` or request can give one.
    """

    name = "recipe"
    recipe_name: str | None = None

    plan: Plan
    asked_plan: Plan  # `plan`, until a platform takes over from a bare address
    run: Run
    walk: Walk
    trial: Trial | None
    recording: FixtureFolder | None
    store: Store | None
    rate_limit: timedelta
    _history: freshness.FetchHistory
    recogniser: Recogniser | None
    _fresh_for: timedelta
    _joined: JoinedPages
    _model: AskedPages | None
    _sent: Counter[str]
    _refused_page: FailedResponse | None = None  # the last one

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, trial: Trial | None = None, *args: Any, **kwargs: Any
    ) -> Self:
        settings = crawler.settings
        arguments: dict[str, Any] = {"name": kwargs.get("_recipe", cls.recipe_name)} | kwargs
        recording = trial.recording if trial else None
        if folder := arguments.pop("replay", None):
            from eventcrawl.recipe.fixture import FixtureFolder

            recording = FixtureFolder.open(Path(folder))
        plan = setup.plan_from(
            {k: v for k, v in arguments.items() if v is not None}, settings, recording, trial
        )
        spider = super().from_crawler(crawler, plan.recipe.slug)
        spider.asked_plan, spider.trial, spider.recording = plan, trial, recording
        spider.rate_limit = setup.policy(plan, "rate_limit", "EVENTCRAWL_RATE_LIMIT", settings)
        setup.tune(settings, plan, spider.rate_limit)
        fresh_for = setup.freshness_of(plan, arguments, settings)
        max_depth = spider.depth_limit
        if max_depth and not any(each.follow for each in plan.recipe.endpoints.values()):
            logger.warning("DEPTH_LIMIT is ignored: it bounds `follow`; use max_pages")
        model = None if recording else setup.model_of(settings)
        spider.run = setup.begin_run(crawler, plan, recording, trial, job=kwargs.get("_job"))
        spider.store = spider.run.store
        given = {key: value for key, value in arguments.items() if value is not None}
        spider.recogniser = setup.recogniser_for(plan, given, recording, spider.run)
        spider._fresh_for = fresh_for
        answers = spider.store or spider.pacing_store
        spider._model = AskedPages(spider.run, model, answers) if model else None
        spider._begin(plan, spider.recogniser)
        spider._history = freshness.FetchHistory(spider.run, plan.context, fresh_for)
        return spider

    def _begin(self, plan: Plan, recogniser: Recogniser | None = None) -> None:
        trial, self.plan = self.trial, plan
        self._sent = Counter()
        self.walk = Walk(
            plan,
            self.run.reporter,
            raw=bool(trial and trial.raw),
            max_depth=self.depth_limit,
            first_look=bool(trial and trial.max_pages),
            recogniser=recogniser,
            has_model=self._model is not None,
        )
        self._joined = JoinedPages(self.run, self.walk, self._fresh_for)

    def _first_steps(self) -> list[Output]:
        if terms := self.plan.recipe.terms:
            logger.warning("%s terms: %s", self.name, " ".join(terms.split()))
        try:
            return [*self.walk.start()]
        except CrawlError as error:
            self.run.reporter.fail(error)
            return []

    @property
    def pacing_store(self) -> Store | None:
        return self.trial.pacing_store if self.trial else None

    async def start(self) -> AsyncIterator[Any]:
        async for output in self._send(self._first_steps()):
            yield output

    async def parse(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        meta = response.meta
        self.run.reporter.report.counts["requests"] += 1
        digest = freshness.calendar_digest(response.body) if "key" in meta else None
        if "known" in meta and meta["known"].is_repeated_by(response.status, digest):
            outputs: Iterable[Output] = self._history.replay(meta["known"], "not_modified")
        else:
            outputs = await self._read(meta["step"], response, digest)
        async for output in self._send(outputs):
            yield output

    def closed(self, reason: str) -> None:
        if not self.run.reporter.report.failed and (block := self.walk.refusals.block()):
            self.run.reporter.fail(block, self._refused_page)

    async def _read(self, step: Step, response: Response, digest: str | None) -> list[Output]:
        page, reporter = None, self.run.reporter
        if "key" in response.meta:
            reporter.read_keys.add(response.meta["key"])
        try:
            page = page_of(response)
            if error := error_for_status(response):
                raise error
            if "download_stopped" in response.flags:
                return self.walk.without(step, exists=False)
            read, auto = (
                partial(self.walk.read, step, page),
                is_auto(self.plan.loaded, step.endpoint),
            )
            found = await self.read_aside(page, read, finds_events=auto)
            rejected, mentioned = reporter.report.rejected.total(), len(reporter.mentions)
            outputs = self.walk.on_page(step, page, found)
        except CrawlError as error:
            evidence = evidence_of(page, response.status) if page else None
            return self._recover(step, error, response.url, evidence)
        finally:
            if step.join:
                await self._joined.keep(step)
        # A replay has only listings, and so would lose a show that is kept on by its mention.
        is_whole = reporter.report.rejected.total() == rejected and not any(
            mention.news == "postponed" for mention in reporter.mentions[mentioned:]
        )
        if "key" in response.meta and is_whole:
            detail = freshness.is_detail(self.plan, step)
            key, validators = response.meta["key"], _validators(response)
            self._history.note(key, outputs, *validators, digest=digest, detail=detail)
        return outputs

    async def _failed(self, failure: Failure) -> AsyncIterator[Any]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value
        error = error_for_exception(failure.value, request.url)
        if error.cause is not Cause.INTERRUPTED:
            self.run.reporter.report.counts["requests"] += error.cause is not Cause.ROBOTS
            outputs = self._recover(request.meta["step"], error, request.url)
            async for output in self._send(outputs):
                yield output

    def _recover(
        self, step: Step, error: CrawlError, url: str, evidence: FailedResponse | None = None
    ) -> list[Output]:
        """Report a step's failure, and return what can go on without it."""
        if error.cause in REFUSALS:
            self._refused_page = evidence
        try:
            return self.walk.on_failure(step, error, url)
        except CrawlError as fatal:
            if fatal.cause in _STOPS:
                self.run.stop(fatal, evidence)
                return []
            self.run.reporter.fail(fatal, evidence)
            return self.walk.without(step)

    async def _send(self, outputs: Iterable[Output]) -> AsyncIterator[Any]:
        """Yield a request for each step that needs one, and all else as items."""
        batches = deque([outputs])
        while batches:
            for output in batches.popleft():
                if isinstance(output, Plan):
                    self._begin(output)
                    batches.append(self._first_steps())
                elif not isinstance(output, Step):
                    if isinstance(output, Entry) and output.own_page_unread:
                        await self._history.keep_time(output)
                    if isinstance(output, Entry) and output.place_unread:
                        await self._history.keep_place(output)
                    if isinstance(output, Entry) and output.status_unread:
                        await self._history.keep_status(output)
                    yield output
                elif output.role == "model":
                    batches.append(await self._ask_model(output))
                elif output.join and (spared := await self._joined.spare(output)) is not None:
                    batches.append(spared)
                elif not self._within_trial(output):
                    batches.append(self.walk.without(output))
                else:
                    try:
                        for result in await self._request(self.walk.rendering.prepare(output)):
                            yield result
                    except Rejected as rejected:
                        self.run.reporter.reject(rejected, output.came_from, output.bound)
                        batches.append(self.walk.without(output, exists=False))
                    except CrawlError as error:
                        self.run.stop(error)

    async def _ask_model(self, step: Step) -> list[Output]:
        assert self._model and step.fallback
        found = step.fallback
        try:
            return self.walk.on_reading(await self._model.read(found))
        except CrawlError as error:
            return self._recover(found.step, error, found.page.url, evidence_of(found.page))

    def _within_trial(self, step: Step) -> bool:
        """Count the step, and say whether a trial, if this is one, still allows its request."""
        self._sent[kind := f"{step.endpoint} {step.role} {step.join}"] += 1
        if self.trial is None or self._sent[kind] <= self.trial.max_requests:
            return True
        is_optional = step.join and self.walk.joins.join_of(step).optional
        if step.role not in ("time", "status") and not is_optional:
            self.run.reporter.leave_gap("this is a trial of the first few requests")
        return False

    async def _request(self, step: Step) -> list[Any]:
        """Return the step's request, or the stored listings that make it needless."""
        plan = self.plan
        call = build_request(plan, step)
        meta: dict[str, Any] = {"step": step, "cookiejar": step.session}
        meta["skip_media"] = step.role == "link"
        # Scrapy's cache tells no browser or session from another, and would write secrets down.
        meta["dont_cache"] = bool(step.render or step.session or plan.secrets)
        headers = call.headers
        if self.store and freshness.stands_alone(plan, step, call.url):
            meta["key"] = fetch_key(plan, step, call)
            if known := await self._history.known(meta["key"]):
                if freshness.can_skip(plan, step, known.listings, self.run.now):
                    return self._history.replay(known, "skipped_fresh")
                meta["known"], headers = known, headers | known.validators
        if step.render:
            meta["render"] = self._render_job(step)
        if self.recording:
            meta["asked"] = self._asked(step, call)
        try:
            request = Request(
                call.url,
                self.parse,
                call.method,
                headers,
                call.body,
                meta=meta,
                errback=self._failed,
                priority=int(step.role == "join"),  # the pages that wait for it are in memory
                dont_filter=True,
            )
        except ValueError as error:
            raise Rejected("bad_link", f"{call.url}: {error}") from None
        return [request]

    def _render_job(self, step: Step) -> RenderJob:
        endpoint, scope = self.plan.recipe.endpoints[step.endpoint], scope_of(self.plan, step)
        if method := self.plan.loaded.methods.get(step.endpoint):
            params = (
                scope | self.plan.secrets | {"page": step.number, "query": scope["query"] or None}
            )
            return RenderJob(script=lambda page: method(page, params), session=step.session)
        if step.role == "time":
            return RenderJob(session=step.session)
        scope |= self.plan.secrets
        actions = [
            action.model_copy(update={"text": str(fill(action.text, scope) or action.text)})
            if action.text
            else action
            for action in endpoint.actions
        ]
        has_rows_at_once = step.endpoint in self.walk.rendering.with_blank_fields
        return RenderJob(
            actions=actions,
            ready=endpoint.items.container if endpoint.items and not has_rows_at_once else "",
            may_be_empty=step.chain.rows > 0 and step.url is None,
            session=step.session,
        )

    def _asked(self, step: Step, call: StepRequest) -> Any:
        from eventcrawl.recipe.fixture import Asked

        url = mask(call.named.removeprefix(self.plan.recipe.base_url))
        sent = (
            {"page": step.number} if step.endpoint in self.plan.loaded.methods else mask(call.sent)
        )
        return Asked(
            method=call.method, url=url, sent=sent, session=mask(step.session), rendered=step.render
        )


def _validators(response: Response) -> tuple[str | None, str | None]:
    """Return ETag and Last-Modified, unless the rows may change while they stay the same."""
    if response.request and ("render" in response.request.meta or response.request.body):
        return None, None
    return header(response.headers, "ETag") or None, header(
        response.headers, "Last-Modified"
    ) or None
