"""Secrets: read from the environment, and masked in everything that is written."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from eventcrawl.model.failures import Cause, CrawlError

T = TypeVar("T")

MASK = "***"
SHORTEST = 6
"""A shorter value is masked only alone or after `=`, since it also turns up in ordinary text."""

_FIELD_NAME = re.compile(r"[a-z_]+")

_patterns: dict[str, re.Pattern[str]] = {}  # of every secret read in this process, longest first


def read_secrets(names: Iterable[str], environment: Mapping[str, str]) -> dict[str, str]:
    """Return the variables' values and have `mask` hide them. Raise CrawlError if one is unset."""
    secrets = {name: environment.get(name, "").strip() for name in names}
    if absent := [name for name, value in secrets.items() if not value]:
        raise CrawlError(
            Cause.MISSING_SECRET, f"set the environment variable {' and '.join(absent)}"
        )
    for value in secrets.values():
        hide(value)
    return secrets


def hide(value: str) -> None:
    """Have `mask` hide a value, however a URL, JSON, HTML or a log line escapes it."""
    global _patterns
    if value:
        known = _patterns | {value: re.compile("".join(map(_any_spelling, value)))}
        _patterns = dict(sorted(known.items(), key=lambda pair: -len(pair[0])))


def _any_spelling(letter: str) -> str:
    if letter.isascii() and letter.isalnum():
        return letter
    octets = letter.encode(errors="surrogateescape")
    forms = [
        "".join(f"%(?:25){{0,3}}{octet:02x}" for octet in octets),
        "".join(rf"\\{{1,4}}x{octet:02x}" for octet in octets),
        rf"\\{{1,4}}u{ord(letter):04x}",
        rf"&#0*{ord(letter)};|&#x0*{ord(letter):x};",
    ]
    if letter in "&<>\"'" or not letter.isascii():
        forms += ["&[a-z]{2,8};", re.escape(json.dumps(letter)[1:-1])]
    if letter == " ":
        forms.append(r"\+|%(?:25){0,3}2b")
    return rf"(?i:{'|'.join(forms)}|\\{{0,4}}{re.escape(letter)})"


def holds_secret(text: str) -> bool:
    return any(pattern.search(text) for pattern in _patterns.values())


def mask(value: T) -> T:
    """Mask the secrets in a text, or in all texts of a list or a mapping."""
    return _mask(value) if _patterns else value


def _mask(value: Any) -> Any:
    if isinstance(value, str):
        return MASK if value in _patterns else _mask_text(value)
    if isinstance(value, dict):
        return {_mask_key(key): _mask(inner) for key, inner in value.items()}
    return [_mask(inner) for inner in value] if isinstance(value, list) else value


def _mask_key(key: Any) -> Any:
    return key if isinstance(key, str) and _FIELD_NAME.fullmatch(key) else _mask(key)


def _mask_text(text: str) -> str:
    for secret, pattern in _patterns.items():
        if len(secret) < SHORTEST:
            text = re.sub(f"(?<==){pattern.pattern}", MASK, text)
            continue
        text = pattern.sub(MASK, text)
        if "…" in text:  # a message that was shortened may end in the middle of one
            start = "".join(map(_any_spelling, secret[:SHORTEST]))
            text = re.sub(f"{start}.{{0,{2 * len(secret)}}}?…", f"{MASK}…", text)
    return text


def mask_these(text: str, secrets: Iterable[str]) -> str:
    """Mask values in one text alone, where `hide` would also spoil ordinary text."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub("".join(map(_any_spelling, secret)), MASK, text)
    return text


def mask_bytes(body: bytes) -> bytes:
    return mask(body.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def silence_httpx() -> None:
    """Keep httpx from logging addresses and headers, which may hold a key. Call it before use."""
    for name in ("httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)


def has_secrets() -> bool:
    return bool(_patterns)
