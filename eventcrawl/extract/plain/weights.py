"""The numbers that decide between readings of a page, by name. They were set by hand.

They are looked up at each use, so a script may change them in place; it must then clear the cache
of `selectors.class_names`. Limits on sizes and on work are constants of their own modules.
"""

from collections.abc import Iterable, Mapping

Features = dict[str, float]


def weighted_sum(features: Mapping[str, float], weights: dict[str, float]) -> float:
    # Not `sum`, whose rounding differs between versions of Python.
    total = 0.0
    for name, value in features.items():
        total += weights[name] * value
    return total


def share(outcomes: Iterable[bool]) -> float:
    """Return the share that are true, or 0 if there are none."""
    known = list(outcomes)
    return sum(known) / len(known) if known else 0


def between(floor: float, share: float) -> float:
    """Return a factor that rises from `floor` to 1 as `share` rises from 0 to 1."""
    return floor + (1 - floor) * share


# A column's score as the title is the sum of these, each times its feature.
TITLE_WEIGHTS: dict[str, float] = {
    "base": 1,
    "heading": 2.5,
    "rank of the heading": -0.15,
    "part of a heading": 1.15,
    "named as a title": 1.8,
    "heading named as a title": 1.0,
    "named as a title and a description": 0.8,
    "named as a title and a category": -1.0,
    "named as another field": -2.0,
    "in a venue's block": -0.7,
    "bold": 0.8,
    "large": 0.7,
    "link within the site": 0.8,
    "link to another site": 0.3,
    "holds other facts": -1.3,
    "own text": -0.45,
    "own text beside a title": -2.0,
    "only one value": 1.0,
    "all alike": -3.0,
    "all alike, marked": -1.0,
    "several values": -0.3,
    "variety": 2.0,
    "echoed by a link or an image": 2.5,
    "several lines": -1.5,
    "several lines, marked": -0.4,
    "excess length": -1 / 40,  # for each character
    "sentence": -0.7,
    "only a status": -3.0,
    "selector cost": -1 / 25,
    "after the row": -0.5,
    "elsewhere outside the row": -0.6,
    "cut by a pattern": -0.3,
    "overlaps the date": -2.5,
    "one act of a bill": -2.5,
    "lines above it": -0.3,
    "late in the row": -0.8,
}

# A title's score is multiplied by the first; columns are ranked by score * fill ** the second.
TITLE_FACTORS: dict[str, float] = {
    "paired with the wrong row": 0.6,
    "power of the fill": 0.7,
}

# The worth of one row's start is a sum of these. A "loss" is a rate at which a score falls.
START_WEIGHTS: dict[str, float] = {
    "date": 1,
    "year": 0.12,
    "weekday": 0.02,
    "end": 0.06,
    "time": 0.6,
    "time in the small hours": 0.1,
    "doors before the start": 0.1,
    "doors only": -0.15,
    "loss by selector cost": 1 / 1000,
    "loss by elements from date to time": 1 / 150,
    "loss by place in the page": 1e-7,
    "loss by elements from the title": 1 / 300,
}

# A way to read the starts scores the mean worth of its rows, times each of these that applies.
START_FACTORS: dict[str, float] = {
    "each part": 0.99,
    "after the row": 0.92,
    "in a column's head": 0.95,
    "in a heading": 0.9,
    "in a sibling": 0.88,
    "cut from other text": 0.96,
    "named as a posting or a length": 0.6,
    "named as an end or the doors": 0.9,
    "named as a date": 1.01,
    "holds a title": 0.8,  # which may say "Midnight" or "May"
    "has an offset": 0.85,  # often a wrong one; what the page shows is what it means
    "one start for all rows": 0.6,
    "all other words": 0.5,
    "past": 0.8,
}

# A list's value is its count of distinct events, times each of these that applies.
LIST_FACTORS: dict[str, float] = {
    "title outside the rows": 0.9,
    "date outside the rows": 0.95,
    "in a margin": 0.5,
    "past event": 0.4,
    "event with a time": 1.3,
    "power of the distinct share": 0.5,
    "no confidence in the title": 0.4,
}

# An element's score as the name of the one event that a page is about.
ANCHOR_WEIGHTS: dict[str, float] = {
    "h1": 2.0,
    "prominent": 1.0,
    "opens the page's title": 2.0,
    "titles a dated card": 1.5,
    "floor": 0.1,
    "last resort": 0.05,
    "loss by elements from a date": 1 / 40,
    "last resort's loss by elements": 1 / 1000,
}

# Scores of columns as links, prices, venues and the other optional fields.
FIELD_WEIGHTS: dict[str, float] = {
    "link on the title": 2,
    "link within the site": 1,
    "link that never varies": 0.5,
    "named as a price": 0.3,
    "named as a name": 0.2,
    "whole element": 0.1,
    "loss by selector cost": 1 / 100,
    "loss by a price's length": 1 / 300,
}

# The score of a place beside dated lines, such as the line above each, as that of their titles.
LINE_WEIGHTS: dict[str, float] = {
    "any words": 1.0,
    "in the dated line": 0.8,
    "a heading": 0.7,
    "above": 0.2,
    "prominent": 0.8,
    "a link": 0.4,
    "misses the first or the last": -0.5,
    "varied": 0.8,
    "names a gathering": 1.0,
    "a sentence": -1.5,
    "lines away": -0.15,
    "under a gathering's heading": -1.0,
}

# The lines' reading replaces the layout's if this sum is above 0.
CHOICE_WEIGHTS: dict[str, float] = {
    "the layout stands": -3.0,
    "its days are the lines' too": 2.0,
    "confidence in its titles": -2.0,
    "its titles name papers or pages": 5.0,
    "its titles stand over gatherings": 3.0,
    "its dates stand outside its rows": 1.0,
    "its rows contradict their lines": 4.0,
    "it reads only part of a list": 4.0,
    "it has one title, the lines many": 2.0,
    "the lines give more": 1.5,
    "the lines give fewer": -2.0,
    "the lines have more times": 1.0,
    "score of the lines' titles": 0.3,
}

# A reading's `quality` is this sum, times the share of the rows that were read.
QUALITY_WEIGHTS: dict[str, float] = {
    "base": 0.5,
    "confidence in the title": 0.3,
    "timed rows": 0.15,
}

# What a selector, or a way to cut text, costs. Of two that read the same, the cheaper is written.
# A name that costs no more than "telling" says what its element is.
COSTS: dict[str, float] = {
    "telling": 2.0,
    "telling tag": 1.5,
    "other tag": 2.4,
    "div or span": 3.5,
    "class with a role": 1.0,
    "other class": 1.8,
    "utility class": 4.0,
    "class of a passing state": 7.0,
    "letter of a class": 1 / 500,
    "id": 1.9,
    "naming attribute": 1.6,
    "under its parent": 0.2,
    "position under its parent": 5,
    "position": 5.0,
    "tag with its class": 2,
    "ancestor in a chain": 2.5,
    "position of an ancestor": 4,
    "loses rows": 10,
    "share of rows lost": 200,
    "finds strays": 3,
    "share of strays": 30,
    "test on a container": 3,
    "pattern": 1,
    "cut of a line": 2,
    "time within a line": 3,
    "time within a description": 4,
    "own text": 1.5,
    "line": 1.5,
    "without an aside": 1,
    "later way to cut": 1 / 200,
    "path from a landmark": 6.5,
    "path from the row": 7.0,
    "text around the row": 3,
    "the row itself": 2.5,
    "attribute of a heading": 2.0,
    "heading told by its text": 5,
    "the page's title": 1,
}

# Shares from 0 to 1, unless the name says a score or a length. "Coverage" is the share of a text
# that the date grammar reads; "fill" is the share of the rows in which a column has a value.
THRESHOLDS: dict[str, float] = {
    "text: coverage of a date or time": 0.7,
    "text: coverage of a month": 0.7,
    "text: coverage of a bare date": 0.9,
    "rows: most strays of a container": 0.95,
    "rows: cards with a date": 0.5,
    "rows: most with a parent of their own, if flat": 0.8,
    "rows: small ones, if flat": 0.7,
    "rows: with text between them, if flat": 0.5,
    "columns: fill to part into lines": 0.4,
    "columns: coverage of a mixed line": 0.85,
    "columns: fill to cut": 0.5,
    "columns: mixed lines": 0.6,
    "columns: lines that name the doors": 0.3,
    "columns: lines that end in a time": 0.6,
    "columns: long descriptions": 0.3,
    "columns: coverage of a cut date": 0.95,
    "columns: cuts that give a date": 0.7,
    "columns: titles that end in a time": 0.4,
    "columns: titles with a film's facts": 0.6,
    "columns: rows under their heading": 0.8,
    "dates: rows with a linked date": 0.8,
    "dates: rows with a date of their own": 0.9,
    "dates: coverage of a date": 0.4,
    "dates: values of the column's kind": 0.6,
    "dates: months with their year": 0.9,
    "dates: values with a year": 0.5,
    "dates: rows with a day and a time": 0.8,
    "dates: headings that are only a date": 0.8,
    "dates: dated rows that rule out a heading": 0.3,
    "dates: lines that open with a day": 0.8,
    "starts: timed rows of a timed list": 0.5,
    "starts: rows with a date": 0.3,
    "starts: values with an offset": 0.5,
    "starts: coverage of a time": 0.3,
    "starts: fill of a rival to a doubted date": 0.6,
    "title: values that may be titles": 0.5,
    "title: score of clear markup": 2,
    "title: part of the best score that may fill its gaps": 0.6,
    "title: least score": 1.6,
    "title: least fill": 0.4,
    "title: sure score": 5.0,
    "title: score of a heading that ends the search": 3.5,
    "title: score that ends the search": 4.25,
    "title: most score of the page's heading": 3.5,
    "title: distinct captions": 0.6,
    "title: timed rows under the page's heading": 0.8,
    "title: common length": 50,
    "title: most excess length": 60,
    "title: full variety": 0.7,
    "showtimes: rows of one kind": 0.85,
    "showtimes: timed rows": 0.8,
    "typed: most titles that are prose": 0.3,
    "typed: runs with a date": 0.8,
    "typed: most confidence": 0.6,
    "typed: dates in one element": 0.8,
    "single: confidence if named": 0.9,  # by the page's <title> too
    "single: confidence otherwise": 0.7,
    "single: least score of the name": 2,
    "fields: links to pages": 0.7,
    "fields: links on the title": 0.5,
    "fields: distinct links": 0.5,
    "fields: ticket links within the site": 0.5,
    "fields: links that speak of tickets": 0.6,
    "fields: images that are pictures": 0.6,
    "fields: distinct images": 0.34,
    "fields: values that are prices": 0.5,
    "fields: values of a fitting length": 0.8,
    "fields: most values that are dates": 0.2,
    "fields: values that are only the label": 0.8,
    "lines: stressed text of a heading": 0.9,
    "lines: least score of the titles": 1.0,
    "lines: rows with a title": 0.6,
    "lines: score of a further list's titles": 3.0,
    "lines: quality": 0.6,
    "lines: new events of a further list": 0.5,
    "search: confidence of a list that holds no single event": 0.6,
    "search: rows shared with a failed group": 0.9,
    "search: rows inside a better list": 0.95,
    "search: confidence of a sure list": 0.8,
    "search: titled rows of a whole list": 0.8,
    "search: dated rows of a whole list": 0.8,
    "search: confidence of a further timed list": 0.55,
    "verify: drafts with a title and a date": 0.3,
    "veto: names that few rows share": 1 / 3,
    "veto: most dated rows under a day": 0.2,
    "veto: most titles that are dates": 0.2,
    "veto: dates that run backwards": 0.7,
}

TABLES = {
    "TITLE_WEIGHTS": TITLE_WEIGHTS,
    "TITLE_FACTORS": TITLE_FACTORS,
    "START_WEIGHTS": START_WEIGHTS,
    "START_FACTORS": START_FACTORS,
    "LIST_FACTORS": LIST_FACTORS,
    "ANCHOR_WEIGHTS": ANCHOR_WEIGHTS,
    "FIELD_WEIGHTS": FIELD_WEIGHTS,
    "LINE_WEIGHTS": LINE_WEIGHTS,
    "CHOICE_WEIGHTS": CHOICE_WEIGHTS,
    "QUALITY_WEIGHTS": QUALITY_WEIGHTS,
    "COSTS": COSTS,
    "THRESHOLDS": THRESHOLDS,
}
