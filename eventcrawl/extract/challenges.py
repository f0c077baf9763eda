"""Recognising the pages that bot walls serve in place of the real one."""

from __future__ import annotations

import re

MAX_LENGTH = 150_000

# Each mark is on the wall itself, not among the scripts that these services add to ordinary pages.
_WALLS = {
    "Cloudflare": (
        r"cf-browser-verification|cf[_-]chl[_-]|cf-error-details|id=.challenge-(?:form|running)"
    ),
    "DataDome": r"captcha-delivery\.com",
    "Imperva": r"Incapsula incident ID|Pardon Our Interruption|_Incapsula_Resource\?(?:CW|SWUDNS)",
    "HUMAN": r"id=.px-captcha",
    "AWS WAF": r"window\.gokuProps",
    "Sucuri": r"sucuri_cloudproxy_js|Sucuri WebSite Firewall",
    "SiteGround": r"/\.well-known/sgcaptcha",
    "Anubis": r"id=.anubis_challenge",
    "a bot wall": (
        r"<title>\s*(?:just a moment|attention required|access denied|are you a (?:robot|human)"
        r"|human verification|security check|ddos-guard|one moment, please|captcha)"
        r"|verif(?:y|ying) (?:that )?you(?: a|')re (?:a )?human|checking your browser before"
        r"|enable javascript and cookies to continue|please enable js and disable any ad"
    ),
}


def challenge_in(html: str) -> str | None:
    """Name the bot wall whose page this is. Ask only of a page that gave nothing else."""
    if len(html) > MAX_LENGTH:
        return None
    return next((name for name, marks in _WALLS.items() if re.search(marks, html, re.I)), None)


def blocked_message(url: str, how: str) -> str:
    return f"{url} refused the crawler ({how}); ask the site for access or for a feed"
