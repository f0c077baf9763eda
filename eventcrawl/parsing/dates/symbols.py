"""The alphabet of the date grammar.

A text is rewritten as a *sentence* in which digits and a little punctuation stay, and each word
becomes the symbol for its role. The grammar therefore knows no language: "Doors 7pm" and
"Einlass 7 abends" are both `D 7P`.
"""

UNKNOWN = "x"
FILLER = " "
PAUSE = ","
DASH = "-"  # joins the ends of a range, or merely separates
AND = "&"
BETWEEN = "W"  # turns the next AND into a range
UNTIL = "T"
AT = "@"  # a time may follow

ORDINAL = "°"
YEAR_UNIT = "Y"
HOUR_BEFORE = "G"  # godz. 19
HOUR_AFTER = "H"  # 19 Uhr
AM = "A"
PM = "P"
MORNING = "M"
NIGHT = "N"
NOON = "O"
MIDNIGHT = "I"
TONIGHT = "K"
ALL_DAY = "L"

DOORS = "D"
SHOW = "S"
END = "E"
DOORS_THEN_SHOW = "R"  # "7pm for 7.30pm"
MOVED_TO = "V"  # what follows replaces what came before
ASIDE = "X"  # the next date or time is not the event's: an old date, a deadline, a duration
STREET = "J"  # streets are named after dates
THIS = "B"
VAGUE = "C"  # "every", "next": the weekday names no one day
SPOKEN = "F"  # "half", "quarter to": changes the number that follows

CURRENCY = "$"
UNIT = "U"  # the number before is a quantity
COUNTER = "Q"  # the number after names a room, an age or an edition

# Symbols that carry a value are private-use characters, counted from these.
FIRST_MONTH = 0xE000
FIRST_WEEKDAY = 0xE010
TODAY = 0xE022
FIRST_DAY = 0xE200
FIRST_CLOCK = 0xE400
FIRST_ZONE = 0xE800

MONTH = "[\ue000-\ue00b]"
WEEKDAY = "[\ue010-\ue016]"
RELATIVE_DAY = "[\ue020-\ue024]"
DAY = "[\ue200-\ue3ff]"
CLOCK = "[\ue400-\ue5ff]"
ZONE = "[\ue800-\ue9ff]"
HALF_DAY = f"[{AM}{PM}{MORNING}{NIGHT}]"
LABEL = f"[{DOORS}{SHOW}{END}]"


def is_month(symbol: str) -> bool:
    return "\ue000" <= symbol <= "\ue00b"


def is_weekday(symbol: str) -> bool:
    return "\ue010" <= symbol <= "\ue016"


def is_day(symbol: str) -> bool:
    return "\ue200" <= symbol <= "\ue3ff"


def is_clock(symbol: str) -> bool:
    return "\ue400" <= symbol <= "\ue5ff"
