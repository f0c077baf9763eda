"""Answers from one service: from the cache, else by requests that keep to its rate limit."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from eventcrawl.lookups.config import ServiceConfig
from eventcrawl.lookups.services.base import LookupRequest, LookupService, WrongReply
from eventcrawl.lookups.transport import Unanswered, fetch
from eventcrawl.model.instants import format_instant
from eventcrawl.storage.lookups import cache
from eventcrawl.storage.lookups.cache import Lookup
from eventcrawl.storage.store import Store

TIMEOUT = 15.0
RENEW_BEFORE = timedelta(days=7)  # how long before it expires an answer is asked for again
MISS_KEPT = timedelta(days=14)

_BUSY = "another process is asking it"
_LEAST_TIME = 1.0  # a request is not begun with less time left
_TURN_MARGIN = 60.0


@dataclass(frozen=True, slots=True)
class Question:
    """A request and its cache key. `judge` turns the reply's JSON into an answer, or None."""

    key: str
    request: LookupRequest
    judge: Callable[[Any], Any]


@dataclass(slots=True, kw_only=True)
class LookupTotals:
    """What a pass did, in venue listings or films. `problem` is why the service stopped it."""

    service: LookupService
    found: int = 0
    not_found: int = 0
    waiting: int = 0
    requests: int = 0
    problem: str = ""

    @property
    def failed(self) -> bool:
        return self.problem not in ("", _BUSY)

    def __str__(self) -> str:
        counts = f"{self.found} found, {self.not_found} not found, {self.waiting} waiting"
        requests = f"{self.requests} request{'' if self.requests == 1 else 's'}"
        credit = f"; data: {self.service.credit}" if self.found else ""
        return f"{self.service.name}: {counts} ({requests}){credit}"


class LookupClient:
    """Asks one service for the length of one pass. Only one process asks a service at a time.

    After a failure, or with no seconds of `time_left`, only the cache answers.
    """

    def __init__(
        self,
        store: Store,
        config: ServiceConfig,
        clock: Callable[[], datetime],
        time_left: Callable[[], float],
    ) -> None:
        self.store = store
        self.config = config
        self.clock = clock
        self.totals = LookupTotals(service=config.service)
        self._name = config.service.name
        self._time_left = time_left
        self._holder = secrets.token_hex(8)
        self._known: dict[str, Lookup] = {}
        self._stopped = False

    def settle(self, subjects: dict[str, list[Question]]) -> Iterator[tuple[str, Lookup]]:
        """Yield each subject that is found, with the answer to the first question that finds it."""
        if not subjects:
            return
        with self._turn():
            keys = {question.key for questions in subjects.values() for question in questions}
            self._known = cache.recall(self.store, self._name, keys)
            # So that one question that always fails does not hold up the rest.
            for subject in sorted(subjects, key=lambda each: self._last_failure(subjects[each])):
                for question in subjects[subject]:
                    lookup = self._recall(question) or self._ask(question)
                    if lookup is None:
                        self.totals.waiting += 1
                        break
                    if lookup.outcome == "found":
                        self.totals.found += 1
                        yield subject, lookup
                        break
                else:
                    self.totals.not_found += 1
        if not self.totals.waiting:
            self.totals.problem = ""

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            if rest := cache.resting(self.store, self._name, self.clock()):
                self._stop(f"{rest[1]}; not asked again before {format_instant(rest[0])}")
            else:
                self._hold(0)
            yield
        finally:
            cache.take_turn(self.store, self._name, self._holder, 0)

    def _hold(self, wait: float) -> bool:
        if not cache.take_turn(self.store, self._name, self._holder, wait + _TURN_MARGIN):
            self._stop(_BUSY)
        return not self._stopped

    def _stop(self, problem: str = "") -> None:
        self._stopped, self.totals.problem = True, problem

    def _last_failure(self, questions: list[Question]) -> float:
        known = filter(None, (self._known.get(question.key) for question in questions))
        return max((x.asked_at.timestamp() for x in known if x.outcome == "failed"), default=0)

    def _recall(self, question: Question) -> Lookup | None:
        lookup = self._known.get(question.key)
        if lookup is None or lookup.outcome == "failed":
            return None
        margin = RENEW_BEFORE if lookup.outcome == "found" else timedelta()
        return None if lookup.expires_at and lookup.expires_at <= self.clock() + margin else lookup

    def _ask(self, question: Question) -> Lookup | None:
        if self._stopped or not self._await_slot():
            return None
        self.totals.requests += 1
        try:
            timeout = max(_LEAST_TIME, min(TIMEOUT, self._time_left()))
            answer = question.judge(fetch(self.config, question.request, timeout))
        except WrongReply as error:
            self._fail(question, Unanswered(f"the reply is not this service's: {error}"))
            return None
        except Unanswered as error:
            self._fail(question, error)
            return None
        if answer is None:
            return self._keep(question, "no_match", None, MISS_KEPT)
        return self._keep(question, "found", answer, self.config.service.keep_for)

    def _await_slot(self) -> bool:
        pause = self.config.pause
        # Don't book a slot that is sure to come too late: the next pass would queue behind it.
        if self._time_left() >= _LEAST_TIME + (pause if self.totals.requests else 0):
            host = urlsplit(self.config.url).netloc
            wait = self.store.reserve_host(host, pause) if pause else 0
            if self._time_left() >= _LEAST_TIME + wait:
                return self._hold(wait) and self._sleep(wait)
        self._stop()
        return False

    def _sleep(self, seconds: float) -> bool:
        """Wait and return True, or return False as soon as no time is left."""
        until = time.monotonic() + seconds
        while self._time_left() > 0:
            if (left := until - time.monotonic()) <= 0:
                return True
            time.sleep(min(left, 0.2))
        return False

    def _fail(self, question: Question, error: Unanswered) -> None:
        self._stop(str(error))
        if error.rest:
            cache.rest(self.store, self._name, self.clock() + error.rest, str(error))
        self._keep(question, "failed", None, MISS_KEPT)

    def _keep(
        self, question: Question, outcome: Any, answer: Any, span: timedelta | None
    ) -> Lookup:
        now = self.clock()
        expires_at = now + span if span else None
        lookup = Lookup(outcome=outcome, answer=answer, asked_at=now, expires_at=expires_at)
        cache.remember(self.store, self._name, question.key, lookup)
        self._known[question.key] = lookup
        return lookup
