"""Ticket prices as people write them.

As with dates, the text is first rewritten with one letter for each word's role, and the rules
read those letters. "£10 + £1.50 booking fee" becomes `cN+cNF`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache

from eventcrawl.parsing import words
from eventcrawl.parsing.currencies import currency_of, is_code, resolve_sign, signs

__all__ = ["Price", "currency_of", "parse_price"]

MAX_LENGTH = 1000
"""Longer texts are prose, and are not read."""

# Where languages give one word several roles, the later role wins.
_ROLES = {
    "counter": "Q",  # the number after is a row, a tier or an age
    "unit": "U",  # the number before is not money
    "admission": "T",
    "tier": "T",
    "group": "G",
    "to": "-",
    "up_to": "<",
    "upwards": "^",
    "from": ">",
    "plus": "+",
    "fee": "F",
    "discount": "R",
    "donation": "D",
    "free": "0",
    "not_free": "x",
}
_AGE_LIMITS = (16, 18, 21)
_PUNCTUATION = {"-": "-", "/": "/", "|": "/", "&": "/", "+": "+", "%": "U", "°": "U"}
_PUNCTUATION |= dict.fromkeys(",;.()[]!\n", ",")

_NOT_MONEY = re.compile(
    r"https?://\S+|(?<![\d.,])(?:\d\d?:\d\d|\d\d?h\d\d|\d\d?\.\d\d?\.(?:\d{4}|\d\d)?(?![\d-])"
    r"|\d\d?/\d\d?/\d{4}|\d{4}-\d\d-\d\d|\d{3}[ -]\d{3}[ -]\d{3,4}"
    r"|\d\d \d{3} \d\d \d\d|\d{8,})|\+\d\d[\d ]{8,}"
)
_COMMA_LIST = re.compile(r"(?<!\d)\d+(?:,\d\d?){2,}(?!\d)")  # 10,15,20
_TOKEN = re.compile(
    r"(?P<pence>\d\d)p\b(?!\.m)"
    r"|(?P<whole>[1-9]\d{0,2}(?P<mark>[ .,'])\d{3}(?:(?P=mark)\d{3})?(?!\d)|\d+)"
    r"(?:[.,](?P<cents>\d\d?)(?!\d|,\d)|(?P<dash>[.,:]-+)(?!\d)"
    r"|(?P<euro>€)(?P<euro_cents>\d\d)(?![\d€]))?"
    r"|u\$s|[a-z]{1,2}\$|[円元원]|[^\W\d_]+|\S"
)
_SIGN_FIRST = re.compile(r"cNc(?!N)|cN|Nc(?!N)|N")
_SIGN_LAST = re.compile(r"cNc(?!N)|cN|Nc|N")
_FEE_AFTER = re.compile(r"F(?!c?N)")
_FEE_BEFORE = re.compile(r"(?:(?:cN|Nc),?\+|(?<![Nc])F)$")
_DISCOUNT_BEFORE = re.compile(r"(?<![Nc])Rx?$")
_FOR_A_GROUP = re.compile(r"G[^,/0c]*0|0[^,/0c]{0,3}G|QN[^,/0c]*0")


@dataclass(frozen=True, slots=True)
class Price:
    """`max_price` is None after "from", and both amounts are None for a free event."""

    min_price: float | None = None
    max_price: float | None = None
    currency: str | None = None
    is_free: bool = False


@dataclass(slots=True)
class _Sentence:
    roles: str = ""
    numbers: dict[int, float] = field(default_factory=dict)  # by position in `roles`
    signs: dict[int, str] = field(default_factory=dict)
    dashed: set[int] = field(default_factory=set)  # "12,-" is money with or without a sign


@dataclass(slots=True)
class _Amount:
    value: float
    sign: str | None
    before: str  # the roles on each side
    after: str
    is_dashed: bool


def parse_price(text: str, *, country: str | None = None) -> Price:
    """Read the lowest and highest ticket price; fees, ages and times are not prices.

    `country` gives the currency where the text has none or a shared sign such as `$`.
    Text with no price in it gives an empty Price, and no text raises.
    """
    if len(text) > MAX_LENGTH:
        return Price()
    local = currency_of(country)
    sentence = _encode(text, local)
    roles = sentence.roles
    found = [amount for amount in _money(_amounts(sentence)) if not _is_discount(amount)]
    is_free = "0" in _FOR_A_GROUP.sub("", roles)
    # A fee that stands alone is the price: "Fee: $20", "$20 tax included".
    amounts = [a for a in found if not _is_fee(a)] or ([] if is_free else found[:1])
    currencies = [resolve_sign(a.sign, local) for a in amounts if a.sign]
    currency = local if local in currencies or not currencies else currencies[0]
    amounts = [a for a in amounts if not a.sign or resolve_sign(a.sign, local) == currency]
    values = [amount.value for amount in amounts]
    if not any(values):
        return Price(currency=currency, is_free=True) if is_free or values else Price()
    if is_free or re.match("D-c?N", roles):
        return Price(0.0, max(values), currency)
    if len(set(values)) == 1:
        if re.search(">[TD]?$", amounts[0].before) or re.match(
            r"\^|\+(?:$|[,/])", amounts[0].after
        ):
            return Price(values[0], None, currency)
        if amounts[0].before.endswith("<"):
            return Price(None, values[0], currency)
    is_open = all(amount.before.endswith(">") for amount in amounts)
    return Price(min(values), None if is_open else max(values), currency)


def _encode(text: str, local: str | None) -> _Sentence:
    original = words.compose(text)
    folded = words.fold_letters(original.replace("\n", ";"))
    folded = _NOT_MONEY.sub(lambda match: "_".ljust(len(match[0])), folded)
    folded = _COMMA_LIST.sub(lambda match: match[0].replace(",", "/"), folded)
    tokens = list(_TOKEN.finditer(folded))
    sentence = _Sentence()
    index = 0
    while index < len(tokens):
        token, position = tokens[index], len(sentence.roles)
        word, written = token[0], original[token.start() : token.end()]
        role, length = _role_of_phrase(tokens, index)
        if token["pence"]:
            role = "Nc" if local in ("GBP", None) or "£" in text else "x"
            sentence.numbers[position] = int(token["pence"]) / 100
            sentence.signs[position + 1] = "GBP"
        elif token["whole"]:
            if token["dash"]:
                sentence.dashed.add(position)
            role = "Nc" if token["euro"] else "N"
            cents = token["cents"] or token["euro_cents"] or "0"
            whole = token["whole"]
            if sentence.roles.endswith("Q") and token["mark"] == " ":
                whole = whole.partition(" ")[2]  # "Cat. 1 120 €"
            sentence.numbers[position] = float(re.sub(r"\D", "", whole) + "." + cents)
            if token["euro"]:
                sentence.signs[position + 1] = "EUR"
        elif word in signs() and (word != "r" or local == "ZAR"):
            role, length, sentence.signs[position] = "c", 1, signs()[word]
        elif role is None and len(word) == 3 and written.isupper() and is_code(written, local):
            role, sentence.signs[position] = "c", written
        elif role is None:
            is_abbreviation = word == "." and sentence.roles[-1:] in ("c", "+", "Q", ">", "T")
            if is_abbreviation and not sentence.roles.endswith("Nc"):
                role = ""
            else:
                role = _PUNCTUATION.get(word, "x" if word.isalpha() or word == "_" else "")
        elif word in ("free", "frei") and length == 1 and _describes_something(tokens, index):
            role = "x"
        sentence.roles += role
        index += length
    return sentence


def _role_of_phrase(tokens: list[re.Match[str]], index: int) -> tuple[str | None, int]:
    """Return the role of the longest phrase that starts at a token, and its number of tokens."""
    for length in (5, 4, 3, 2, 1):
        phrase = tuple(token[0] for token in tokens[index : index + length])
        if role := _phrases().get(phrase):
            return role, len(phrase)
    return None, 1


def _describes_something(tokens: list[re.Match[str]], index: int) -> bool:
    """Tell "free jazz" and "sugar-free" from "free entry"."""
    if (
        index > 1
        and tokens[index - 1][0] == "-"
        and tokens[index - 2].end() + 1 == tokens[index].start()
    ):
        return tokens[index - 2][0].isalpha()
    if index == 0 and not any(token["whole"] for token in tokens):
        return False  # with no amount to set against it, "Free drop-in" is the price
    following = tokens[index + 1][0] if index + 1 < len(tokens) else ""
    return following.isalpha() and _role_of_phrase(tokens, index + 1)[0] is None


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    table = words.merged_table("prices", words.languages())
    return {
        tuple(token[0] for token in _TOKEN.finditer(spelling)): role
        for key, role in _ROLES.items()
        for phrase in table[key]
        for spelling in (phrase, phrase.replace(" ", "-"))
    }


def _amounts(sentence: _Sentence) -> list[_Amount]:
    """Pair each number with its sign. In "21+ $10" and "2 $15" the sign is the later number's."""
    roles = sentence.roles
    pattern = _SIGN_FIRST if roles.count("cN") >= roles.count("Nc") else _SIGN_LAST
    amounts = []
    for match in pattern.finditer(roles):
        start = match.start()
        sign = sentence.signs.get(start + match[0].rfind("c")) if "c" in match[0] else None
        place = start + match[0].index("N")
        sides = roles[:start], roles[match.end() :]
        amounts.append(_Amount(sentence.numbers[place], sign, *sides, place in sentence.dashed))
    return amounts


def _money(amounts: list[_Amount]) -> list[_Amount]:
    """Keep the amounts with a sign, and the bare numbers that can only be prices too."""
    has_sign = any(amount.sign for amount in amounts)
    return [a for a in amounts if a.sign or a.is_dashed or _is_bare_price(a, has_sign)]


def _is_bare_price(amount: _Amount, has_sign: bool) -> bool:
    before, after = amount.before, amount.after
    if re.search(r"[QG][<>]?(?:N[-/<])*$", before) or re.match(r"(?:[-/<]N)*[UGQ]", after):
        return False
    is_listed = not has_sign and before.endswith(("N-", "N/"))
    if after[:1] == "+" and after[1:2] != "F" and not is_listed:
        return False  # an age: "21+"
    if before.endswith(">") and not after and amount.value in _AGE_LIMITS:
        return False  # "ab 18"
    # "20, 30 i 40 zł" and "$12-20": one sign serves the whole list.
    if re.match(r"(?:T?[-/<,]N)+c(?!N)", after) and not before.endswith("x"):
        return True
    if re.match(r"(?:[-/<]N)+c", after) or re.search(r"cNT?(?:[-/<]N)*[-/<]$", before):
        return True
    if before.endswith("T") and re.match(r"$|[-/,<+]", after):
        return not has_sign or "T" in after or before.count("T") > 1
    return not has_sign and "x" not in before + after


def _is_fee(amount: _Amount) -> bool:
    return bool(_FEE_AFTER.match(amount.after) or _FEE_BEFORE.search(amount.before))


def _is_discount(amount: _Amount) -> bool:
    return bool(re.match("R(?!c?N)", amount.after) or _DISCOUNT_BEFORE.search(amount.before))
