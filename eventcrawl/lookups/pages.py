"""Pages that the other readers doubt, read again where a language model points."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from eventcrawl.extract.doubts import SURE, assess_reading
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import Reading, read_pointed_at
from eventcrawl.extract.quotations import Passage, passages_of
from eventcrawl.lookups.config import ModelConfig
from eventcrawl.lookups.services import language_model
from eventcrawl.lookups.services.base import LookupRequest, WrongReply
from eventcrawl.lookups.transport import Unanswered, fetch
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.recipe.secrets import mask
from eventcrawl.storage.lookups import cache
from eventcrawl.storage.store import Store

_NAME = language_model.SERVICE.name


class ModelReader:
    """Serves one run, on one thread. With no `store`, no answer is kept."""

    def __init__(
        self,
        config: ModelConfig,
        store: Store | None,
        clock: Callable[[], datetime],
        time_left: Callable[[], float],
    ) -> None:
        self._config = config
        self._store = store
        self._clock = clock
        self._time_left = time_left
        self._calls = 0

    def read(self, page: Page, context: Context, reading: Reading) -> Reading:
        """Return the better reading; the given one if it is sure, or the model finds no event.

        It blocks. Raises CrawlError if the model was needed and gave no usable answer.
        """
        if reading.listings and assess_reading(reading, page, context).confidence >= SURE:
            return reading
        try:
            drafts = [x for each in passages_of(page, context) for x in self._drafts_in(each)]
        except (Unanswered, WrongReply) as error:
            why = f"its reply is of no use, as {error}" if isinstance(error, WrongReply) else error
            message = f"the language model {self._config.model} did not read {page.url}: {why}"
            raise CrawlError(Cause.LANGUAGE_MODEL, message) from None
        return read_pointed_at(page, context, drafts, reading) if drafts else reading

    def _drafts_in(self, passage: Passage) -> list[Draft]:
        config, store = self._config, self._store
        request = language_model.request(
            mask(passage.text),
            model=config.model,
            key=config.server.key,
            max_tokens=config.max_tokens,
        )
        assert request.body
        asked = json.dumps([config.model, request.body["messages"]])
        key = hashlib.sha256(asked.encode()).hexdigest()
        if known := store and cache.recall(store, _NAME, [key]).get(key):
            return passage.drafts(known.answer)
        events = mask(language_model.quotations_in(self._send(request)))
        quoted = [event for event in events if passage.quotes(event)]
        if events and not quoted:
            raise WrongReply("none of its events is quoted from the page")
        if store:
            now, span = self._clock(), language_model.SERVICE.keep_for
            expires_at = now + span if span else None
            answer = cache.Lookup(
                outcome="found", answer=quoted, asked_at=now, expires_at=expires_at
            )
            cache.remember(store, _NAME, key, answer)
        return passage.drafts(quoted)

    def _send(self, request: LookupRequest) -> Any:
        config, store = self._config, self._store
        if rest := store and cache.resting(store, _NAME, self._clock()):
            raise Unanswered(f"{rest[1]}; not asked again before {format_instant(rest[0])}")
        if self._calls >= config.max_calls:
            raise Unanswered(
                f"this run has made its {config.max_calls} calls (EVENTCRAWL_LLM_MAX_CALLS);"
                " the next goes on from there"
            )
        if (timeout := min(config.timeout, self._time_left())) <= 0:
            raise Unanswered("the run's deadline has passed")
        self._calls += 1
        try:
            return fetch(config.server, request, timeout)
        except Unanswered as error:
            if store and error.rest:
                cache.rest(store, _NAME, self._clock() + error.rest, str(error))
            raise
