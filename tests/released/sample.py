"""The synthetic sample whose ids, keys and verdicts are pinned. Add to it; change nothing in it.

Each scene is stored alone, so a new scene changes no pin of another.
"""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from eventcrawl.model.listing import Listing, Movie, Performer, VenueData

TOWNS = {
    "Leeds": ("GB", "Europe/London", 53.80132, -1.54871),
    "Kraków": ("PL", "Europe/Warsaw", 50.04121, 19.95132),
    "Cracow": ("PL", "Europe/Warsaw", 50.04121, 19.95132),
    "Wien": ("AT", "Europe/Vienna", 48.21432, 16.35119),
    "Lyon": ("FR", "Europe/Paris", 45.75211, 4.84107),
    "Sevilla": ("ES", "Europe/Madrid", 37.39413, -5.97921),
    "Київ": ("UA", "Europe/Kyiv", 50.46102, 30.51213),
    "東京": ("JP", "Asia/Tokyo", 35.66123, 139.70154),
}

TEXTS = """
Velvet Orchard | VELVET  ORCHARD! | St. Mary's Café | R&B / Soul: 2 nights | D.J. Q | A B C Kids
Müller, Mueller & Muller | Straße der Größe | L'Été d'Hélène | Dell'Arte all'aperto | MAÇÃ | CafÃ© Nord
Łódź – Kraków | Příliš žluťoučký | Blåbær Øl | İstanbul'da Işık | Șase țări | Árvíztűrő | Niño Año
Щедрий вечір | Ёлки-палки | Βραδιά Τζαζ | 東京交響楽団 | ライブハウス | 北京音乐厅 | 서울 재즈 | ليلة | ערב
Glass Bells | Chess | Bus Stops | 🎷 Jazz ★ Night™ | ½ price Ⅳ | ＦＵＬＬ ｗｉｄｔｈ | ??? | Rock`n´Roll’s
"""
TEXTS = [text.strip() for line in TEXTS.split("\n") if line for text in line.split("|")]
TEXTS += ["Cafe\u0301 de\u0301compose\u0301", "soft\u00adhyphen no\u00a0break", "very long " * 40]

ADDRESSES = [
    "https://www.hall.example/whats-on/",
    "hall.example/whats-on#today",
    "webcal://Guide.example:8443/cal.ics?area=7",
    "https://księgarnia.example/wydarzenia/{now}",
]


def at(name, town="Leeds", north=None, **fields):
    """A venue, `north` metres from a fixed point of its town if that is given."""
    country, _, latitude, longitude = TOWNS[town]
    if north is not None:
        fields |= {"latitude": round(latitude + north / 111_200, 6), "longitude": longitude}
    return VenueData(name=name, city=town, country=country, **fields)


def show(title, start="05 20:00", venue="Lantern Hall", *, until=None, acts=(), **fields):
    """`start` and `until` are a day of March 2027 and a local time; no time means all day."""
    venue = at(venue) if isinstance(venue, str) else venue
    zone = TOWNS[venue.city][1]

    def instant(text):
        local = datetime.fromisoformat(f"2027-03-{text}")
        return local.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)

    return Listing(
        **{"source": "", "external_id": ""} | fields,
        title=title,
        starts_at=instant(start),
        ends_at=until and instant(until),
        all_day=":" not in start,
        timezone=zone,
        venue_data=venue,
        performers=[Performer(name=name, external_id=key) for name, key in acts],
    )


def titled(venue, *titles):
    return [show(title, venue=venue) for title in titles]


def held_at(*venues):
    return [show("Velvet Orchard", venue=venue) for venue in venues]


def named(town, *names, **fields):
    return held_at(*(at(name, town, **fields) for name in names))


def film(title, start="05 18:00", venue="Kino Ćma", **fields):
    hall = {"auditorium": fields.pop("hall")} if "hall" in fields else {}
    movie = Movie(title=title, **fields)
    return show(f"{title} at {venue}", start, at(venue, "Kraków"), movie=movie, metadata=hall)


# fmt: off
SCENES = {
    "titles in English": titled(
        "Lantern Hall", "Velvet Orchard", "The Velvet Orchard - Live in Leeds", "Velvet Orchard + special guests",
        "SOLD OUT: Velvet Orchard 2027 Tour", "A tribute to Velvet Orchard", "Velvet Orchid", "Copper Owls"),
    "titles in Polish": titled(
        at("Klub Pod Lipami", "Kraków"), "Marta Lis Trio", "Koncert: Marta Lis Trio", "Marta Lis – premiera płyty",
        "ODWOŁANE: Marta Lis Trio | Kraków", "Warsztaty z Martą Lis", "Wieczór jazzowy"),
    "titles in German": titled(
        at("Theater am Fluss", "Wien"), "Die Müllerin", "Die Muellerin (Premiere)", "Einführung: Die Müllerin",
        "Die Müllerin für Kinder", "Lesung mit Jörg Weiß", "Joerg Weiss liest"),
    "titles in French and Spanish": [
        *titled(at("Salle des Tisserands", "Lyon"), "L'Été d'Hélène", "Concert : L’ete d’Helene", "Atelier L'Été d'Hélène"),
        *titled(at("Sala Azahar", "Sevilla"), "Niña del Río en concierto", "Nina del Rio", "Homenaje a Niña del Río")],
    "titles in other scripts": [
        *titled(at("Будинок Музики", "Київ"), "Щедрий вечір", "Концерт «Щедрий вечір»"),
        show("Shchedryi vechir", venue=at("Budynok Muzyky", "Київ")),
        *titled(at("青葉ホール", "東京"), "東京月光楽団 定期演奏会", "東京月光楽団"),
        show("Tokyo Moonlight Orchestra", venue=at("Aoba Hall", "東京"), title_translations={"ja": "東京月光楽団"})],
    "add-ons": titled(
        "Lantern Hall", "Velvet Orchard", "Parking: Velvet Orchard", "Velvet Orchard VIP Package", "Velvet Orchard Afterparty",
        "Velvet Orchard Meet & Greet", "Parkplatz Velvet Orchard", "Velvet Orchard - shuttle bus"),
    "numbers and versions": titled(
        "Lantern Hall", "Symphony No. 5", "Symphony No. 7", "Fifth Symphony", "Harbour Tales Part II", "Harbour Tales part 2",
        "Harbour Tales (relaxed performance)", "Otters vs Herons", "Otters v Herons U18"),
    "times": [
        *(show("Velvet Orchard", f"05 {clock}") for clock in ("14:00", "15:00", "19:00", "20:00", "21:45", "23:59")),
        show("Velvet Orchard", "06 00:30"),
        show("Velvet Orchard", "12 20:00", metadata={"previous_starts_at": "2027-03-05T20:00:00Z"})],
    "all day": [
        show("Paper Boats", "05"), show("Paper Boats exhibition", "05", until="28"), show("Paper Boats", "05 10:00", until="05 17:00"),
        show("Paper Boats: guided tour", "05 11:00"), show("Paper Boats", "06"), show("Paper Boats weekend pass", "05", until="07"),
        show("Paper Boats", "28"), show("Paper Boats", "28 23:30")],
    "series": [
        *(show(f"Harbour Quiz #{n}", f"{day} 19:00", source="hall") for n, day in ((11, "05"), (12, "12"))),
        show("Harbour Quiz - March 19", "19 19:00", source="hall"), show("Harbour Quiz", "05 19:00"),
        show("Storytime", "06 10:00", "Otley Library", source="town", category="Kids & Family"),
        show("Storytime", "06 10:00", "Armley Library", source="town"), show("Storytime", "06 10:00", "Armley Library"),
        show("Storytime", "06 11:00", "Armley Library", source="town")],
    "bills": [
        show("Velvet Orchard", source="hall", acts=[("Velvet Orchard", "a7")], category="Live music"),
        show("Copper Owls", source="hall", acts=[("Copper Owls", None)], category="Koncerty"),
        show("Spring Showcase", acts=[("Velvet Orchard", None), ("Cöpper Owls", None)], category="Comédie"),
        show("Velvet Orchard b2b Copper Owls", category="Something else"), show("Lantern Hall presents: Copper Owls")],
    "films": [
        film("Zimowy ogród", year=2026, hall="1"), film("Zimowy ogród 3D dubbing", external_id="f9", hall="2"),
        film("Winter Garden", "05 18:10", tmdb_id=7), film("Zimowy ogród", "05 18:30", original_title="Winter Garden", tmdb_id=7),
        film("Zimowy ogród 2"), film("Zimowy ogród", venue="Kino Sowa"), show("Zimowy ogród (napisy)", "05 18:00", at("Kino Ćma", "Kraków"))],
    "placeholders": [
        *named("Leeds", "Lantern Hall", "TBA", "Venue to be announced", "Secret location", "Online", "Various venues", "Leeds"),
        *named("Leeds", "TBA - North Leeds", "Online event", external_id="1")],
    "placeholders abroad": [
        *named("Kraków", "Klub Lampa", "Różne miejsca", "Cracow"), *named("Wien", "Ort wird noch bekannt gegeben", "Wiener Lichtsaal"),
        *named("Lyon", "Lieu secret", "En ligne")],
    "names like placeholders": [
        *named("Leeds", "Zoom", "Zoom", "Hybrid", "Hybrid", north=0, address="4 Mill Lane"), *named("Leeds", "Zoom", "Secret Place", "Live")],
    "rooms": named(
        "Leeds", "Lantern Hall", "The Lantern Hall, Leeds", "Lantern Hall - Room 2", "Lantern Hall (Main Stage)", "Studio at Lantern Hall",
        "Lantern Hall Car Park", "Auditorium", north=0),
    "rooms abroad": [
        *named("Kraków", "Teatr im. Jana Wrony", "Teatr Wrony – Scena Kameralna", "Teatr Wrony, Duża Scena"), *named("Cracow", "Wrona Theatre"),
        *named("Wien", "Lichthaus, Großer Saal", "Wiener Lichthaus", "Lichthaus Kleiner Saal")],
    "kinds of place": held_at(
        at("St Anne's Church", north=0), at("Saint Annes", north=20), at("St Anne's School", north=40), at("St Anne's Church Hall"),
        at("Northern Arts Centre (NAC)", north=30), at("NAC", north=35), at("Northern Arts Ctr"), at("Leeds University campus")),
    "addresses": held_at(
        at("Copper Rooms", address="12 Mill Street"), at("The Copper Room", address="12 Mill St, Leeds LS1 4AB"), at("12 Mill Street"),
        at("Copper Rooms", address="90 Canal Road"), at("Blue Heron", address="14 Mill Street"),
        at("Klub Lampa", "Kraków", address="ul. Długa 7/2"), at("Lampa", "Kraków", address="Dluga 7, 31-147 Kraków"),
        at("Lichthaus", "Wien", address="Mühlgasse 3"), at("Licht-Haus", "Wien", address="Muehlg. 3")),
    "distances": held_at(
        *(at("Copper Rooms", north=metres) for metres in (0, 45, 180, 900, 6000)), at("Blue Heron", north=5),
        at("Heron Bar", north=300, place_id="p1", external_id="77"), at("The Old Bank", north=310, place_id="p1")),
    "branches": named(
        "Kraków", "Kino Planeta", "Kino Planeta Zabłocie", "Planeta Bronowice", "Biblioteka Miejska Filia nr 3", "Biblioteka Miejska, filia 12"),
}

# The listings of one page, none of which has an id.
PAGE_URL = "https://hall.example/whats-on"
PAGES = {
    "links of their own": [
        show("Velvet Orchard", source_url="https://www.hall.example/shows/1/"),
        show("Copper Owls", source_url="http://hall.example/show?id=2&utm_source=list&fbclid=x#tickets"),
        show("Łódź", source_url="https://hall.example/wydarzenia/%C5%82%C3%B3d%C5%BA")],
    "one link for several dates": [
        show("Harbour Quiz", start, source_url="https://hall.example/quiz") for start in ("05 19:00", "12 14:00", "12 19:00")],
    "no links": [
        show("Müller & Söhne"), show("Storytime", "06 10:00"), show("Storytime", "06 11:00"), show("Storytime", "06 10:00", "Otley Library"),
        show("???"), show("Paper Boats", "05", until="28"), show("月光", "06 00:30", at("青葉ホール", "東京"))],
    "the page's own link": [show(title, source_url=PAGE_URL) for title in ("Velvet Orchard", "Copper Owls")],
    "alone on its page": [show("Velvet Orchard", source_url=PAGE_URL)],
    "a row repeated": [show("Velvet Orchard", source_url="https://hall.example/shows/1") for _ in range(2)],
}
# fmt: on
