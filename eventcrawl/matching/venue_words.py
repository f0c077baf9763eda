"""Words that say what kind of place a venue is, and so little about which one."""

from __future__ import annotations

from eventcrawl.parsing.names import word_classes, word_set

SPELLINGS = word_classes(
    {
        "theatre": """
            theater teatr teatro teater teatern teatteri teatrul divadlo színház tiyatro tiyatrosu
            teatre theatro kazalište schouwburg театр θέατρο 극장
        """,
        "cinema": "kino cine kinoteatr bioscoop mozi sinema sineması кинотеатр кінотеатр",
        "museum": "muzeum museo museu musée museet muzeul múzeum müze müzesi музей μουσείο 박물관",
        "gallery": "galeria galerie galleria galleri galerija галерея",
        "library": """
            biblioteka bibliothek bibliotek bibliotheek bibliothèque biblioteca médiathèque bücherei
            stadtbibliothek stadtbücherei knihovna könyvtár kirjasto kütüphanesi библиотека
            бібліотека βιβλιοθήκη 도서관
        """,
        "church": """
            kościół kirche église iglesia chiesa igreja kerk kostel kyrka kirke templom церковь
            церква
        """,
        "cathedral": "katedra cathédrale catedral cattedrale katedrála собор",
        "university": "univ uniwersytet universität université universidad università univerzita",
        "stadium": "stadion stade estadio stadio стадион стадіон",
        "palace": "palais palacio palazzo palác pałac palast paleis дворец палац",
        "national": "nacional nazionale nationale narodowy narodowe narodowa národní nemzeti",
        "restaurant": "restauracja restaurante ristorante restaurace ресторан",
        "centre": "center centrum zentrum centro centar ctr центр центар",
        "cafe": "caffe caff coffee kawiarnia kavárna кафе",
        "club": "klub klubi klubb clube jazzclub клуб",
        "pizza": "pizzeria",
        "bbq": "barbecue barbeque",
        "st": "saint sainte ste san santa sankt św street",
        "road": "rd",
        "avenue": "ave",
        "mount": "mt",
        "junior": "jr",
        "brothers": "bros",
        "company": "co",
        "1": "one first 1st",
        "2": "two second 2nd",
        "3": "three third 3rd",
        "4": "four",
        "5": "five",
        "6": "six",
        "7": "seven",
        "10": "ten",
    }
)
"""One word for its translations and abbreviations."""

_KINDS = word_classes(
    {
        "club or restaurant": """
            bar pub club klubokawiarnia tavern inn saloon lounge cafe restaurant bistro brasserie
            grill grille kitchen eatery diner dining takeaway kneipe gasthaus gaststätte brewery
            brewing microbrewery brewpub browar taproom taphouse winery vineyard distillery
            nightclub discoteca discothèque bakery cuisine piwnica trattoria osteria taberna pizza
            canteen deli steakhouse bbq бар паб
        """,
        "hotel": "hotel hostel motel resort guesthouse apartments",
        "cinema": "cinema multiplex cineplex filmtheater",
        "theatre": "theatre playhouse schauspielhaus opera",
        "concert hall": "philharmonic filharmonia philharmonie konzerthaus филармония філармонія",
        "museum": "museum",
        "gallery": "gallery kunsthalle",
        "library": "library",
        "church": "church chapel cathedral parish kirk bazylika parafia temple mosque synagogue",
        "school": "school college university academy szkoła schule école escuela scuola",
        "park": "park garden ogród parc parque parco jardin garten preserve playground",
        "stadium": "stadium arena hala field gym pool",
        "shop": """
            shop store books bookshop bookstore księgarnia buchhandlung librairie librería market
            supermarket outlet
        """,
        "mall": "mall plaza shopping",
        "station": "station dworzec bahnhof gare estación stazione mrt interchange",
        "clinic": "hospital clinic surgery practice pharmacy szpital",
    }
)
KINDS = _KINDS | {word: _KINDS[spelt] for word, spelt in SPELLINGS.items() if spelt in _KINDS}

HOUSES = word_set("""
    centre cultural culturel culturale kulturzentrum kulturhaus palace sala salle espace espacio
    spazio circolo poppodium auditorio fundación fondation fondazione
""")
"""Like a kind of place, these may stand before a name without changing it."""

COMMON = HOUSES.union(
    KINDS,
    word_set("""
        hall house building room venue space place auditorium ballroom campus branch music concert
        art arts performing culture community public regional county state city town national
        memorial event live food beer wine company co ltd inc llc gmbh ev sp pte group st street
        road avenue square dom kultury miejski miejska ośrodek muzyczny muzyki sztuki im imienia
        saal haus halle stadt kultur maison casa office former downtown jazz congress kongresowe
        courtyard lawn terrace patio pavilion gazebo rooftop ground floor high senior middle
        elementary sanctuary municipal municipale comunale cultura música musique zaal městské дом
        будинок культуры культури
    """),
)

TRADES = word_set("""
    burger chicken noodle ramen sushi taco burrito sandwich bagel donut steak seafood fish chips
    rice tea espresso juice ice cream gelato dessert cake chocolate cocktail italian chinese indian
    thai japanese mexican korean vietnamese greek french american irish vegetarian vegan express
    bank salon spa hair beauty nails barber fitness yoga sports dental cleaners florist grocery
    boutique records services
""")
"""What a business sells, which one source adds to its name and another leaves out."""

ANNEXES = word_set("parking car garage gift ticket entrance stop statue atm")
"""A name that adds one of these to another is something beside that place."""

LANDMARKS = frozenset(("cinema", "theatre", "concert hall", "museum", "library", "stadium"))
"""Kinds of place that have no two branches of one name a few streets apart."""

CAMPUS = word_set("university college campus")

ROOMS = word_set("""
    room rm auditorium stage screen foyer atrium lobby hall studio sala scena scen scenen saal raum
    bühne salle zaal sál terem sali sahne sahnesi зал зала сцена
""")
"""A part of a name that holds one of these names a room."""

BARE_ROOMS = word_set("room rm classroom auditorium foyer lobby raum saal aula sala salle zaal")
ROOM_LABELS = word_set("main meeting conference community large small großer kleiner duża mała")
"""A name made of only these and numbers, such as "Meeting Room 2", names no building."""

ROOM_OPENERS = word_set("sala scena saal raum salle")
"""These begin a room's name even with no punctuation before them."""
