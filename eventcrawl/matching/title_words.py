"""Words in titles that say little about which event is meant, or that tell two apart."""

from __future__ import annotations

import re

from eventcrawl.matching.venue_words import KINDS
from eventcrawl.parsing.names import word_classes, word_set

NOISE = word_set("""
    cancelled canceled postponed rescheduled odwołany odwołane przełożony abgesagt verschoben
    ausverkauft wyprzedane presents present presented presenta présente präsentiert prezentuje pres
    feat featuring ft plus vs v x am pm uhr godz
""")
"""Never compared."""

ROUTINE = word_set("""
    quiz pubquiz trivia karaoke bingo mic jam brunch yoga joga pilates zumba meditation storytime
    story meeting meetup club class workshop warsztaty kurs lesson craft lego chess worship service
    mass msza gottesdienst führung oprowadzanie zwiedzanie stammtisch flohmarkt happy sale rehearsal
    practice conversation help game games board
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
    ticket bilety official all ages hour time group community public öffentliche book library pub
    family kids children dzieci kinder teen adult art arts dance market commission committee council
    university state college school your you our my is it this no not us celebration summer winter
    spring fall autumn anniversary edition experience tribute musical theatre theater online virtual
""")

COMMON = ROUTINE.union(CALENDAR, KINDS, _FILLERS)

ADD_ON = re.compile(
    r"\b(?:(?P<parking>parking\w*|parkplatz|parkticket|parkovani|car park)"
    r"|(?P<upgrade>vip|upgrade|hospitality|package|pakiet\w*|premium (?:seat|ticket)\w*|platinum"
    r"|(?:luxury|private|executive|premium) suite|suite (?:ticket|rental|reservation)|box seat"
    r"|logen? seat|skybox|meet (?:and |n )?greet|fast (?:lane|track)|early entry|add on"
    r"|(?:lounge|club) access|not a concert ticket|voucher|gift card)"
    r"|(?P<luggage>baggage|luggage|cloakroom|locker|uschovna|depozyt|szatnia)"
    r"|(?P<travel>shuttle|camping|pole namiotowe)"
    r"|(?P<pass>(?:day|weekend|festival|season|access) pass(?:e)?|karnet\w*|dauerkarte)"
    r"|(?P<afterparty>after ?(?:party|show)|pre ?(?:party|show)|before party|warm up party))\b"
)
"""What is sold beside a show under the show's name; matched against `names.words`."""

ADD_ON_LABELS = word_set("suites premium lounge pass box")
"""These mark an add-on only where they stand alone after the title, as in "Show - Suites"."""

CONTRASTS = {
    "team": word_classes({"men": "men mens boys herren", "women": "women girls damen frauen"}),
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
            "beginners": "beginner beginning początkujących anfänger",
            "intermediate": "intermediate",
            "advanced": "advanced zaawansowanych fortgeschrittene",
        }
    ),
    "audience": word_classes(
        {"children": "kids children dzieci kinder", "adults": "adults dorosłych erwachsene"}
    ),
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
    cz dzień odcinek teil tag folge partie jour parte dia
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
