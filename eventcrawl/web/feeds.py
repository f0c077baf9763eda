"""Built iCalendar feeds, kept so that all subscribers of one filter share one build."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from gzip import GzipFile
from hashlib import sha256
from io import BytesIO
from time import monotonic
from typing import NamedTuple
from weakref import WeakValueDictionary

from eventcrawl.exporters.ical import write_calendar
from eventcrawl.exporters.public import Extent, public_line
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.calendar import EventFilter
from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

MAX_FEEDS = 1000
MAX_KEPT_BYTES = 64 * 1024 * 1024
_CHUNK_BYTES = 128 * 1024


class _Edition(NamedTuple):
    filter: EventFilter
    keep_cancelled_visible: bool
    public: Extent | None


@dataclass(slots=True, kw_only=True)
class Feed:
    """One build, kept gzipped: that is a tenth of the size, and what most programs ask for."""

    gzipped: bytes
    size: int  # unpacked
    etag: str
    revision: int
    expires_at: datetime | None
    begun: float  # like `used`, on the monotonic clock
    used: float

    def chunks(self, *, gzipped: bool) -> Iterator[bytes]:
        packed = BytesIO(self.gzipped)
        with packed if gzipped else GzipFile(fileobj=packed) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk


class Feeds:
    """Builds one feed at a time, so that other routes keep their threads and connections.

    Past MAX_FEEDS or MAX_KEPT_BYTES, the feeds that were asked for longest ago are dropped.
    """

    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store, self._now = store, now
        self._builder = ThreadPoolExecutor(1, "eventcrawl-feeds")
        self._kept: dict[_Edition, Feed] = {}  # only the builder changes it
        self._turns: WeakValueDictionary[_Edition, asyncio.Lock] = WeakValueDictionary()

    async def current(
        self,
        events: EventFilter,
        *,
        keep_cancelled_visible: bool = False,
        public: Extent | None = None,
    ) -> Feed:
        """Return a feed that is no older than this call. Cancelling it drops a queued build."""
        wanted = _Edition(events, keep_cancelled_visible, public)
        asked, now = monotonic(), self._now()
        revision = await asyncio.to_thread(calendar.revision, self._store)

        def kept() -> Feed | None:
            if (feed := self._kept.get(wanted)) is None:
                return None
            feed.used = monotonic()
            unchanged = feed.revision == revision and not (
                feed.expires_at and feed.expires_at <= now
            )
            # While a crawl writes, no revision lasts; a build begun since the call will do.
            return feed if unchanged or feed.begun > asked else None

        def kept_or_built() -> Feed:
            return kept() or self._keep(wanted, self._build(wanted))

        if feed := kept():
            return feed
        async with self._turns.setdefault(wanted, asyncio.Lock()):
            if feed := kept():
                return feed
            # The builder looks again: it may be finishing this feed for a caller who has left.
            return await asyncio.wrap_future(self._builder.submit(kept_or_built))

    def _build(self, wanted: _Edition) -> Feed:
        begun, now = monotonic(), self._now()
        packed, digest, size = BytesIO(), sha256(), 0
        with calendar.snapshot(self._store) as state:
            with GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
                events, visible = state.events(wanted.filter, now), wanted.keep_cancelled_visible
                if extent := wanted.public:
                    events = (public_line(line, extent) for line in events)
                for text in write_calendar(events, keep_cancelled_visible=visible):
                    digest.update(data := text.encode())
                    size += file.write(data)
            expires_at = None if wanted.filter.include_ended else state.next_ending(now)
        logger.info("Built a feed of %d bytes at revision %d", size, state.revision)
        return Feed(
            gzipped=packed.getvalue(),
            size=size,
            etag=f'"{digest.hexdigest()[:32]}"',
            revision=state.revision,
            expires_at=expires_at,
            begun=begun,
            used=monotonic(),
        )

    def _keep(self, wanted: _Edition, feed: Feed) -> Feed:
        self._kept[wanted] = feed
        total = sum(len(each.gzipped) for each in self._kept.values())
        for other in sorted(self._kept.keys() - {wanted}, key=lambda key: self._kept[key].used):
            if total <= MAX_KEPT_BYTES and len(self._kept) <= MAX_FEEDS:
                break
            total -= len(self._kept.pop(other).gzipped)
        return feed
