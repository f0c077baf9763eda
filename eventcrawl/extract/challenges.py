"""Recognising the pages that bot walls serve in place of the real one."""

from __future__ import annotations

import re

MAX_LENGTH = 150_000

# Each mark is on the wall itself, not among the scripts that these services add to ordinary pages.
# They are in lower case and stand apart, since a pattern that begins with plain text is far faster.
_WALLS = {
    "Cloudflare": (
        "cf(?:-browser-verification|[_-]chl[_-]|-error-details)",
        "id=.challenge-(?:form|running)",
    ),
    "DataDome": (r"captcha-delivery\.com",),
    "Imperva": (
        "incapsula incident id",
        "pardon our interruption",
        r"_incapsula_resource\?(?:cw|swudns)",
    ),
    "HUMAN": ("id=.px-captcha",),
    "AWS WAF": (r"window\.gokuprops",),
    "Sucuri": ("sucuri(?:_cloudproxy_js| website firewall)",),
    "SiteGround": (r"/\.well-known/sgcaptcha",),
    "Anubis": ("id=.anubis_challenge",),
    "a bot wall": (
        r"<title>\s*(?:just a moment|attention required|access denied|are you a (?:robot|human)"
        "|human verification|security check|ddos-guard|one moment, please|captcha)",
        "verif(?:y|ying) (?:that )?you(?: a|')re (?:a )?human",
        "checking your browser before",
        "enable javascript and cookies to continue",
        "please enable js and disable any ad",
    ),
}


def challenge_in(html: str) -> str | None:
    """Name the bot wall whose page this is. Ask only of a page that gave nothing else."""
    if len(html) > MAX_LENGTH:
        return None
    text = html.lower()
    seen = (name for name, marks in _WALLS.items() if any(re.search(m, text) for m in marks))
    return next(seen, None)


def blocked_message(url: str, how: str) -> str:
    return f"{url} refused the crawler ({how}); ask the site for access or for a feed"
