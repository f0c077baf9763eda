"""What the names in markup, and a few words on the page, suggest about an element."""

from __future__ import annotations

import re
from functools import lru_cache

from eventcrawl.extract.plain.outline import HEADINGS, Box
from eventcrawl.parsing.text import fold

# Each pattern is searched in the folded words of an element's class, id and column heading.
_ROLES = {
    "row": r"event|gig|concert|konzert|koncert|veranstaltung|termin|show|screening|session"
    r"|performance|spectacle|wydarzen|agenda|program|listing|card|item|entry|teaser|film|movie",
    "title": r"title|titel|\btit\b|titre|titul|titol|tytul|name\b|\bnom(bre|e)?\b|naam|nazwa|nazev"
    r"|headlin|heading|artist|\bbands?\b|\bact\b|\bsummary\b|rubrik",
    "event": r"^(event|veranstaltung|wydarzenie|evenement|evento|akce|what|was|show|film)$",
    "aside": r"sub ?(title|titel|head|line)|untertitel|sous|support|opener|tagline|kicker|presents"
    r"|(pre|super|sur) ?title|top ?line|over ?line|eyebrow|promoter|veranstalter|organi[sz]er"
    r"|author|autor|badge|\blabel|\btags?\b|button|\bbtn|\bmore\b|\bcta\b|share|credit|copyright"
    r"|director|regie",
    "category": r"categor|kategor|genre|gatunek|sparte|\btype?\b|\bcat\b",
    "venue": r"venue|location|\bplace\b|\b(spiel|veranstaltungs)?ort\b|spielstatte|\blieu|lugar"
    r"|luogo|miejsce|misto|locatie|\blocal\b|\bwhere\b|\bwo\b|gdzie|\bplats\b|\bsted\b",
    "address": r"addres|adres|direccion|indirizzo",
    "description": r"desc|excerpt|beschr|abstract|synops|\bintro|\bopis|teaser ?text|blurb",
    "price": r"price|preis|prix|precio|prezz|prijs|\bcen[ay]\b|preco|cost|tarif|admission|eintritt",
    "status": r"status|sold|cancel|badge|ribbon|\bflag|notice|alert|availab|abgesagt|ausverkauft",
    "ticket": r"ticket|\bbook(ing)?\b|\bbuy\b|bilet|billet|bigliett|entradas|karten|kaarten"
    r"|reserv|vstupenk|ingresso|bilhete|vorverkauf|\bkup\b",
    "when": r"date|datum|time|zeit|\bwhen\b|\bdata\b|fecha|hora|heure|start|begin|\bday\b|termin",
    "month": r"month|monat|\bmois\b|\bmes[e]?\b|maand|miesiac|mesic",
    "doors": r"\bdoor|einlass|portes|puertas|deur|admission|apertura",
    "end": r"\bend(e|s|time|date)?\b(?<!justify end)(?<!items end)(?<!text end)|\buntil\b|dtend",
    "length": r"duration|runtime|running|length|dauer|duree|duracion|durata|laufzeit",
    "posted": r"publish|posted|pubdate|updated|modified|created|byline|comment|\bnews|\bblog"
    r"|on ?sale|pre ?sale|deadline",
    "bold": r"\b(font|fw|weight) (semi|extra)?(bold|black)\b|\bbold\b",
    "large": r"\btext \d?xl\b|\btext lg\b|\bh[1-5]\b|\bdisplay \d\b",
    "unseen": r"sr only|screen reader|visually ?hidden|visuallyhidden",
    "decoration": r"icon|logo|avatar|spinner|placeholder|preload|blank|pixel|spacer|arrow",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
NOT_TITLE = frozenset(
    ("aside", "category", "venue", "address", "description", "price", "status", "unseen")
)
NAMING_ATTRIBUTES = ("itemprop", "data-hook", "data-testid", "data-test", "data-label")

_OPENING_HOURS = re.compile(
    r"\b(?:(?:opening|holiday|office|business) (?:hours|times)|offnungszeiten|horaires d ouverture"
    r"|horarios? de (?:apertura|funcionamento)|orari di apertura|openingstijden|godziny otwarcia"
    r"|oteviraci doba)\b"
)
_LABEL = re.compile(
    r"(?:(?:more|event|buy|book|read|mehr|plus d) )?(?:details?|infos?|informations?|tickets?|more"
    r"|dates?|time|when|where|venue|location|price|doors|start|end|datum|uhrzeit|zeit|beginn|ende"
    r"|einlass|ort|preis|wann|wo|heure|horaires?|lieu|tarifs?|fecha|hora|lugar|data|godzina|miejsce"
    r"|puertas|inicio|precio|portes|debut|porte|inizio|orario|prezzo|dove|quando|portas|preco|local"
    r"|aanvang|zaal open|deuren|einde|prijs|locatie|tijd|poczatek|cena|bilety|zacatek|vstupne|misto"
    r"|doors open|show ?time|start time|curfew|eintritt|vvk|abendkasse)"
)
_CLOSED = re.compile(
    r"(?:we are |venue |heute )?(?:closed|open|geschlossen|geoffnet|ruhetag|ferme|ouvert|relache"
    r"|cerrado|abierto|chiuso|aperto|gesloten|zamkniete|nieczynne|fechado|encerrado|zavreno"
    r"|no events?|keine veranstaltung(?:en)?)(?: all day| today)?"
)


@lru_cache(maxsize=8192)
def roles_in(names: str) -> frozenset[str]:
    """Return the roles that a class list, an address or a label speaks of."""
    words = fold(_CAMEL.sub(" ", names[:300]))
    return frozenset(role for role, pattern in _PATTERNS.items() if pattern.search(words))


def roles_of(box: Box) -> frozenset[str]:
    if box.roles is None:
        names = [box.get(attribute) for attribute in ("class", "id", *NAMING_ATTRIBUTES)]
        box.roles = roles_in(" ".join(names).strip()) | roles_in(_label(box))
        if box.children and not box.children[0].size:  # an icon of a door
            box.roles |= roles_in(box.children[0].get("class")) & {"doors"}
    return box.roles


def is_prominent(box: Box) -> bool:
    return box.tag in HEADINGS or "title" in roles_of(box)


def _label(box: Box) -> str:
    """Return the heading of a cell's column, or the term before a definition."""
    before = box.sibling(-1)
    said = before.text if before and before.size < 30 else ""
    if before and said and (before.tag in ("dt", "th", "label") or _LABEL.fullmatch(fold(said))):
        return said
    if box.tag != "td":
        return ""
    table = next((above for above in box.ancestors(3) if above.tag == "table"), None)
    first = table and next((row for row in table.descendants(8) if row.tag == "tr"), None)
    cell = first.children[box.index] if first and box.index < len(first.children) else None
    heads = (
        first and cell and (first.children[0].tag == "th" or not any(map(str.isdigit, first.text)))
    )
    return cell.text if cell and heads and cell.size < 30 else ""


def is_label(text: str) -> bool:
    """Is this the name of a fact or a section, or a word on opening, rather than a title?"""
    return len(text) < 60 and (bool(_LABEL.fullmatch(fold(text))) or is_about_opening(text))


def is_about_opening(text: str) -> bool:
    words = fold(text)
    return bool(_CLOSED.fullmatch(words) or _OPENING_HOURS.search(words))
