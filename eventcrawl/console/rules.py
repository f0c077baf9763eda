"""What `lint` prints of the calendar file and of the recipes' rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from eventcrawl.console.output import say
from eventcrawl.curation.calendar_file import CalendarFile
from eventcrawl.curation.rules import Rule
from eventcrawl.operations.curation import Tally
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.document import Document, place_of

_EXAMPLES = 3


def say_rules(
    source: str | None, rules: Sequence[Rule], documents: Sequence[Document], found: Tally
) -> None:
    for position, rule in enumerate(rules):
        name = f"{place_of(('rules', position), documents)}: {rule.label(position)}"
        say(f"{name} ({rule.effect}) catches {_counted(found.rules[source, position])}")


def say_calendar(calendar: CalendarFile, document: Document, found: Tally) -> None:
    def place(*path: str) -> str:
        return place_of(path, [document])

    if calendar.area:
        say(f"{place('area')}: the area leaves out {_counted(found.outside)}")
    if calendar.neighbourhoods:
        say(
            f"{place('neighbourhoods')}: the neighbourhoods hold {_events(found.in_neighbourhoods)}"
        )
    say_rules(None, calendar.rules, [document], found)
    for key, title in calendar.feed_titles.items():
        say(f"{place('feeds', title)}: the feed {key} holds {_counted(found.feeds[key])}")
    say(f"{document.name}: the calendar keeps {found.kept:,} of {_events(found.events)}")
    for verb, titles in (("takes off", found.leaving), ("brings back", found.returning)):
        if titles:
            say(f"{document.name}: once in force, it {verb} {_counted(titles)}")


def _counted(titles: list[str]) -> str:
    commonest = Counter(titles).most_common(_EXAMPLES + 1)
    shown = [
        shorten(title, 40) + (f" ({n})" if n > 1 else "") for title, n in commonest[:_EXAMPLES]
    ]
    examples = "; ".join(shown + ["…"] * (len(commonest) > _EXAMPLES))
    return _events(len(titles)) + (f": {examples}" if titles else "")


def _events(count: int) -> str:
    return f"{count:,} event{'s' * (count != 1)}"
