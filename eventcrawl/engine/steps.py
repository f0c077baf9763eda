"""What the walk hands out: requests to make, and entries for the pipelines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Fetch
from eventcrawl.recipe.plan import Plan
from eventcrawl.recipe.window import Window

if TYPE_CHECKING:
    from eventcrawl.engine.auto import Found


@dataclass(slots=True)
class Chain:
    """What the pages of one paged request have brought so far."""

    rows: int = 0
    seen: set[int] = field(default_factory=set)  # hashes of rows and of addresses


@dataclass(slots=True)
class Receipt:
    """The fetch that a page's entries will belong to, once they have stopped waiting."""

    fetch: Fetch | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One request. A `feed`, `time` or `status` step only improves on listings that are in hand.

    A `model` step is no request: it offers its `fallback` to the language model.
    """

    endpoint: str
    window: Window
    role: Literal["page", "link", "feed", "time", "status", "join", "model"] = "page"
    bound: dict[str, Any] = field(default_factory=dict)  # the `for_each` values, ancestors' too
    came_from: str = ""  # what a scraped link in `bound` resolves against
    number: int = 1
    chain: Chain = field(default_factory=Chain)
    url: str | None = None  # a link, instead of the endpoint's template
    depth: int = 0  # of a `link` step: links away from a page that the recipe names
    cursor: Any = None
    session: str | None = None
    render: bool = False
    site: str | None = None  # an earlier page's name, for listings that name none
    fallback: Found | None = None  # of a `feed` step: the page to use if the feed will not do
    untimed: tuple[Listing, ...] = ()  # of a `time` step: the listings that await their own page
    join: str = ""  # of a `join` step: its name
    receipt: Receipt | None = None  # of a `join` step: for the page whose rows wait for it


@dataclass(slots=True, kw_only=True)
class Entry:
    """A row on its way through the pipelines: a draft, and then a listing."""

    context: Context
    url: str = ""  # of the page, where the context has only the base for its links
    draft: Draft = field(default_factory=Draft)
    row: dict[str, Any] = field(default_factory=dict)  # as extracted, for previews and rejections
    listing: Listing | None = None
    fetch: Fetch | None = None
    own_page_unread: bool = False  # it is a list's row, standing in for a page that failed
    place_unread: bool = False  # its place is told on a page that was not read
    status_unread: bool = False  # its status is told on a page that was not read
    replayed: bool = False  # taken from storage instead of from a response
    identified: bool = False  # it has waited for its id, and has it now


@dataclass(frozen=True, slots=True)
class PagingState:
    """What a page says about the rest of its list."""

    has_next: bool = False
    total_items: int | None = None
    total_pages: int | None = None


Output = Step | Entry | dict[str, Any] | Plan
"""A plan is that of a platform, which takes over from the address that led to it."""
