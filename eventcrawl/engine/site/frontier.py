"""What a site crawl fetches next: breadth first, each address once, within its scope."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from eventcrawl.engine.site.options import Scope, matcher


class Boundary:
    """A scope around some seeds. `www.` and the scheme make no difference."""

    def __init__(self, scope: Scope) -> None:
        self._within = scope.within
        self._allow = [matcher(pattern) for pattern in scope.allow]
        self._deny = [matcher(pattern) for pattern in scope.deny]
        self._folders: dict[str, set[str]] = defaultdict(set)  # by host

    def add_seed(self, url: str) -> None:
        host, path = _host_and_path(url)
        folder, _, last = path.rpartition("/")
        # `/events` stands for its own folder, and `/events/index.html` for the one it is in.
        self._folders[host].add(f"{folder if '.' in last else path.rstrip('/')}/")

    def holds(self, url: str) -> bool:
        return (
            self._is_within(*_host_and_path(url))
            and (not self._allow or any(matches(url) for matches in self._allow))
            and not any(matches(url) for matches in self._deny)
        )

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

    def __init__(self, seeds: list[str], scope: Scope, depth: int | None, max_pages: int) -> None:
        self.capped = False  # max_pages left something out
        self._boundary = Boundary(scope)
        self._max_depth = depth
        self._room = max_pages
        self._depths: dict[str, int] = {}
        self._waiting: dict[int, deque[str]] = defaultdict(deque)
        self._taken: Counter[int] = Counter()
        for seed in dict.fromkeys(seeds):
            self._boundary.add_seed(seed)
            self._admit(seed, 0)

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

    def redirected(self, final_url: str, depth: int) -> None:
        """Note where a page led. A seed that has moved takes its scope along."""
        self._depths.setdefault(final_url, depth)
        if depth == 0:
            self._boundary.add_seed(final_url)

    def finish(self, depth: int, links: Iterable[str] = ()) -> None:
        """Note that a page is done with, and queue what it links to."""
        self._taken -= Counter([depth])
        if not self.follows(depth):
            return
        for url in links:
            known = self._depths.get(url)
            if known is None:
                if not self.capped and self._boundary.holds(url):
                    self._admit(url, depth + 1)
            elif known > depth + 1:
                self._depths[url] = depth + 1
                self._waiting[depth + 1].append(url)

    def _admit(self, url: str, depth: int) -> None:
        if not self._room:
            self.capped = True
            return
        self._room -= 1
        self._depths[url] = depth
        self._waiting[depth].append(url)
