"""How deep a page would nest, found in linear time before it is parsed.

An HTML parser searches its open elements at most tags, so parsing takes time in the square of the
depth. Depth is not what the tags suggest: `<li>` closes an earlier one, `<path>` never does, and
many end tags are ignored. This follows the HTML standard's tree construction just far enough to
count, and where it simplifies, it leaves an element open.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict

_TOKEN = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
    | <(/?)([a-zA-Z][^\s/>]*+)
      ((?:[^>=/]++ | /(?!>) | =\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+) (/?)>?
    | <[!?/][^>]*+>?""",
    re.S | re.X | re.ASCII,
)
_TEXT_ENDS = {
    name: re.compile(rf"(?=</{name}[\s/>])|\Z", re.I | re.ASCII)
    for name in "iframe noembed noframes script style textarea title xmp".split()
}
_CDATA_END = re.compile(r"\]\]>|\Z")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ALIASES = {"th": "td", "dt": "dd", "thead": "tbody", "tfoot": "tbody"} | {
    f"h{level}": "h1" for level in range(2, 7)
}
_NEVER_OPEN = _names(
    "area base basefont bgsound body br col embed frame head hr html image img input keygen link"
    " meta param source track wbr"
)
_FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
_COPIED = re.compile(  # the lookahead passes quickly over most tags
    rf"<(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(_FORMATTING - {'a'})})[\s/>]", re.ASCII
)
_TABLE_PARTS = _names("caption colgroup tbody td tr")
_BLOCKS = _names(
    "address article aside blockquote center dd details dir div dl fieldset figcaption figure"
    " footer h1 header hgroup li listing main menu nav ol p pre search section summary ul"
)
_FORGETTING = _names("applet caption marquee object td template")  # formatting stays inside them
_SCOPES = _FORGETTING | {"select", "table"}
_SPECIAL = _BLOCKS | _SCOPES | _TABLE_PARTS | {"button", "form", "frameset", "noscript"}
_HOLDS_HTML = _names("annotation-xml desc foreignobject mi mn mo ms mtext title")
_LEAVES_FOREIGN = _names(
    "b big blockquote body br center code dd div dl em embed h1 head hr i img li listing menu meta"
    " nobr ol p pre ruby s small span strike strong sub sup table tt u ul var"
)

# An end tag is ignored if an element of a certain kind is open inside its own. The kinds are
# written in capitals, and an SVG or MathML element's name with a space, so no tag has their names.
_KINDS = {
    "SPECIAL": _SPECIAL,
    "SCOPE": _SCOPES,
    "TABLE": _names("table template"),
    "BUTTON": _SCOPES | {"button"},
    "LIST": _SCOPES | {"ol", "ul"},
    "ITEM": _SPECIAL - {"address", "div", "p"},
}
_KEYS = {
    name: (name, "HTML", *(kind for kind, names in _KINDS.items() if name in names))
    for name in _SPECIAL
}
_HIDDEN_BY = (
    dict.fromkeys(_SPECIAL - {"frameset", "noscript"}, "SCOPE")
    | dict.fromkeys(_TABLE_PARTS | {"table"}, "TABLE")
    | {"p": "BUTTON", "li": "LIST"}
)


def nests_too_deep(html: str, max_depth: int, max_copies: int) -> bool:
    """Whether elements nest past `max_depth`, or unclosed formatting is copied too often.

    A parser opens an unclosed `<b>` again in each later block, so few tags can make many elements.
    """
    tags = html.count("<")
    # Most pages have too few tags to do either, which is much quicker to find out.
    is_plain = tags * tags <= max_copies or tags * len(_COPIED.findall(html)) <= max_copies
    if is_plain and tags - html.count("</") <= max_depth:
        return False
    tree, position = _OpenElements(), 0
    while token := _TOKEN.search(html, position):
        position = token.end()
        closing, written, attributes, self_closing = token.groups()
        if written is None:
            if tree.in_foreign and token[0].startswith("<![CDATA["):
                position = _end_of(_CDATA_END, html, token.start())
            continue
        name = _ALIASES.get(name := written.lower(), name)
        if closing:
            tree.end(name)
        elif tree.start_foreign(name, bool(self_closing)):
            pass
        elif name in _TEXT_ENDS:
            position = _end_of(_TEXT_ENDS[name], html, position)
        else:
            tree.start(name, attributes)
        if tree.depth > max_depth or tree.copies > max_copies:
            return True
    return False


def _end_of(pattern: re.Pattern[str], html: str, position: int) -> int:
    found = pattern.search(html, position)
    return found.end() if found else len(html)


class _OpenElements:
    """The parser's stack, indexed so that no question about it needs a search."""

    def __init__(self) -> None:
        self.depth = self.copies = 0
        self._stack: list[tuple[tuple[str, ...], str]] = []  # an element's keys, and attributes
        self._places: dict[str, list[int]] = defaultdict(list)  # in the stack, by key
        self._removed: set[int] = set()  # places of elements that ended around open ones
        self._carried = [_Carried()]  # one more in each of _FORGETTING

    @property
    def in_foreign(self) -> bool:
        """Whether a tag here makes an SVG or MathML element, all of which nest."""
        return bool(self._stack) and self._stack[-1][0][-1] == "FOREIGN"

    def start_foreign(self, name: str, self_closing: bool) -> bool:
        """Return False, opening nothing, if the tag is HTML."""
        while self.in_foreign and name in _LEAVES_FOREIGN:
            self._close(len(self._stack) - 1)
        if not (self.in_foreign or name in ("svg", "math")):
            return False
        if not self_closing:
            self._open(
                (f" {name}", *(_KINDS.keys() - {"TABLE"} if name in _HOLDS_HTML else ["FOREIGN"]))
            )
        return True

    def start(self, name: str, attributes: str) -> None:
        if name in _NEVER_OPEN:
            return
        if name in _TABLE_PARTS and self._last("table") <= self._last("template"):
            return
        if self._ends_an_earlier(name):
            self.end(name)
        if name in _BLOCKS:
            self.end("p")
        self._open(_KEYS.get(name) or (name, "HTML"), attributes)

    def end(self, name: str) -> None:
        if (foreign := self._last(f" {name}")) > self._last("HTML"):
            self._close(foreign)
            return
        if name in _FORMATTING and self._carried[-1].drop(name):
            self.depth -= 1
            return
        place = self._last(name)
        if place < 0:
            return
        if name in _FORMATTING or name == "form":
            if place > self._last("SCOPE"):
                self._places[name].pop()
                self._removed.add(place)
                self.depth -= 1
                if place >= self._last("SPECIAL") and (name != "form" or self._is_top(place)):
                    self._close(place)
        elif place >= self._last(_HIDDEN_BY.get(name, "SPECIAL")):
            self._close(place)

    def _ends_an_earlier(self, name: str) -> bool:
        if name in ("li", "dd"):
            return self._last(name) >= self._last("ITEM")
        if name in ("option", "h1"):
            return self._is_top(self._last(name))
        return name == "a" or name in _TABLE_PARTS

    def _is_top(self, place: int) -> bool:
        return place == len(self._stack) - 1

    def _last(self, key: str) -> int:
        places = self._places.get(key)
        return places[-1] if places else -1

    def _open(self, keys: tuple[str, ...], attributes: str = "") -> None:
        for key in keys:
            self._places[key].append(len(self._stack))
        self._stack.append((keys, attributes))
        self.depth += 1
        if keys[0] in _FORGETTING:
            self._carried.append(_Carried())

    def _close(self, place: int) -> None:
        """Close the element at a place, and all that is open inside it."""
        while len(self._stack) > place:
            keys, attributes = self._stack.pop()
            if len(self._stack) in self._removed:
                self._removed.remove(len(self._stack))
                keys = keys[1:]
            elif keys[0] in _FORMATTING:
                self._carried[-1].add(keys[0], attributes)
            else:
                self.depth -= 1
            for key in keys:
                self._places[key].pop()
            if keys[0] in _FORGETTING:
                self.depth -= self._carried.pop().count
        self.copies += self._carried[-1].kinds


class _Carried:
    """Formatting elements that a block's end closed, and that the parser will open again."""

    def __init__(self) -> None:
        self.count = 0
        self._attributes: dict[str, list[str]] = defaultdict(list)  # by name
        self._alike: Counter[tuple[str, str]] = Counter()

    @property
    def kinds(self) -> int:
        """Of those with the same name and attributes, a parser copies no more than three."""
        return len(self._alike)

    def add(self, name: str, attributes: str) -> None:
        self._alike[name, attributes] += 1
        self._attributes[name].append(attributes)
        self.count += 1

    def drop(self, name: str) -> bool:
        """Return False if none of that name is carried."""
        if not self._attributes.get(name):
            return False
        kind = name, self._attributes[name].pop()
        self._alike[kind] -= 1
        if not self._alike[kind]:
            del self._alike[kind]
        self.count -= 1
        return True
