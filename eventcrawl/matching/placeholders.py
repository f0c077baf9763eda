"""Names that stand for no real place."""

from __future__ import annotations

from eventcrawl.parsing.names import word_set, words


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {' '.join(words(phrase))} " for phrase in text.split(","))


_PLACE = word_set("""
    venue location address place site spaces miejsce miejsca lokalizacja lokalizacje ort orte
    veranstaltungsort lieu lieux adresse lugar lugares espacios ubicación luogo luoghi sede local
    locais lokacija locatie místo plats helyszín место місце
""")
_OBSCURE = word_set("""
    secret secrète secretă secreto segreto geheim geheimer geheime tajne tajna tajné hemlig titkos
    undisclosed private various multiple several różne verschiedene mehrere divers diverse
    plusieurs varios varias vari diversos разные різні unknown no
""")
_LATER = word_set("will sent shared emailed provided given revealed announced wird zostanie será")
_NOWHERE = word_set("""
    online on line virtual virtuell virtuel virtuale zoom webinar webex livestream live stream
    streaming internet remote hybrid microsoft teams google meet youtube facebook en ligne línea
    zdalnie онлайн オンライン 온라인 çevrimiçi wydarzenie event meeting only via link
""")
_WHOLE = _phrases("""
    none, null, n/a, na, other, general use, general admission, citywide, wkrótce, brak, unbekannt,
    inconnu, private residence, private home
""")
_OPENINGS = _phrases("""
    tba, tbd, tbc, see description, see website, see event, see details, check description,
    check back, check website, check event, check details, off site, offsite, online via,
    virtual via, zoom via,
    secret location, secret venue, undisclosed location, private location, private address,
    various locations, various venues, multiple locations, multiple venues, różne miejsca,
    tajna lokalizacja, verschiedene orte
""")
_PROMISES = _phrases("""
    to be announced, to be confirmed, to be determined, to be decided, to be revealed,
    not specified, not available, upon registration, after registration, upon rsvp, with rsvp,
    on request, ticket holders, do ustalenia, podamy, zostanie podane, wird bekannt, noch bekannt,
    bekanntgegeben, bekannt gegeben, nach anmeldung, à confirmer, à définir, à déterminer,
    à préciser, à venir, communiqué, communiquée, por confirmar, por anunciar, por determinar,
    por definir, a confirmar, a anunciar, a determinar, a definir, da definire, da confermare,
    da definirsi, volgt, nader te bepalen, upřesněno, upřesníme, meddelas, hamarosan,
    уточняется, уточнюється
""")
_LAST_WORDS = frozenset(promise.split()[-1] for promise in _PROMISES)


def is_placeholder(name: list[str]) -> bool:
    """Whether a name, as `names.words` spells it, means "TBA", "online" or "various places"."""
    rest = [word for word in name if word not in _PLACE]
    if _OBSCURE.issuperset(rest) or _NOWHERE.issuperset(rest) or rest[-1] in ("tba", "tbd", "tbc"):
        return True
    if (name[0] in _OBSCURE and name[-1] in _PLACE) or (name[0] in _PLACE and rest[0] in _LATER):
        return True
    text, short = f" {' '.join(name)} ", f" {' '.join(rest)} "
    if text in _WHOLE or text.startswith(_OPENINGS) or short.startswith(_OPENINGS):
        return True
    return not _LAST_WORDS.isdisjoint(name) and any(promise in text for promise in _PROMISES)
