"""One spelling for each address, so that no page is fetched twice."""

from __future__ import annotations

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
