"""Which linked pages a crawl fetches next: breadth first, each address once, within its bounds."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urljoin, urlsplit

from w3lib.url import safe_url_string

from eventcrawl.extract.page import Page
from eventcrawl.parsing.links import origin, web_url, without_tracking

_DEFAULT_PORTS = {"http": 80, "https": 443}
_REMEMBERED = 5000


def normal_url(link: str, base: str = "") -> str | None:
    """Return None unless it is an http or https address with a host and no password."""
    if (url := web_url(link.partition("#")[0], base)) is None:
        return None
    try:
        parts = urlsplit(safe_url_string(without_tracking(url)))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not host or "@" in parts.netloc or port == 0:
        return None
    site = f"{parts.scheme}://" + (f"[{host}]" if ":" in host else host)
    site += "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    path = parts.path or "/"
    address = urljoin(site, f"/.{path}") if "/." in path else site + path
    return f"{address}?{parts.query}" if parts.query else address


class LinkReader:
    """Most links repeat from page to page, so each is resolved once for its site."""

    def __init__(self) -> None:
        self._known: tuple[str, dict[str, str | None]] = "", {}

    def links(self, page: Page) -> list[str]:
        """Return the page's http and https links, each once, in document order."""
        base = page.base_url
        site, resolved = self._known  # one value, since two threads may be reading pages
        if origin(base) != site or len(resolved) > _REMEMBERED:
            self._known = site, resolved = origin(base), {}
        found = []
        for node in page.tree.css("a[href], area[href]"):
            href = node.attrs["href"] or ""
            if href in resolved:
                found.append(resolved[href])
            elif not href.startswith("#"):
                found.append(url := normal_url(href, base))
                if href.startswith(("/", "http://", "https://")):
                    resolved[href] = url
        return list(dict.fromkeys(filter(None, found)))


class Boundary:
    """The addresses `within` the seeds' path, host or domain (or `any`) that `wants` accepts.

    `www.` and the scheme make no difference.
    """

    def __init__(self, within: str, wants: Callable[[str], object]) -> None:
        self._within = within
        self._wants = wants
        self._folders: dict[str, set[str]] = defaultdict(set)  # by host

    def add_seed(self, url: str) -> None:
        host, path = _host_and_path(url)
        folder, _, last = path.rpartition("/")
        # `/events` stands for its own folder, and `/events/index.html` for the one it is in.
        self._folders[host].add(f"{folder if '.' in last else path.rstrip('/')}/")

    def holds(self, url: str) -> bool:
        return bool(self._wants(url)) and self._is_within(*_host_and_path(url))

    def _is_within(self, host: str, path: str) -> bool:
        if self._within == "path":
            return f"{path}/".startswith(tuple(self._folders.get(host, ())))
        if self._within == "domain":
            return any(f".{host}".endswith(f".{seed}") for seed in self._folders)
        return self._within == "any" or host in self._folders


def _host_and_path(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.netloc.removeprefix("www."), parts.path


class Frontier:
    """Keeps addresses as text, and hands out a few at a time, so a large crawl stays small.

    A page's depth is its shortest distance from a seed, however slowly other pages answer.
    """

    def __init__(
        self, seeds: list[str], boundary: Boundary, depth: int | None, max_pages: int
    ) -> None:
        self.capped = False  # max_pages left something out
        self._boundary = boundary
        self._max_depth = depth
        self._room = max_pages
        self._depths: dict[str, int] = {}
        self._waiting: dict[int, deque[str]] = defaultdict(deque)
        self._taken: Counter[int] = Counter()
        for seed in dict.fromkeys(seeds):
            self._boundary.add_seed(seed)
            self._admit(seed, 0)

    @property
    def waiting(self) -> int:
        """About how many addresses are queued and not yet taken."""
        return sum(map(len, self._waiting.values()))

    def follows(self, depth: int) -> bool:
        """Whether the links of a page at this depth are wanted."""
        return self._max_depth is None or depth < self._max_depth

    def take(self, window: int) -> Iterator[tuple[str, int]]:
        """Yield addresses and their depths, until `window` of them are unfinished."""
        while self._waiting and self._taken.total() < window:
            depth = min(self._waiting)
            if depth > min(self._taken, default=depth) + 1:
                return  # an unfinished page may yet be a shorter way there
            url = self._waiting[depth].popleft()
            if not self._waiting[depth]:
                del self._waiting[depth]
            if self._depths[url] == depth:
                self._taken[depth] += 1
                yield url, depth

    def start_from(self, url: str) -> None:
        """Take as a seed a page that was fetched without the frontier."""
        if self._room and url not in self._depths:
            self._room -= 1
        self.redirected(url, 0)

    def is_new(self, url: str) -> bool:
        """Whether the address is within bounds and has not been queued."""
        return url not in self._depths and self._boundary.holds(url)

    def redirected(self, final_url: str, depth: int) -> None:
        """Note where a page led. A seed that has moved takes its scope along."""
        self._depths.setdefault(final_url, depth)
        if depth == 0:
            self._boundary.add_seed(final_url)

    def finish(self, depth: int, links: Iterable[str] = ()) -> None:
        """Note that a page is done with, and queue what it links to."""
        self._taken -= Counter([depth])
        self.add_links(depth, links)

    def add_links(self, depth: int, links: Iterable[str]) -> list[str]:
        """Queue the links of a page at this depth, and return those that are new."""
        new = []
        for url in links if self.follows(depth) else ():
            known = self._depths.get(url)
            if known is None:
                if not self.capped and self._boundary.holds(url) and self._admit(url, depth + 1):
                    new.append(url)
            elif known > depth + 1:
                self._depths[url] = depth + 1
                self._waiting[depth + 1].append(url)
        return new

    def _admit(self, url: str, depth: int) -> bool:
        if not self._room:
            self.capped = True
            return False
        self._room -= 1
        self._depths[url] = depth
        self._waiting[depth].append(url)
        return True
