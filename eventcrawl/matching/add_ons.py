"""What is sold or held beside a show, under the show's name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from eventcrawl.parsing.names import word_set, words

# A phrase that ends in * matches any word that begins so.
_PHRASES = {
    "parking": """
        parking*, car park, parkplatz*, parkticket*, parkschein, parkov*, parkeer*, parkering*,
        stationnement, aparcamiento, estacionam*, parcheggi*, parkol*, parcare, pysäköinti*,
        otopark, парков*, паркув*, паркинг, паркінг
    """,
    "upgrade": """
        vip, upgrade, hospitality, package, pakiet*, pacchetto, paquete, premium seat*,
        premium ticket*, platinum, luxury suite, private suite, executive suite, premium suite,
        suite ticket, suite rental, suite reservation, box seat, loge seat, logen seat, skybox,
        meet greet, meet and greet, meet n greet, fast lane, fast track, early entry, add on,
        lounge access, club access, not a concert ticket, voucher, gift card, gutschein,
        merch bundle, merch package
    """,
    "luggage": """
        baggage, luggage, cloakroom, coat check, locker, úschovna, depozyt, szatnia, vestiaire,
        guardarropa, guardaroba
    """,
    "travel": """
        shuttle*, camping, pole namiotowe, navette, navetta, lanzadera, pendelbus, bus ticket,
        bus transfer, concert bus, return bus, coach travel
    """,
    "pass": """
        day pass*, weekend pass*, festival pass*, season pass*, access pass*, karnet*, dauerkarte
    """,
    "afterparty": """
        afterparty, after party, aftershow*, after show, preparty, pre party, preshow, pre show,
        before party, warm up party, tailgate
    """,
    "introduction": """
        pre concert, preconcert, pre performance, post show, werkeinführung, konzerteinführung
    """,
    "broadcast": "watch party, viewing party, public viewing, strefa kibica, fan zone",
    "helping": "volunteer shift, volunteer at, volunteers needed, auditions",
}
_LABELS = word_set("suites premium lounge pass box merch einführung")
_NONE: frozenset[str] = frozenset()

_BY_START: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
for _kind, _text in _PHRASES.items():
    for _phrase in _text.split(","):
        _spelt = " ".join(words(_phrase)) + ("" if _phrase.strip().endswith("*") else " ")
        _BY_START[_spelt.split()[0][:4]].append((_spelt, _kind))


def find_add_ons(title: list[str], segments: Sequence[Sequence[str]]) -> frozenset[str]:
    """Return the kinds of add-on that a title's words name.

    A label counts only where it stands alone beside the title, as in "Show - Suites".
    """
    kinds = [
        kind
        for index, word in enumerate(title)
        for phrase, kind in _BY_START.get(word[:4], ())
        if " ".join([*title[index : index + 4], ""]).startswith(phrase)
    ]
    kinds += ["upgrade" for part in segments if _LABELS.issuperset(part) and len(segments) > 1]
    return frozenset(kinds) if kinds else _NONE
