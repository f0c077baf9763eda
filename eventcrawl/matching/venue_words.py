"""Words that say what kind of place a venue is, and so little about which one."""

from __future__ import annotations

import re

from eventcrawl.parsing.names import word_classes, word_set

KINDS = word_classes(
    {
        "club or restaurant": """
            bar pub club klub klubokawiarnia tavern inn saloon lounge cafe caffe coffee kawiarnia
            restaurant restauracja restaurante ristorante bistro brasserie grill kitchen eatery
            diner dining takeaway kneipe gasthaus gaststätte brewery brewing browar taproom winery
            vineyard distillery nightclub bakery cuisine piwnica trattoria pizzeria canteen клуб бар
            кафе
        """,
        "hotel": "hotel hostel motel resort guesthouse apartments",
        "cinema": "cinema kino cine kinoteatr multiplex filmtheater bioscoop кинотеатр кінотеатр",
        "theatre": "theatre teatr teatro teater divadlo playhouse schauspielhaus opera театр",
        "concert hall": "philharmonic filharmonia philharmonie konzerthaus",
        "museum": "museum muzeum musée museo музей",
        "gallery": "gallery galeria galerie galleria kunsthalle",
        "library": """
            library biblioteka bibliothek stadtbibliothek bücherei stadtbücherei bibliothèque
            biblioteca
        """,
        "church": """
            church chapel cathedral parish kirk kościół bazylika katedra parafia kirche église
            iglesia chiesa temple mosque synagogue synagoga
        """,
        "school": "school college university academy szkoła uniwersytet schule universität école",
        "park": "park garden ogród parc parque garten preserve playground",
        "stadium": "stadium stadion stade estadio arena hala field gym pool",
        "shop": """
            shop store books bookshop bookstore księgarnia buchhandlung market supermarket outlet
        """,
        "mall": "mall plaza shopping",
        "station": "station dworzec bahnhof gare mrt interchange",
        "clinic": "hospital clinic surgery practice pharmacy szpital",
    }
)

COMMON = frozenset(KINDS) | word_set("""
    centre hall house building room venue space place auditorium ballroom campus branch music
    concert art arts performing culture cultural community public regional county state city town
    national memorial event live food beer wine co company ltd inc llc gmbh ev sp pte group st
    street road avenue square dom kultury miejski miejska ośrodek muzyczny muzyki sztuki im imienia
    sala saal haus halle stadt kultur maison salle casa palais office former downtown jazz congress
    kongresowe courtyard lawn terrace patio pavilion gazebo rooftop ground floor high senior middle
    elementary sanctuary
""")

SPELLINGS = word_classes(
    {
        "theatre": "theater teatr teatro",
        "cinema": "kino",
        "museum": "muzeum museo musée",
        "gallery": "galeria galerie",
        "centre": "center centrum zentrum centro ctr",
        "st": "saint street",
        "road": "rd",
        "junior": "jr",
        "cafe": "caffe coffee kawiarnia",
        "club": "klub",
        "1": "one",
        "2": "two",
        "3": "three",
        "4": "four",
        "5": "five",
    }
)

LANDMARKS = frozenset(("cinema", "theatre", "concert hall", "museum", "library", "stadium"))
"""Kinds of place that have no two branches of one name a few streets apart."""

CAMPUS = word_set("university college campus uniwersytet universität université")

ROOMS = word_set("""
    room rm auditorium stage screen foyer atrium lobby hall studio sala scena saal raum bühne salle
""")
"""A part of a name that holds one of these names a room."""

ROOM_OPENERS = word_set("sala scena saal raum salle")
"""These begin a room's name even with no punctuation before them."""

PLACEHOLDER = re.compile(
    r"""(?:(?:venu|location|miejsce|ort|lieu)\ )?(?:
        (?:tba|tbd|tbc|to\ be\ (?:announced|confirmed|determined|decided)|wird\ (?:noch\ )?bekannt
          |(?:secret|undisclosed|private|variou|multiple|unknown)\ (?:location|venu|addres|place)
          |(?:see|check)\ (?:description|website|event|detail)|rozne\ (?:miejsca|lokalizacje)
          |off\ ?site|verschiedene\ orte
          |tajn[ae]\ (?:lokalizacja|miejsce)|(?:online|virtual|zoom)\ via).*
        |(?:(?:online|on\ line|virtual|virtull|zoom|webinar|livestream|live\ stream|streaming
          |internet|remote|hybrid|microsoft\ team|google\ meet|youtube|facebook\ live|en\ ligne
          |en\ linea|onlayn|wydarzenie|event|meeting|only|via|link)(?:\ |$))+
        |unknown|none|null|n\ a|na|other|secret|variou|general\ use|general\ admission
        |no\ (?:venu|location)|not\ (?:specified|available)|citywide|venu|location|do\ ustalenia
        |wkrotce|brak|unbekannt|a\ (?:confirmer|definir)|por\ (?:confirmar|anunciar)|.*\ tb[adc]|
    )""",
    re.VERBOSE,
)
"""Matches the whole of a name, as `names.words` spells it, that stands for no real place."""
