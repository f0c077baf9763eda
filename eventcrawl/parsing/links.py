"""Web addresses taken from pages."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

from eventcrawl.parsing.text import clean

MAX_URL_LENGTH = 4000
_ABSOLUTE = re.compile(r"https?://[^/?#\s]")
_FROM_ROOT = re.compile(r"(?:/[\w%~-][\w%~.-]*+)++/?")
_ORIGIN = re.compile(r"https?://[\w.:-]+(?=[/?#]|$)", re.ASCII)
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|mc_[ce]id|_ga|_gl|PHPSESSID|jsessionid)=", re.I)


def web_url(link: str, base: str = "") -> str | None:
    """Resolve `link` to an http or https address. Any other, such as `javascript:`, is None."""
    link = clean(link)
    if not link or len(link) > MAX_URL_LENGTH:
        return None
    if _FROM_ROOT.fullmatch(link) and (site := _ORIGIN.match(base)):  # most links; urljoin is slow
        return site[0] + link
    if not _ABSOLUTE.match(link):
        try:
            link = urljoin(base, re.sub(r"(?i)^webcals?://", "https://", link))
        except ValueError:
            return None
        link = link[:6].lower() + link[6:]
    return link.replace(" ", "%20") if _ABSOLUTE.match(link) else None


def origin(url: str) -> str:
    """Return `scheme://host[:port]`."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


def host_name(url: str) -> str:
    """Return the part of a link that says where it leads."""
    try:
        return (urlsplit(url).hostname or url).removeprefix("www.")
    except ValueError:
        return url


def without_tracking(url: str) -> str:
    """Drop the query parameters that differ from visit to visit."""
    if "?" not in url:
        return url
    address, _, query = url.partition("?")
    query, mark, fragment = query.partition("#")
    kept = "&".join(part for part in query.split("&") if not _TRACKING.match(part))
    return address + ("?" if kept else "") + kept + mark + fragment


def address_key(url: str) -> str:
    """Return what the spellings of one address share: http or https, www, a closing slash, the
    order of parameters, tracking, and a fragment that is not a script's route."""
    rest, _, fragment = without_tracking(url).partition("//")[2].partition("#")
    rest, _, query = rest.partition("?")
    host, _, path = rest.partition("/")
    host = re.sub(r"^www\.|:(?:80|443)$", "", host.lower())
    route = fragment if fragment.startswith(("/", "!")) else ""
    parameters = "&".join(sorted(filter(None, query.split("&"))))
    return unquote(f"{host}/{path.rstrip('/')}?{parameters}#{route}")


def with_query(url: str, values: dict[str, str]) -> str:
    """Return the address with these values in its query, and without its fragment."""
    address, _, query = url.partition("#")[0].partition("?")
    return f"{address}?{urlencode(dict(parse_qsl(query)) | values)}"
