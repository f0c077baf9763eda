"""Words in titles that say little about which event is meant, or that tell two apart."""

from __future__ import annotations

import re

from eventcrawl.matching.venue_words import KINDS
from eventcrawl.parsing.names import word_classes, word_set

NOISE = word_set("""
    cancelled canceled postponed rescheduled odwołany odwołane przełożony abgesagt verschoben
    ausverkauft wyprzedane presents present presented presenta présente präsentiert prezentuje pres
    feat featuring ft plus vs v x am pm uhr godz soldout annulé annulée reporté complet cancelado
    cancelada aplazado agotado agotadas esgotado adiado annullato rinviato esaurito afgelast
    geannuleerd uitverkocht zrušeno vyprodáno inställt slutsålt aflyst avlyst peruttu loppuunmyyty
    elmarad iptal отмена отменен скасовано перенесено 매진 취소 apresenta presenteert uvádí
""")
"""Never compared."""

ROUTINE = word_set("""
    quiz pubquiz trivia karaoke bingo mic jam brunch yoga joga pilates zumba meditation storytime
    story meeting meetup club class workshop warsztaty kurs lesson craft lego chess worship service
    mass msza gottesdienst führung oprowadzanie zwiedzanie stammtisch flohmarkt happy sale rehearsal
    practice conversation help game games board clinic lekcja zajęcia msze bilderbuchkino vorlesen
    vorlesestunde sprechstunde sprachcafé spieleabend kneipenquiz rundgang wochenmarkt visite guidée
    atelier cours conte messe ouverte réunion visita guiada guidata taller curso clase cuentacuentos
    misa abierto reunión laboratorio corso lezione messa aperitivo oficina aula missa rondleiding
    voorlezen cursus inloop prohlídka dílna kvíz sagostund visning omvisning rundvisning opastus
    tárlatvezetés foglalkozás atölye atölyesi экскурсия екскурсія майстер квиз квіз ξενάγηση
    εργαστήριο
""")
"""Things that many venues hold at the same hour under the same name."""

CALENDAR = word_set("""
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december
""")

_FILLERS = word_set("""
    live concert koncert konzert concierto concerto tour trasa tournee world show event night nights
    evening afternoon morning day weekend party festival festiwal fest music muzyka musik special
    guest guests support gość goście band trio quartet orchestra dj set free new annual weekly
    monthly series session open opening reception performance spektakl film movie screening seans
    pokaz premiera premiere exhibition exhibit wystawa ausstellung talk lecture wykład vortrag
    lesung reading spotkanie wieczór abend noc nacht soirée noche comedy stand up standup tickets
    date ticket bilety official all ages hour time group community public öffentliche book library
    pub family kids children dzieci kinder teen adult art arts dance market commission committee
    council university state college school your you our my is it this no not us celebration summer
    winter spring fall autumn anniversary edition experience tribute musical theatre theater online
    virtual sitzung jahre jahren gast gäste vorstellung eröffnung vernissage dauerausstellung
    spectacle exposition conférence rencontre récital invités partie 1ère scène enfants ans lecture
    gira música vivo directo espectáculo exposición presentación libro charla fiesta entradas
    invitados niños infantil años spettacolo mostra serata incontro presentazione ospiti bambini
    anni noite exposição convidados crianças voorstelling tentoonstelling lezing avond voorprogramma
    kinderen představení výstava přednáška večer děti konsert konsertti konser konseri föreställning
    utställning előadás kiállítás vendég sergi концерт спектакль вистава выставка виставка лекция
    лекція вечер вечір тур стендап συναυλία παράσταση έκθεση 콘서트 공연 뮤지컬 حفل حفلة הופעה
""")

COMMON = ROUTINE.union(CALENDAR, KINDS, _FILLERS)

PADDING = CALENDAR | word_set("""
    live tour trasa tournee gira world show event night nights evening afternoon morning day weekend
    special guest guests support gość goście gast gäste invités invitados ospiti convidados
    voorprogramma band trio quartet orchestra dj set free new annual weekly monthly series session
    performance date ticket tickets bilety entradas official all ages hour time group pub your you
    our my is it this no not us anniversary edition experience vivo directo wieczór noc abend nacht
    soirée noche serata noite avond večer вечер вечір тур uk eu europe european
""")
"""Common words that never say what is on, as `comedy`, `market` and `quiz` do."""

STAGINGS = word_set("""
    concert koncert konzert concierto concerto konsert konsertti konser концерт συναυλία musical
    spektakl vorstellung spectacle espectáculo spettacolo voorstelling představení спектакль
    theatre theater premiera premiere film movie screening seans pokaz exhibition exhibit wystawa
    ausstellung exposition exposición mostra exposição tentoonstelling výstava
""")
"""Words for putting a work on, of which two sources may well choose two."""

CONTRASTS = {
    "team": word_classes(
        {
            "men": "men mens boys herren mężczyzn hommes masculin masculino maschile heren",
            "women": "women girls damen frauen kobiet femmes féminin femenino femminile dames",
        }
    ),
    "squad": word_classes({"varsity": "varsity", "junior": "jv", "freshman": "freshman frosh"}),
    "sport": {
        word: word
        for word in word_set("""
            baseball softball basketball football soccer volleyball tennis hockey lacrosse golf
            rugby handball wrestling swimming
        """)
    },
    "level": word_classes(
        {
            "beginners": "beginner beginning początkujących anfänger débutants principiantes",
            "intermediate": "intermediate",
            "advanced": "advanced zaawansowanych fortgeschrittene avancés avanzado avanzato",
        }
    ),
    "audience": word_classes(
        {
            "children": "kids children dzieci kinder enfants niños bambini crianças kinderen děti",
            "adults": "adults dorosłych erwachsene adultes adultos adulti volwassenen dospělé",
        }
    ),
    "tongue": {
        word: word
        for word in word_set("""
            english spanish french german italian portuguese russian mandarin cantonese japanese
            korean arabic hindi tamil telugu
        """)
    },
    "weekday": {word: word for word in CALENDAR if word.endswith("day")},
    "sitting": word_classes({"early": "early matinee", "late": "late"}),
}
"""Two titles that take different sides in one of these are different events."""

VERSIONS = {
    "dimension": word_classes({"2D": "2d", "3D": "3d"}),
    "format": word_classes({"IMAX": "imax", "4DX": "4dx", "ScreenX": "screenx"}),
    "sound": word_classes(
        {
            "dubbed": "dubbing dubbed dub dubbingiem vf",
            "subtitled": "napisy napisami subtitled subtitles subbed omu omeu vost vostfr vose",
            "voice-over": "lektor lektorem",
        }
    ),
    "language": word_classes({"Ukrainian": "ukraiński ukraińskim ua"}),
}
"""Versions of a film. A source may leave them out, so only a contradiction rules a pair out."""

COUNTERS = word_set("""
    part pt day night week vol volume episode ep season session chapter round game no nr act część
    cz dzień odcinek teil tag folge partie jour parte dia level deel díl часть частина
""")
"""A number after one of these counts the parts of something."""

NUMERALS = word_classes(
    {
        "1": "i one",
        "2": "ii two",
        "3": "iii three",
        "4": "iv four",
        "5": "v five",
        "6": "vi six",
        "7": "vii seven",
        "8": "viii eight",
        "9": "ix nine",
    }
)

FESTIVAL = re.compile(r"festi[vw]a|fest\b|biennal|\b(?:week|weekender|days|dni|tydzien)\b|tage\b")
