"""What rows that give no listing still say about stored ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from eventcrawl.identity.ids import own_id, series_id
from eventcrawl.identity.pairing import Known

News = Literal["cancelled", "postponed", "unreadable", "private"]


class Mention(NamedTuple):
    """A row without a usable date, or one that must not be published. Texts are comparable."""

    news: News
    external_id: str = ""
    link: str = ""
    title: str = ""


def mentioned(
    mentions: list[Mention], stored: list[Known], now: datetime
) -> Iterator[tuple[Mention, Known]]:
    """Yield each mention with the listings that it is about, and mark those as claimed.

    A link or a title may stand for several dates. It then means the dates that no row continues,
    if that is all of them, or no more of them than there are such mentions.
    """
    index: dict[tuple[str, ...], list[Known]] = defaultdict(list)
    for known in stored if mentions else ():
        old = known.occurrence
        if old.over_at > now and not known.withdrawn:
            index["id", own_id(old.external_id)].append(known)
            index["series", series_id(old.external_id)].append(known)
            if known.in_scope:
                index["link", old.link, old.title].append(known)
                index["link", old.link].append(known)
                index["title", old.title].append(known)
    for mention, times in Counter(mentions).items():
        found = next((index[key] for key in _keys(mention) if all(key) and key in index), [])
        free = [known for known in found if not known.claimed]
        # A page's address may be the link of every show on it.
        if len({known.occurrence.title for known in found}) > 1 and mention.news != "private":
            free = [known for known in free if known.occurrence.title == mention.title]
        if mention.news == "private" or len(free) <= times or len(free) == len(found):
            for known in free:
                known.claimed = True
                yield mention, known


def dropped_from_series(
    series: Iterable[tuple[str, str]], stored: list[Known], now: datetime
) -> Iterator[Known]:
    """Yield the coming dates that are no longer in a series that was read whole.

    `series` holds the id and title of each. A cancelled date stays, as it does when it vanishes.
    """
    read = set(series)
    for known in stored:
        old = known.occurrence
        stands = not (known.claimed or known.withdrawn) and old.status != "cancelled"
        coming = stands and known.reached and old.starts_at > now
        if coming and (series_id(old.external_id), old.title) in read:
            yield known


def _keys(mention: Mention) -> Iterator[tuple[str, ...]]:
    yield "id", own_id(mention.external_id)
    yield "series", own_id(mention.external_id)
    yield "link", mention.link, mention.title
    yield "link", mention.link
    yield "title", mention.title
