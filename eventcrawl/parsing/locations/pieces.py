"""A written place, rid of what is no part of one and cut at its punctuation."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import unquote

from eventcrawl.parsing.locations.vocabulary import folded
from eventcrawl.parsing.text import decode_entities, fold, strip_html
from eventcrawl.parsing.words import listed

MAX_MARKUP = 5000
MAX_LENGTH = 500
MAX_PIECES = 16

# Two spaces are all that some platforms put between a street and its town.
_GAP_BEFORE_TOWN = re.compile(r"(?<=\S)  +(?=[^\d,<>]{2,30} [A-Z]{2} \d{5})")
_LINK = re.compile(
    r"(?:https?://|www\.)[^\s;,<>()]+|(?<![\w@.-])(?:[a-z\d-]+\.)+[a-z]{2,}/[^\s;,<>()]*"
    r"|^(?:[a-z\d-]{2,}\.)+(?:[a-z]{2,3}|info|example)$|^[\d.]{7,15}(?::\d+)?$"
)
_HOST = re.compile(r"(?:^|//)([^/?#]*)")  # a link may be wrapped in another
_NOISE = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]+"
    r"|(?i:\b(?:tel|phone|ph)\b\W{0,3})?(?:\(\d{3}\) ?|\b\d{3}[-.])\d{3}[-.]\d{4}\b"
    r"|\+\d[\d ()-]{7,}\d"
    r"|-?\b\d{1,3}\.\d{3,}°?,? ?-?\d{1,3}\.\d{3,}°?"
    r"|\b[2-9CFGHJMPQRVWX]{4,8}\+[2-9CFGHJMPQRVWX]{2,3}\b|\bUnnamed Road\b"  # from Google Maps
    "|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]"
)
_OPEN_TAG = re.compile(r"<[a-z]+ [^<>]*=[^<>]*$")  # where a text was cut short
_HOUSE_NUMBERS = (
    (re.compile(r"(?<=[a-z]{3}\.)(?=\d)"), " "),  # Dorfstr.12
    (re.compile(r"(?<= )(\d{1,3}) [-–] (?=\d{1,3}(?:,|$))"), r"\1-"),  # Markt 20 - 22
)
_CUT = re.compile(r"((?:[,;|•·\n()\[\]]|(?<!\S)(?:[-–—]+|[>@/])(?!\S)|(?<=[a-z])[–—]| )+)")


@dataclass(slots=True, eq=False)
class Piece:
    """Words between two marks. `mark` is the one before them: "," "(" "-" "/" "@" ">" or none."""

    words: list[str]
    mark: str = ""
    keys: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.keys = [fold(word) for word in self.words]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def key(self) -> str:
        return " ".join(filter(None, self.keys))

    def part(self, start: int, end: int | None = None) -> Piece:
        return Piece(self.words[start:end], "" if start else self.mark)


def plain_text(text: str) -> tuple[str, bool]:
    """Return the text without markup, links, contacts or label, and whether it leads to a call."""
    text = _GAP_BEFORE_TOWN.sub(", ", text[:MAX_MARKUP].replace("\\n", "\n"))
    text = strip_html(_OPEN_TAG.sub("", decode_entities(text)))[:MAX_LENGTH]
    links = [unquote(link).lower() for link in _LINK.findall(text)]
    hosts = [host.split(".") for link in links for host in _HOST.findall(link)]
    is_call = any(not folded("attendance", "hosts").isdisjoint(host[:-1]) for host in hosts)
    text, credentials = _credentials().subn(",", _NOISE.sub(",", _LINK.sub(",", text)))
    for spelling, usual in _HOUSE_NUMBERS:
        text = spelling.sub(usual, text)
    return _label().sub("", text), is_call or credentials > 0


def cut(text: str) -> list[Piece]:
    """Return the pieces that hold a letter or a digit."""
    pieces: list[Piece] = []
    words: list[str] = []
    mark = ""
    split = _CUT.split(text)
    for word, gap in zip(split[::2], [*split[1::2], ","], strict=True):
        words += [word] if word else []
        if gap.strip(" "):
            if any(map(str.isalnum, "".join(words))):
                if pieces and words[0] == "at" and len(words) > 1 and pieces[-1].mark == "(":
                    words, mark = words[1:], "@"
                pieces.append(Piece(words, mark))
            words, mark = [], _mark(gap)
    return pieces[:MAX_PIECES]


def _mark(gap: str) -> str:
    for mark, signs in (("(", "(["), (">", ">"), ("@", "@"), (",", ",;|•·\n"), ("/", "/")):
        if any(sign in gap for sign in signs):
            return mark
    return "-" if gap.strip(" )]") else ","


@cache
def _label() -> re.Pattern[str]:
    labels = listed("page", "place_label") + listed("no_venue", "place")
    label = "|".join(map(re.escape, labels + listed("attendance", "labels")))
    summons = "|".join(map(re.escape, listed("attendance", "summons")))
    return re.compile(rf"(?:^|(?<=[\n,;])) ?(?:{label}) ?:|^(?:{summons}) (?-i:the )?", re.I)


@cache
def _credentials() -> re.Pattern[str]:
    phrases = "|".join(map(re.escape, listed("attendance", "credentials")))
    return re.compile(rf"\b(?:{phrases})\b(?: ?[:#] ?[^\s\d,;]\S*|[ :#]*\d\w*(?:[ -]\d+)*)", re.I)
